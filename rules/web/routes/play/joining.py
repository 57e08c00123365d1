"""The links and QR codes by which a phone takes a seat."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from rules.store.documents import Collection
from rules.validation import Strict
from rules.web.passes import ANY_PHONE, ThesePasses, is_phone, phone_seat
from rules.web.qr import qr_code
from rules.web.site import KEEPER_ONLY
from rules.wire.topics import SeatId

router = APIRouter()


class PhoneCount(Strict):
    """How many phones have joined a table, so that none ever gets another's seat."""

    joined: int


PHONES = Collection("phones", PhoneCount, "the count of phones at {name}")


class Invitation(BaseModel):
    url: str
    reachable: bool  # From another device.


@router.get("/keeper/invitation", dependencies=[KEEPER_ONLY])
async def invitation(passes: ThesePasses, seat: SeatId | None = None) -> Invitation:
    reachable = urlsplit(passes.site.url).hostname not in ("127.0.0.1", "::1", "localhost")
    return Invitation(url=passes.link(seat), reachable=reachable)


@router.get("/keeper/invitation.svg", dependencies=[KEEPER_ONLY])
def invitation_code(passes: ThesePasses, seat: SeatId | None = None) -> Response:
    return qr_code(passes.link(seat))


@router.get(f"/{ANY_PHONE}/{{secret}}")
async def join(secret: str, request: Request, passes: ThesePasses) -> Response:
    """A phone that scans again keeps its seat."""
    passes.check(ANY_PHONE, secret)
    seat = passes.held_by(request)
    if seat is None or not is_phone(seat):
        count = await PHONES.update(
            passes.site.store, passes.table, lambda was: PhoneCount(joined=was.joined + 1 if was else 1)
        )
        seat = phone_seat(count.joined)
    return passes.admit(seat, "cup")


@router.get("/seat/{hub}/{name}/{secret}")
async def sit(hub: str, name: str, secret: str, passes: ThesePasses) -> Response:
    passes.check(f"{hub}/{name}", secret)
    return passes.admit(f"{hub}/{name}", "cup")
