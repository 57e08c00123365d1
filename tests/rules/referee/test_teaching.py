"""Two lessons for one set of dice never overwrite each other."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from rules.errors import RulesError
from rules.referee.service import Referee
from rules.store.dice_sets import DICE_SETS
from rules.store.store import Store
from rules.wire.seats import Request, Response
from support.table import ScriptedHub
from support.waiting import until


@asynccontextmanager
async def school(folder):
    """Each seat adds its own name to the set that it was given to learn from."""
    began = {}

    def obey(message):
        if not isinstance(message, Request):
            return hub.receive(message)
        if message.action != "lesson":
            began[message.seat] = message.args["dice_set"] or []
        result = {} if message.action == "teach" else {"dice_set": [*began[message.seat], message.seat]}
        return hub.send(Response(id=message.id, result=result))

    with Store(folder / "journal.db") as store:
        async with Referee("saloon", None, store) as referee:
            hub = ScriptedHub("pi", ["red", "blue"], referee.now, lambda it: receive(it, referee.now()))
            with referee.attach("pi", lambda it: asyncio.get_running_loop().call_soon(obey, it)) as receive:
                await until(lambda: referee.seats.seats)
                yield referee, store


def test_two_doubts_that_are_settled_at_once_are_both_learnt(tmp_path):
    async def run():
        async with school(tmp_path) as (referee, store):
            await asyncio.gather(
                *(referee.request(f"pi/{it}", "learn", {}, "House") for it in ("red", "blue"))
            )
            assert sorted(await DICE_SETS.get(store, "House")) == ["blue", "red"]

    asyncio.run(run())


def test_a_lesson_that_began_with_an_older_set_is_refused(tmp_path):
    async def run():
        async with school(tmp_path) as (referee, store):
            for seat in ("pi/red", "pi/blue"):
                await referee.request(seat, "teach", {}, "House")
            for _ in range(2):
                await referee.request("pi/red", "lesson", {}, "House")
            with pytest.raises(RulesError, match="Start this lesson again"):
                await referee.request("pi/blue", "lesson", {}, "House")
            assert await DICE_SETS.get(store, "House") == ["red"]

    asyncio.run(run())
