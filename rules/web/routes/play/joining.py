"""The links and QR codes by which a phone takes a seat."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from rules.store.documents import Collection
from rules.validation import Strict
from rules.web.addresses import THIS_MACHINE
from rules.web.callers import check_link, let_in
from rules.web.passes import ThesePasses, is_phone, phone_seat
from rules.web.qr import qr_code
from rules.wire.topics import SeatId

router = APIRouter()


class PhoneCount(Strict):
    """How many phones have joined a table, so that none ever gets another's seat."""

    joined: int


PHONES = Collection("phones", PhoneCount, "the count of phones at {name}")


class Invitation(BaseModel):
    url: str
    reachable: bool  # From another device.
    player: str | None  # Whose the seat's link is. With none, it is for whoever sits there first.


@router.get("/keeper/invitation")
async def invitation(passes: ThesePasses, seat: SeatId | None = None) -> Invitation:
    reachable = urlsplit(passes.site.url).hostname not in THIS_MACHINE
    player = passes.site.admissions.links_of(passes.table).sitters.get(seat or "")
    return Invitation(url=passes.link(seat), reachable=reachable, player=player)


@router.get("/keeper/invitation.svg")
def invitation_code(passes: ThesePasses, seat: SeatId | None = None) -> Response:
    return qr_code(passes.link(seat))


@router.get("/join/{secret}")
async def join(secret: str, request: Request, passes: ThesePasses) -> Response:
    """A phone that scans again keeps its seat."""
    await check_link(request, passes.site, passes.player(), secret)
    seat = passes.held_by(request)
    if seat is None or not is_phone(seat):
        count = await PHONES.update(
            passes.site.store, passes.table, lambda was: PhoneCount(joined=was.joined + 1 if was else 1)
        )
        seat = phone_seat(count.joined)
    return await let_in(request, passes.site, passes.player(), f"/t/{passes.table}/cup", seat)


@router.get("/seat/{hub}/{name}/{secret}")
async def sit(hub: str, name: str, secret: str, request: Request, passes: ThesePasses) -> Response:
    link = passes.player(f"{hub}/{name}")
    await check_link(request, passes.site, link, secret)
    return await let_in(request, passes.site, link, f"/t/{passes.table}/cup", link.seat)
