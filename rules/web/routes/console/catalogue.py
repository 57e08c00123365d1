"""All that the console starts from, and the choices that it keeps for next time."""

from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, JsonValue

from rules.campaign.roster import GUNS, ROSTER, all_guns
from rules.files.fighters import Sheet, ready_made
from rules.games import catalogue
from rules.games.draw.guns import Gun
from rules.games.draw.setup import Showdown
from rules.store.dice_sets import DICE_SETS
from rules.store.documents import Collection
from rules.web.posted import Posted
from rules.web.site import ThisSite, ThisTable
from rules.wire.message import Part
from rules.wire.public import Player

router = APIRouter()

Draft = dict[str, JsonValue]


class RememberedPick(Part):
    """What a fighter from the roster last carried and declared."""

    name: str
    gun: str | None = None
    plan: str | None = None
    targets: tuple[str, ...] = ()
    state: Draft = Field(default_factory=dict)


class Choices(Posted):
    """Drafts, which need not make a legal fight yet."""

    game: str = Field("draw", max_length=40)
    setups: dict[str, Draft] = Field(default_factory=dict)  # By game.
    picks: tuple[RememberedPick, ...] = ()
    players: tuple[Player, ...] = ()
    last: tuple[str, ...] = ()  # Who was in the last showdown.
    window_s: float | None = None


CHOICES = Collection("console", Choices, "what the console last set up at {name}")


class GameForm(BaseModel):
    name: str
    title: str
    from_roster: bool
    setup_schema: dict[str, Any] = Field(serialization_alias="schema")
    example: dict[str, Any]


class ConsoleCatalogue(BaseModel):
    """The games, fighters and guns that the Keeper can choose from, and the last choices."""

    games: list[GameForm]
    sheet_schema: dict[str, Any]
    gun_schema: dict[str, Any]
    roster: list[Sheet]
    ready_made: list[Sheet]
    guns: list[Gun]
    own_guns: list[str]
    dice_sets: list[str]
    choices: Choices


@cache
def _forms() -> dict[str, Any]:
    games = [
        GameForm(
            name=game.name,
            title=game.title,
            from_roster=issubclass(game.setup_model, Showdown),
            setup_schema=game.setup_model.model_json_schema(),
            example=dict(game.example()),
        )
        for game in catalogue.menu().values()
        if game.in_console
    ]
    games.sort(key=lambda game: (not game.from_roster, game.title))
    return {"games": games, "sheet_schema": Sheet.model_json_schema(), "gun_schema": Gun.model_json_schema()}


@router.get("/kit")
async def console_catalogue(site: ThisSite, at: ThisTable) -> ConsoleCatalogue:
    store = site.store
    roster = list((await ROSTER.all(store)).values())
    taken = {sheet.name.casefold() for sheet in roster}
    return ConsoleCatalogue(
        **_forms(),
        roster=roster,
        ready_made=[sheet for sheet in ready_made() if sheet.name.casefold() not in taken],
        guns=list((await all_guns(store)).values()),
        own_guns=[gun.name for gun in (await GUNS.all(store)).values()],
        dice_sets=await DICE_SETS.names(store),
        choices=await CHOICES.get(store, at.referee.table) or Choices(),
    )


@router.put("/choices")
async def save_choices(choices: Choices, site: ThisSite, at: ThisTable) -> None:
    await CHOICES.put(site.store, at.referee.table, choices)
