"""Turns a user's file into text or TOML, within a limit of size."""

import logging
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rules.errors import RulesError
from rules.games.kit import plain
from rules.games.notation import MINUS_SIGNS

KILOBYTE = 1000
LARGEST_TOML = 256 * KILOBYTE
LONGEST_NAME = 40
_NEEDS_NO_QUOTES = r"|[+-]?(0|[1-9]\d*)(\.\d+)?|true|false|.*[\"'\u2018\u2019\u201c\u201d].*"
_QUOTES = 'Text goes in "straight quotes".'
_TERMINAL_CODE = r"(?:\x1b\[|\x9b)[0-9:;?]*[A-Za-z]"  # A colour, say, in text copied from a terminal.

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # `decode` words its one warning for a person.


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
    if data.isascii():  # As our own files are, which spares start-up a slow import.
        return data.decode()
    from bs4.dammit import UnicodeDammit

    # A byte order mark, then these in order. Libraries that guess take a short UTF-8 file for Windows-1252.
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if read.unicode_markup is None or read.contains_replacement_characters:
        raise RulesError(f"{source} is not text that can be read. Save it as CSV or text, in UTF-8.")
    return read.unicode_markup


def unfenced(text: str) -> str:
    """Without the lines of backticks that surround text copied from a chat."""
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text)


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def load_toml(path: Path, limit: int = LARGEST_TOML, *, secret: bool = False) -> dict[str, Any]:
    """No message quotes from a `secret` file, since messages reach logs and bug reports."""
    # TOML takes neither an old Mac's line ends nor a word processor's unbreakable spaces.
    text = re.sub(r"\r\n?", "\n", unfenced(read_text(path, limit))).replace("\u00a0", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as fault:
        advice = _QUOTES if secret else _how_to_write(text, str(fault))
        raise RulesError(f"{path} is not valid TOML: {fault}. {advice}") from None


def _how_to_write(text: str, fault: str) -> str:
    """Advice for the slips that come of typing a value as a book or a die prints it."""
    number = re.search(r"at line (\d+)", fault)
    line = text.split("\n")[int(number[1]) - 1 if number else -1][:500]
    for value in re.findall(r"[=\[,]([^=\[\],{}#]+)(?=[,\]}#]|$)", line) if "=" in line else ():
        if not re.fullmatch(_NEEDS_NO_QUOTES, value.strip()):
            return f'Write it in quotes, as "{one_line(value)[:40]}".'
    return _QUOTES


def simplify(name: str) -> str:
    """A name without its case, spaces or punctuation, which nobody types the same way twice."""
    return re.sub(r"[\W_]", "", name.casefold())


def one_line(text: str) -> str:
    """Text that is safe to print: no line breaks, and nothing that a terminal would obey.

    An accent that macOS stores apart from its letter is joined to it, so that names and headings match.
    """
    text = re.sub(_TERMINAL_CODE, "", unicodedata.normalize("NFC", text))
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())


def whole_number(value: Any) -> int | None:
    """From 55, "055", "55%", "55.0" or "55 (27/11)". Anything else, such as a formula, is None."""
    text = re.sub(r"\(\d+/\d+\)", "", str(value).translate(MINUS_SIGNS)).strip(" '").removesuffix("%").strip()
    if not re.fullmatch(r"[+-]?\d{1,9}([.,]\d{1,2}([eE]\+?0?\d)?)?", text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


def place_of(table: Mapping[str, Any], place: str) -> str:
    """A table's place in its file, for a message, with its name if it has one."""
    name = one_line(str(table.get("name", "")))[:40]
    return f"{place} ({name})" if name else place


def tidy_keys(
    table: Mapping[str, Any], source: str, synonyms: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The same table, whatever case its keys were typed in."""
    tidy = {plain(key).replace(" ", "_"): value for key, value in table.items()}
    tidy = {(synonyms or {}).get(key, key): value for key, value in tidy.items()}
    if len(tidy) < len(table):
        raise RulesError(f"{source}: a key is given twice, in different spellings. Keep one.")
    return tidy
