"""Imports fighters from any file that we know, and holds the ready-made ones."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from rules.errors import RulesError
from rules.files import exports
from rules.files.guns import gun_table
from rules.files.reading import KILOBYTE, decode, read_bytes
from rules.files.roster import read_roster
from rules.files.sheet import Edition, RawSheet, Sheet, finish
from rules.games.draw.guns import Gun

__all__ = ["LARGEST_FILE", "Edition", "Sheet", "load_sheets", "read_sheets", "ready_made"]

LARGEST_FILE = 5000 * KILOBYTE  # A portrait can be most of an export.
MOST_SHEETS = 500


def read_sheets(
    data: bytes, filename: str, edition: Edition | None = None, guns: Mapping[str, Gun] | None = None
) -> list[Sheet]:
    """`edition` counts only where the file does not state its own. `guns` is the table, if not ours."""
    text = decode(data, filename, LARGEST_FILE)
    suffix = Path(filename).suffix.lower()
    is_json = suffix == ".json" or (suffix not in (".csv", ".tsv") and text.lstrip().startswith(("{", "[")))
    drafts = list(
        islice((_read_exports if is_json else read_roster)(text, filename, edition), MOST_SHEETS + 1)
    )
    if not drafts:
        raise RulesError(f"{filename} holds no fighters.")
    if len(drafts) > MOST_SHEETS:
        raise RulesError(f"{filename} holds more than {MOST_SHEETS} fighters. Split it.")
    guns = guns or gun_table()
    return [finish(draft, guns, where) for draft, where in drafts]


def load_sheets(
    path: Path, edition: Edition | None = None, guns: Mapping[str, Gun] | None = None
) -> list[Sheet]:
    return read_sheets(read_bytes(path, LARGEST_FILE), str(path), edition, guns)


def ready_made() -> list[Sheet]:
    sheets = load_sheets(Path(__file__).with_name("ready_made.csv"), "classic")
    return [sheet.model_copy(update={"source": "Ready-made"}) for sheet in sheets]


def _read_exports(text: str, source: str, edition: Edition | None) -> Iterator[tuple[RawSheet, str]]:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as fault:
        raise RulesError(f"{source} is not valid JSON: {fault}. Export it again.") from None
    for document in parsed if isinstance(parsed, list) else [parsed]:
        if exports.is_dholes(document):
            yield exports.read_dholes(document, edition), source
        elif exports.is_foundry(document):
            yield exports.read_foundry(document), source
        else:
            raise RulesError(
                f"{source} is not a character from The Dhole's House or Foundry's CoC7: "
                "it has no Investigator and no characteristics, so no DEX."
            )
