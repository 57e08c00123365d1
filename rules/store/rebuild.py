"""Copies the SQLite file as it is, and rebuilds a copy whose pages or definitions are damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from rules.store import schema
from rules.store.errors import StoreError
from rules.store.opening import (
    DISK_FAULTS,
    SQLITE_ERRORS,
    connect_to_read,
    emptied,
    error_code,
    files_of,
    format_of,
)

LONGEST_GAP = 20_000  # Rows in a row that cannot be read, before the rest of a table is given up.


def snapshot(source: Path, target: Path) -> None:
    """An exact copy, damage and all."""
    if not source.stat().st_size:
        raise emptied(source)
    target.touch(mode=0o600)
    with (
        suppress(*SQLITE_ERRORS),
        closing(connect_to_read(source)) as db,
        closing(connect_scratch(target)) as copy,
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


def connect_scratch(scratch: Path) -> Connection:
    db = sqlite3.connect(scratch, isolation_level=None)
    with suppress(*SQLITE_ERRORS):  # A damaged file says so again when it is read.
        db.execute("PRAGMA synchronous = OFF")  # Whoever keeps the copy flushes it once.
    return db


@contextmanager
def passing_over_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as fault:
        if error_code(fault) in DISK_FAULTS:
            raise
    except (ValueError, TypeError, MemoryError):
        pass


def rebuild_if_broken(path: Path, called: str) -> list[str]:
    """Moves each row that can be read into a new file of the same format. Returns the names of the losses."""
    with closing(connect_scratch(path)) as old:
        old.execute("PRAGMA writable_schema = ON")  # Then it reads past bad definitions, and a missing end.
        version = format_of(old, Path(called))
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
            schema.make_tables(model, version)
            ours = _definitions(model)
        theirs = _definitions(old)
    if version == 1 and not any(name.startswith("hall_") for name in theirs):
        ours = {name: it for name, it in ours.items() if "hall_" not in name}
    with closing(connect_scratch(path)) as old, passing_over_damage():
        same = all(name in theirs and _words(theirs[name].sql) == _words(it.sql) for name, it in ours.items())
        if same and old.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",):
            return []

    tables = {name: it.sql for name, it in ours.items() if it.sql.startswith("CREATE TABLE")}
    _redefine(path, tables, theirs)
    rebuilt = path.with_name("rebuilt.db")
    rebuilt.touch(mode=0o600)
    with closing(connect_scratch(path)) as old, closing(connect_scratch(rebuilt)) as new, new:
        old.execute("PRAGMA writable_schema = ON")
        schema.make_tables(new, version)
        new.execute("BEGIN")
        broken = [table.replace("_", " ") for table in tables if not _move_rows(old, new, table)]
    for file in files_of(path):
        file.unlink(missing_ok=True)
    rebuilt.rename(path)
    return [
        f"Parts of the file that held {', '.join(broken)}" if broken else "Some of the file's bookkeeping"
    ]


class _Definition(NamedTuple):
    sql: str
    first_page: int


def _definitions(db: Connection) -> dict[str, _Definition]:
    rows = db.execute("SELECT CAST(name AS BLOB), CAST(sql AS BLOB), rootpage FROM sqlite_master")
    return {
        (name or b"").decode(errors="replace"): _Definition((sql or b"").decode(errors="replace"), page)
        for name, sql, page in rows
    }


def _words(sql: str) -> str:
    return "".join(sql.split())


def _redefine(path: Path, tables: dict[str, str], theirs: dict[str, _Definition]) -> None:
    """Puts our own definitions over the file's. A table is known by its name, or else by its text."""
    by_text = {_words(it.sql): it for it in theirs.values()}
    with closing(connect_scratch(path)) as db:
        db.execute("PRAGMA writable_schema = ON")
        db.execute("UPDATE sqlite_master SET type = 'table', name = '', tbl_name = '', sql = 'gone'")
        for name, sql in tables.items():
            if found := theirs.get(name) or by_text.get(_words(sql)):
                db.execute(
                    "UPDATE sqlite_master SET name = ?1, tbl_name = ?1, sql = ?2 WHERE rootpage = ?3",
                    (name, sql, found.first_page),
                )


def _move_rows(old: Connection, new: Connection, table: str) -> bool:
    """Returns whether it moved them all. Each is sought afresh, which leads past a broken page."""
    whole, gap, number = True, 0, 1
    try:
        new.execute(f"SELECT rowid FROM {table}")
    except sqlite3.OperationalError:
        return True  # Only totals are kept without row numbers, and the hall counts those again.
    while gap < LONGEST_GAP:
        with passing_over_damage():
            row = old.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1", (number,)).fetchone()
            if row is None:
                return whole
            number = max(number, row[0])
            new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row[1:]))})", row[1:])
            gap, number = 0, number + 1
            continue
        whole, gap, number = False, gap + 1, number + 1
    return False
