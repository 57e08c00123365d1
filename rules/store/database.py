"""The SQLite file, behind one worker: transactions, and word of what they change."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol, Self, TypeVar

from rules.errors import RulesError
from rules.store.changes import Changes
from rules.store.errors import StoreError
from rules.store.locks import Locks
from rules.store.opening import damage, error_code, explained, open_file
from rules.store.revoked import add_revoked

JOURNAL_TOPIC = "journal"
SIGNAL_AFTER_S = 0.25  # Other processes hear of duels' steps in batches, after they are announced here.

Result = TypeVar("Result")


class Topic(Protocol):
    """What can be listened to: a collection, or the journal."""

    @property
    def name(self) -> str: ...


@dataclass(slots=True)
class Transaction:
    """Given to work that runs on the database's worker. Only the owner of a table uses `sql`."""

    sql: sqlite3.Connection
    path: Path
    changed: set[str] = field(default_factory=set)  # Collections.
    revoked: list[str] = field(default_factory=list)  # The marks of what must never let anyone in again.
    last_entry: int | None = None  # The number of the last entry that it added to the journal.

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """A row that does not parse, or fails its checksum, is reported as damage to `what`."""
        try:
            yield
        except (ValueError, TypeError):
            raise damage(self.path, f"{what} cannot be read") from None


@dataclass(slots=True, eq=False)
class _Queued:
    work: Callable[[Transaction], None]
    done: bool = False


class Database:
    """Its one worker does all the waiting on the disk, in the order asked."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.parent
        self.locks = Locks(path)
        self._db = open_file(path)
        self._malformed: str | None = None
        self._queued: deque[_Queued] = deque()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="database")
        self._changes = Changes(self.locks.folder / "changes" / path.stem, self._look_soon)
        self._signal_at = 0.0
        try:
            self._heard = self._run(_revisions, "BEGIN")
        except StoreError:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._changes.close()
        self._worker.shutdown()
        self._db.close()
        if self._signal_at:
            self._changes.tell_other_processes()

    async def read(self, work: Callable[[Transaction], Result]) -> Result:
        """The work sees one moment's data, and must not write."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, self._run, work, "BEGIN")

    async def transact(self, work: Callable[[Transaction], Result]) -> Result:
        """Returns once all that the work wrote is on disk. If it raises, none of it is.

        No other process writes meanwhile, and duels wait: keep the work short.
        """
        return await asyncio.get_running_loop().run_in_executor(self._worker, self._run, work)

    async def transact_together(self, work: Callable[[Transaction], None]) -> None:
        """As `transact`, but all who are waiting share one commit. The work may be run twice."""
        self._queued.append(queued := _Queued(work))
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(self._worker, self._run_queued, queued)
        if loop.time() >= self._signal_at:
            self._signal_at = loop.time() + SIGNAL_AFTER_S
            loop.call_at(self._signal_at, self._changes.tell_other_processes)

    def listen(self, topic: Topic, listener: Callable[[], object]) -> AbstractContextManager[None]:
        """Calls it on this loop after any process changes the topic. One call may stand for many changes."""
        return self._changes.listen(topic.name, listener)

    def _run_queued(self, queued: _Queued) -> None:
        if queued.done:
            return
        company = [self._queued.popleft() for _ in range(len(self._queued))]
        if others := [it for it in company if it is not queued]:
            with suppress(RulesError):  # Then each tries alone, and only the one at fault fails.
                self._run(partial(_run_all, [queued, *others]))
                for it in others:
                    it.done = True
                return
        self._run(queued.work)

    def _run(self, work: Callable[[Transaction], Result], begin: str = "BEGIN IMMEDIATE") -> Result:
        if self._malformed:  # Writing to a broken file would spread the damage.
            raise damage(self.path, self._malformed)
        transaction = Transaction(self._db, self.path)
        try:
            with self._db:
                self._db.execute(begin)
                result = work(transaction)
                revised = {topic: _revise(self._db, topic) for topic in transaction.changed}
                if transaction.revoked:
                    add_revoked(self.folder, transaction.revoked)
        except UnicodeEncodeError:
            raise RulesError("That name holds half of a character. Type it again.") from None
        except sqlite3.DatabaseError as fault:
            if error_code(fault) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._malformed = str(fault)
            raise explained(self.path, fault) from None
        if transaction.last_entry:
            self._hear({JOURNAL_TOPIC: transaction.last_entry})
        if revised:
            self._hear(revised)
            self._changes.tell_other_processes()
        return result

    def _look_soon(self) -> None:
        self._worker.submit(lambda: self._hear(self._run(_revisions, "BEGIN")))

    def _hear(self, revisions: dict[str, int]) -> None:
        for topic, revision in revisions.items():
            if self._heard.get(topic) != revision:
                self._heard[topic] = revision
                self._changes.tell_listeners(topic)


def _run_all(company: list[_Queued], transaction: Transaction) -> None:
    for queued in company:
        queued.work(transaction)


def last_entry_number(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(number) FROM entries").fetchone()[0] or 0)


def _revise(db: sqlite3.Connection, topic: str) -> int:
    db.execute(
        "INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET revision = revision + 1", (topic,)
    )
    return int(db.execute("SELECT revision FROM revisions WHERE collection = ?", (topic,)).fetchone()[0])


def _revisions(transaction: Transaction) -> dict[str, int]:
    db = transaction.sql
    return dict(db.execute("SELECT collection, revision FROM revisions")) | {
        JOURNAL_TOPIC: last_entry_number(db)
    }
