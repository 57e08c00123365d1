"""A roster of fighters, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from rules.errors import RulesError
from rules.files.gun_words import skill_sort
from rules.files.labels import DAMAGE, ENGLISH, OTHERS, RANGE
from rules.files.raw_sheet import RawSheet
from rules.files.reading import one_line, simplify, whole_number
from rules.files.sheet import HANDGUN, RIFLE, Edition, Sheet
from rules.files.stat_block_skills import read_entries
from rules.files.weapons import RawWeapon
from rules.files.writing import COLUMNS, MARK, read_own_row

SEPARATORS = ",;\t|"
LAST_HEADER_LINE = 50
LONGEST_HEAD = 20_000  # Characters, to the end of the header.
HUMAN_LIMIT = 30  # No classic gunfighter comes near it, so past it we ask rather than guess the edition.

# Besides the words of `labels`.
_HEADINGS = {
    "name": "name|fighter|character|character name|investigator|gunfighter|npc"
    "|nom|nombre|nome|namn|imię|jméno|имя|ім'я|名前|姓名|이름",
    "hp": "hit pts|current hp",
    "max_hp": "max hp|hp max|max hit points|hit points max",
    "handgun": "handgun|handguns|handgun skill|pistol|firearms handgun",
    "rifle": "rifle|rifle skill|rifle shotgun|firearms rifle shotgun",
    "skill": "skill|gun skill",
    "gun": "gun|weapon|guns|weapons|gun name|weapon name|waffe|arme|arma|broń|vapen|zbraň|оружие|зброя|武器",
    "damage": f"{DAMAGE}|gun damage|weapon damage",
    "range": f"{RANGE}|base range|range yards",
    "malfunction": "malfunction|malf",
    "holds": "holds|ammo|capacity",
    "skills": "skills|other skills",
    "side": "side|team",
    "blurb": "blurb|description",
    "edition": "edition",
    MARK: MARK,
}
_COLUMNS = {
    simplify(heading): column
    for table in (COLUMNS, ENGLISH, OTHERS, _HEADINGS)
    for column, headings in table.items()
    for heading in headings.split("|")
}
_OF_A_GUN = ("damage", "range", "malfunction", "holds")
# A column under one of these, or under the name of any gun skill, is a skill.
_SKILLS = re.compile(
    "accounting|animalhandling|anthropology|appraise|archaeology|art(and)?craft.*|brawl|charm|climb|creditrating"
    "|cthulhumythos|demolitions|disguise|dodge|drive.*|electricalrepair|fasttalk|fighting.*|firearms.+|firstaid"
    "|gambling|hide|history|intimidate|jump|language.+|law|libraryuse|listen|locksmith|mechanicalrepair|medicine"
    "|naturalworld|navigate|occult|persuade|pilot.*|psychoanalysis|psychology|ride|ropeuse|science.+|sleightofhand"
    "|sneak|spothidden|stealth|survival.*|swim|throw|track|trap"
)
_NOT_FIGHTERS = ("name", "total", "totals", "average")  # A repeated header, or a row of sums.
_BLANKS = ("", "na", "none", "null", "nan")


def is_roster(text: str) -> bool:
    return _find_header(text) is not None


def read_roster(text: str, source: str, edition: Edition | None) -> Iterator[tuple[RawSheet | Sheet, str]]:
    """Each fighter, with the place to name in a message."""
    if (header := _find_header(text)) is None:
        raise RulesError(
            f"{source} is not a character file, a stat block or a roster. "
            "A roster needs a header row with Name and DEX, and should also have SIZ, HP, Handgun and Rifle."
        )
    separator, header_line, columns = header
    if twice := [column for column in _COLUMNS.values() if columns.count(column) > 1]:
        raise RulesError(f"{source} has two columns for {_title(twice[0])}. Keep one.")
    for line, typed in _rows(text, separator, header_line, source):
        if not any(typed):
            continue
        where, row = f"{source}, line {line}", list(map(one_line, typed))
        if any(row[len(columns) :]):
            raise RulesError(f"{where} has more cells than the header. Quote any that holds a separator.")
        cells = dict(zip(columns, row, strict=False))
        if whole_number(cells.get(MARK)):
            yield read_own_row(dict(zip(columns, typed, strict=False)), where), where
        elif simplify("".join(row)) and simplify(cells.get("name", "")) not in _NOT_FIGHTERS:
            yield _raw_sheet(cells, edition, where), where


def _find_header(text: str) -> tuple[str, int, list[str]] | None:
    """The separator, the number and the columns of the first row to name both Name and DEX."""
    top = io.StringIO(text[:LONGEST_HEAD], newline="").readlines()
    for separator in SEPARATORS:
        reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for row in islice(reader, LAST_HEADER_LINE):
                columns = [_column(one_line(cell)) for cell in row]
                if {"name", "dex"} <= set(columns):
                    return separator, reader.line_num, columns
    return None


def _column(heading: str) -> str:
    """A key, such as "dex" or, for a second gun, "damage2"; a skill's name after a percent sign; or ""."""
    words = simplify(re.sub(r"(?i)\((x ?5|current|now|yds?|yards|m)\)", "", heading[:100]))
    if words in _COLUMNS:
        return _COLUMNS[words]
    if words[-1:].isdigit() and _COLUMNS.get(words[:-1]) in ("gun", *_OF_A_GUN):
        return _COLUMNS[words[:-1]] + words[-1].strip("1")
    return f"%{heading.rstrip(' %')}" if _SKILLS.fullmatch(simplify(heading)) or skill_sort(heading) else ""


