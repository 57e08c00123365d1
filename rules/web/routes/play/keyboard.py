"""The Keeper's own screen as two cups, with the stage above them."""

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import Response

from rules.web.callers import check_link, let_in
from rules.web.routes.play.touch import serve_seats
from rules.web.site import KEEPER_LINK, Site, ThisSite, ThisTable, page

router = APIRouter(prefix="/play")


def play_url(site: Site, table: str) -> str:
    """Like the Keeper's link, it is a secret."""
    return f"{site.trusted_url}/t/{table}/play/key/{site.admissions.key.secret}"


@router.get("")
async def host(_at: ThisTable) -> Response:
    return page("play")


@router.get("/key/{secret}")
async def become_host(secret: str, request: Request, site: ThisSite, at: ThisTable) -> Response:
    await check_link(request, site, KEEPER_LINK, secret)
    return await let_in(request, site, KEEPER_LINK, f"/t/{at.referee.table}/play")


@router.websocket("/socket")
async def cups(socket: WebSocket, site: ThisSite, at: ThisTable) -> None:
    await serve_seats(socket, site, at, "keyboard", ("a", "l"))
