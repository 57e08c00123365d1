"""The list of all that has been revoked in a data folder, so that no restore brings any of it back.

It is a file of its own, since a restore replaces the journal, often because that can no longer be read. Each
line is a mark that stands for one key, session, login or link. No mark gives a secret away.
"""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from rules.store.errors import DiskError

REVOKED_FILE = "revoked.log"


def mark_of(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:32]


def add_revoked(folder: Path, marks: Iterable[str]) -> None:
    try:
        with (folder / REVOKED_FILE).open("a", encoding="utf-8") as file:
            file.writelines(f"\n{mark}" for mark in marks)  # A line that was cut short spoils no other.
            file.flush()
            os.fsync(file.fileno())
    except OSError as fault:
        raise DiskError(
            f"Cannot write in {folder}: {fault.strerror}. Check the folder and its disk."
        ) from None


def read_revoked(folder: Path) -> set[str]:
    file = folder / REVOKED_FILE
    return set(file.read_text(encoding="utf-8", errors="replace").splitlines()) if file.exists() else set()
