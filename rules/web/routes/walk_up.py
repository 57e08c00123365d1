"""A visitor's way into the queue: their own phone, or the table's kiosk."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Request
from fastapi.responses import Response
from pydantic import BaseModel, Field

from rules.access import tickets
from rules.convention.names import LONGEST_NAME
from rules.convention.walk_up import seating
from rules.convention.walk_up.service import QueueService
from rules.referee.commands import Command
from rules.web.passes import Passes, ThesePasses
from rules.web.posted import Posted
from rules.web.qr import qr_code
from rules.web.routes.play.phone import answer_for
from rules.web.site import ThisHall, ThisSite, ThisTable, page

KIOSK_SEAT = "_kiosk/screen"  # No hub can have this name.
KIOSK_PLACES = 20

router = APIRouter(prefix="/t/{table}")


class Joining(Posted):
    name: str = Field("", max_length=200)  # Empty for a made-up one.
    fighter: str | None = Field(None, max_length=40)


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


def kiosk_url(passes: Passes) -> str:
    return f"{passes.site.stage_url(passes.table)}kiosk/key/{passes.sign(KIOSK_SEAT)}"


async def _queue_service(at: ThisTable, hall: ThisHall) -> QueueService:
    return hall.queue_services[at.referee.table]


async def _ticket(request: Request) -> str:
    if (ticket := tickets.held_by(request)) is None:
        raise HTTPException(403, "Allow cookies, then scan the table's QR code again.")
    return ticket


async def _kiosk_only(request: Request, passes: ThesePasses) -> None:
    if passes.held_by(request) != KIOSK_SEAT:
        raise HTTPException(403, "This is not the table's kiosk. Its link is on the organiser's page.")


ThisQueue = Annotated[QueueService, Depends(_queue_service)]
MyTicket = Annotated[str, Depends(_ticket)]
KIOSK_ONLY = Depends(_kiosk_only)


@router.get("/queue")
async def queue(request: Request, _queue_service: ThisQueue) -> Response:
    response = page("queue")
    if tickets.held_by(request) is None:
        tickets.issue(response)
    return response


@router.get("/queue/code.svg")
def code(site: ThisSite, at: ThisTable) -> Response:
    return qr_code(f"{site.stage_url(at.referee.table)}queue")


@router.get("/queue/terms")
async def terms(site: ThisSite, at: ThisTable) -> QueueTerms:
    return QueueTerms(
        url=f"{site.stage_url(at.referee.table)}queue",
        longest_name=LONGEST_NAME,
        fighters=[QueueFighter(**sheet.model_dump()) for sheet in seating.fighters().values()],
    )


@router.get("/queue/place")
async def place(queue_service: ThisQueue, ticket: MyTicket) -> QueuePlace:
    return QueuePlace(
        who=next((it.who for it in queue_service.queue_state.everyone if it.ticket == ticket), None)
    )


@router.post("/queue/place")
async def join(
    joining: Joining, request: Request, site: ThisSite, queue_service: ThisQueue, ticket: MyTicket
) -> QueuePlace:
    address = request.client.host if request.client else ""
    most = site.settings.queue_places
    return QueuePlace(who=await queue_service.join(joining.name, joining.fighter, ticket, address, most))


@router.delete("/queue/place")
async def leave(queue_service: ThisQueue, ticket: MyTicket) -> None:
    await queue_service.leave(ticket)


@router.get("/kiosk/key/{secret}")
async def become_kiosk(secret: str, passes: ThesePasses) -> Response:
    passes.check(KIOSK_SEAT, secret)
    return passes.admit(KIOSK_SEAT, "kiosk")


@router.get("/kiosk", dependencies=[KIOSK_ONLY])
async def kiosk(_queue_service: ThisQueue) -> Response:
    return page("kiosk")


@router.post("/kiosk/place", dependencies=[KIOSK_ONLY])
async def sign_up(joining: Joining, queue_service: ThisQueue) -> QueuePlace:
    return QueuePlace(
        who=await queue_service.join(joining.name, joining.fighter, None, KIOSK_SEAT, KIOSK_PLACES)
    )


@router.post("/kiosk/command", dependencies=[KIOSK_ONLY])
async def answer(command: Annotated[Command, Body()], at: ThisTable, queue_service: ThisQueue) -> None:
    """The kiosk stands in for the phone of whoever has none."""
    places = queue_service.queue_state.on.places if queue_service.queue_state.on else ()
    await answer_for([it.seat for it in places if it.seat and it.phoneless], command, at)
