"""The hall's facts as the journal's file keeps them. Each function runs inside one transaction."""

import time
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from pydantic import ValidationError

from rules.convention import scores
from rules.store.journal import JournalError
from rules.wire.hall import Body, DuelResult, Fact, Facts

FORMAT_VERSION = 1
BATCH = 100
TICK_S = 0.001

SCHEMA = (
    """CREATE TABLE hall_facts (
        kind TEXT NOT NULL, key TEXT NOT NULL, stamp REAL NOT NULL, author TEXT NOT NULL,
        seq INTEGER NOT NULL, fact TEXT NOT NULL, PRIMARY KEY (kind, key))""",
    "CREATE INDEX hall_facts_by_author ON hall_facts (author, seq)",
    "CREATE TABLE hall_holds (author TEXT PRIMARY KEY, seq INTEGER NOT NULL)",
    *scores.SCHEMA,
)


def prepare(db: Connection) -> dict[str, int]:
    """Returns how far it holds each author's facts."""
    db.execute("CREATE TABLE IF NOT EXISTS hall_format (version INTEGER NOT NULL)")
    (version,) = db.execute("SELECT max(version) FROM hall_format").fetchone()
    if version is None:
        for statement in SCHEMA:
            db.execute(statement)
        db.execute("INSERT INTO hall_format VALUES (?)", (FORMAT_VERSION,))
    elif version > FORMAT_VERSION:
        raise JournalError("The hall's scores were written by a newer Slamcup. Upgrade to open them.")
    return dict(db.execute("SELECT author, seq FROM hall_holds"))


def write(db: Connection, author: str, bodies: Sequence[tuple[str, Body]]) -> Facts:
    """States new facts of our own. Any that stands already is left alone."""
    (after,) = db.execute(
        "SELECT coalesce(max(seq), 0) FROM hall_holds WHERE author = ?", (author,)
    ).fetchone()
    facts: list[Fact] = []
    for key, body in bodies:
        old = next(iter(_facts(db, "kind = ? AND key = ?", body.kind, key)), None)
        if old is None or old.body != body:
            # Some other machine's clock may be far ahead of ours.
            stamp = max(time.time(), old.stamp + TICK_S if old else 0)
            facts.append(Fact(key=key, seq=after + len(facts) + 1, stamp=stamp, body=body))
    batch = Facts(author=author, after=after, upto=after + len(facts), facts=tuple(facts))
    if facts:
        take(db, batch, in_turn=True)
    return batch


def take(db: Connection, batch: Facts, in_turn: bool) -> None:
    """Order and repetition make no difference. `in_turn` says that we have its author's earlier facts."""
    for fact in batch.facts:
        place = (fact.body.kind, fact.key)
        old = db.execute(
            "SELECT stamp, author, fact FROM hall_facts WHERE kind = ? AND key = ?", place
        ).fetchone()
        if old and old[:2] >= (fact.stamp, batch.author):
            continue
        row = (*place, fact.stamp, batch.author, fact.seq, fact.model_dump_json())
        db.execute("INSERT OR REPLACE INTO hall_facts VALUES (?, ?, ?, ?, ?, ?)", row)
        if old and isinstance(was := _read(old[2]).body, DuelResult):
            scores.count(db, fact.key, was, -1)
        if isinstance(fact.body, DuelResult):
            scores.count(db, fact.key, fact.body, +1)
    if in_turn:
        db.execute(
            "INSERT INTO hall_holds VALUES (?, ?) ON CONFLICT DO UPDATE SET seq = max(seq, excluded.seq)",
            (batch.author, batch.upto),
        )


def following(db: Connection, author: str, after: int, upto: int) -> Facts:
    """The next batch for a process that lags."""
    facts = _facts(db, "author = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?", author, after, upto, BATCH)
    return Facts(
        author=author, after=after, upto=facts[-1].seq if len(facts) == BATCH else upto, facts=tuple(facts)
    )


def decisions(db: Connection) -> list[Fact]:
    """Everything but the results. Two ranges of the index pass them by, where `!=` would read them all."""
    return _facts(db, "kind < 'result'") + _facts(db, "kind > 'result'")


def _facts(db: Connection, test: str, *values: Any) -> list[Fact]:
    return [_read(text) for (text,) in db.execute(f"SELECT fact FROM hall_facts WHERE {test}", values)]


def _read(text: str) -> Fact:
    try:
        return Fact.model_validate_json(text)
    except ValidationError:
        raise JournalError("The hall's scores in the journal are damaged. Restore a backup.") from None
