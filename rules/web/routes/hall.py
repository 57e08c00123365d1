"""The big screen, which anyone may watch, and the organiser's page, which takes the Keeper's key."""

import math
from collections import Counter
from random import Random
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from rules.convention import names, overview
from rules.convention.decisions import ONLY
from rules.convention.walk_up.service import today
from rules.errors import RulesError
from rules.ids import fresh_id
from rules.web.passes import Passes
from rules.web.posted import Posted
from rules.web.routes.walk_up import kiosk_url
from rules.web.site import KEEPER_ONLY, Site, ThisHall, ThisSite, page
from rules.wire.connection import now
from rules.wire.hall import MOST_ENTRANTS, Alias, Bracket, HallEvent, Mode, Name
from rules.wire.seats import Id
from rules.wire.topics import Slug

FRESH_S = 0.2

router = APIRouter(prefix="/hall")
organiser = APIRouter(prefix="/organiser", dependencies=[KEEPER_ONLY])


class ModeChange(Posted):
    tables: list[Slug] = Field(max_length=1000)
    mode: Literal["keeper", "walk-up", "gone"]


class Renaming(Posted):
    who: Id
    shown: Name
    do: Literal["hide", "change", "restore"]
    name: str = Field("", max_length=200)


class EntrantList(Posted):
    entrants: list[str] = Field(max_length=4 * MOST_ENTRANTS)  # One a line. None clears the bracket.


class MatchDecision(Posted):
    key: Id
    pair: tuple[Id, Id]  # As the organiser saw it.
    do: Literal["rule", "replay"]
    winner: Id | None = None  # None takes a ruling back.


def organiser_url(site: Site) -> str:
    """Like the Keeper's link, it is a secret."""
    return f"{site.url}/hall/key/{site.key.secret}"


@router.get("/")
async def big_screen(_hall: ThisHall) -> Response:
    return page("hall/screen.html")


@router.get("/view")
async def public_view(request: Request, hall: ThisHall) -> Response:
    """A crowd shares one answer, since gathering a hundred tables for each would hold up the duels."""
    stored = request.app.state
    made, body = getattr(stored, "hall_view", (-math.inf, b""))
    if now() - made > FRESH_S:
        body = JSONResponse(await overview.overview(hall, organiser=False)).body
        stored.hall_view = now(), body
    return Response(body, media_type="application/json")


@router.get("/today")
async def todays_records(hall: ThisHall) -> Response:
    return JSONResponse(await overview.records(hall.fact_store, today()))


@router.get("/key/{secret}")
async def become_organiser(secret: str, site: ThisSite) -> Response:
    return site.key.admit(secret, "/hall/organiser")


@organiser.get("")
async def organiser_page(_hall: ThisHall) -> Response:
    return page("hall/organiser.html")


@organiser.get("/view")
async def full_view(site: ThisSite, hall: ThisHall) -> Response:
    kiosks = {table: kiosk_url(Passes(site, table)) for table in site.tables}
    return JSONResponse(await overview.overview(hall, organiser=True) | {"kiosks": kiosks})


@organiser.post("/mode")
async def switch(given: ModeChange, hall: ThisHall) -> None:
    if strangers := set(given.tables) - hall.fact_store.decisions.modes.keys() - hall.tables.keys():
        raise RulesError(f"There is no table called {min(strangers)}.")
    await hall.fact_store.write(*((table, Mode(mode=given.mode)) for table in set(given.tables)))


@organiser.post("/name")
async def rename(given: Renaming, hall: ThisHall) -> None:
    old = hall.fact_store.decisions.aliases.get(given.who)
    name = None
    if given.do != "restore":
        name = names.person(given.name).name if given.do == "change" else names.made_up(Random())
    await hall.fact_store.write((given.who, Alias(was=old.was if old else given.shown, name=name)))


@organiser.post("/bracket")
async def draw_bracket(given: EntrantList, site: ThisSite, hall: ThisHall) -> None:
    entrants = names.entrants(given.entrants, hall.fact_store.decisions.aliases)
    if len(entrants) == 1 or len(entrants) > MOST_ENTRANTS:
        raise RulesError(f"A bracket takes from 2 to {MOST_ENTRANTS} names, one on each line.")
    times = Counter(entrant.who for entrant in entrants)
    if twice := [entrant.name for entrant in entrants if times[entrant.who] > 1]:
        raise RulesError(f"{twice[0]} is entered twice. Take one out, or tell them apart.")
    await hall.fact_store.write((ONLY, Bracket(id=fresh_id(), steward=min(site.tables), entrants=entrants)))


@organiser.post("/match")
async def overrule(given: MatchDecision, hall: ThisHall) -> None:
    match = hall.fact_store.decisions.matches.get(given.key)
    if match is None or match.pair != given.pair or given.winner not in (None, *match.pair):
        raise RulesError("That match has changed. Look at the bracket again.")
    if given.do == "rule":
        await hall.fact_store.write((match.key, match.ruling(given.winner)))
    else:
        await hall.fact_store.write((match.key, match.ruling(None)), (match.key, match.call(None)))


@organiser.post("/event")
async def begin_event(site: ThisSite, hall: ThisHall) -> None:
    """The old scores stay in the journal, and are no longer shown."""
    no_bracket = Bracket(id=fresh_id(), steward=min(site.tables), entrants=())
    await hall.fact_store.write((ONLY, HallEvent(id=fresh_id())), (ONLY, no_bracket))


router.include_router(organiser)
