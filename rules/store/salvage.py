"""Copies all that is sound in a journal, in any format and any state, and names the rest."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

from rules.store import schema
from rules.store.checksums import verify, with_checksum
from rules.store.database import last_entry_number
from rules.store.documents import COLUMNS, DECLARED
from rules.store.entries import Abandoned, Ended
from rules.store.errors import DamageError
from rules.store.journal import DUEL_COLUMNS, ENTRY_COLUMNS, parse_duel, parse_entry
from rules.store.opening import DISK_FAULTS, SQLITE_ERRORS, error_code
from rules.store.rebuild import connect_scratch, passing_over_damage, rebuild_if_broken, snapshot

NO_DUEL = ""

# Deletes the rows of its tables that are damaged, and names them.
TableCheck = Callable[[Connection], Iterator[str]]


def copy_sound(source: Path, target: Path, called: str, checks: Sequence[TableCheck] = ()) -> list[str]:
    """Makes `target` in today's format, and returns the names of what was left out. `source` is only read.

    Referees may write meanwhile. `called` stands for the source in messages. Raises OSError if `target`
    cannot be written.
    """
    try:
        snapshot(source, target)
        lost = rebuild_if_broken(target, called)
        with closing(connect_scratch(target)) as db:
            schema.migrate(db)
            with db:
                db.execute("BEGIN")
                lost += [name for check in (_duels, _pictures, _documents, *checks) for name in check(db)]
            db.execute("PRAGMA journal_mode = DELETE")  # So that it is one file.
    except SQLITE_ERRORS as fault:
        if error_code(fault) in DISK_FAULTS:
            raise OSError(0, "its disk is full or failing") from None
        raise DamageError(f"{called} is so damaged that nothing can be saved from it ({fault}).") from None
    return lost


def _duels(db: Connection) -> Iterator[str]:
    """A duel is kept whole or not at all, since each answer depends on those before."""
    last = last_entry_number(db)
    listed = db.execute("SELECT CAST(id AS BLOB) FROM duels UNION SELECT CAST(duel AS BLOB) FROM entries")
    for (stored,) in listed.fetchall():
        if (duel := stored.decode(errors="replace")) == NO_DUEL or _is_sound(db, duel):
            continue
        db.execute("DELETE FROM duels WHERE id = CAST(? AS TEXT)", (stored,))
        db.execute("DELETE FROM entries WHERE duel = CAST(? AS TEXT)", (stored,))
        yield f"The duel {duel}"
    if last_entry_number(db) < last:  # Holds the last number, which a follower's cursor may have passed.
        row = with_checksum(NO_DUEL, last, 0.0, Abandoned().model_dump_json())
        db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", (last, *row))


def _is_sound(db: Connection, duel: str) -> bool:
    with passing_over_damage():
        past = parse_duel(db.execute(f"SELECT {DUEL_COLUMNS} FROM duels WHERE id = ?", (duel,)).fetchone())
        rows = db.execute(
            f"SELECT {ENTRY_COLUMNS} FROM entries WHERE duel = ? ORDER BY place", (duel,)
        ).fetchall()
        outcomes = [None, *(it.outcome for it in map(parse_entry, rows) if isinstance(it, Ended))]
        return (
            bool(rows) and [row[1] for row in rows] == list(range(len(rows))) and past.outcome == outcomes[-1]
        )
    return False


def _pictures(db: Connection) -> Iterator[str]:
    """A picture's name is the start of its hash."""
    rows = db.execute("SELECT rowid, CAST(id AS BLOB), CAST(jpeg AS BLOB) FROM pictures")
    spoilt = [
        (row,) for row, name, jpeg in rows if not hashlib.sha256(jpeg).hexdigest().encode().startswith(name)
    ]
    db.executemany("DELETE FROM pictures WHERE rowid = ?", spoilt)
    if spoilt:
        yield "A picture of dice" if len(spoilt) == 1 else f"{len(spoilt)} pictures of dice"


def _documents(db: Connection) -> Iterator[str]:
    """One that this release has no model for is held to its checksum alone."""
    for (number,) in db.execute("SELECT number FROM documents").fetchall():
        title, sound = "a record with no name", False
        with passing_over_damage(), suppress(DamageError):
            row = db.execute(f"SELECT {COLUMNS} FROM documents WHERE number = ?", (number,)).fetchone()
            collection = DECLARED.get(row[0])
            title = collection.title.format(name=row[1]) if collection else f"{row[1]}, in {row[0]}"
            verify(*row)
            if collection and row[2] <= collection.format.version:
                collection.parse(row, title)
            sound = True
        if not sound:
            db.execute("DELETE FROM documents WHERE number = ?", (number,))
            yield title[0].upper() + title[1:]
