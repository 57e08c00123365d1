"""What spectators see. Nothing here changes a duel."""

from fastapi import APIRouter, HTTPException, WebSocket
from fastapi.responses import Response

from rules.board.site import ThisSite, ThisTable, page

router = APIRouter(prefix="/t/{table}")


@router.get("/")
async def stage(_at: ThisTable) -> Response:
    return page("stage/stage.html")


@router.websocket("/feed")
async def feed(socket: WebSocket, at: ThisTable) -> None:
    async with at.feed.connect(socket) as line:
        async for _ in line:
            pass


@router.get("/pictures/{picture}")
async def picture(picture: str, site: ThisSite, _at: ThisTable) -> Response:
    jpeg = await site.journal.picture(picture)
    if jpeg is None:
        raise HTTPException(404, "There is no such picture.")
    return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "max-age=86400"})
