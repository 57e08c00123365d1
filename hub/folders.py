"""Where this machine keeps Slamcup's data. Quick to import, unlike the settings."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Where the journal and the default settings file live. It may not exist yet."""
    return Path(os.environ.get("SLAMCUP_DATA") or platformdirs.user_data_path("slamcup", appauthor=False))


def default_path() -> Path:
    """Of the settings file."""
    return data_folder() / "slamcup.toml"