def _title(column: str) -> str:
    return COLUMNS.get(column) or column.capitalize()


def _rows(text: str, separator: str, after: int, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each row below line `after`, with the line that it starts on."""
    lines = io.StringIO(text, newline="").readlines()[after:]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            own_lines = "".join(lines[start : reader.line_num])
            if '"' in own_lines and _swallows_rows(own_lines, separator):
                raise RulesError(
                    f"{source}, line {after + start + 1}: a quote is opened and never closed. "
                    "Close it, or take it out."
                )
            yield after + start + 1, row
            start = reader.line_num
    except csv.Error:
        raise RulesError(
            f"{source}, line {after + start + 1}: a cell is too long to read. Look for an unclosed quote."
        ) from None


def _swallows_rows(row: str, separator: str) -> bool:
    """Whether a quote that opens a cell runs to the end of the file, or into a later line's own quote."""
    for cell in re.finditer(rf'(?:^|[{separator}]) *"((?:[^"]|"")*+)("?)(?= *(.?))', row, re.DOTALL):
        ends_well = cell[3] in ("", "\r", "\n", separator)
        if not cell[2] or (re.search("[\r\n]", cell[1]) and not ends_well):
            return True
    return False


def _raw_sheet(cells: Mapping[str, str], edition: Edition | None, where: str) -> RawSheet:
    def filled(column: str) -> str:
        cell = cells.get(column, "")
        return "" if simplify(cell) in _BLANKS else cell

    def number(column: str) -> int | None:
        value = whole_number(filled(column))
        if value is None and filled(column):
            raise RulesError(f"{where}: {_title(column)} must be a whole number, not {cells[column][:40]!r}.")
        return value

    if not cells.get("name"):
        raise RulesError(f"{where} has no name. Give the fighter one, or empty the row.")
    if both := re.fullmatch(r"(\S+) ?/ ?(\d+)", filled("hp")):
        cells = {**cells, "hp": both[1], "max_hp": both[2]}
    edition = _edition(filled("edition"), where) or edition
    dex, siz = number("dex"), number("siz")
    if edition is None and max(dex or 0, siz or 0) > HUMAN_LIMIT:
        raise RulesError(
            f"{where}: {cells['name'][:40]}'s DEX or SIZ is over {HUMAN_LIMIT}. Say which edition the "
            "roster is for, 7th or classic, in an Edition column or when you import it (--edition)."
        )
    raw = RawSheet(
        "Roster",
        edition or "classic",
        cells["name"],
        dex=dex,
        siz=siz,
        con=number("con"),
        hp=number("hp"),
        max_hp=number("max_hp"),
        luck=number("luck"),
        sanity=number("sanity"),
        armour=whole_number(filled("armour")),
        side=filled("side") or None,
        blurb=filled("blurb"),
        notes=[] if edition else ["No edition given: read on the classic scale."],
    )
    for skill in (HANDGUN, RIFLE):
        raw.add_skill(skill, number(skill.lower() if filled(skill.lower()) else "skill"))
    for column in cells:
        if column.startswith("%"):
            raw.add_skill(column[1:], whole_number(cells[column]))
    for nth in ("", *"23456789"):
        raw.weapons += _weapons(filled(f"gun{nth}"), {key: filled(key + nth) for key in _OF_A_GUN})
    read_entries(re.sub(r"(?<=\d)(?= ?(?:[,;]|$))", "%", filled("skills")), raw)
    return raw


def _weapons(cell: str, numbers: dict[str, str]) -> Iterator[RawWeapon]:
    """A cell may list several, as in "Colt Navy (1D8), Winchester". The numbers are the first's."""
    # A spreadsheet takes a shotgun's 10/20/50 for a day in 1950.
    numbers["range"] = re.sub(r"^(\d\d?/\d\d?/)19(?=\d\d$)", r"\1", numbers["range"])
    names = re.split(r";|,(?! *\.?\d+$)(?![^(]*\))", cell) if cell else ["Gun"] * bool(numbers["damage"])
    for place, typed in enumerate(names):
        name, _, damage = re.sub(r"(?i)\((\d*d\d[^)]*)\)", r";\1", typed).partition(";")
        own = {} if place else numbers
        own["damage"] = own.get("damage") or damage
        yield RawWeapon(name.strip(), "", None, **own, surely_a_gun=not place)


def _edition(cell: str, where: str) -> Edition | None:
    if not cell:
        return None
    match = re.fullmatch(
        r"(classic|[1-7])(?:\.0+|st|nd|rd|th|e)?(?:ed\.?|edition)?", "".join(cell.lower().split())
    )
    if not match:
        raise RulesError(f"{where}: the edition must be 7th or classic, not {cell[:40]!r}.")
    return "7th" if match[1] == "7" else "classic"
