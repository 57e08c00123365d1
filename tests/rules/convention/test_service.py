"""Halls on one real Mosquitto."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from rules.convention import overview
from rules.convention.fact_store import FactStore
from rules.convention.hall import open_hall
from rules.convention.waits import Waits
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.feed import Feed
from rules.wire.hall import Bracket, Mode
from support.hall import person, result
from support.waiting import until


@asynccontextmanager
async def hall_of(folder, broker, *tables):
    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store(folder / f"{tables[0]}.db"))
        referees = [await stack.enter_async_context(Referee(table, broker, store)) for table in tables]
        fed = [(referee, Feed(referee.now)) for referee in referees]
        yield await stack.enter_async_context(
            open_hall(fed, store, broker, lambda: "http://here", True, Waits(heartbeat_s=0.05))
        )


def test_a_newcomer_is_sent_the_whole_past_and_notices_a_silent_table(tmp_path, mosquitto):
    async def story():
        with Store(tmp_path / "corral.db") as yesterday:
            fact_store = await FactStore.load(yesterday)
            await fact_store.write(*((f"duel-{n}", result("Ann", f"Guest {n}")) for n in range(250)))
        async with hall_of(tmp_path, mosquitto.broker, "saloon") as second:
            async with hall_of(tmp_path, mosquitto.broker, "corral"):
                await until(
                    lambda: (
                        second.facts.holds.get(fact_store.author) == 250
                        and len(second.facts.decisions.modes) == 2
                    )
                )
                await until(lambda: "corral" in second.tables)
            second.waits.silence_s = 0
            await until(lambda: "corral" not in second.tables)
            return (await overview.overview(second, {})).model_dump(mode="json")

    shown = asyncio.run(story())
    assert (shown["leaders"][0]["name"], shown["leaders"][0]["wins"]) == ("Ann", 250)
    assert [(it["table"], it["doing"]) for it in shown["tables"]] == [
        ("corral", "silent"),
        ("saloon", "free"),
    ]


def test_each_free_table_gets_one_match_and_a_closed_one_gives_its_up(tmp_path, mosquitto):
    def calls(hall):
        return {table: match.key for table, match in hall.facts.decisions.called.items()}

    async def story():
        async with hall_of(tmp_path, mosquitto.broker, "saloon", "corral") as hall:
            entrants = tuple(person(f"Seed {n}") for n in range(8))
            await hall.facts.write(("", Bracket(id="cup", steward="saloon", entrants=entrants)))
            for _ in range(2):
                await hall.send_matches()
            assert calls(hall) == {"saloon": "1-1", "corral": "1-2"}
            opener = hall.facts.decisions.matches["1-1"]
            await hall.facts.write(
                ("1-1", opener.call("saloon", opener.pair[0])), ("corral", Mode(mode="keeper"))
            )
            await hall.send_matches()
            assert calls(hall) == {"saloon": "1-2"}

    asyncio.run(story())
