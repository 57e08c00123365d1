"""All that the console starts from, and the choices that it keeps for next time."""

from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from rules.campaign.characters import Character
from rules.campaign.choices import CHOICES, Choices, Encounter, StoredChoices
from rules.campaign.guns import stock_guns
from rules.files.fighters import Sheet
from rules.games import catalogue
from rules.games.game import Game
from rules.games.guns import Gun
from rules.store.dice_sets import DICE_SETS
from rules.web.campaign import ThisCampaign, open_campaign
from rules.web.posted import Posted
from rules.web.site import ThisSite, ThisTable

router = APIRouter(lifespan=open_campaign)


class GameForm(BaseModel):
    name: str
    title: str
    from_roster: bool
    setup_schema: dict[str, Any] = Field(serialization_alias="schema")
    example: dict[str, Any]


class CampaignView(BaseModel):
    """The characters as they stand, the guns and encounters, and this table's last choices."""

    stamp: str
    roster: list[Character]  # After a stamp, only those who have changed since.
    order: list[str]  # The id of everyone on the roster.
    ready_made: list[Character]
    guns: list[Gun]
    own_guns: list[str]
    stock_guns: list[str]
    encounters: list[Encounter]
    choices: Choices


class ConsoleCatalogue(CampaignView):
    games: list[GameForm]
    sheet_schema: dict[str, Any]
    gun_schema: dict[str, Any]
    dice_sets: list[str]


class ChoicesChange(Choices, Posted):
    """Only what the Keeper has changed."""


@cache
def _forms(*menu: type[Game[Any]]) -> dict[str, Any]:
    games = [
        GameForm(
            name=game.name,
            title=game.title,
            from_roster=game.from_roster,
            setup_schema=game.setup_model.model_json_schema(),
            example=dict(game.example()),
        )
        for game in menu
        if game.in_console
    ]
    games.sort(key=lambda game: (not game.from_roster, game.title))
    return {"games": games, "sheet_schema": Sheet.model_json_schema(), "gun_schema": Gun.model_json_schema()}


@router.get("/kit")
async def console_catalogue(site: ThisSite, at: ThisTable, campaign: ThisCampaign) -> ConsoleCatalogue:
    view = await campaign_view(site, at, campaign)
    forms = _forms(*catalogue.menu().values())
    return ConsoleCatalogue(**dict(view), **forms, dice_sets=await DICE_SETS.names(site.store))


@router.get("/campaign")
async def campaign_view(
    site: ThisSite, at: ThisTable, campaign: ThisCampaign, since: str = ""
) -> CampaignView:
    now, seen = await campaign.current(), campaign.number_in(since)
    own = [it for it in now.characters.values() if it.revision]
    stock = stock_guns(site.store.folder)
    return CampaignView(
        stamp=campaign.stamp(now),
        roster=[it for it in own if now.changed_at[it.id] > seen],
        order=[it.id for it in own],
        ready_made=[it for it in now.characters.values() if not it.revision],
        guns=list((await campaign.guns()).values()),
        own_guns=[gun.name for gun in now.own_guns.values()],
        stock_guns=list(stock),
        encounters=list(now.encounters.values()),
        choices=now.choices.get(at.referee.table, StoredChoices()).choices,
    )


@router.patch("/choices")
async def change_choices(change: ChoicesChange, site: ThisSite, at: ThisTable) -> None:
    def merged(stored: StoredChoices | None) -> StoredChoices:
        stored = stored or StoredChoices()
        return stored.model_copy(update={"choices": stored.choices.merged(change)})

    await CHOICES.update(site.store, at.referee.table, merged)
