"""A roster of fighters, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from rules.errors import RulesError
from rules.files.reading import one_line, simplify
from rules.files.sheet import BASE_SKILL, Edition, RawSheet, whole_number

SEPARATORS = ",;\t|"
LAST_HEADER_LINE = 50
HUMAN_LIMIT = 30  # No classic gunfighter comes near it, so past it we ask rather than guess the edition.

_HEADINGS = {
    "name": ("name", "fighter", "character", "charactername", "investigator", "gunfighter"),
    "dex": ("dex", "dexterity"),
    "siz": ("siz", "size"),
    "con": ("con", "constitution"),
    "hp": ("hp", "hitpoints", "hitpts", "currenthp"),
    "max_hp": ("maxhp", "hpmax", "maxhitpoints"),
    "luck": ("luck",),
    "handgun": ("handgun", "handguns", "handgunskill", "pistol", "firearmshandgun"),
    "rifle": ("rifle", "rifleskill", "rifleshotgun", "firearmsrifleshotgun"),
    "skill": ("skill", "gunskill"),
    "gun": ("gun", "weapon"),
    "side": ("side", "team"),
    "edition": ("edition",),
    "blurb": ("blurb", "description"),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_NOT_FIGHTERS = ("name", "total", "totals", "average")  # A repeated header, or a row of sums.
_BLANKS = ("", "na", "none", "null", "nan")


def read_roster(text: str, source: str, edition: Edition | None) -> Iterator[tuple[RawSheet, str]]:
    """Each fighter, with the place to name in a message about him."""
    try:
        columns, rows = _find_header(text, source)
        for line, row in rows:
            where = f"{source}, line {line}"
            if any(row[len(columns) :]):
                raise RulesError(f"{where} has more cells than the header. Quote any that holds a separator.")
            cells = dict(zip(columns, row, strict=False))
            if any(row) and simplify(cells.get("name", "")) not in _NOT_FIGHTERS:
                yield _draft(cells, edition, where), where
    except csv.Error as fault:
        raise RulesError(f"{source} is not a CSV file that can be read: {fault}.") from None


def _find_header(text: str, source: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The first row to name both Name and DEX, whatever the separator; and the rows after it."""
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        for _, row in islice(rows, LAST_HEADER_LINE):
            columns = _columns(row)
            if {"name", "dex"} <= set(columns):
                if twice := [column for column in _HEADINGS if columns.count(column) > 1]:
                    raise RulesError(f"{source} has two columns for {twice[0]}. Keep one.")
                return columns, rows
    raise RulesError(
        f"{source} is not a character file or a roster. "
        "A roster needs a header row with Name and DEX, and should also have SIZ, HP, Handgun and Rifle."
    )


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for row in reader:
        yield reader.line_num, list(map(one_line, row))


def _columns(row: list[str]) -> list[str]:
    return [_COLUMNS.get(simplify(cell), "") for cell in row]


def _draft(cells: Mapping[str, str], edition: Edition | None, where: str) -> RawSheet:
    def filled(column: str) -> str:
        cell = cells.get(column, "")
        return "" if simplify(cell) in _BLANKS else cell

    def number(column: str) -> int | None:
        value = whole_number(filled(column))
        if value is None and filled(column):
            raise RulesError(f"{where}: {column} must be a whole number, not {cells[column][:40]!r}.")
        return value

    if not cells.get("name"):
        raise RulesError(f"{where} has no name. Give the fighter one, or empty the row.")
    edition = _edition(filled("edition"), where) or edition
    dex, siz = number("dex"), number("siz")
    if edition is None and max(dex or 0, siz or 0) > HUMAN_LIMIT:
        raise RulesError(
            f"{where}: {cells['name'][:40]}'s DEX or SIZ is over {HUMAN_LIMIT}. Say which edition the "
            "roster is for, 7th or classic, in an Edition column or when you import it (--edition)."
        )
    totals = {skill: number(skill if filled(skill) else "skill") for skill in BASE_SKILL}
    return RawSheet(
        "Roster",
        edition or "classic",
        cells["name"],
        dex=dex,
        siz=siz,
        con=number("con"),
        hp=number("hp"),
        max_hp=number("max_hp"),
        luck=number("luck"),
        skills={skill: total for skill, total in totals.items() if total is not None},
        firearms=[(filled("gun"), None)] if filled("gun") else [],
        side=filled("side") or None,
        blurb=filled("blurb"),
        notes=[] if edition else ["No edition given: read on the classic scale."],
    )


def _edition(cell: str, where: str) -> Edition | None:
    if not cell:
        return None
    match = re.fullmatch(
        r"(classic|[1-7])(?:\.0+|st|nd|rd|th|e)?(?:ed\.?|edition)?", "".join(cell.lower().split())
    )
    if not match:
        raise RulesError(f"{where}: the edition must be 7th or classic, not {cell[:40]!r}.")
    return "7th" if match[1] == "7" else "classic"
