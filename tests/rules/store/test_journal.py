import asyncio
import sqlite3
from contextlib import closing

import pytest

from rules.errors import RulesError
from rules.store.dice_sets import DICE_SETS
from rules.store.errors import DamageError, StoreError
from rules.store.store import Store
from support.table import Saloon


def a_duel():
    saloon = Saloon()
    saloon.outdraw(*saloon.start())
    return saloon.journal


@pytest.fixture
def path(tmp_path):
    with Store(tmp_path / "journal.db") as store:
        asyncio.run(store.journal.append("saloon", a_duel(), {"big": bytes(40_000)}))
        asyncio.run(DICE_SETS.put(store, "Gary", {}))
    return store.path


def test_tables_that_write_together_do_not_fail_together(path):
    async def run():
        twice, others = a_duel(), [a_duel() for _ in range(8)]
        await store.journal.append("saloon", twice, {})
        writes = [store.journal.append("corral", it, {}) for it in (*others[:4], twice, *others[4:])]
        faults = await asyncio.gather(*writes, return_exceptions=True)
        assert [type(it) for it in faults if it] == [type(faults[4])] == [DamageError]
        assert [len(await store.journal.entries(it[0][0])) for it in others] == [len(it) for it in others]

    with Store(path) as store:
        asyncio.run(run())


def test_once_a_spoilt_page_is_met_nothing_more_is_written(path):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'pictures'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    spoilt = path.read_bytes()
    with Store(path) as store:
        for use in (store.journal.picture("big"), store.journal.append("saloon", a_duel(), {})):
            with pytest.raises(StoreError, match=r"is damaged.*slamcup restore"):
                asyncio.run(use)
    assert path.read_bytes() == spoilt


def test_a_journal_that_was_cut_short_is_refused_and_left_alone(path):
    stump = path.read_bytes()[:20_000]
    path.write_bytes(stump)
    with pytest.raises(StoreError, match="is damaged"):
        Store(path)
    assert path.read_bytes() == stump


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET entry = substr(entry, 2) WHERE place = 3",
        "UPDATE entries SET entry = CAST(x'ff' AS TEXT) WHERE place = 3",
        "DELETE FROM entries WHERE place = 3",
        "UPDATE duels SET players = '[1]'",
        "UPDATE documents SET body = '{'",
    ],
)
def test_a_spoilt_row_is_reported_as_damage(path, damage):
    async def read_everything():
        await store.journal.entries((await store.journal.duels())[0].id)
        await DICE_SETS.all(store)

    with closing(sqlite3.connect(path)) as db, db:
        db.execute(damage)
    with Store(path) as store, pytest.raises(StoreError, match="is damaged"):
        asyncio.run(read_everything())


def test_half_a_character_in_a_name_is_refused(path):
    with Store(path) as store, pytest.raises(RulesError, match="half of a character"):
        asyncio.run(DICE_SETS.put(store, "Gary\ud83e", {}))
