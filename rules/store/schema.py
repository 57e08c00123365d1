"""Every table in the file, as the numbered migrations that make it. Add a migration; never change one."""

import json
from collections.abc import Callable
from sqlite3 import Connection

from rules.store.checksums import checksum

APPLICATION_ID = 0x534C414D  # "SLAM"


def _run(db: Connection, script: str) -> None:
    """Unlike `executescript`, it stays inside the transaction."""
    for statement in script.split(";"):
        db.execute(statement)


def _first_tables(db: Connection) -> None:
    _run(
        db,
        f"""
        PRAGMA application_id = {APPLICATION_ID};
        CREATE TABLE duels (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, table_name TEXT NOT NULL, game TEXT NOT NULL,
            started REAL NOT NULL, players TEXT NOT NULL, outcome TEXT);
        CREATE INDEX duels_by_table ON duels (table_name, number);
        CREATE TABLE entries (
            duel TEXT NOT NULL, place INTEGER NOT NULL, written REAL NOT NULL, entry TEXT NOT NULL,
            PRIMARY KEY (duel, place));
        CREATE TABLE pictures (id TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
        CREATE TABLE shelves (
            shelf TEXT NOT NULL, name TEXT NOT NULL, document TEXT NOT NULL, PRIMARY KEY (shelf, name))
        """,
    )


def _hall_tables(db: Connection) -> None:
    """A file in format 1 has them only if a hall was ever opened on it."""
    # In `hall_draws` the key's columns come first, or SQLite 3.40's integrity check finds a false fault.
    _run(
        db,
        """
        CREATE TABLE IF NOT EXISTS hall_facts (
            kind TEXT NOT NULL, key TEXT NOT NULL, stamp REAL NOT NULL, author TEXT NOT NULL,
            seq INTEGER NOT NULL, fact TEXT NOT NULL, PRIMARY KEY (kind, key));
        CREATE INDEX IF NOT EXISTS hall_facts_by_author ON hall_facts (author, seq);
        CREATE TABLE IF NOT EXISTS hall_holds (author TEXT PRIMARY KEY, seq INTEGER NOT NULL);
        CREATE TABLE IF NOT EXISTS hall_scores (
            period TEXT NOT NULL, who TEXT NOT NULL, name TEXT NOT NULL, wins INTEGER NOT NULL,
            duels INTEGER NOT NULL, earliest_ms REAL, latest_ms REAL, PRIMARY KEY (period, who));
        CREATE INDEX IF NOT EXISTS hall_leaders
            ON hall_scores (period, wins DESC, duels, coalesce(latest_ms, 1e9), who);
        CREATE INDEX IF NOT EXISTS hall_fastest ON hall_scores (period, latest_ms, who);
        CREATE TABLE IF NOT EXISTS hall_draws (
            period TEXT NOT NULL, who TEXT NOT NULL, latest_ms REAL NOT NULL, duel TEXT NOT NULL,
            earliest_ms REAL NOT NULL, PRIMARY KEY (period, who, latest_ms, duel)) WITHOUT ROWID
        """,
    )


def _documents_and_checksums(db: Connection) -> None:
    _hall_tables(db)
    _run(
        db,
        """
        DROP TABLE IF EXISTS hall_format;
        ALTER TABLE hall_facts ADD COLUMN checksum INTEGER;
        UPDATE hall_facts SET checksum = checksum(CAST(fact AS BLOB));

        ALTER TABLE duels ADD COLUMN checksum INTEGER;
        UPDATE duels SET checksum = checksum(
            CAST(id AS BLOB), CAST(table_name AS BLOB), CAST(game AS BLOB), started, CAST(players AS BLOB));

        ALTER TABLE entries RENAME TO unnumbered;
        CREATE TABLE entries (
            number INTEGER PRIMARY KEY, duel TEXT NOT NULL, place INTEGER NOT NULL, written REAL NOT NULL,
            entry TEXT NOT NULL, checksum INTEGER NOT NULL, UNIQUE (duel, place));
        INSERT INTO entries SELECT rowid, *, checksum(CAST(duel AS BLOB), place, written, CAST(entry AS BLOB))
            FROM unnumbered;
        DROP TABLE unnumbered;

        CREATE TABLE documents (
            number INTEGER PRIMARY KEY, collection TEXT NOT NULL, name TEXT NOT NULL,
            version INTEGER NOT NULL, body TEXT NOT NULL, checksum INTEGER NOT NULL,
            UNIQUE (collection, name));
        CREATE TABLE revisions (collection TEXT PRIMARY KEY, revision INTEGER NOT NULL)
        """,
    )
    shelves = db.execute("SELECT shelf, name, CAST(document AS BLOB) FROM shelves ORDER BY rowid").fetchall()
    for shelf, name, stored in shelves:
        collection = (
            {"keeper": "keeper key", "venue": "venue"}.get(name, shelf) if shelf == "access" else shelf
        )
        row = (collection, name, 1, _without_version(shelf, stored))
        db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, CAST(? AS TEXT), ?)", (*row, checksum(*row)))
    db.execute("DROP TABLE shelves")


def _without_version(shelf: str, stored: bytes) -> bytes:
    if shelf in ("dice", "say-as"):
        return stored
    try:
        document = json.loads(stored)
        del document["version"]
        return json.dumps(
            document["document"] if shelf in ("roster", "gun rack", "console") else document
        ).encode()
    except (ValueError, LookupError, TypeError):
        return stored  # It is reported, by name, when it is read.


MIGRATIONS: tuple[Callable[[Connection], None], ...] = (_first_tables, _documents_and_checksums)
VERSION = len(MIGRATIONS)


def migrate(db: Connection, to: int = VERSION) -> None:
    """All in one transaction, so that a pulled plug or a full disk leaves the file in its old format."""
    db.create_function("checksum", -1, checksum, deterministic=True)
    with db:
        db.execute("BEGIN IMMEDIATE")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        for migration in MIGRATIONS[version:to]:
            migration(db)
        db.execute(f"PRAGMA user_version = {to}")


def make_tables(db: Connection, version: int) -> None:
    """Gives an empty file every table that one in that format can have."""
    migrate(db, version)
    if version == 1:
        _hall_tables(db)
