"""Editing and importing fighters, and editing guns."""

import asyncio
from typing import Generic

from fastapi import APIRouter, Request
from pydantic import Field

from rules.campaign.roster import GUNS, MOST_KEPT, ROSTER, Item, all_guns, save
from rules.files.fighters import Edition, Sheet, read_sheets
from rules.games.draw.guns import Gun
from rules.web.posted import Posted
from rules.web.site import ThisSite

router = APIRouter()


class Change(Posted, Generic[Item]):
    """An edit names the old entry in `replacing`; a removal has only that."""

    items: tuple[Item, ...] = Field((), max_length=MOST_KEPT)
    replacing: tuple[str, ...] = Field((), max_length=MOST_KEPT)


@router.post("/roster")
async def change_roster(change: Change[Sheet], site: ThisSite) -> None:
    await save(site.store, ROSTER, change.items, change.replacing)


@router.post("/guns")
async def change_guns(change: Change[Gun], site: ThisSite) -> None:
    await save(site.store, GUNS, change.items, change.replacing)


@router.post("/import")
async def preview(
    request: Request, site: ThisSite, filename: str, edition: Edition | None = None
) -> list[Sheet]:
    """What the file in the body would import as. Nothing is stored."""
    guns = await all_guns(site.store)
    return await asyncio.to_thread(read_sheets, await request.body(), filename[:80], edition, guns)
