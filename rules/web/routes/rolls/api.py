"""The HTTP interface, by which a program asks a seat for dice and follows results."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from fastapi.openapi.utils import get_openapi

from rules.errors import RulesError
from rules.games.rolls.names import HIDDEN_ROLL, ROLL_GAMES
from rules.referee.commands import Abandon
from rules.store.entries import Ended
from rules.store.journal import NumberedEntry
from rules.web.routes.rolls.api_models import (
    ApiError,
    ApiPlayer,
    ApiResult,
    ApiResults,
    ApiRoll,
    ApiRollRequest,
    ApiSeat,
    ApiSeats,
)
from rules.web.routes.rolls.planning import Planner, seat_name
from rules.web.site import ServedTable, Site, ThisSite, ThisTable
from rules.wire.public import RollView

LONGEST_WAIT_S = 60
Wait = Annotated[float, Query(ge=0, le=LONGEST_WAIT_S, description="Seconds to wait for news.")]

router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": ApiError, "description": "It is refused. 401 wants a token."}},
    generate_unique_id_function=lambda route: route.name,
)


@router.get("/seats")
async def list_seats(planner: Planner) -> ApiSeats:
    """The seats, and the players who can be asked by name."""
    return ApiSeats(
        seats=[
            ApiSeat(id=it.id, online=it.online, reads_dice=it.reads_dice) for it in planner.seats.values()
        ],
        players=[ApiPlayer(name=it.name, seat=it.seat) for it in planner.askable],
    )


@router.post("/rolls")
async def ask_for_dice(asked: ApiRollRequest, planner: Planner, site: ThisSite, at: ThisTable) -> ApiRoll:
    """Asks a seat for dice, and returns at once. Two minutes with no throw and no wait cancel the roll."""
    player = planner.called(asked.player) if asked.player else None
    name, duel = player.name if player else asked.player, at.referee.state.duel
    if asked.seat and not (player and player.seat == asked.seat):
        if asked.seat not in planner.seats:
            raise HTTPException(404, f"There is no seat {asked.seat} at this table.")
        player = planner.sitting_at(asked.seat, duel.players if duel else (), seat_name(asked.seat))
    if player is None:
        unknown = f"Nobody at this table is called {name}. " if name else ""
        raise RulesError(f"{unknown}Name a seat, or a character on the roster.")
    setup = asked.model_dump(include={"label", "skill", "difficulty", "bonus", "penalty"})
    setup |= {"dice": asked.dice} if isinstance(asked.dice, str) else {"each": list(asked.dice)}
    setup |= {"name": name or player.name, "edition": planner.memory.ground.edition, "from_program": True}
    roll = await at.referee.command(planner.start(player, setup, asked.hidden))
    return await _described(roll, site, at)


@router.get("/rolls/{roll}")
async def wait_for_dice(roll: str, site: ThisSite, at: ThisTable, wait: Wait = 0) -> ApiRoll:
    """Returns as soon as the roll is no longer waiting, or else when `wait` is up."""

    async def settled() -> bool:
        view = at.referee.roll(roll)
        return view is None or view.outcome is not None

    at.program_rolls.still_wanted(roll)
    news = asyncio.Event()
    with ExitStack() as stack:
        for listen in (at.referee.listen, at.referee.listen_as_keeper):
            stack.callback(listen(lambda _: news.set()))
        await _until(settled, news, wait)
    return await _described(roll, site, at)


@router.delete("/rolls/{roll}")
async def cancel_roll(roll: str, site: ThisSite, at: ThisTable) -> ApiRoll:
    """A roll that is done stays done."""
    if (view := at.referee.roll(roll)) and view.outcome is None:
        if not view.setup.get("from_program"):
            raise HTTPException(403, "That roll was asked for at the table, so it is cancelled there.")
        with suppress(RulesError):  # Somebody else has just cancelled it, or the answer will show why not.
            await at.referee.command(Abandon(duel=roll))
    return await _described(roll, site, at)


@router.get("/results")
async def follow_results(
    site: ThisSite,
    at: ThisTable,
    after: Annotated[
        int | None, Query(ge=0, lt=2**63, description="0 is the first. By default, now.")
    ] = None,
    wait: Wait = 0,
) -> ApiResults:
    """The next results of rolls and duels, in order, from the journal. Hidden rolls are left out."""
    journal, news = site.store.journal, asyncio.Event()
    page = ApiResults(next=await journal.last_number() if after is None else after, results=[])

    async def found() -> bool:
        while not page.results and (entries := await journal.following(page.next)):
            page.next = entries[-1].number
            page.results = [result for it in entries if (result := _result(it, at.referee.table))]
        return bool(page.results)

    with site.store.listen(journal, news.set):
        await _until(found, news, wait)
    return page


@router.get("/openapi.json", include_in_schema=False)
async def description(_at: ThisTable) -> dict[str, Any]:
    return _openapi()


@cache
def _openapi() -> dict[str, Any]:
    (at_a_table := APIRouter()).include_router(router, prefix="/t/{table}")
    document = get_openapi(title="Slamcup's rolls", version="1", routes=at_a_table.routes)
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return document | {"security": [{"token": []}]}


async def _until(ready: Callable[[], Awaitable[bool]], news: asyncio.Event, wait_s: float) -> None:
    ends = asyncio.get_running_loop().time() + wait_s
    while not await ready():
        try:
            async with asyncio.timeout_at(ends):
                await news.wait()
        except TimeoutError:
            return
        news.clear()


async def _described(roll: str, site: Site, at: ServedTable) -> ApiRoll:
    if view := at.referee.roll(roll):
        if view.outcome:
            return ApiRoll.model_validate(
                view.outcome.data | {"id": roll, "status": "done", "text": view.outcome.text}
            )
        return ApiRoll(id=roll, status="waiting", who=view.players[0].name, prompt=_prompt(view))
    past = await site.store.journal.duel(roll)
    if past is None or past.table != at.referee.table or past.game not in ROLL_GAMES:
        raise HTTPException(404, "There is no such roll at this table.")
    if past.outcome is None:
        return ApiRoll(id=roll, status="cancelled", who=past.players[0].name)
    return ApiRoll.model_validate(
        past.outcome["data"] | {"id": roll, "status": "done", "text": past.outcome["text"]}
    )


def _prompt(view: RollView) -> str:
    asking = view.asks[0]
    if asking.by == "cup" and view.queued:
        return "That seat is busy, so this roll waits its turn."
    if asking.by == "confirming" or asking.throw is None:
        return "Somebody has to confirm the dice, at the phone or the console."
    return (
        view.remark
        or f"Throw {asking.throw.words}{', and enter the numbers' if asking.by == 'typing' else ''}."
    )


def _result(it: NumberedEntry, table: str) -> ApiResult | None:
    if not isinstance(it.entry, Ended) or it.table != table or it.game == HIDDEN_ROLL:
        return None
    outcome = it.entry.outcome or {"text": None, "data": {}}
    return ApiResult(number=it.number, id=it.duel, game=it.game, text=outcome["text"], data=outcome["data"])
