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
_TERMINAL_CODE = r"(?:\x1b\[|\x9b)[0-9:;?]*[A-Za-z]"  # A colour, say, in text copied from a terminal.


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


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def load_toml(path: Path, limit: int = LARGEST_TOML) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, limit))
    except (ValueError, RecursionError) as fault:
        raise RulesError(f'{path} is not valid TOML: {fault}. Text goes in "straight quotes".') from None


def simplify(name: str) -> str:
    """A name without its case, spaces or punctuation, which nobody types the same way twice."""
    return re.sub(r"[\W_]", "", name.casefold())


def one_line(text: str) -> str:
    """Text that is safe to print: no line breaks, and nothing that a terminal would obey."""
    text = re.sub(_TERMINAL_CODE, "", text)
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())


def place_of(table: Mapping[str, Any], place: str) -> str:
    """A table's place in its file, for a message, with its name if it has one."""
    name = one_line(str(table.get("name", "")))[:40]
    return f"{place} ({name})" if name else place


def tidy_keys(table: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The same table, whatever case its keys were typed in."""
    tidy = {plain(key).replace(" ", "_"): value for key, value in table.items()}
    if len(tidy) < len(table):
        raise RulesError(f"{source}: a key is given twice, in different spellings. Keep one.")
    return tidy
