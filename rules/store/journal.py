"""The duel journal: every duel's entries and pictures, which are only ever added to."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from rules.games.rolls.names import ROLL_GAMES
from rules.store.checksums import verify, with_checksum
from rules.store.database import JOURNAL_TOPIC, Database, Transaction, last_entry_number
from rules.store.entries import Ended, Entry, Started
from rules.wire.public import Player

ROWS_AT_ONCE = 20  # One statement for a whole step gives up the interpreter's lock less often.
DUEL_COLUMNS = "id, table_name, game, started, players, checksum, outcome"
ENTRY_COLUMNS = "duel, place, written, CAST(entry AS BLOB), entries.checksum"
# Ends the picture of a hidden roll, so that whoever serves it need look nowhere else. Viewers ignore it.
HIDDEN_PICTURE = b"slamcup: hidden"

Kinds = Literal["duels", "rolls", "all"]


@dataclass(frozen=True, slots=True)
class PastDuel:
    id: str
    table: str
    game: str
    started: float  # Unix time.
    players: tuple[Player, ...]
    outcome: dict[str, Any] | None

    @property
    def fighters(self) -> list[str]:
        """Those who began it, and then any others whom its outcome lists, since people can join a fight."""
        listed = self.outcome["data"].get("fighters") if self.outcome else None
        at_the_end = listed if isinstance(listed, dict) else ()
        return list(dict.fromkeys([*(player.name for player in self.players), *at_the_end]))


@dataclass(frozen=True, slots=True)
class NumberedEntry:
    """An entry with its place among those of all duels, for whoever follows the journal with a cursor."""

    number: int  # It only grows, and is the same after a backup and restore.
    table: str
    game: str
    duel: str
    place: int  # Within its duel, from 0.
    written: float  # Unix time.
    entry: Entry


class Journal:
    """The duels of every table that shares a data folder."""

    name = JOURNAL_TOPIC

    def __init__(self, database: Database) -> None:
        self._database = database

    async def append(
        self, table: str, entries: Sequence[tuple[str, int, Entry]], pictures: Mapping[str, bytes]
    ) -> None:
        """Returns once all of it is on disk. If it raises, none of it is."""
        now, rows, duels, outcomes = time.time(), [], [], []
        for duel, place, entry in entries:
            rows.append(with_checksum(duel, place, now, entry.model_dump_json()))
            if isinstance(entry, Started):
                players = json.dumps([player.model_dump() for player in entry.players])
                duels.append(with_checksum(duel, table, entry.game, now, players))
            elif isinstance(entry, Ended):
                outcomes.append((json.dumps(entry.outcome), duel))

        def insert(transaction: Transaction) -> None:
            db = transaction.sql
            for row in duels:
                db.execute("INSERT INTO duels VALUES (NULL, ?, ?, ?, ?, ?, 'null', ?)", row)
            for row in outcomes:
                db.execute("UPDATE duels SET outcome = ? WHERE id = ?", row)
            for row in pictures.items():
                db.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?)", row)
            for start in range(0, len(rows), ROWS_AT_ONCE):
                some = rows[start : start + ROWS_AT_ONCE]
                places = ",".join(["(NULL, ?, ?, ?, ?, ?)"] * len(some))
                added = db.execute(f"INSERT INTO entries VALUES {places}", [it for row in some for it in row])
                transaction.last_entry = added.lastrowid

        await self._database.transact_together(insert)

    async def entries(self, duel: str) -> list[Entry]:
        return await self._database.read(lambda transaction: entries_of(transaction, duel))

    async def following(self, number: int, limit: int = 200) -> list[NumberedEntry]:
        """The next entries after that number, in the order written. 0 is before the first."""
        return await self._database.read(lambda transaction: entries_after(transaction, number, limit))

    async def last_number(self) -> int:
        return await self._database.read(lambda transaction: last_entry_number(transaction.sql))

    async def duels(
        self, table: str | None = None, limit: int = 50, before: str | None = None, kinds: Kinds = "duels"
    ) -> list[PastDuel]:
        """Newest first. `before` is the id of the last duel on the previous page. Rolls may be hidden."""
        tests = {"table_name = ?": table, "number < (SELECT number FROM duels WHERE id = ?)": before}
        given = {test: value for test, value in tests.items() if value is not None}
        of_kind = {"duels": f"game NOT IN {ROLL_GAMES}", "rolls": f"game IN {ROLL_GAMES}", "all": "1"}[kinds]
        clauses = f"WHERE {' AND '.join([*given, of_kind])} ORDER BY number DESC LIMIT ?"
        return await self._duels(clauses, *given.values(), limit)

    async def duel(self, duel: str) -> PastDuel | None:
        return next(iter(await self._duels("WHERE id = ?", duel)), None)

    async def picture(self, name: str) -> bytes | None:
        query = "SELECT jpeg FROM pictures WHERE id = ?"
        row = await self._database.read(
            lambda transaction: transaction.sql.execute(query, (name,)).fetchone()
        )
        return row[0] if row else None

    async def _duels(self, clauses: str, *values: object) -> list[PastDuel]:
        def select(transaction: Transaction) -> list[PastDuel]:
            rows = transaction.sql.execute(f"SELECT {DUEL_COLUMNS} FROM duels {clauses}", values).fetchall()
            with transaction.reading("the list of duels"):
                return [parse_duel(row) for row in rows]

        return await self._database.read(select)


def entries_of(transaction: Transaction, duel: str) -> list[Entry]:
    query = f"SELECT {ENTRY_COLUMNS} FROM entries WHERE duel = ? ORDER BY place"
    rows = transaction.sql.execute(query, (duel,)).fetchall()
    with transaction.reading(f"duel {duel}"):
        if [row[1] for row in rows] != list(range(len(rows))):
            raise ValueError("an entry is missing")
        return [parse_entry(row) for row in rows]


def entries_after(transaction: Transaction, number: int, limit: int) -> list[NumberedEntry]:
    rows = transaction.sql.execute(
        f"SELECT entries.number, table_name, game, {ENTRY_COLUMNS} FROM entries JOIN duels ON id = duel "
        "WHERE entries.number > ? ORDER BY entries.number LIMIT ?",
        (number, limit),
    ).fetchall()
    with transaction.reading(f"a duel after entry {number}"):
        return [NumberedEntry(*row[:6], parse_entry(row[3:])) for row in rows]  # type: ignore[call-arg]


def parse_entry(row: Sequence[Any]) -> Entry:
    """`row` has the `ENTRY_COLUMNS`."""
    verify(*row)
    return _entry_type().validate_json(row[3])


def parse_duel(row: Sequence[Any]) -> PastDuel:
    """`row` has the `DUEL_COLUMNS`."""
    duel, table, game, started, players, _, outcome = row
    verify(*row[:-1])
    return PastDuel(
        duel, table, game, started, tuple(Player(**it) for it in json.loads(players)), json.loads(outcome)
    )


@cache
def _entry_type() -> TypeAdapter[Entry]:
    return TypeAdapter(Entry)
