"""The announcer's sounds, music and pronunciations."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response
from pydantic import Field

from rules.announcer import sounds
from rules.announcer.service import SAY_AS
from rules.web.posted import Posted
from rules.web.site import ThisSite

router = APIRouter(prefix="/sound")


class Pronunciation(Posted):
    name: str = Field(min_length=1, max_length=80)
    say: str = Field(max_length=160)  # Empty to say it as it is written.


@router.get("")
async def catalogue(site: ThisSite) -> dict[str, list[str]]:
    return {
        "effects": list(sounds.SOUNDS),
        "music": [f"/sound/music/{number}" for number in range(len(site.announcer_setup.music))],
    }


@router.get("/effects/{sound}")
async def effect(sound: sounds.Sound) -> Response:
    return Response(sounds.wav(sound), media_type="audio/wav")


@router.get("/music/{number}")
def music(number: int, site: ThisSite) -> Response:
    """Tracks go by number, so that no request can name a file."""
    tracks = site.announcer_setup.music
    if number not in range(len(tracks)) or not tracks[number].is_file():
        raise HTTPException(404, "There is no such track.")
    return FileResponse(tracks[number])


@router.get("/say-as")
async def pronunciations(site: ThisSite) -> dict[str, str]:
    return site.announcer_setup.say_as


@router.post("/say-as")
async def pronounce(how: Pronunciation, site: ThisSite) -> dict[str, str]:
    if how.say.strip():
        await SAY_AS.put(site.store, how.name, how.say)
        site.announcer_setup.say_as[how.name] = how.say
    else:
        await SAY_AS.drop(site.store, how.name)
        site.announcer_setup.say_as.pop(how.name, None)
    return site.announcer_setup.say_as
