"""Typed documents: versions, transactions, damage, and word of changes."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from rules.errors import RulesError
from rules.store.checksums import with_checksum
from rules.store.documents import Collection
from rules.store.errors import DamageError, StoreError
from rules.store.store import Store
from rules.validation import Strict
from support.table import Saloon


class Horse(Strict):
    hands: int


HORSES = Collection(
    "test horses",
    Horse,
    "the horse {name}",
    migrations=[lambda it: {"inches": it["feet"] * 12}, lambda it: {"hands": it["inches"] // 4}],
)
OATS = Collection("test oats", int, "the oats of {name}")


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "journal.db") as store:
        yield store


def stored_as(store, version, body):
    with closing(sqlite3.connect(store.path)) as db, db:
        row = with_checksum(HORSES.name, "Dusty", version, body)
        db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row)
    return asyncio.run(HORSES.get(store, "Dusty"))


@pytest.mark.parametrize(
    ("version", "body"), [(1, '{"feet": 5}'), (2, '{"inches": 60}'), (3, '{"hands": 15}')]
)
def test_every_version_opens(store, version, body):
    assert stored_as(store, version, body) == Horse(hands=15)


@pytest.mark.parametrize(
    ("version", "body"), [(1, '{"feat": 5}'), (3, '{"hands": "x"}'), (3, "{"), (0, "{}")]
)
def test_a_damaged_document_is_named(store, version, body):
    with pytest.raises(DamageError, match="the horse Dusty is damaged"):
        stored_as(store, version, body)


def test_a_newer_document_is_not_called_damaged(store):
    with pytest.raises(StoreError, match="the horse Dusty was written by a newer Slamcup"):
        stored_as(store, 4, "{}")


def test_a_transaction_that_fails_leaves_nothing_and_tells_nobody(store):
    def buy(transaction):
        HORSES.within(transaction)["Dusty"] = Horse(hands=15)
        OATS.within(transaction)["Dusty"] = 1
        raise RulesError("No money.")

    async def run():
        heard = []
        with (
            store.listen(HORSES, lambda: heard.append("horses")),
            store.listen(OATS, lambda: heard.append("oats")),
        ):
            with pytest.raises(RulesError, match="No money"):
                await store.transact(buy)
            assert (await HORSES.all(store), await OATS.names(store), heard) == ({}, [], [])
            await OATS.put(store, "Dusty", 2)
            assert heard == ["oats"]

    asyncio.run(run())


def test_updates_through_two_connections_lose_nothing(store):
    async def run():
        with Store(store.path) as other:
            await asyncio.gather(
                *(OATS.update(it, "Dusty", lambda n: (n or 0) + 1) for it in [store, other] * 20)
            )
        return await OATS.get(store, "Dusty")

    assert asyncio.run(run()) == 40


def test_a_listener_hears_of_another_processs_change(store):
    script = """
import asyncio, pathlib, sys
from rules.store.documents import Collection
from rules.store.store import Store
with Store(pathlib.Path(sys.argv[1])) as store:
    asyncio.run(Collection("test oats", int, "").put(store, "Dusty", 7))"""

    async def run():
        heard, others = asyncio.Event(), []
        with store.listen(OATS, heard.set), store.listen(HORSES, lambda: others.append(1)):
            await asyncio.to_thread(subprocess.run, [sys.executable, "-c", script, store.path], check=True)
            async with asyncio.timeout(20):
                await heard.wait()
            assert (await OATS.get(store, "Dusty"), others) == (7, [])

    asyncio.run(run())


def test_a_follower_hears_of_duels_written_elsewhere_and_reads_them_in_order(store):
    saloon = Saloon()
    saloon.outdraw(*saloon.start())

    async def run():
        heard = asyncio.Event()
        with store.listen(store.journal, heard.set), Store(store.path) as other:
            await other.journal.append("corral", saloon.journal, {})
            async with asyncio.timeout(20):
                await heard.wait()
        first = await store.journal.following(0, limit=3)
        read = first + await store.journal.following(first[-1].number)
        assert [(it.duel, it.place, it.entry) for it in read] == saloon.journal
        assert (read[-1].table, read[-1].number) == ("corral", await store.journal.last_number())

    asyncio.run(run())


def test_a_lock_is_one_holders_until_it_lets_go(store):
    with ExitStack() as second:
        with ExitStack() as first:
            assert [store.locks.take("saloon", it) for it in (first, second)] == [True, False]
        assert store.locks.take("saloon", second)
