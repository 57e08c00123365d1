"""The big screen, which anyone may watch, and the organiser's page, which takes the Keeper's key."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import Response
from pydantic import Field

from rules.convention.organiser import Organiser
from rules.web.callers import check_link, let_in
from rules.web.hall_feed import HallFeed
from rules.web.posted import Posted
from rules.web.site import KEEPER_LINK, Site, StreamQuery, ThisHall, ThisSite, page
from rules.wire.hall import MOST_ENTRANTS, Name, Person
from rules.wire.seats import Id
from rules.wire.topics import Slug


async def _hall_feed(site: ThisSite, _hall: ThisHall) -> HallFeed:
    assert site.hall_feed, "Every hall has one."
    return site.hall_feed


ThisHallFeed = Annotated[HallFeed, Depends(_hall_feed)]


async def _then_show_it(feed: ThisHallFeed) -> AsyncIterator[None]:
    yield
    await feed.refresh()


PREFIX = "/hall"

router = APIRouter()
organiser = APIRouter(prefix="/organiser")
changes = APIRouter(dependencies=[Depends(_then_show_it, scope="function")])


class ModeChange(Posted):
    tables: list[Slug] = Field(max_length=1000)
    mode: Literal["keeper", "walk-up", "gone"]


class PersonChange(Posted):
    who: Id
    shown: Name
    do: Literal["hide", "change", "merge", "restore", "release", "remove"]
    name: str = Field("", max_length=200)  # The new one, or that of the person to merge with.
    vacate: bool = False  # A change frees the old name for somebody else.


class EntrantList(Posted):
    entrants: list[str] = Field(max_length=4 * MOST_ENTRANTS)  # One a line. An empty list clears the bracket.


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


@organiser.get("/person")
async def find(name: Annotated[str, Query(max_length=200)], hall: ThisHall) -> Person:
    return await Organiser(hall).find(name)


@changes.post("/mode")
async def switch(given: ModeChange, hall: ThisHall) -> None:
    await Organiser(hall).switch(given.tables, given.mode)


@changes.post("/name")
async def change_person(given: PersonChange, hall: ThisHall) -> None:
    acting, person = Organiser(hall), Person(who=given.who, name=given.shown)
    match given.do:
        case "hide":
            await acting.hide(person)
        case "change":
            await acting.rename(person, given.name, given.vacate)
        case "merge":
            await acting.merge(person, given.name)
        case "restore":
            await acting.restore(person)
        case "release":
            await acting.release(person)
        case "remove":
            await acting.remove_from_queue(person)


@changes.post("/bracket")
async def draw_bracket(given: EntrantList, hall: ThisHall) -> None:
    await Organiser(hall).draw_bracket(given.entrants)


@changes.post("/match")
async def overrule(given: MatchDecision, hall: ThisHall) -> None:
    if given.do == "rule":
        await Organiser(hall).rule(given.key, given.pair, given.winner)
    else:
        await Organiser(hall).replay(given.key, given.pair)


@changes.post("/event")
async def begin_event(hall: ThisHall) -> None:
    await Organiser(hall).begin_event()


organiser.include_router(changes)
router.include_router(organiser)
