"""A roster as CSV and as JSON. Either imports again unchanged."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

from rules.errors import RulesError
from rules.files.sheet import HANDGUN, RIFLE, Sheet
from rules.validation import validate

VERSION = 1
MARK = "slamcup"  # The JSON key, and the CSV column, that holds the version.

COLUMNS = {
    "name": "Name",
    "dex": "DEX",
    "siz": "SIZ",
    "con": "CON",
    "hp": "HP",
    "max_hp": "Max HP",
    "luck": "Luck",
    "sanity": "Sanity",
    "armour": "Armour",
    "handgun": "Handgun",
    "rifle": "Rifle",
    "gun": "Gun",
    "side": "Side",
    "blurb": "Blurb",
    "skills": "Skills",
    "weapons": "Own guns",
    "gun_states": "Gun states",
    "in_shock": "In shock",
    "kept": "Kept",
    "source": "Source",
    "defaulted": "Import notes",
}
_NESTED = ("skills", "weapons", "gun_states", "kept", "defaulted")  # Their cells hold JSON.
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n", " ", "'")


def roster_json(sheets: Iterable[Sheet]) -> str:
    fighters = [sheet.model_dump(mode="json") for sheet in sheets]
    return json.dumps({MARK: VERSION, "fighters": fighters}, ensure_ascii=False, indent=1) + "\n"


def roster_csv(sheets: Iterable[Sheet]) -> str:
    """It starts with a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*COLUMNS.values(), MARK.title()])
    for sheet in sheets:
        values = sheet.model_dump(mode="json")
        values |= {key: json.dumps(values[key], ensure_ascii=False) if values[key] else "" for key in _NESTED}
        values["in_shock"] = "yes" if sheet.in_shock else ""  # A spreadsheet would translate "True".
        writer.writerow([*(_as_text(values[key]) for key in COLUMNS), VERSION])
    return "\ufeff" + text.getvalue()


def _as_text(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running the cell."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value


def read_own_row(cells: Mapping[str, str], where: str) -> Sheet:
    """A row that `roster_csv` wrote, by its columns' keys."""
    _check_version(cells[MARK], where)
    values: dict[str, Any] = {key: cells[key].removeprefix("'") for key in COLUMNS if cells.get(key)}
    for key in _NESTED:
        try:
            values[key] = json.loads(values[key]) if key in values else Sheet.model_fields[key].default
        except (ValueError, RecursionError):
            raise RulesError(
                f"{where}: the {COLUMNS[key]} cell is damaged. Empty it, or export again."
            ) from None
    return validate(Sheet, values, where)


def is_own_json(document: Any) -> bool:
    return isinstance(document, dict) and (MARK in document or {"name", "dex", "handgun"} <= set(document))


def read_own_json(document: Mapping[str, Any], source: str) -> Iterable[Sheet]:
    """What `roster_json` wrote, or one line of `slamcup fighter --json`."""
    if MARK not in document:
        return [validate(Sheet, _unprinted(document), source)]
    _check_version(document[MARK], source)
    if not isinstance(fighters := document.get("fighters"), list):
        raise RulesError(f"{source} has no list of fighters. Export it again.")
    return (validate(Sheet, fighter, f"{source}, fighter {n}") for n, fighter in enumerate(fighters, 1))


def _unprinted(printed: Mapping[str, Any]) -> dict[str, Any]:
    """Without what `Sheet.as_printed` gives twice."""
    values = dict(printed)
    if isinstance(skills := values.get("skills"), dict):
        values["skills"] = {name: total for name, total in skills.items() if name not in (HANDGUN, RIFLE)}
    if isinstance(weapons := values.get("weapons"), list):
        values["weapons"] = [
            {key: it for key, it in weapon.items() if key != "skill"} if isinstance(weapon, dict) else weapon
            for weapon in weapons
        ]
    return values


def _check_version(version: Any, where: str) -> None:
    if str(version).strip() not in (str(VERSION), f"{VERSION}.0"):
        raise RulesError(f"{where} was written by a newer Slamcup. Upgrade to import it.")
