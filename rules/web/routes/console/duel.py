"""What the Keeper tells the referee, and asks of a seat."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from pydantic import Field, JsonValue

from rules.errors import RulesError
from rules.referee.commands import Command, Start
from rules.store.record import DuelRecord
from rules.web.posted import Posted
from rules.web.site import ThisSite, ThisTable
from rules.wire.topics import SeatId

router = APIRouter()


class SeatRequest(Posted):
    seat: SeatId
    action: Literal["aim", "teach", "lesson", "stop-lesson"]
    args: dict[str, JsonValue] = Field(default_factory=dict)
    dice_set: str | None = Field(None, min_length=1, max_length=80)


@router.post("/command")
async def command(given: Annotated[Command, Body()], at: ThisTable) -> None:
    await at.referee.command(given)


@router.post("/rematch")
async def rematch(site: ThisSite, at: ThisTable) -> None:
    """The last fight as it began, with everyone in the seat where they ended it."""
    shown = at.referee.state.duel
    last = await site.store.journal.duels(at.referee.table, limit=1)
    if not last:
        raise RulesError("There has been no fight at this table yet.")
    record = DuelRecord(last[0].id, await site.store.journal.entries(last[0].id))
    terms = record.started.model_dump(exclude={"kind", "players"})
    await at.referee.command(
        Start(**terms, players=tuple(record.players.values()), duel=shown.id if shown else "")
    )


@router.post("/seat")
async def ask_seat(request: SeatRequest, at: ThisTable) -> dict[str, Any]:
    result = await at.referee.request(request.seat, request.action, request.args, request.dice_set)
    return {key: value for key, value in result.items() if key != "dice_set"}
