"""Tells the maker's tools that a hub is using the hardware.

The lock is SQLite's, which works on every system and goes with its process.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from hub.errors import HubError
from hub.folders import data_folder

STOP_THE_HUB = "Stop it first: Ctrl-C, or `sudo systemctl stop slamcup-hub@$USER`."


def _lock_file() -> Path:
    return data_folder() / "locks" / "rig"


@contextmanager
def hub_holds_the_rig() -> Iterator[None]:
    """Any number of hubs may say so. One with nowhere to write runs all the same."""
    with ExitStack() as held:
        with suppress(OSError, sqlite3.Error):
            _lock_file().parent.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(closing(sqlite3.connect(_lock_file())))
            lock.executescript("BEGIN; SELECT * FROM sqlite_master")
        yield


def hub_is_running() -> bool:
    try:
        if _lock_file().exists():
            with closing(sqlite3.connect(_lock_file(), timeout=0)) as lock:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as fault:
        if getattr(fault, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            return True
        raise HubError(
            f"Cannot tell from {_lock_file()} whether a hub is running ({fault}). Run this as the hub's "
            "own user, or stop the hub and delete that file."
        ) from None
    return False


def refuse_beside_a_hub() -> None:
    if hub_is_running():
        raise HubError(f"A hub is running, and holds the cups and cameras. {STOP_THE_HUB}")
