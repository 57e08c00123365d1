"""A visitor's way into the queue: their own phone, or the table's kiosk."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel, Field

from rules.access.sessions import Link
from rules.convention.names import LONGEST_NAME
from rules.convention.reception import Entrance, Namesake, Reception
from rules.convention.walk_up import seating
from rules.convention.walk_up.service import QueueService
from rules.referee.commands import Command
from rules.web.addresses import address_of
from rules.web.callers import MyDevice, check_link, give_session, let_in
from rules.web.passes import ThesePasses
from rules.web.posted import Posted
from rules.web.qr import qr_code
from rules.web.routes.play.phone import answer_for
from rules.web.site import ThisHall, ThisSite, ThisTable, page

KIOSK_SEAT = "_kiosk/screen"  # No hub can have this name.
KIOSK_ENTRANCE = Entrance(device=None, source=KIOSK_SEAT, most_places=20)

router = APIRouter(prefix="/t/{table}")


class Joining(Posted):
    name: str = Field("", max_length=200)  # A phone may leave it empty, for a made-up one.
    fighter: str | None = Field(None, max_length=40)
    code: str = Field("", max_length=40)


class QueueFighter(BaseModel):
    name: str
    blurb: str
    gun: str
    dex: int
    hp: int


class QueueTerms(BaseModel):
    url: str
    longest_name: int
    fighters: list[QueueFighter]


class QueuePlace(BaseModel):
    who: str | None
    seat: str | None = None  # The one that this phone may work, in its owner's turn.


async def _queue_service(at: ThisTable, hall: ThisHall) -> QueueService:
    return hall.queue_services[at.referee.table]


ThisQueue = Annotated[QueueService, Depends(_queue_service)]
TypedName = Annotated[str, Query(max_length=200)]


@router.get("/queue")
async def queue(request: Request, site: ThisSite, _queue_service: ThisQueue) -> Response:
    response = page("queue")
    await give_session(request, response, site, Link(role="visitor"))
    return response


@router.get("/queue/sign")
async def sign(_at: ThisTable) -> Response:
    return page("sign")


@router.get("/queue/code.svg")
def code(site: ThisSite, at: ThisTable) -> Response:
    return qr_code(site.watch_url(f"/t/{at.referee.table}/queue"))


@router.get("/queue/terms")
async def terms(site: ThisSite, at: ThisTable) -> QueueTerms:
    return QueueTerms(
        url=site.watch_url(f"/t/{at.referee.table}/queue"),
        longest_name=LONGEST_NAME,
        fighters=[QueueFighter(**sheet.model_dump()) for sheet in seating.fighters().values()],
    )


@router.get("/queue/namesake")
async def phones_namesake(
    name: TypedName, _at: ThisTable, hall: ThisHall, device: MyDevice
) -> Namesake | None:
    return await Reception(hall).namesake(name, device)


@router.get("/queue/place")
async def place(queue_service: ThisQueue, device: MyDevice) -> QueuePlace:
    visitor = queue_service.state.already_here(None, device)
    return QueuePlace(who=visitor.who if visitor else None, seat=queue_service.state.seat_of(device))


@router.post("/queue/place")
async def join(
    joining: Joining, request: Request, site: ThisSite, at: ThisQueue, hall: ThisHall, device: MyDevice
) -> QueuePlace:
    entrance = Entrance(device, address_of(request), site.settings.queue_places, joining.code)
    who = await Reception(hall).join(at.table, joining.name, entrance, joining.fighter)
    return QueuePlace(who=who, seat=at.state.seat_of(device))


@router.delete("/queue/place")
async def leave(at: ThisQueue, hall: ThisHall, device: MyDevice) -> None:
    await Reception(hall).leave(at.table, device)


@router.get("/kiosk/key/{secret}")
async def become_kiosk(secret: str, request: Request, passes: ThesePasses) -> Response:
    await check_link(request, passes.site, passes.kiosk, secret)
    return await let_in(request, passes.site, passes.kiosk, f"/t/{passes.table}/kiosk")


@router.get("/kiosk")
async def kiosk(_queue_service: ThisQueue) -> Response:
    return page("kiosk")


@router.get("/kiosk/namesake")
async def kiosks_namesake(name: TypedName, _at: ThisTable, hall: ThisHall) -> Namesake | None:
    return await Reception(hall).namesake(name, None)


@router.post("/kiosk/place")
async def sign_up(joining: Joining, at: ThisQueue, hall: ThisHall) -> QueuePlace:
    return QueuePlace(who=await Reception(hall).join(at.table, joining.name, KIOSK_ENTRANCE, joining.fighter))


@router.post("/kiosk/command")
async def answer(command: Annotated[Command, Body()], at: ThisTable, queue_service: ThisQueue) -> None:
    """The kiosk stands in for the phone of whoever has none."""
    await answer_for(queue_service.state.phoneless_seats, command, at)
