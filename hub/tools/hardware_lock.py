"""Tells the maker's tools that a hub is using the hardware. Each hub holds a lock, which ends with it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hub.errors import HubError
from hub.folders import data_folder

STOP_THE_HUB = "Stop it first: Ctrl-C, or `sudo systemctl stop slamcup-hub@$USER`."
MOST_HUBS = 8  # Each takes the first free lock. Any beyond these run unseen.


def _lock_files() -> list[Path]:
    return [data_folder() / "locks" / f"rig-{number}.lock" for number in range(MOST_HUBS)]


@contextmanager
def hub_holds_the_rig() -> Iterator[None]:
    """Several hubs may say so. One with nowhere to write runs all the same."""
    with ExitStack() as held:
        for file in _lock_files():
            with suppress(OSError):
                held.enter_context(FileLock(file).acquire(timeout=0))
                break
        yield


def hub_is_running() -> bool:
    for file in filter(Path.exists, _lock_files()):
        try:
            with FileLock(file, timeout=0):
                pass
        except Timeout:
            return True
        except OSError as fault:
            raise HubError(
                f"Cannot tell from {file} whether a hub is running ({fault.strerror}). Run this as the hub's "
                "own user, or stop the hub and delete that file."
            ) from None
    return False


def refuse_beside_a_hub() -> None:
    if hub_is_running():
        raise HubError(f"A hub is running, and holds the cups and cameras. {STOP_THE_HUB}")
