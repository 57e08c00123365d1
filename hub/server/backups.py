"""Writes a backup: a zip of the journal and the files beside it. A running table keeps a few by itself."""

import asyncio
import logging
import os
import shutil
import time
import zipfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hub.errors import HubError
from rules.convention.fact_tables import sift_facts
from rules.errors import RulesError
from rules.store.documents import declare_all
from rules.store.locks import Locks
from rules.store.opening import BACKUPS_FOLDER, files_of
from rules.store.salvage import copy_sound
from rules.store.store import FILE_NAME
from rules.web.worker import Worker

KEPT_SUFFIXES = {".toml", ".json"}  # Never code, so that restoring a stranger's backup runs none.
FIRST_AFTER_S, EVERY_S = 60, 3600
LATEST_KEPT, EARLIER_DAYS_KEPT = 2, 2
SPARE_BYTES = 200_000_000  # Left free for the table to play on.
_STAMP, _OUR_FILES = "auto-%Y%m%d-%H%M%S.zip", "auto-????????-??????.zip"

log = logging.getLogger(__name__)


def files_beside(folder: Path) -> list[Path]:
    """Those that a backup holds with the journal."""
    return sorted(
        path for path in folder.iterdir() if path.suffix.lower() in KEPT_SUFFIXES and path.is_file()
    )


def copy_journal(source: Path, target: Path, called: str) -> list[str]:
    """Returns the names of what was damaged, and so left out."""
    declare_all("rules")
    return copy_sound(source, target, called, [sift_facts])


def write_backup(folder: Path, file: Path, only_if_sound: bool = False) -> list[str]:
    """The file appears whole or not at all. Returns the names of what was damaged, and so left out."""
    try:
        with TemporaryDirectory(prefix=".slamcup-", dir=file.parent) as scratch:
            copy, packed = Path(scratch, FILE_NAME), Path(scratch, "backup.zip")
            lost = copy_journal(folder / FILE_NAME, copy, str(folder / FILE_NAME))
            if lost and only_if_sound:
                return lost
            packed.touch(mode=0o600)
            with zipfile.ZipFile(
                packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.write(copy, FILE_NAME)
                for path in files_beside(folder):
                    try:
                        content = path.read_bytes()
                    except OSError as fault:
                        lost.append(f"{path.name} ({fault.strerror})")
                    else:
                        archive.writestr(path.name, content)
            flush(packed)
            packed.rename(file)
    except OSError as fault:
        raise HubError(f"Cannot write {file}: {fault.strerror}. Choose another place.") from None
    return lost


def flush(path: Path) -> None:
    with path.open("r+b") as written:
        os.fsync(written.fileno())


async def keep_backups(folder: Path, first_after_s: float = FIRST_AFTER_S, every_s: float = EVERY_S) -> None:
    """Runs beside a table. The work is done in a process of its own, so that no duel waits for it."""
    await asyncio.sleep(first_after_s)
    while True:
        try:
            if _is_due(folder, every_s):
                async with Worker() as worker:
                    await worker.run(partial(add_backup, folder, time.time()))
        except (HubError, RulesError, OSError) as fault:
            log.error("The table could not back itself up. %s", fault)
        await asyncio.sleep(every_s)


def _is_due(folder: Path, every_s: float) -> bool:
    if not (kept := sorted((folder / BACKUPS_FOLDER).glob(_OUR_FILES))):
        return True
    made = kept[-1].stat().st_mtime
    if made > time.time():  # A Pi with no network may start with its clock set back.
        return True
    written = [path for path in (*files_of(folder / FILE_NAME)[:2], *files_beside(folder)) if path.exists()]
    return time.time() - made >= every_s and any(path.stat().st_mtime > made for path in written)


def add_backup(folder: Path, now: float) -> None:
    """Adds one to the table's own, and drops those it outdates. A damaged journal displaces none."""
    backups, journal = folder / BACKUPS_FOLDER, folder / FILE_NAME
    with ExitStack() as lock:
        if not Locks(journal).take("_backup", lock):
            return
        backups.mkdir(mode=0o700, exist_ok=True)
        for unfinished in backups.glob(".slamcup-*"):
            shutil.rmtree(unfinished)
        if shutil.disk_usage(backups).free < 2 * journal.stat().st_size + SPARE_BYTES:
            raise HubError(f"The disk that holds {folder} is nearly full. Free some space.")
        file = backups / time.strftime(_STAMP, time.localtime(now))
        if lost := write_backup(folder, file, only_if_sound=True):
            raise HubError(f"These are damaged: {'; '.join(lost[:5])}. `slamcup backup` saves the rest.")
        newest_first = [file, *sorted(set(backups.glob(_OUR_FILES)) - {file}, reverse=True)]
        last_of_day = {_day(it): it for it in reversed(newest_first) if _day(it) != _day(file)}
        kept = newest_first[:LATEST_KEPT] + sorted(last_of_day.values())[-EARLIER_DAYS_KEPT:]
        for outdated in set(newest_first).difference(kept):
            outdated.unlink()


def _day(backup: Path) -> str:
    return backup.name.split("-")[1]
