"""What spectators see. Nothing here changes a duel."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response
from pydantic import Field

from rules.announcer.turns import Rank, SoundClaim
from rules.store.journal import HIDDEN_PICTURE
from rules.web.callers import is_keeper
from rules.web.guard import POLICY
from rules.web.posted import Posted
from rules.web.site import StreamQuery, ThisSite, ThisTable, page

router = APIRouter(prefix="/t/{table}")


class SoundWish(Posted):
    """All that a screen can ask for: to make the sound, to stop, or a sound check of its own."""

    do: Literal["claim", "release", "check"]
    watcher: str = Field(max_length=40)  # From its feed's `hello`. The answer comes on that feed.
    screen: str = Field("", max_length=40)
    embedded: bool = False


@router.get("/")
async def stage(_at: ThisTable) -> Response:
    return page("stage")


@router.get("/overlay")
async def overlay(_at: ThisTable) -> Response:
    """OBS adds its Custom CSS as a style element, so this one page admits those."""
    response = page("overlay")
    response.headers["content-security-policy"] = f"{POLICY}; style-src-elem 'self' 'unsafe-inline'"
    return response


@router.get("/feed")
async def feed(request: Request, asked: StreamQuery, site: ThisSite, at: ThisTable) -> Response:
    return site.watchers.stream(at.feed, request, asked)


@router.post("/sound")
async def sound(wish: SoundWish, site: ThisSite, at: ThisTable) -> None:
    watcher = site.watchers.get(wish.watcher)
    if watcher is None or watcher.feed is not at.feed:
        raise HTTPException(410, "This screen has lost the table. Reload it.")
    if wish.do == "check":
        players = at.referee.state.duel.players if at.referee.state.duel else ()
        watcher.send(at.announcer.cues.sound_check([player.name for player in players]))
        return
    if release := watcher.on_end.pop("sound", None):
        release()
    if wish.do == "claim":
        rank = Rank.KEEPER if watcher.keeper else Rank.STAGE
        claim = SoundClaim(wish.screen, Rank.PLAYER if wish.embedded else rank, watcher.send)
        at.announcer.turns.claim(claim)
        watcher.on_end["sound"] = partial(at.announcer.turns.release, claim)


@router.get("/pictures/{picture}")
async def picture(picture: str, request: Request, site: ThisSite, at: ThisTable) -> Response:
    jpeg = await site.store.journal.picture(picture)
    allowed = is_keeper(request) or at.program_rolls.is_shown(picture)
    if jpeg is None or (jpeg.endswith(HIDDEN_PICTURE) and not allowed):
        raise HTTPException(404, "There is no such picture.")
    return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "private, max-age=86400"})
