"""The ways in: the front page, the Keeper's link and the fonts."""

from typing import Literal

import fontpkg
from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse, Response

from rules.web.site import ThisSite, ThisTable, page

FONTS = {
    "slab": ("Alfa Slab One", "normal"),
    "text": ("Bitter", "normal"),
    "italic": ("Bitter", "italic"),
}

router = APIRouter()


@router.get("/")
async def front(site: ThisSite) -> Response:
    if len(site.tables) == 1:
        return RedirectResponse(f"/t/{next(iter(site.tables))}/")
    return page("tables")


@router.get("/tables")
async def tables(site: ThisSite) -> list[str]:
    return list(site.tables)


@router.get("/t/{table}/key/{secret}")
async def become_keeper(secret: str, site: ThisSite, at: ThisTable) -> Response:
    return site.key.admit(secret, f"/t/{at.referee.table}/keeper")


@router.get("/fonts/{face}.ttf")
def font(face: Literal["slab", "text", "italic"]) -> Response:
    family, style = FONTS[face]
    return FileResponse(fontpkg.path(family, style=style), headers={"cache-control": "max-age=86400"})
