"""Making, refusing and migrating the file."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from rules.store.dice_sets import DICE_SETS
from rules.store.errors import StoreError
from rules.store.store import FILE_NAME, Store
from support.stored import old_data


@pytest.fixture
def path(tmp_path):
    path = old_data(tmp_path).data / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")  # As a table left it.
    return path


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


@pytest.mark.parametrize(
    ("change", "complaint"), [("user_version = 99", "newer Slamcup"), ("application_id = 7", "not a Slamcup")]
)
def test_a_journal_that_is_not_ours_to_write_is_left_as_it_is(path, change, complaint):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=complaint):
        Store(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("left", [0, 1])
def test_an_emptied_journal_is_refused(path, left):
    path.write_bytes(path.read_bytes()[:left])
    with pytest.raises(StoreError, match="has been emptied"):
        Store(path)


def test_the_log_of_a_journal_that_was_moved_aside_does_not_spoil_the_next(path, caplog):
    with Store(path) as store:
        asyncio.run(DICE_SETS.put(store, "Ed", {}))
        log = path.with_name("journal.db-wal").read_bytes()
    path.with_name("backups").mkdir()
    path.rename(path.with_name("backups") / "friday.zip")
    path.with_name("journal.db-wal").write_bytes(log)
    with Store(path) as store:
        assert asyncio.run(DICE_SETS.all(store)) == {}
    assert "friday.zip" in caplog.text


def test_a_journal_is_not_migrated_under_an_older_release(path):
    with closing(sqlite3.connect(path)) as older:
        older.execute("SELECT * FROM shelves").fetchall()
        with pytest.raises(StoreError, match="older Slamcup"):
            Store(path)


def test_a_migration_that_is_cut_off_leaves_the_old_journal_whole(path):
    # The tiny cache makes SQLite write part of the migration to disk before the process dies.
    script = """
import os, sqlite3, sys
from rules.store import schema
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("PRAGMA cache_size = 1")
db.set_trace_callback(lambda statement: statement == "COMMIT" and os._exit(9))
schema.migrate(db)"""
    before = dump(path)
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.with_name("journal.db-wal").stat().st_size > 100_000
    assert dump(path) == before
    with Store(path) as store:
        assert len(asyncio.run(store.journal.duels())) == 24


def test_a_migrated_journal_has_the_tables_of_a_new_one(path, tmp_path):
    def layout(file):
        with Store(file), closing(sqlite3.connect(file)) as db:
            return {
                name: "".join((sql or "").split())
                for name, sql in db.execute("SELECT name, sql FROM sqlite_master")
            }

    assert layout(path) == layout(tmp_path / "new.db")
