"""What the Keeper tells the referee, and asks of a seat."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from pydantic import Field, JsonValue

from rules.campaign import line_up
from rules.campaign.rematch import Rematch, rematch_setup
from rules.errors import RulesError
from rules.games import catalogue
from rules.referee.commands import Command, MovedOnError, Start
from rules.store.record import DuelRecord
from rules.web.campaign import ThisCampaign
from rules.web.posted import Posted
from rules.web.site import ThisSite, ThisTable
from rules.wire.public import Player
from rules.wire.topics import SeatId

router = APIRouter()


class SeatRequest(Posted):
    seat: SeatId
    action: Literal["aim", "teach", "lesson", "stop-lesson"]
    args: dict[str, JsonValue] = Field(default_factory=dict)
    dice_set: str | None = Field(None, min_length=1, max_length=80)


@router.post("/command")
async def command(given: Annotated[Command, Body()], at: ThisTable, campaign: ThisCampaign) -> None:
    if isinstance(given, Start) and given.keeper and catalogue.find(given.game).from_roster:
        setup = line_up.recognised(given.setup, (await campaign.current()).characters)
        given = given.model_copy(update={"setup": setup})
    await at.referee.command(given)


@router.post("/rematch")
async def rematch(
    site: ThisSite,
    at: ThisTable,
    campaign: ThisCampaign,
    how: Rematch = "as-now",
    duel: str | None = None,  # As in a command.
) -> None:
    """The last fight again, with everyone in the seat where they ended it."""
    shown = at.referee.state.duel.id if at.referee.state.duel else ""
    if duel not in (None, shown):
        raise MovedOnError
    last = await site.store.journal.duels(at.referee.table, limit=1)
    if not last:
        raise RulesError("There has been no fight at this table yet.")
    record = DuelRecord(last[0].id, await site.store.journal.entries(last[0].id))
    terms = record.started.model_dump(exclude={"kind", "players"})
    game = again = catalogue.start(terms["game"], terms["setup"])
    if game.from_roster:
        terms["setup"] = (await rematch_setup(game.setup, how, campaign)).model_dump(mode="json")
        again = catalogue.start(game.name, terms["setup"])
    names = zip(game.players(), again.players(), strict=True)  # A character may have been renamed.
    players = tuple(_renamed(record.players[old], new) for old, new in names if old in record.players)
    await at.referee.command(Start(**terms, players=players, duel=shown))


def _renamed(player: Player, name: str) -> Player:
    taught_as = player.dice_set or (None if name == player.name else player.name)
    return player.model_copy(update={"name": name, "dice_set": taught_as})


@router.post("/seat")
async def ask_seat(request: SeatRequest, at: ThisTable) -> dict[str, Any]:
    result = await at.referee.request(request.seat, request.action, request.args, request.dice_set)
    return {key: value for key, value in result.items() if key != "dice_set"}
