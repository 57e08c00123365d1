"""The Keeper's own screen as two cups, with the stage above them."""

from fastapi import APIRouter, WebSocket
from fastapi.responses import Response

from rules.web.routes.play.touch import serve_seats
from rules.web.site import KEEPER_ONLY, Site, ThisSite, ThisTable, page

router = APIRouter(prefix="/play")


def play_url(site: Site, table: str) -> str:
    """Like the Keeper's link, it is a secret."""
    return f"{site.stage_url(table)}play/key/{site.key.secret}"


@router.get("")
async def host(_at: ThisTable) -> Response:
    return page("play")


@router.get("/key/{secret}")
async def become_host(secret: str, site: ThisSite, at: ThisTable) -> Response:
    return site.key.admit(secret, f"/t/{at.referee.table}/play")


@router.websocket("/socket", dependencies=[KEEPER_ONLY])
async def cups(socket: WebSocket, site: ThisSite, at: ThisTable) -> None:
    await serve_seats(socket, site, at, "keyboard", ("a", "l"))
