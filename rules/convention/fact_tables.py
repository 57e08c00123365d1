"""The hall's facts as the journal's file keeps them. Each function runs inside one transaction."""

import time
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import Any

from rules.convention import scores
from rules.store.checksums import checksum, verify
from rules.store.errors import DamageError
from rules.store.opening import REPAIR
from rules.wire.hall import Body, DuelResult, Fact, Facts

BATCH = 100
TICK_S = 0.001


def holds(db: Connection) -> dict[str, int]:
    """How far it holds each author's facts."""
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
        take(db, batch, in_order=True)
    return batch


def take(db: Connection, batch: Facts, in_order: bool) -> None:
    """Order and repetition make no difference. `in_order` says that we have its author's earlier facts."""
    for fact in batch.facts:
        place = (fact.body.kind, fact.key)
        old = db.execute(
            "SELECT stamp, author, fact, checksum FROM hall_facts WHERE kind = ? AND key = ?", place
        ).fetchone()
        if old and old[:2] >= (fact.stamp, batch.author):
            continue
        text = fact.model_dump_json()
        row = (*place, fact.stamp, batch.author, fact.seq, text, checksum(text))
        db.execute("INSERT OR REPLACE INTO hall_facts VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if old and isinstance(was := parse(*old[2:]).body, DuelResult):
            scores.count(db, fact.key, was, -1)
        if isinstance(fact.body, DuelResult):
            scores.count(db, fact.key, fact.body, +1)
    if in_order:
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


def sift_facts(db: Connection) -> Iterator[str]:
    """For a backup: drops damaged facts, and counts the totals again from the rest."""
    results, damaged = [], []
    rows = db.execute("SELECT rowid, CAST(fact AS BLOB), checksum FROM hall_facts ORDER BY stamp").fetchall()
    for row, *stored in rows:
        try:
            fact = parse(*stored)
        except DamageError:
            damaged.append((row,))
        else:
            results += [(fact.key, fact.body)] if isinstance(fact.body, DuelResult) else []
    db.executemany("DELETE FROM hall_facts WHERE rowid = ?", damaged)
    scores.recount(db, results)
    if damaged:
        yield f"{len(damaged)} of the hall's results and decisions"


def _facts(db: Connection, test: str, *values: Any) -> list[Fact]:
    return [parse(*row) for row in db.execute(f"SELECT fact, checksum FROM hall_facts WHERE {test}", values)]


def parse(text: str | bytes, stored_checksum: int) -> Fact:
    try:
        verify(text, stored_checksum)
        return Fact.model_validate_json(text)
    except ValueError:
        raise DamageError(f"The hall's scores in the journal are damaged. {REPAIR}") from None
