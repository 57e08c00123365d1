"""What spectators see. Nothing here changes a duel."""

from typing import Literal

from fastapi import APIRouter, HTTPException, WebSocket
from fastapi.responses import Response
from pydantic import Field, ValidationError
from starlette.status import WS_1008_POLICY_VIOLATION

from rules.announcer.turns import Rank, SoundClaim
from rules.validation import Strict
from rules.web.site import ThisSite, ThisTable, page

router = APIRouter(prefix="/t/{table}")


class Wish(Strict):
    """All that a screen can ask for: to make the sound, to stop, or a sound check of its own."""

    do: Literal["claim", "release", "check"]
    screen: str = Field("", max_length=40)
    embedded: bool = False


@router.get("/")
async def stage(_at: ThisTable) -> Response:
    return page("stage/stage.html")


@router.get("/overlay")
async def overlay(_at: ThisTable) -> Response:
    return page("overlay/overlay.html")


@router.websocket("/feed")
async def feed(socket: WebSocket, site: ThisSite, at: ThisTable) -> None:
    turns, claim = at.announcer.turns, None
    async with at.feed.connect(socket) as line:
        try:
            async for text in line:
                wish = Wish.model_validate_json(text)
                if wish.do == "check":
                    players = at.referee.state.duel.players if at.referee.state.duel else ()
                    line.send(at.announcer.cues.sound_check([player.name for player in players]))
                    continue
                turns.release(claim)
                if wish.do == "claim":
                    rank = Rank.KEEPER if site.key.held_by(socket) else Rank.STAGE
                    claim = SoundClaim(wish.screen, Rank.PLAYER if wish.embedded else rank, line.send)
                    turns.claim(claim)
        except ValidationError:
            await socket.close(WS_1008_POLICY_VIOLATION, "A spectator can only watch and listen.")
        finally:
            turns.release(claim)


@router.get("/pictures/{picture}")
async def picture(picture: str, site: ThisSite, _at: ThisTable) -> Response:
    jpeg = await site.store.journal.picture(picture)
    if jpeg is None:
        raise HTTPException(404, "There is no such picture.")
    return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "max-age=86400"})
