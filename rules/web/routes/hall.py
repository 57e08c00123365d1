"""The big screen, which anyone may watch, and the organiser's page, which takes the Keeper's key."""

from collections import Counter
from collections.abc import AsyncIterator
from random import Random
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import Response
from pydantic import Field

from rules.convention import names
from rules.convention.decisions import ONLY
from rules.errors import RulesError
from rules.ids import fresh_id
from rules.web.callers import check_link, let_in
from rules.web.hall_feed import HallFeed
from rules.web.posted import Posted
from rules.web.site import KEEPER_LINK, Site, StreamQuery, ThisHall, ThisSite, page
from rules.wire.hall import MOST_ENTRANTS, Alias, Bracket, HallEvent, Mode, Name
from rules.wire.seats import Id
from rules.wire.topics import Slug


async def _hall_feed(site: ThisSite, _hall: ThisHall) -> HallFeed:
    assert site.hall_feed, "Every hall has one."
    return site.hall_feed


ThisHallFeed = Annotated[HallFeed, Depends(_hall_feed)]


async def _then_show_it(feed: ThisHallFeed) -> AsyncIterator[None]:
    yield
    await feed.refresh()


router = APIRouter(prefix="/hall")
organiser = APIRouter(prefix="/organiser")
changes = APIRouter(dependencies=[Depends(_then_show_it, scope="function")])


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
    return f"{site.trusted_url}/hall/key/{site.admissions.key.secret}"


@router.get("/")
async def big_screen(_hall: ThisHall) -> Response:
    return page("hall-screen")


@router.get("/feed")
@organiser.get("/feed")
async def watch(request: Request, asked: StreamQuery, site: ThisSite, feed: ThisHallFeed) -> Response:
    if feed.stale and not asked.resume:
        await feed.refresh()
    return site.watchers.stream(feed, request, asked)


@router.get("/key/{secret}")
async def become_organiser(secret: str, request: Request, site: ThisSite) -> Response:
    await check_link(request, site, KEEPER_LINK, secret)
    return await let_in(request, site, KEEPER_LINK, "/hall/organiser")


@organiser.get("")
async def organiser_page(_hall: ThisHall) -> Response:
    return page("organiser")


@changes.post("/mode")
async def switch(given: ModeChange, hall: ThisHall) -> None:
    if strangers := set(given.tables) - hall.fact_store.decisions.modes.keys() - hall.tables.keys():
        raise RulesError(f"There is no table called {min(strangers)}.")
    await hall.fact_store.write(*((table, Mode(mode=given.mode)) for table in set(given.tables)))


@changes.post("/name")
async def rename(given: Renaming, hall: ThisHall) -> None:
    old = hall.fact_store.decisions.aliases.get(given.who)
    name = None
    if given.do != "restore":
        name = names.person(given.name).name if given.do == "change" else names.made_up(Random())
    await hall.fact_store.write((given.who, Alias(was=old.was if old else given.shown, name=name)))


@changes.post("/bracket")
async def draw_bracket(given: EntrantList, site: ThisSite, hall: ThisHall) -> None:
    entrants = names.entrants(given.entrants, hall.fact_store.decisions.aliases)
    if len(entrants) == 1 or len(entrants) > MOST_ENTRANTS:
        raise RulesError(f"A bracket takes from 2 to {MOST_ENTRANTS} names, one on each line.")
    times = Counter(entrant.who for entrant in entrants)
    if twice := [entrant.name for entrant in entrants if times[entrant.who] > 1]:
        raise RulesError(f"{twice[0]} is entered twice. Take one out, or tell them apart.")
    await hall.fact_store.write((ONLY, Bracket(id=fresh_id(), steward=min(site.tables), entrants=entrants)))


@changes.post("/match")
async def overrule(given: MatchDecision, hall: ThisHall) -> None:
    match = hall.fact_store.decisions.matches.get(given.key)
    if match is None or match.pair != given.pair or given.winner not in (None, *match.pair):
        raise RulesError("That match has changed. Look at the bracket again.")
    if given.do == "rule":
        await hall.fact_store.write((match.key, match.ruling(given.winner)))
    else:
        await hall.fact_store.write((match.key, match.ruling(None)), (match.key, match.call(None)))


@changes.post("/event")
async def begin_event(site: ThisSite, hall: ThisHall) -> None:
    """The old scores stay in the journal, and are no longer shown."""
    no_bracket = Bracket(id=fresh_id(), steward=min(site.tables), entrants=())
    await hall.fact_store.write((ONLY, HallEvent(id=fresh_id())), (ONLY, no_bracket))


organiser.include_router(changes)
router.include_router(organiser)
