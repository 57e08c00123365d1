"""The scores, as facts arrive in any order and any number of times."""

import asyncio
from random import Random

import pytest

from hub.server.backups import copy_journal
from rules.convention import fact_tables
from rules.convention.fact_store import FactStore
from rules.convention.overview import records
from rules.store.store import Store
from rules.wire.hall import Alias, DuelResult, HallEvent
from support.hall import DAY, person, result

UNDONE = DuelResult(event="first", day=DAY, marks=())


@pytest.fixture
def stores(tmp_path):
    with Store(tmp_path / "one.db") as one, Store(tmp_path / "other.db") as other:
        yield one, other


async def standing(fact_store, day=None):
    shown = (await records(fact_store, day)).model_dump()
    wins = [(it["name"], it["wins"], it["duels"]) for it in shown["leaders"]]
    return wins, [(it["name"], it["earliest_ms"], it["latest_ms"]) for it in shown["fastest"]]


def test_scores_follow_undo_and_correction(stores):
    async def story():
        fact_store = await FactStore.load(stores[0])
        await fact_store.write(
            ("a", result("Ann", "Bob", (300, 302))), ("b", result("Ann", "Cat", (200, 202)))
        )
        await fact_store.write(("c", result("Bob", "Cat", (190, 250), day="1881-10-27")))
        assert await standing(fact_store) == (
            [("Ann", 2, 2), ("Bob", 1, 2), ("Cat", 0, 2)],
            [("Ann", 200, 202), ("Bob", 190, 250)],
        )
        await fact_store.write(("b", UNDONE), ("a", result("Bob", "Ann", (400, 402))))
        assert await standing(fact_store, DAY) == ([("Bob", 1, 1), ("Ann", 0, 1)], [("Bob", 400, 402)])
        await fact_store.write((person("Bob").who, Alias(was="Bob", name="Rob")))
        assert (await standing(await FactStore.load(stores[0])))[1] == [("Rob", 190, 250)]
        assert copy_journal(stores[0].path, stores[0].folder / "copy.db", "It") == []
        await fact_store.write(("", HallEvent(id="second")))
        assert await standing(fact_store) == ([], [])

    asyncio.run(story())


@pytest.mark.parametrize("seed", range(2))
def test_lost_repeated_and_shuffled_messages_end_in_the_same_scores(stores, seed):
    random, sent = Random(seed), []

    async def story():
        table, organiser = [await FactStore.load(store) for store in stores]
        table.on_written = sent.append
        for _ in range(2 * fact_tables.BATCH):
            won = result(*random.sample(["Ann", "Bob", "Cat", "Dan"], 2), (200, random.uniform(201, 500)))
            await table.write((f"duel-{random.randrange(150)}", UNDONE if random.random() < 0.2 else won))
        for batch in random.choices(sent, k=len(sent)):
            await organiser.take(batch)
        assert organiser.holds != table.holds
        while organiser.holds != table.holds:
            await organiser.take(await table.following(table.author, organiser.holds.get(table.author, 0)))
        assert await standing(organiser) == await standing(table)

    asyncio.run(story())


def test_a_later_word_stands_although_its_machines_clock_is_behind(stores, monkeypatch):
    async def story():
        one, other = [await FactStore.load(store) for store in stores]
        await one.write(("x", Alias(was="Rude", name="Rosa")))
        await other.take(await one.following(one.author, 0))
        monkeypatch.setattr(fact_tables.time, "time", lambda: 0.0)
        await other.write(("x", Alias(was="Rude", name="Ruby")))
        await one.take(await other.following(other.author, 0))
        assert one.decisions.people.name_of("x", "Rude") == "Ruby"

    asyncio.run(story())


def test_an_earlier_word_that_arrives_late_changes_nothing(stores):
    async def story():
        one, other = [await FactStore.load(store) for store in stores]
        await one.write(("x", Alias(was="Rude", name="Rosa")))
        await asyncio.sleep(0.02)  # Windows' clock ticks this seldom.
        await other.write(("x", Alias(was="Rude", name="Ruby")))
        await other.take(await one.following(one.author, 0))
        assert other.decisions.people.name_of("x", "Rude") == "Ruby"

    asyncio.run(story())
