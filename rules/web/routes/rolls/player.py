"""A player's own rolls, from their phone."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field

from rules.campaign.rolls import RollWish
from rules.campaign.skills import SANITY, rollable
from rules.errors import RulesError
from rules.games.rolls.setup import ExtraDice, Label
from rules.web.passes import MySeat
from rules.web.posted import Posted
from rules.web.routes.rolls.planning import Afterwards, Planner, SkillChance, seat_name, take_up
from rules.web.site import ServedTable, ThisSite, ThisTable
from rules.wire.public import Player, RollView

router = APIRouter(prefix="/cup/rolls")


class OwnRoll(Posted):
    skill: Label = Field("", title="Skill")
    dice: str = Field("", max_length=200, title="Dice")
    bonus: ExtraDice = 0
    penalty: ExtraDice = 0


class OwnSkills(BaseModel):
    name: str
    skills: list[SkillChance]
    extra_dice: bool


async def _me(seat: MySeat, planner: Planner, site: ThisSite, at: ThisTable) -> Player:
    if site.hall and site.hall.facts.decisions.walk_up(at.referee.table):
        raise HTTPException(403, "A walk-up table takes no single rolls from players.")
    duel = at.referee.state.duel
    return planner.sitting_at(seat, duel.players if duel else (), seat_name(seat))


Me = Annotated[Player, Depends(_me)]


def _rolls_at(at: ServedTable, me: Player) -> list[RollView]:
    return [roll for roll in at.referee.rolls.rolls if roll.players[0].seat == me.seat]


@router.get("")
async def own_skills(me: Me, planner: Planner) -> OwnSkills:
    character = planner.named(me.name)
    skills = rollable(character) if character else {}
    return OwnSkills(
        name=me.name,
        skills=[SkillChance(name=name, chance=total) for name, total in skills.items() if name != SANITY],
        extra_dice=planner.memory.ground.edition == "7th",
    )


@router.post("")
async def own_roll(wish: OwnRoll, me: Me, planner: Planner, at: ThisTable) -> None:
    """It has no Keeper, so that one which is forgotten does not hold the seat for long."""
    if wish.skill == SANITY:
        raise HTTPException(403, "Only the Keeper calls for a Sanity roll.")
    if any(roll.outcome is None for roll in _rolls_at(at, me)):
        raise RulesError("Finish the roll that is waiting first.")
    setup = planner.setup(me.name, planner.named(me.name), RollWish(**wish.model_dump()))
    await at.referee.command(planner.start(me, setup, hidden=False, keeper=False))


@router.post("/afterwards")
async def own_afterwards(wish: Afterwards, me: Me, planner: Planner, at: ThisTable) -> None:
    """Only for their latest roll."""
    latest = next((roll for roll in _rolls_at(at, me)[-1:] if roll.id == wish.roll), None)
    await take_up(latest, wish.choice, planner, at)
