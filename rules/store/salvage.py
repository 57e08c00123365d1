"""Copies all that is sound in a journal, in any format and any state, and names the rest."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from rules.store import schema
from rules.store.checksums import verify, with_checksum
from rules.store.database import last_entry_number
from rules.store.documents import COLUMNS, DECLARED
from rules.store.entries import Abandoned, Ended
from rules.store.errors import DamageError, StoreError
from rules.store.journal import DUEL_COLUMNS, ENTRY_COLUMNS, parse_duel, parse_entry
from rules.store.opening import DISK_FAULTS, emptied, error_code, files_of, format_of

LONGEST_GAP = 20_000  # Rows in a row that cannot be read, before the rest of a table is given up.
NO_DUEL = ""

# Deletes the rows of its tables that are damaged, and names them.
Sieve = Callable[[Connection], Iterator[str]]


def copy_sound(source: Path, target: Path, called: str, sieves: Sequence[Sieve] = ()) -> list[str]:
    """Makes `target` in today's format, and returns the names of what was left out. `source` is only read.

    Referees may write meanwhile. `called` stands for the source in messages. Raises OSError if `target`
    cannot be written.
    """
    try:
        snapshot(source, target)
        lost = _rebuild_if_broken(target, called)
        with closing(_connect(target)) as db:
            schema.migrate(db)
            with db:
                db.execute("BEGIN")
                lost += [name for sieve in (_duels, _pictures, _documents, *sieves) for name in sieve(db)]
            db.execute("PRAGMA journal_mode = DELETE")  # So that it is one file.
    except sqlite3.Error as fault:
        if error_code(fault) in DISK_FAULTS:
            raise OSError(0, "its disk is full or failing") from None
        raise DamageError(f"{called} is so damaged that nothing can be saved from it ({fault}).") from None
    return lost


def snapshot(source: Path, target: Path) -> None:
    """An exact copy, damage and all."""
    if not source.stat().st_size:
        raise emptied(source)
    target.touch(mode=0o600)
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as db,
        closing(_connect(target)) as copy,
    ):
        db.backup(copy)
        return
    # SQLite will not open a file whose first page is damaged or whose folder is read-only. Nobody is writing
    # to such a one, so its bytes will do.
    for original, copied in zip(files_of(source)[:2], files_of(target), strict=False):
        if original.exists():
            with copied.open("wb") as writing:
                writing.writelines(_blocks(original))


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                yield block
    except OSError as fault:
        raise StoreError(
            f"Cannot read {path}: {fault.strerror}. Check its disk, and run this as its owner."
        ) from None


def _connect(scratch: Path) -> Connection:
    db = sqlite3.connect(scratch, isolation_level=None)
    with suppress(sqlite3.DatabaseError):  # A damaged file says so again when it is read.
        db.execute("PRAGMA synchronous = OFF")  # Whoever keeps the copy flushes it once.
    return db


@contextmanager
def _passing_over_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as fault:
        if error_code(fault) in DISK_FAULTS:
            raise
    except (ValueError, TypeError, MemoryError):
        pass


def _rebuild_if_broken(path: Path, called: str) -> list[str]:
    """If SQLite itself finds damage, moves each row that can be read into a new file of the same format."""
    rebuilt = path.with_name("rebuilt.db")
    with closing(_connect(path)) as db:
        with _passing_over_damage():
            format_of(db, Path(called))
            if db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",):
                return []
        db.execute("PRAGMA writable_schema = ON")  # With it, SQLite reads a file that was cut short.
        version = format_of(db, Path(called))
        layout = db.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOTNULL").fetchall()
        rebuilt.touch(mode=0o600)
        with closing(_connect(rebuilt)) as new, new:
            new.executescript(
                f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {version}"
            )
            new.execute("BEGIN")
            for _, _, statement in layout:
                new.execute(statement)
            broken = [name for kind, name, _ in layout if kind == "table" and not _move_rows(db, new, name)]
    for file in files_of(path):
        file.unlink(missing_ok=True)
    rebuilt.rename(path)
    parts = ", ".join(name.replace("_", " ") for name in broken)
    return [
        f"Parts of the file that held: {parts}" if broken else "Some of the file's bookkeeping, now made anew"
    ]


def _move_rows(old: Connection, new: Connection, table: str) -> bool:
    """Returns whether it moved them all. Each is sought afresh, which leads past a broken page."""
    whole, gap, number, name = True, 0, 1, '"{}"'.format(table.replace('"', '""'))
    try:
        new.execute(f"SELECT rowid FROM {name}")
    except sqlite3.OperationalError:
        return True  # Only totals are kept without row numbers, and their sieve counts them again.
    while gap < LONGEST_GAP:
        with _passing_over_damage():
            row = old.execute(f"SELECT rowid, * FROM {name} WHERE rowid >= ? LIMIT 1", (number,)).fetchone()
            if row is None:
                return whole
            number = max(number, row[0])
            new.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row[1:]))})", row[1:])
            gap, number = 0, number + 1
            continue
        whole, gap, number = False, gap + 1, number + 1
    return False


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
    with _passing_over_damage():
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
        with _passing_over_damage(), suppress(DamageError):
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
