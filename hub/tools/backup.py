"""`slamcup backup` and `slamcup restore`. Both save what is sound, and name what is not."""

import shutil
import sys
import time
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from hub.errors import HubError
from hub.folders import data_folder
from hub.server.backups import KEPT_SUFFIXES, copy_journal, files_beside, flush, write_backup
from hub.tools.stored import journal_path
from rules.access.restoring import keep_revoked
from rules.files.reading import one_line
from rules.store.opening import files_of, is_in_use, sole_opener
from rules.store.store import FILE_NAME

_ZIP_START = b"PK\x03\x04"
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError)


def back_up(file: Path) -> list[str]:
    """Returns the names of what was damaged, and so left out."""
    if file.exists():
        raise HubError(f"{file} exists already. Choose another name.")
    return write_backup(journal_path().parent, file)


class Restored(NamedTuple):
    aside: Path | None  # The folder that holds whatever was replaced.
    lost: list[str]  # The names of what was damaged.
    revoked: list[str]  # The names of what has been revoked since the backup, and so is left out.


def restore(file: Path) -> Restored:
    folder = data_folder()
    journal = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".slamcup-", dir=folder) as temporary:
            unpacked, sound = Path(temporary, "unpacked"), Path(temporary, FILE_NAME)
            lost = _unpack(file, unpacked)
            if not (unpacked / FILE_NAME).stat().st_size:
                raise HubError(f"The journal in {file} is empty. Use another backup.")
            lost += copy_journal(unpacked / FILE_NAME, sound, f"The journal in {file}")
            arriving = [sound, *files_beside(unpacked)]
            with sole_opener(journal):
                if is_in_use(journal):
                    raise HubError("Slamcup is using the journal. Stop it, then restore.")
                revoked = keep_revoked(sound, journal)
                for path in arriving:
                    path.chmod(0o600)
                    flush(path)
                # A file that the backup lacks goes too, or a newer guns.toml would stay in force.
                aside = _move_aside([*files_beside(folder), *filter(Path.exists, files_of(journal))])
                for path in arriving:
                    path.rename(folder / path.name)
            return Restored(aside, lost, revoked)
    except OSError as fault:
        raise HubError(f"Cannot restore {file} into {folder}: {fault.strerror}.") from None


def print_losses(lost: Sequence[str]) -> None:
    print("These were damaged, and are left out:", *map(one_line, lost), sep="\n  ", file=sys.stderr)


def _unpack(file: Path, into: Path) -> list[str]:
    not_ours = HubError(f"{file} is damaged, or was not made by `slamcup backup`. Use another backup.")
    try:
        archive = zipfile.ZipFile(file)
    except _BAD_ZIP:
        if _is_cut_short(file):
            raise HubError(
                f"{file} is cut short, as when a copy or a download does not finish. "
                "Copy it again, or use another backup."
            ) from None
        raise not_ours from None
    with archive:
        names, lost = archive.namelist(), []
        if FILE_NAME not in names or not all(name == FILE_NAME or _belongs_beside(name) for name in names):
            raise not_ours
        into.mkdir()
        if 2 * sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(into).free:
            raise HubError(f"There is no room to unpack {file} in {data_folder()}. Free some space.")
        for name in names:
            try:
                with (into / name).open("wb") as unpacked, archive.open(name) as packed:
                    shutil.copyfileobj(packed, unpacked, 4096)
            except _BAD_ZIP:
                if name == FILE_NAME:  # What did come out of it may be sound, and each row will say.
                    lost.append("Part of the zip file")
                else:
                    (into / name).unlink()
                    lost.append(name)
    return lost


def _is_cut_short(file: Path) -> bool:
    """It starts as a zip file does, and lacks the list of contents that ends one."""
    with file.open("rb") as start:
        return _ZIP_START.startswith(start.read(len(_ZIP_START))) and not zipfile.is_zipfile(file)


def _belongs_beside(name: str) -> bool:
    return Path(name).name == name and Path(name).suffix.lower() in KEPT_SUFFIXES


def _move_aside(paths: list[Path]) -> Path | None:
    if not paths:
        return None
    aside = Path(mkdtemp(prefix=time.strftime("replaced-%Y%m%d-"), dir=paths[0].parent))
    for path in paths:
        path.rename(aside / path.name)
    return aside
