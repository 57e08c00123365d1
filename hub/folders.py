"""Where this machine keeps Slamcup's data. Quick to import, unlike the settings."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Where the journal and the default settings file live. It may not exist yet."""
    return Path(os.environ.get("SLAMCUP_DATA") or platformdirs.user_data_path("slamcup", appauthor=False))


def nearest_existing(path: Path) -> Path:
    """The path itself, or else the closest of its parents that is there."""
    path = path.resolve()
    return next(each for each in (path, *path.parents) if each.exists())


def default_path() -> Path:
    """Of the settings file."""
    return data_folder() / "slamcup.toml"
