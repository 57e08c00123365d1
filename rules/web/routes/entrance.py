"""The ways in: the front page, the links that hold at every table, and the fonts."""

from typing import Annotated, Literal

import fontpkg
from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse, RedirectResponse, Response

from rules.web.callers import check_link, let_in
from rules.web.site import GUEST_LINK, KEEPER_LINK, ThisSite, ThisTable, page

FONTS = {
    "slab": ("Alfa Slab One", "normal"),
    "text": ("Bitter", "normal"),
    "italic": ("Bitter", "italic"),
}

OwnPath = Annotated[str, Query(max_length=100, pattern=r"^/([\w-]+/?)*$")]  # Never another site.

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
async def become_keeper(secret: str, request: Request, site: ThisSite, at: ThisTable) -> Response:
    await check_link(request, site, KEEPER_LINK, secret)
    return await let_in(request, site, KEEPER_LINK, f"/t/{at.referee.table}/keeper")


@router.get("/watch/{secret}")
async def become_guest(secret: str, request: Request, site: ThisSite, then: OwnPath = "/") -> Response:
    await check_link(request, site, GUEST_LINK, secret)
    return await let_in(request, site, GUEST_LINK, then)


@router.get("/fonts/{face}.ttf")
def font(face: Literal["slab", "text", "italic"]) -> Response:
    family, style = FONTS[face]
    return FileResponse(fontpkg.path(family, style=style), headers={"cache-control": "max-age=86400"})
