"""Opens the SQLite file: makes it, or checks that it is ours and brings it up to date."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from rules.store import schema
from rules.store.errors import DamageError, DiskError, StoreError
from rules.store.locks import Locks

# SQLite's complaint may quote damaged bytes, which Python then fails to decode.
SQLITE_ERRORS = (sqlite3.Error, UnicodeDecodeError)
DISK_FAULTS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
LONGEST_MIGRATION_S = 600
BACKUPS_FOLDER = "backups"  # Beside the file, for those that a table makes by itself.
REPAIR = "It is left as it is. Save what is sound with `slamcup backup`, then use `slamcup restore`."

log = logging.getLogger(__name__)


def error_code(fault: Exception) -> int:
    return int(getattr(fault, "sqlite_errorcode", 0) & 0xFF)


def damage(path: Path, sign: str) -> DamageError:
    return DamageError(f"The journal {path} is damaged ({sign}). {REPAIR}")


def explained(path: Path, fault: Exception) -> StoreError:
    if error_code(fault) in DISK_FAULTS:
        advice = "Check that its disk has room and can be written to"
        return DiskError(f"Cannot write the journal {path}: {fault}. {advice}.")
    return damage(path, str(fault)[:80])


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except SQLITE_ERRORS as fault:
        raise explained(path, fault) from None
    except OSError as fault:
        advice = "Choose a folder that you can write to"
        raise DiskError(f"Cannot open the journal {path}: {fault.strerror}. {advice}.") from None


def files_of(path: Path) -> list[Path]:
    """The file, and those that SQLite keeps beside it."""
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm")]


def format_of(db: sqlite3.Connection, path: Path) -> int:
    owner, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not tables:
        raise emptied(path)
    if owner != schema.APPLICATION_ID or version < 1:
        raise StoreError(f"{path} is not a Slamcup journal. Move it aside, or choose another folder.")
    if version > schema.VERSION:
        raise StoreError(f"{path} was written by a newer Slamcup (format {version}). Upgrade to open it.")
    return int(version)


def emptied(path: Path) -> DamageError:
    return DamageError(
        f"The journal {path} has been emptied. Restore a backup (a table keeps some in "
        f"{path.with_name(BACKUPS_FOLDER)}), or delete the file to start afresh."
    )


def is_in_use(path: Path) -> bool:
    """Whether any program has it open."""
    if not path.exists() or not path.stat().st_size:
        return False
    with closing(sqlite3.connect(path, timeout=0)) as db:
        try:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except SQLITE_ERRORS as fault:
            return error_code(fault) == sqlite3.SQLITE_BUSY
    return False


@contextmanager
def sole_opener(path: Path) -> Iterator[None]:
    """Keeps others from opening the file while it is made, migrated or replaced."""
    with ExitStack() as lock:
        if not Locks(path).take("_opening", lock, LONGEST_MIGRATION_S):
            raise StoreError(f"Another Slamcup is stuck opening {path}. Stop it, and try again.")
        yield


def open_file(path: Path) -> sqlite3.Connection:
    with explaining(path), sole_opener(path):
        if not path.exists():
            _create(path)
            if latest := max(path.parent.glob(f"{BACKUPS_FOLDER}/*.zip"), default=None):
                log.warning(
                    "The journal was gone, so this is a new one. `slamcup restore` can bring back %s.", latest
                )
        if not path.stat().st_size:  # SQLite would take it for a new file, and delete its log.
            raise emptied(path)
        with closing(sqlite3.connect(path)) as db:
            outdated = format_of(db, path) < schema.VERSION
        if outdated and is_in_use(path):
            raise StoreError(
                f"An older Slamcup is using {path}. Stop it, so that the journal can be upgraded."
            )
        with ExitStack() as on_failure:
            db = on_failure.enter_context(closing(_connect(path)))
            if outdated:
                schema.migrate(db)
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            on_failure.pop_all()
        return db


def connect_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
    db.execute("PRAGMA synchronous = FULL")  # A pulled plug must not lose an announced result.
    db.execute("PRAGMA fullfsync = ON")  # Without it, macOS leaves a commit in the drive's cache.
    db.execute("PRAGMA journal_mode = WAL")
    return db


def _create(path: Path) -> None:
    """It appears whole or not at all, so an empty file is always one that has lost its contents."""
    draft = path.with_name(f"{path.name}.draft")
    for leftover in files_of(draft):
        leftover.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # It holds the Keeper's secret.
    with closing(_connect(draft)) as db:
        schema.migrate(db)
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for orphan in files_of(path)[1:]:  # Of a file that was moved aside. SQLite would apply them to this one.
        with suppress(FileNotFoundError):
            orphan.replace(orphan.with_name(f"{orphan.name}.old"))
    draft.replace(path)
