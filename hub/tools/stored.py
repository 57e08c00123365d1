"""Finds the journal that this machine's tables write."""

from hub.errors import HubError
from hub.folders import data_folder
from rules.store.store import FILE_NAME, Store


def open_store() -> Store:
    path = data_folder() / FILE_NAME
    if not path.exists():
        raise HubError(
            f"There is no journal at {path}. Run this where the table runs, as its user, "
            "or set SLAMCUP_DATA to its folder."
        )
    return Store(path)
