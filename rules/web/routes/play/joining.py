"""The links and QR codes by which a phone takes a seat."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import Response

from rules.web.passes import ANY_PHONE, ThesePasses, is_phone, phone_seat
from rules.web.qr import qr_code
from rules.web.site import KEEPER_ONLY
from rules.wire.topics import SeatId

SHELF = "phones"


@asynccontextmanager
async def _numbering(app: FastAPI) -> AsyncIterator[None]:
    app.state.numbering = asyncio.Lock()  # Two phones that join together must not share a number.
    yield


router = APIRouter(lifespan=_numbering)


@router.get("/keeper/invitation", dependencies=[KEEPER_ONLY])
async def invitation(passes: ThesePasses, seat: SeatId | None = None) -> dict[str, str | bool]:
    reachable = urlsplit(passes.site.url).hostname not in ("127.0.0.1", "::1", "localhost")
    return {"url": passes.link(seat), "reachable": reachable}


@router.get("/keeper/invitation.svg", dependencies=[KEEPER_ONLY])
def invitation_code(passes: ThesePasses, seat: SeatId | None = None) -> Response:
    return qr_code(passes.link(seat))


@router.get(f"/{ANY_PHONE}/{{secret}}")
async def join(secret: str, request: Request, passes: ThesePasses) -> Response:
    """A phone that scans again keeps its seat."""
    passes.check(ANY_PHONE, secret)
    seat = passes.held_by(request)
    if seat is None or not is_phone(seat):
        async with request.app.state.numbering:
            stored = await passes.site.journal.get(SHELF, passes.table)
            number = stored["joined"] + 1 if stored else 1
            await passes.site.journal.put(SHELF, passes.table, {"version": 1, "joined": number})
        seat = phone_seat(number)
    return passes.admit(seat, "cup")


@router.get("/seat/{hub}/{name}/{secret}")
async def sit(hub: str, name: str, secret: str, passes: ThesePasses) -> Response:
    passes.check(f"{hub}/{name}", secret)
    return passes.admit(f"{hub}/{name}", "cup")
