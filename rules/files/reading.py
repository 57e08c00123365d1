"""Turns a user's file into text or TOML, within a limit of size."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rules.errors import RulesError
from rules.games.kit import plain

KILOBYTE = 1000
LARGEST_TOML = 256 * KILOBYTE


def read_bytes(path: Path, limit: int) -> bytes:
    """Stops one byte past the limit, which is enough for `decode` to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as fault:
        raise RulesError(f"Cannot read {path}: {fault.strerror}. Check the path.") from None


def decode(data: bytes, source: str, limit: int) -> str:
    if len(data) > limit:
        raise RulesError(
            f"{source} is larger than the limit of {limit // KILOBYTE:,} kB. Is it the right file?"
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RulesError(f"{source} is not UTF-8 text. Save it as UTF-8, and try again.") from None


def load_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(read_bytes(path, LARGEST_TOML), str(path), LARGEST_TOML))
    except (ValueError, RecursionError) as fault:
        raise RulesError(f"{path} is not valid TOML: {fault}.") from None


def simplify(name: str) -> str:
    """A name without its case, spaces or punctuation, which nobody types the same way twice."""
    return re.sub(r"[\W_]", "", name.casefold())


def tidy_keys(table: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The same table, whatever case its keys were typed in."""
    tidy = {plain(key).replace(" ", "_"): value for key, value in table.items()}
    if len(tidy) < len(table):
        raise RulesError(f"{source}: a key is given twice, in different spellings. Keep one.")
    return tidy
