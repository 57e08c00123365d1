"""The console's rolls."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from rules.campaign.characters import Character
from rules.campaign.choices import CHOICES, MOST_REMEMBERED, RememberedPlayer, StoredChoices
from rules.campaign.rolls import (
    KEEPER,
    ROLL_MEMORY,
    RollerHabits,
    RollGround,
    RollMemory,
    RollPlanner,
    RollWish,
)
from rules.campaign.skills import rollable
from rules.errors import RulesError
from rules.games import catalogue
from rules.games.kit import Name
from rules.games.rolls import gun_actions
from rules.games.rolls.gun_actions import Deed
from rules.games.rolls.turns import OwnedDice
from rules.referee.rolls import MOST_OPEN
from rules.web.posted import Posted
from rules.web.routes.rolls.planning import Afterwards, Planner, SkillChance, take_up
from rules.web.site import ThisSite, ThisTable
from rules.wire.public import Player
from rules.wire.topics import SeatId

router = APIRouter(prefix="/keeper/rolls")


class Rollers(Posted):
    """One character, the whole party, or else the Keeper."""

    character: str | None = Field(None, max_length=80)
    everyone: bool = False


class KeepersRoll(RollWish, Rollers):
    pass


class Roller(BaseModel):
    player: Player
    owned: OwnedDice
    bundled: bool | None  # None for the Keeper.
    in_party: bool | None


class RollMenu(BaseModel):
    """What those characters can roll, and how."""

    ground: RollGround
    party: list[str]
    keeper: Roller
    rollers: list[Roller]
    skills: list[SkillChance]
    deeds: list[tuple[Deed, str]]


class RollerChange(RollerHabits, Posted):
    """Only what is given changes."""

    name: Name
    seat: SeatId | None = None
    dice: Literal["camera", "typed", "rolled"] = "rolled"


class GroundChange(RollGround, Posted):
    """Only what is given changes."""


def _characters(rollers: Rollers, planner: RollPlanner) -> list[Character]:
    if rollers.everyone or rollers.character is None:
        return planner.party if rollers.everyone else []
    if character := planner.characters.get(rollers.character) or planner.named(rollers.character):
        return [character]
    raise RulesError("That character is no longer on the roster.")


def _roller(planner: RollPlanner, character: Character | None) -> Roller:
    player = planner.player(character.name if character else KEEPER)
    return Roller(
        player=player,
        owned=planner.owned(player),
        bundled=planner.bundled(character) if character else None,
        in_party=planner.in_party(player.name) if character else None,
    )


@router.get("")
async def menu(rollers: Annotated[Rollers, Query()], planner: Planner) -> RollMenu:
    characters = _characters(rollers, planner)
    first, *others = [rollable(it) for it in characters] or [{}]
    possible = [planner.possible_deeds(it) for it in characters] or [[]]
    return RollMenu(
        ground=planner.memory.ground,
        party=[it.id for it in planner.party],
        keeper=_roller(planner, None),
        rollers=[_roller(planner, it) for it in characters],
        skills=[
            SkillChance(name=name, chance=None if others else total)
            for name, total in first.items()
            if all(name in it for it in others)
        ],
        deeds=[
            (deed, words) for deed, words in gun_actions.WORDS.items() if all(deed in it for it in possible)
        ],
    )


@router.post("")
async def roll(wish: KeepersRoll, planner: Planner, at: ThisTable) -> list[str]:
    """All of them are asked, or none."""
    characters = _characters(wish, planner)
    if wish.everyone and not characters:
        raise RulesError("Nobody is in the party yet. Tap a character, and give them a seat.")
    starts = [planner.for_keeper(it, wish) for it in characters] or [planner.for_keeper(None, wish)]
    for start in starts:
        catalogue.start(start.game, start.setup)
    listed = at.referee.hidden_rolls if wish.hidden else at.referee.rolls
    if len(starts) + sum(it.outcome is None for it in listed.rolls) > MOST_OPEN:
        raise RulesError(f"At most {MOST_OPEN} rolls can wait at once. Finish or cancel some first.")
    return [await at.referee.command(start) for start in starts]


@router.post("/afterwards")
async def afterwards(wish: Afterwards, planner: Planner, at: ThisTable) -> None:
    await take_up(at.referee.roll(wish.roll), wish.choice, planner, at)


@router.post("/ground")
async def change_ground(change: GroundChange, site: ThisSite, at: ThisTable) -> None:
    def changed(memory: RollMemory | None) -> RollMemory:
        memory = memory or RollMemory()
        ground = memory.ground.model_copy(update=change.model_dump(exclude_unset=True))
        return memory.model_copy(update={"ground": ground})

    await ROLL_MEMORY.update(site.store, at.referee.table, changed)


@router.post("/roller")
async def change_roller(change: RollerChange, site: ThisSite, at: ThisTable) -> None:
    """A seat is remembered once, for rolls and for fights."""
    habits = change.model_dump(include=set(RollerHabits.model_fields), exclude_unset=True)
    seating = change.model_dump(include={"seat", "dice"}, exclude_unset=True)

    def with_habits(memory: RollMemory | None) -> RollMemory:
        memory = memory or RollMemory()
        old = memory.habits.get(change.name) or RollerHabits()
        owned = {"owned": {**(old.owned or {}), **change.owned}} if change.owned else {}
        latest = {**memory.habits, change.name: old.model_copy(update=habits | owned)}
        return memory.model_copy(update={"habits": dict([*latest.items()][-MOST_REMEMBERED:])})

    def seated(stored: StoredChoices | None) -> StoredChoices:
        stored = stored or StoredChoices()
        players = {it.name: it for it in stored.choices.players}
        old = players.pop(change.name, None) or RememberedPlayer(name=change.name, dice="rolled")
        latest = (*players.values(), old.model_copy(update=seating))[-MOST_REMEMBERED:]
        return stored.model_copy(update={"choices": stored.choices.model_copy(update={"players": latest})})

    if habits:
        await ROLL_MEMORY.update(site.store, at.referee.table, with_habits)
    if seating:
        await CHOICES.update(site.store, at.referee.table, seated)
