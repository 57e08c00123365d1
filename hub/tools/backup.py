"""A backup is a zip of the journal and the files that lie beside it."""

import os
import shutil
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from hub.errors import HubError
from hub.folders import data_folder
from hub.tools.stored import open_store
from rules.store.store import FILE_NAME, Store

KEPT_SUFFIXES = {".toml", ".json"}
JOURNAL_FILES = [FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm"]


async def back_up(file: Path) -> None:
    if file.exists():
        raise HubError(f"{file} exists already. Choose another name.")
    try:
        with open_store() as journal, TemporaryDirectory(dir=file.parent) as scratch:
            copy, packed = Path(scratch, FILE_NAME), Path(scratch, "backup.zip")
            await journal.copy_to(copy)
            packed.touch(mode=0o600)
            with zipfile.ZipFile(
                packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                for path in (copy, *(it for it in data_folder().iterdir() if it.suffix in KEPT_SUFFIXES)):
                    archive.write(path, path.name)
            _flush(packed)
            packed.rename(file)
    except OSError as fault:
        raise HubError(f"Cannot write {file}: {fault.strerror}. Choose another place.") from None


async def restore(file: Path) -> Path | None:
    """Returns the folder that holds whatever was replaced."""
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            names = _unpack(file, Path(scratch))
            with Store(Path(scratch, FILE_NAME)) as journal:
                await journal.check()
            _refuse_if_open(folder / FILE_NAME)
            aside = _move_aside(
                [path for name in {*names, *JOURNAL_FILES} if (path := folder / name).exists()]
            )
            for name in names:
                Path(scratch, name).rename(folder / name)
            return aside
    except OSError as fault:
        raise HubError(f"Cannot restore {file}: {fault.strerror}.") from None


def _unpack(file: Path, scratch: Path) -> list[str]:
    not_ours = HubError(f"{file} is damaged, or was not made by `slamcup backup`. Use another backup.")
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            others = [Path(name) for name in names if name != FILE_NAME]
            if len(others) == len(names) or any(
                len(it.parts) > 1 or it.suffix not in KEPT_SUFFIXES for it in others
            ):
                raise not_ours
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(scratch).free:
                raise HubError(f"There is no room to unpack {file} in {scratch.parent}. Free some space.")
            archive.extractall(scratch)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise not_ours from None
    for name in names:
        (scratch / name).chmod(0o600)
        _flush(scratch / name)
    return names


def _flush(path: Path) -> None:
    with path.open("r+b") as written:
        os.fsync(written.fileno())


def _refuse_if_open(journal: Path) -> None:
    if not journal.exists():
        return
    with closing(sqlite3.connect(journal, timeout=0)) as db:
        try:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as fault:  # Any other fault is what restoring is for.
            if fault.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise HubError("Slamcup is using the journal. Stop it, then restore.") from None


def _move_aside(paths: list[Path]) -> Path | None:
    if not paths:
        return None
    aside = Path(mkdtemp(prefix=time.strftime("replaced-%Y%m%d-"), dir=paths[0].parent))
    for path in paths:
        path.rename(aside / path.name)
    return aside
