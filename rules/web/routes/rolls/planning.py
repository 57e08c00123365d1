"""What the routes for rolls share."""

from typing import Annotated

from fastapi import Depends
from pydantic import BaseModel, Field

from rules.campaign.choices import Choices
from rules.campaign.rolls import ROLL_MEMORY, RollMemory, RollPlanner
from rules.errors import RulesError
from rules.games import catalogue
from rules.games.replay import replay
from rules.games.rolls.game import AFTERWARDS
from rules.referee.commands import Correct
from rules.web.campaign import ThisCampaign
from rules.web.passes import is_phone
from rules.web.posted import Posted
from rules.web.site import ServedTable, ThisSite, ThisTable
from rules.wire.public import RollView


class SkillChance(BaseModel):
    name: str
    chance: int | None  # None where several characters would roll.


class Afterwards(Posted):
    """Pushes a failed roll, or spends Luck on it."""

    roll: str = Field(max_length=40)
    choice: str = Field(max_length=40)


async def _planner(campaign: ThisCampaign, site: ThisSite, at: ThisTable) -> RollPlanner:
    now, table = await campaign.current(), at.referee.table
    return RollPlanner(
        now.characters,
        await campaign.guns(),
        now.choices[table].choices if table in now.choices else Choices(),
        await ROLL_MEMORY.get(site.store, table) or RollMemory(),
        {seat.id: seat for seat in at.referee.seats.seats},
    )


Planner = Annotated[RollPlanner, Depends(_planner)]


async def take_up(roll: RollView | None, choice: str, planner: RollPlanner, at: ServedTable) -> None:
    """The roll knows only the Luck that there was when it began, so what is left now is checked here."""
    answers = {answer.key: answer.value for answer in roll.answers} if roll else {}
    if roll is None or answers.get(AFTERWARDS) != {"choice": "stand"}:
        raise RulesError("That roll can no longer be pushed, or have Luck spent on it.")
    value = {"choice": choice}
    outcome = replay(catalogue.start(roll.game, roll.setup), answers | {AFTERWARDS: value}).outcome
    character = planner.characters.get(roll.setup["character"])
    if outcome and character and outcome.data.get("luck_spent", 0) > (character.luck or 0):
        raise RulesError(f"{character.name} has only {character.luck or 0} Luck left.")
    await at.referee.command(Correct(duel=roll.id, key=AFTERWARDS, value=dict(value)))


def seat_name(seat: str) -> str:
    """What somebody is called who is known only by their seat: "Phone 2", or "Red"."""
    hub, name = seat.split("/")
    return (hub if is_phone(seat) else name).replace("-", " ").capitalize()
