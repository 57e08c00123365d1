"""Importing, editing, adjusting and exporting characters; and the Keeper's guns and encounters."""

import asyncio
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, JsonValue

from rules.campaign.characters import MOST_KEPT
from rules.campaign.choices import Encounter
from rules.campaign.guns import with_own_copy
from rules.files.fighters import Edition, Sheet, read_sheets
from rules.files.raw_sheet import to_classic
from rules.files.sheet import GunState
from rules.files.writing import roster_csv, roster_json
from rules.games.attributes import MOST_HP
from rules.games.guns import MOST_GUNS, Gun
from rules.games.kit import PRINTABLE, Name
from rules.web.campaign import ThisCampaign
from rules.web.posted import Posted

CHANGES_SHOWN = 50

router = APIRouter()

Amount = Annotated[int, Field(ge=-2 * MOST_HP, le=2 * MOST_HP)]


class NewSheets(Posted):
    items: tuple[Sheet, ...] = Field(max_length=MOST_KEPT, title="Fighters")
    replacing: tuple[str, ...] = Field((), max_length=MOST_KEPT)  # The ids of namesakes who may be replaced.
    afresh: bool = False  # Whether those take the new sheets' hit points, Luck and Sanity.
    edition: Edition = "classic"  # Of DEX, SIZ and CON.


class SheetEdit(Posted):
    """Only what was changed, with the revision that the Keeper saw. A skill of null is removed."""

    character: str
    revision: int
    fields: dict[str, JsonValue] = Field(default_factory=dict)
    skills: dict[str, int | None] = Field(default_factory=dict)
    edition: Edition = "classic"


class Removal(Posted):
    character: str


class Adjustment(Posted):
    """Hit points, Luck and Sanity are amounts gained or lost. A gun changes only in the parts given."""

    characters: tuple[str, ...] = Field(min_length=1, max_length=MOST_KEPT)
    reason: Annotated[str, PRINTABLE] = Field("", max_length=80, title="Reason")
    hp: Amount = Field(0, title="Hit points")
    luck: Amount = Field(0, title="Luck")
    sanity: Amount = Field(0, title="Sanity")
    healed: bool = False
    reloaded: bool = False
    unconscious: bool | None = None
    guns: dict[Name, GunState] = Field(default_factory=dict, max_length=2 * MOST_GUNS)


class StrikingOut(Posted):
    cause: str
    struck: bool = True


class PastChange(BaseModel):
    cause: str
    reason: str
    written: float
    changes: list[str]
    others: int  # How many other characters it changed.
    struck_out: bool


class GunEdit(Posted):
    """With no `gun`, the one that `was` names is removed."""

    gun: Gun | None = None
    was: str | None = None
    over_stock: bool = False  # The Keeper knows that it takes the place of one in the gun table.


class EncounterEdit(Posted):
    encounter: Encounter | None = None
    was: str | None = None


@router.post("/import")
async def preview(
    request: Request, campaign: ThisCampaign, filename: str, edition: Edition | None = None
) -> list[Sheet]:
    """What the file in the body would import as. Nothing is stored."""
    guns = await campaign.guns()
    return await asyncio.to_thread(read_sheets, await request.body(), filename[:80], edition, guns)


@router.post("/roster")
async def add(new: NewSheets, campaign: ThisCampaign) -> list[str]:
    """Returns their ids."""
    sheets = [it.model_copy(update=_on_classic_scale(dict(it), new.edition)) for it in new.items]
    return await campaign.edit(lambda roster: roster.add(sheets, new.replacing, afresh=new.afresh))


@router.post("/roster/edit")
async def edit(it: SheetEdit, campaign: ThisCampaign) -> None:
    fields = it.fields | _on_classic_scale(it.fields, it.edition)
    await campaign.edit(lambda roster: roster.edit(it.character, it.revision, fields, it.skills))


def _on_classic_scale(fields: Mapping[str, Any], edition: Edition) -> dict[str, Any]:
    numbers = (key for key in ("dex", "siz", "con") if isinstance(fields.get(key), int) and fields[key] > 0)
    return {key: to_classic(fields[key], edition) for key in numbers}


@router.post("/roster/remove")
async def remove(removal: Removal, campaign: ThisCampaign) -> None:
    await campaign.edit(lambda roster: roster.remove(removal.character))


@router.post("/roster/adjust")
async def adjust(it: Adjustment, campaign: ThisCampaign) -> None:
    parts = it.model_dump(include={"healed", "reloaded", "unconscious", "guns"}, exclude_unset=True)
    gained = it.model_dump(include={"hp", "luck", "sanity"}, exclude_defaults=True)
    await campaign.edit(
        lambda roster: roster.adjust(it.characters, it.reason.strip(), gained=gained, **parts)
    )


@router.post("/roster/strike-out")
async def strike_out(it: StrikingOut, campaign: ThisCampaign) -> None:
    await campaign.edit(lambda roster: roster.strike_out(it.cause, struck=it.struck))


@router.get("/roster/changes")
async def changes(character: str, campaign: ThisCampaign) -> list[PastChange]:
    """The latest first."""
    found: list[PastChange] = []
    for key, cause in reversed((await campaign.current()).causes.items()):
        if words := [said for it in cause.changes if it.character == character for said in it.in_words()]:
            others = len({it.character for it in cause.changes}) - 1
            shown = cause.model_dump(include={"reason", "written", "struck_out"})
            found.append(PastChange(cause=key, changes=words, others=others, **shown))
        if len(found) == CHANGES_SHOWN:
            break
    return found


@router.get("/roster.{kind}")
async def export(kind: Literal["csv", "json"], campaign: ThisCampaign) -> Response:
    """Everyone but the ready-made fighters whom nothing has changed."""
    now = await campaign.current()
    touched = {it.character for cause in now.causes.values() if not cause.struck_out for it in cause.changes}
    kept = (it for it in now.characters.values() if it.revision or it.id in touched)
    sheets = [with_own_copy(it.sheet, now.own_guns.get(it.gun.casefold())) for it in kept]
    write, media_type = (roster_csv, "text/csv") if kind == "csv" else (roster_json, "application/json")
    saved_as = {"content-disposition": f'attachment; filename="slamcup-roster.{kind}"'}
    return Response(await asyncio.to_thread(write, sheets), media_type=media_type, headers=saved_as)


@router.post("/guns")
async def change_gun(it: GunEdit, campaign: ThisCampaign) -> None:
    await campaign.edit(lambda roster: roster.save_gun(it.gun, it.was, over_stock=it.over_stock))


@router.post("/encounters")
async def change_encounter(it: EncounterEdit, campaign: ThisCampaign) -> None:
    await campaign.edit(lambda roster: roster.save_encounter(it.encounter, it.was))
