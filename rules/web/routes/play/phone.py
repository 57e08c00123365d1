"""A player's own page. They work their own cup and answer their own asks, and nobody else's."""

from collections.abc import Collection
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, WebSocket
from fastapi.responses import Response
from pydantic import BaseModel

from rules.referee.commands import Again, Answer, Command, Entering, MovedOnError, Roll, Start
from rules.web.passes import MySeat, is_phone
from rules.web.routes.play.touch import serve_seats
from rules.web.site import ServedTable, ThisSite, ThisTable, page
from rules.wire.public import Asking

router = APIRouter(prefix="/cup")


class OwnSeat(BaseModel):
    seat: str
    touch: bool  # The phone itself is the cup.


@router.get("")
async def phone(_at: ThisTable) -> Response:
    return page("phone")


@router.get("/seat")
async def whose(seat: MySeat) -> OwnSeat:
    return OwnSeat(seat=seat, touch=is_phone(seat))


@router.websocket("/socket")
async def cup(socket: WebSocket, site: ThisSite, at: ThisTable, seat: MySeat) -> None:
    if not is_phone(seat):
        raise HTTPException(403, "That seat has a real cup.")
    hub, name = seat.split("/")
    await serve_seats(socket, site, at, hub, (name,))


@router.post("/command")
async def answer(command: Annotated[Command, Body()], at: ThisTable, seat: MySeat) -> None:
    await answer_for([seat], command, at)


@router.post("/rematch")
async def rematch(duel: str, site: ThisSite, at: ThisTable, seat: MySeat) -> None:
    """Fights that duel again, if it is theirs, and neither a Keeper nor a queue says who is next."""
    last, table = at.referee.state.duel, at.referee.table
    if last is None or last.id != duel:
        raise MovedOnError
    queued = site.hall is not None and site.hall.facts.decisions.walk_up(table)
    if last.keeper or queued or not last.outcome or all(it.seat != seat for it in last.players):
        raise HTTPException(403, "That rematch is not yours to call.")
    terms = last.model_dump(include={"game", "setup", "players", "window_s", "keeper"})
    await at.referee.command(Start(**terms, duel=duel))


async def answer_for(seats: Collection[str], command: Command, at: ServedTable) -> None:
    if not isinstance(command, Answer | Roll | Again | Entering):
        raise HTTPException(403, "Only the Keeper may do that.")
    duel, asking = at.referee.open_asking(command.ask)
    if refusal := _objection(command, asking, seats, duel.keeper):
        raise HTTPException(403, refusal)
    await at.referee.command(command)


def _objection(
    command: Answer | Roll | Again | Entering, asking: Asking, seats: Collection[str], keeper: bool
) -> str | None:
    if asking.seat not in seats:
        return "That is not yours to answer."
    if isinstance(command, Entering):
        return None
    if asking.by == "cup":
        return "Throw that with your cup."
    if isinstance(command, Again) and asking.by != "confirming":
        return "Only a throw that the camera doubts can be thrown again."
    if keeper and asking.by == "confirming" and not isinstance(command, Answer):
        return "You have seen those dice, so only the Keeper can have them thrown again."
    if isinstance(command, Answer) and isinstance(command.value, list):
        pairs = zip(asking.guess, command.value, strict=False)
        if any(value != die.value and not die.doubt for die, value in pairs):
            return "The camera was sure of that die. Only the Keeper can change it."
    return None
