"""Finds the store that this machine's tables write."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hub.errors import HubError
from hub.folders import data_folder
from rules.store.errors import DiskError
from rules.store.rebuild import snapshot
from rules.store.store import FILE_NAME, Store


def journal_path() -> Path:
    path = data_folder() / FILE_NAME
    if not path.exists():
        raise HubError(
            f"There is no journal at {path}. Run this where the table runs, as its user, "
            "or set SLAMCUP_DATA to its folder."
        )
    return path


def open_store() -> Store:
    return Store(journal_path())


@contextmanager
def store_to_read() -> Iterator[Store]:
    """The store itself or, if its disk is read-only or full, a temporary copy."""
    with ExitStack() as stack:
        try:
            store = open_store()
        except DiskError:
            try:
                copy = Path(stack.enter_context(TemporaryDirectory()), FILE_NAME)
                snapshot(journal_path(), copy)
            except OSError as fault:
                problem = f"{data_folder()} cannot be written to, and nor can a copy of the journal"
                raise HubError(f"{problem} ({fault.strerror}). Set TMPDIR to a folder with room.") from None
            store = Store(copy)
        yield stack.enter_context(store)
