"""The journal: one SQLite file that holds every duel's entries, pictures, and the Keeper's documents."""

import asyncio
import json
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import TypeAdapter

from rules.errors import RulesError
from rules.store.entries import Ended, Entry, Started
from rules.wire.public import Player

FILE_NAME = "journal.db"
APPLICATION_ID = 0x534C414D  # "SLAM"
FORMAT_VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS duels (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, table_name TEXT NOT NULL, game TEXT NOT NULL,
    started REAL NOT NULL, players TEXT NOT NULL, outcome TEXT
);
CREATE INDEX IF NOT EXISTS duels_by_table ON duels (table_name, number);
CREATE TABLE IF NOT EXISTS entries (
    duel TEXT NOT NULL, place INTEGER NOT NULL, written REAL NOT NULL, entry TEXT NOT NULL,
    PRIMARY KEY (duel, place)
);
CREATE TABLE IF NOT EXISTS pictures (id TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS shelves (
    shelf TEXT NOT NULL, name TEXT NOT NULL, document TEXT NOT NULL, PRIMARY KEY (shelf, name)
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

DISK_FAULTS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)

Result = TypeVar("Result")


class JournalError(RulesError):
    """The journal cannot be read or written. Its file is left as it is."""


@dataclass(frozen=True, slots=True)
class PastDuel:
    id: str
    table: str
    game: str
    started: float  # Unix time.
    players: tuple[Player, ...]
    outcome: dict[str, Any] | None


@dataclass(slots=True)
class _Writing:
    """One table's step, as rows."""

    entries: list[tuple[str, int, float, str]]
    pictures: Mapping[str, bytes]
    duels: list[tuple[str, str, str, float, str]]
    outcomes: list[tuple[str, str]]
    done: bool = False

    @classmethod
    def of(cls, table: str, entries: Sequence[tuple[str, int, Entry]], pictures: Mapping[str, bytes]) -> Self:
        writing, now = cls([], pictures, [], []), time.time()
        for duel, place, entry in entries:
            writing.entries.append((duel, place, now, entry.model_dump_json()))
            if isinstance(entry, Started):
                players = json.dumps([player.model_dump() for player in entry.players])
                writing.duels.append((duel, table, entry.game, now, players))
            elif isinstance(entry, Ended):
                writing.outcomes.append((json.dumps(entry.outcome), duel))
        return writing


@cache
def _entry_type() -> TypeAdapter[Entry]:
    return TypeAdapter(Entry)


def _players(stored: str) -> tuple[Player, ...]:
    return tuple(Player(**it) for it in json.loads(stored))


class Journal:
    """Its one worker does all the waiting on the disk, in the order asked."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._malformed: str | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # It holds the Keeper's secret.
            self._db = sqlite3.connect(path, check_same_thread=False)
        except (OSError, sqlite3.Error) as fault:
            raise JournalError(
                f"Cannot open the journal {path}: {fault}. Choose a folder that you can write to."
            ) from None
        try:
            self._guarded(self._prepare)
        except JournalError:
            self._db.close()
            raise
        self._waiting: deque[_Writing] = deque()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="journal")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.shutdown()
        self._db.close()

    @contextmanager
    def hold(self, table: str) -> Iterator[None]:
        """Keeps other processes from writing that table's duels. The lock goes with the process."""
        locks = self.path.with_name("locks")
        try:
            locks.mkdir(exist_ok=True)
            lock = sqlite3.connect(locks / f"{self.path.stem}.{table}", timeout=0)
        except (OSError, sqlite3.Error) as fault:
            raise JournalError(f"Cannot write in {locks}: {fault}. Check the folder and its disk.") from None
        with closing(lock):
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise JournalError(
                    f"Another Slamcup is running the table {table}. Stop it, or choose another name."
                ) from None
            yield

    async def append(
        self, table: str, entries: Sequence[tuple[str, int, Entry]], pictures: Mapping[str, bytes]
    ) -> None:
        """Returns once all of it is on disk. If it raises, none of it is."""
        self._waiting.append(writing := _Writing.of(table, entries, pictures))
        await asyncio.get_running_loop().run_in_executor(self._worker, self._commit, writing)

    async def entries(self, duel: str) -> list[Entry]:
        rows = await self._sql("SELECT place, entry FROM entries WHERE duel = ? ORDER BY place", duel)
        with self._reading(f"duel {duel}"):
            if [place for place, _ in rows] != list(range(len(rows))):
                raise ValueError("an entry is missing")
            return [_entry_type().validate_json(entry) for _, entry in rows]

    async def duels(
        self, table: str | None = None, limit: int = 50, before: str | None = None
    ) -> list[PastDuel]:
        """Newest first. `before` is the id of the last duel on the previous page."""
        tests = {"table_name = ?": table, "number < (SELECT number FROM duels WHERE id = ?)": before}
        given = {test: value for test, value in tests.items() if value is not None}
        clauses = f"WHERE {' AND '.join(given) or 1} ORDER BY number DESC LIMIT ?"
        return await self._duels(clauses, *given.values(), limit)

    async def duel(self, duel: str) -> PastDuel | None:
        return next(iter(await self._duels("WHERE id = ?", duel)), None)

    async def _duels(self, clauses: str, *values: object) -> list[PastDuel]:
        columns = "id, table_name, game, started, players, outcome"
        rows = await self._sql(f"SELECT {columns} FROM duels {clauses}", *values)
        with self._reading("the list of duels"):
            return [
                PastDuel(duel, at, game, started, _players(players), json.loads(outcome))
                for duel, at, game, started, players, outcome in rows
            ]

    async def picture(self, name: str) -> bytes | None:
        rows = await self._sql("SELECT jpeg FROM pictures WHERE id = ?", name)
        return rows[0][0] if rows else None

    async def put(self, shelf: str, name: str, document: Any) -> None:
        await self._sql(
            "INSERT INTO shelves VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET document = excluded.document",
            shelf,
            name,
            json.dumps(document),
        )

    async def get(self, shelf: str, name: str) -> Any:
        rows = await self._sql("SELECT document FROM shelves WHERE shelf = ? AND name = ?", shelf, name)
        with self._reading(f"the {shelf} shelf"):
            return json.loads(rows[0][0]) if rows else None

    async def all(self, shelf: str) -> dict[str, Any]:
        rows = await self._sql("SELECT name, document FROM shelves WHERE shelf = ? ORDER BY rowid", shelf)
        with self._reading(f"the {shelf} shelf"):
            return {name: json.loads(document) for name, document in rows}

    async def copy_to(self, path: Path) -> None:
        """A whole and consistent copy, even while referees write. It fails on any damaged page."""
        await self._sql("VACUUM INTO ?", str(path))

    async def check(self) -> None:
        ((verdict,), *_) = await self._sql("PRAGMA integrity_check")
        if verdict != "ok":
            raise JournalError(f"The journal {self.path} is damaged ({verdict}). Use another backup.")

    async def drop(self, shelf: str, name: str) -> None:
        await self._sql("DELETE FROM shelves WHERE shelf = ? AND name = ?", shelf, name)

    def _prepare(self) -> None:
        owner, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise JournalError(
                f"{self.path} is not a Slamcup journal. Move it aside, or choose another folder."
            )
        if version > FORMAT_VERSION:
            raise JournalError(
                f"{self.path} was written by a newer Slamcup (format {version}). Upgrade to open it."
            )
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")  # A pulled plug must not lose an announced result.
        self._db.execute("PRAGMA fullfsync = ON")  # Without it, macOS leaves a commit in the drive's cache.
        if not tables:
            self._db.executescript(SCHEMA)

    def _commit(self, writing: _Writing) -> None:
        """Whatever other tables have waiting goes with it, so that they share one wait for the disk."""
        if writing.done:
            return
        company = [self._waiting.popleft() for _ in range(len(self._waiting))]
        if others := [it for it in company if it is not writing]:
            with suppress(JournalError):  # Then each tries alone, and only the one at fault fails.
                self._write([writing, *others])
        if not writing.done:
            self._write([writing])

    def _write(self, writings: list[_Writing]) -> None:
        def insert() -> None:
            for it in writings:
                self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", it.entries)
                self._db.executemany("INSERT INTO duels VALUES (NULL, ?, ?, ?, ?, ?, 'null')", it.duels)
                self._db.executemany("UPDATE duels SET outcome = ? WHERE id = ?", it.outcomes)
                self._db.executemany("INSERT OR IGNORE INTO pictures VALUES (?, ?)", it.pictures.items())

        self._guarded(insert)
        for writing in writings:
            writing.done = True

    async def transact(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """One transaction, for those who keep tables of their own in the file."""

        def begun() -> Result:
            self._db.execute("BEGIN IMMEDIATE")
            return work(self._db)

        return await self._run(begun)

    async def _sql(self, statement: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._db.execute(statement, values).fetchall())

    async def _run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, self._guarded, work)

    def _guarded(self, work: Callable[[], Result]) -> Result:
        """Once SQLite finds the file malformed, nothing more is written to it."""
        if self._malformed:
            raise self._damage(self._malformed)
        try:
            with self._db:
                return work()
        except UnicodeEncodeError:
            raise RulesError("That name holds half of a character. Type it again.") from None
        except sqlite3.DatabaseError as fault:
            code = getattr(fault, "sqlite_errorcode", 0) & 0xFF
            if code in DISK_FAULTS:
                advice = "Check that its disk has room and can be written to"
                raise JournalError(f"Cannot write the journal {self.path}: {fault}. {advice}.") from None
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._malformed = str(fault)
            raise self._damage(str(fault)[:80]) from None

    def _damage(self, sign: str) -> JournalError:
        advice = "It is left as it is: restore a backup, or move it aside"
        return JournalError(f"The journal {self.path} is damaged ({sign}). {advice}.")

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        """SQLite keeps no checksums, so a spoilt row may show only when it is parsed."""
        try:
            yield
        except (ValueError, TypeError):
            raise self._damage(f"{what} cannot be read") from None
