"""Imports fighters from any file that we know, and holds the ready-made ones."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from rules.errors import RulesError
from rules.files import exports, writing
from rules.files.guns import gun_table
from rules.files.raw_sheet import MOST_SHEETS, RawSheet, finish
from rules.files.reading import KILOBYTE, decode, read_bytes, unfenced
from rules.files.roster import is_roster, read_roster
from rules.files.sheet import Edition, Sheet
from rules.files.stat_block import is_stat_block, read_stat_blocks
from rules.games.guns import Gun

__all__ = ["LARGEST_FILE", "Edition", "Sheet", "load_sheets", "read_sheets", "ready_made"]

LARGEST_FILE = 5000 * KILOBYTE  # A portrait can be most of an export.


def read_sheets(
    data: bytes, filename: str, edition: Edition | None = None, guns: Mapping[str, Gun] | None = None
) -> list[Sheet]:
    """Reads a file or pasted text. Two fighters may come back with one name, for the caller to settle.

    `edition` counts only where the file does not state its own. `guns` is the gun table, if not ours.
    """
    text = unfenced(decode(data, filename, LARGEST_FILE))
    if not text.strip():
        raise RulesError(f"{filename} is empty. Save or export it again.")
    suffix = Path(filename).suffix.lower()
    if suffix == ".json" or (suffix not in (".csv", ".tsv") and re.match(r"\s*(\{|\[\s*[{\]])", text)):
        found = _read_json(text, filename, edition)
    elif not is_roster(text) and is_stat_block(text):
        found = read_stat_blocks(text, filename, edition)
    else:
        found = read_roster(text, filename, edition)
    guns = guns or gun_table()
    sheets = [
        it if isinstance(it, Sheet) else finish(it, guns, where)
        for it, where in islice(found, MOST_SHEETS + 1)
    ]
    if not sheets:
        raise RulesError(f"{filename} holds no fighters.")
    if len(sheets) > MOST_SHEETS:
        raise RulesError(f"{filename} holds more than {MOST_SHEETS} fighters. Split it.")
    return sheets


def load_sheets(
    path: Path, edition: Edition | None = None, guns: Mapping[str, Gun] | None = None
) -> list[Sheet]:
    return read_sheets(read_bytes(path, LARGEST_FILE), str(path), edition, guns)


def ready_made() -> list[Sheet]:
    sheets = load_sheets(Path(__file__).with_name("ready_made.csv"), "classic")
    return [sheet.model_copy(update={"source": "Ready-made"}) for sheet in sheets]


def _read_json(text: str, source: str, edition: Edition | None) -> Iterator[tuple[RawSheet | Sheet, str]]:
    for document in _documents(text, source):
        if exports.is_dholes(document):
            yield exports.read_dholes(document, edition), source
        elif exports.is_foundry(document):
            yield exports.read_foundry(document), source
        elif writing.is_own_json(document):
            yield from ((sheet, source) for sheet in writing.read_own_json(document, source))
        else:
            raise RulesError(
                f"{source} is not a character from The Dhole's House or Foundry's CoC7: "
                "it has no Investigator and no characteristics, so no DEX."
            )


def _documents(text: str, source: str) -> Iterator[Any]:
    """One character, a list of them, or one after another, as in a Foundry pack."""
    decoder, place = json.JSONDecoder(), 0
    for _ in range(MOST_SHEETS + 1):
        try:
            parsed, place = decoder.raw_decode(text, _next_mark(text, place))
        except (ValueError, RecursionError) as fault:
            raise RulesError(f"{source} is not valid JSON: {fault}. Export it again.") from None
        yield from parsed if isinstance(parsed, list) else [parsed]
        if _next_mark(text, place) == len(text):
            return


def _next_mark(text: str, place: int) -> int:
    found = re.compile(r"\S").search(text, place)
    return found.start() if found else len(text)
