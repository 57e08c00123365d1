"""The attacks and skills of a stat block: `.45 revolver 60% (30/12), damage 1D10+2`, `Spot Hidden 45%`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rules.files.gun_words import gun_sort, skill_sort
from rules.files.labels import DAMAGE, RANGE
from rules.files.raw_sheet import RawSheet
from rules.files.weapons import RawWeapon
from rules.games.notation import DIE_LETTERS

ENTRY = re.compile(r"(?<![\w./+-])(\d{1,3})(?:\s?%|(?=\s\(\d{1,3}/\s?\d{1,2}\)))")
HEADING = re.compile(
    r"(?i)(?:combat|(?:fighting )?attacks?|weapons?|skills?|languages|spells?|characteristics|stat\w*s"
    r"|kampf|angriffe?|fertigkeiten|armes|attaques|compétences|combate|armas|habilidades|walka|umiejętności"
    r"|戰鬥列表|技能列表|weapons?\b.*\bdamage\b.*"
    r"|npcs?|non-player characters|monsters|char\.?.*rolls?.*|(?:chapter|appendix|page)\b.*|[\d #]+)"
)

_TERM = rf"(?:\d{{0,2}}[{DIE_LETTERS}]\d{{1,3}}|\d{{1,2}}\b(?!\s?%|-g)|(?:half\s|1/2\s?)?db\b)"
_DICE = rf"\d{{0,2}}[{DIE_LETTERS}]\d{{1,3}}(?:\s?[-+/]\s?{_TERM}){{0,17}}+"
_YARDS = r"\d{1,4}(?:\s?(?:yards?|yds?|feet|ft|m)\b)?"
_DISTANCE = rf"{_YARDS}(?:\s?/\s?{_YARDS}){{0,5}}"
# What may follow an entry's percentage, in any order.
_DETAIL = re.compile(
    rf"""(?ix) (?:[\s,;()、-]|\.(?!\d))* (?:
        \d{{1,3}}/\s?\d{{1,2}}\)
      | (?:(?:{DAMAGE})\.?\s?:?\s?)? (?P<damage>{_DICE})
      | (?:base\s)?(?:{RANGE})\s?:?\s? (?P<range>{_DISTANCE})
      | (?:at\s)? (?P<yards>(?:\d{{1,4}}\s?/\s?){{0,5}}\d{{1,4}}\s?(?:yards?|yds?|feet|ft)\b)
      | (?:malfunctions?|malf?\.?)(?:\son)?:?\s? (?P<malfunction>\d{{2,3}}(?:-1?00)?)[%+]?
      | (?:ammo|capacity|holds|bullets(?:\sin\sgun)?):?\s? (?P<holds>\d{{1,3}})
      | (?P<rounds>\d{{1,3}})\s(?:(?<!\b[123]\s)shots|rounds|bullets)\b(?!\s?(?:per|a\b|/))
      | (?:attacks|uses|shots|rof)(?:\sper\sround)?:?\s?\d(?:/\d)?(?:\s?\(\d\))?
      | \d(?:\s?\(\d\))?\s(?:shots?|attacks?)\b(?:\s?(?:per|a|/)\s?round)?
      | (?<=\() (?P<remark>[^()%]{{1,60}})\)
    )"""
)

_GUN_AFTER_SKILL = re.compile(rf"(?i)[\s,:-]*(?P<remark>[^%;:()]{{2,40}}?)(?=[,\s]+(?:damage:?\s)?{_DICE})")
_BAND = rf"({_DICE})\s?\(({_YARDS})\)"
# Other ways to print an attack, and how each is put in the usual one.
_LAYOUTS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?s)\bPulp\sCombat\b.*?(?=\b(?:Skills|Languages)\b|\Z)": "\n",  # A second set of numbers, for Pulp.
    # A row of the table on an investigator's sheet: skill, damage, range, attacks, ammunition, malfunction.
    rf"(?im) (\d{{1,3}})%?(?: \d+ \d+| \(\d+/\d+\))? ({_DICE}) ({_DISTANCE}) \d[\d/ (or)]*? (\d+) (\d+)$": (
        r" \1%, damage \2, range \3, ammo \4, malf \5"
    ),
    r"(?im)^[^%\n]{1,40} \d+ \d+ \d+ \d+d\d.*": "",  # Any other row of it is no gun.
    rf",?\s\(?(?:damage\s)?((?i:{_DICE}))\)?,?\s(\d{{1,3}}%)(?!\s[a-z])": r" \2, damage \1",  # Damage first.
    rf"(?i){_BAND}(?:\s?[/,]\s?{_BAND}){{1,5}}": lambda bands: ", range ".join(
        map("/".join, zip(*re.findall(f"(?i){_BAND}", bands[0]), strict=True))
    ),
    # "Science (Biology 70%, Chemistry 90%)"
    r"\b(\w+) \(((?:[^()%,\d]{1,40} \d{1,3}%,?){1,9})\)": lambda group: ", ".join(
        f"{group[1]} ({name.strip()}) {total}" for name, total in re.findall(r"([^,%]+) (\d+%)", group[2])
    ),
}
_REST_OF_LINE = re.compile(r"(?:,? [a-z+]|\))[^\n%]*(?=\n(?!\d+\s?%)|$)|(?:[,;) ]|\.(?!\d))*")
_IN_A_SENTENCE = re.compile(r"\b(?:is|are|an?|of|has|to|at|by|the|about|with|only|than|for)$")


@dataclass(frozen=True, slots=True)
class _Entry:
    lead: str  # All the text since the entry before.
    total: int
    details: dict[str, str]
    end: int


def read_entries(body: str, raw: RawSheet) -> None:
    """Adds the block's skills and weapons to the sheet."""
    for pattern, usual in _LAYOUTS.items():
        body = re.sub(pattern, usual, body)
    for entry in _entries(body):
        details = entry.details
        name = _name(entry.lead, is_attack="damage" in details)
        if _IN_A_SENTENCE.search(name):
            continue
        if name.lower() in ("luck", "sanity", "san"):
            key = "luck" if name.lower() == "luck" else "sanity"
            setattr(raw, key, getattr(raw, key) or entry.total)
            continue
        gun = re.sub(r"(?i)^firearms? ?\((.*)\)$", r"\1", name)
        is_skill = skill_sort(name) is not None and len(gun.replace("/", " ").split()) <= 2
        is_skill &= "damage" not in details or gun != name or gun.lower() == "handgun"
        if gun_sort(details.get("remark", "")) and (skill_sort(name) or name.lower() == "firearms"):
            gun = details["remark"]
        elif is_skill and "damage" not in details:
            gun = ""
        if is_skill or not gun_sort(gun):
            raw.add_skill(name, entry.total)
        if gun and ("damage" in details or gun_sort(gun)):
            raw.weapons.append(
                RawWeapon(
                    gun,
                    skill_name=name if name in raw.skills else "",
                    skill=entry.total,
                    damage=details.get("damage", ""),
                    range=details.get("range") or details.get("yards", ""),
                    malfunction=details.get("malfunction", ""),
                    holds=details.get("holds") or details.get("rounds", ""),
                    surely_a_gun=bool(re.match("(?i)firearm", name)) and not re.search("(?i)bow", name),
                )
            )


def after_last_entry(text: str) -> int:
    """Where the text's last attack or skill ends."""
    return max((entry.end for entry in _entries(text)), default=0)


def _entries(body: str) -> Iterator[_Entry]:
    place = 0
    while found := ENTRY.search(body, place):
        lead, place = body[place : found.start()], found.end()
        details: dict[str, str] = {}
        while detail := _DETAIL.match(body, place) or _gun_after_skill(body, place, details):
            place = detail.end()
            given = {key: " ".join(text.split()) for key, text in detail.groupdict().items() if text}
            details = given | details
        # Whatever else is on an attack's line is a remark on it, unless the line runs on.
        rest = _REST_OF_LINE.match(body, place)
        if rest and ("damage" in details or not rest[0].strip(".,;) ")):
            place = rest.end()
        yield _Entry(lead, int(found[1]), details, place)


def _gun_after_skill(body: str, place: int, details: dict[str, str]) -> re.Match[str] | None:
    """As in "Handgun 60%, .38 revolver, damage 1D8"."""
    found = None if details else _GUN_AFTER_SKILL.match(body, place)
    return found if found and gun_sort(found["remark"]) else None


def _name(lead: str, *, is_attack: bool) -> str:
    """The end of the text before a percentage, back to the last stop, label or heading."""
    # Dice belong to the attack before, and so does a remark in brackets after them.
    lead = re.sub(rf"(?is).*\b{_DICE}\s\([^)]*\)", "", lead[-200:]).rstrip(" \n:,-")
    stops = r"[;:](?![^(]*\))|(?<!\b[A-Z][ok])(?<!\b[Cc]al)\.(?=\s)" + ("" if is_attack else r"|,(?![^(]*\))")
    *before, last = re.split(stops, lead)
    lines = [line.strip() for line in last.split("\n")]
    # The line that a label or a characteristic starts is that label's, unless the name starts on it too.
    if before and len(lines) > 1 and not HEADING.fullmatch(before[-1].rpartition("\n")[2].strip()):
        runs_on = lead[-len(last) - 1] == "," or (
            is_attack and gun_sort(lines[0]) and not gun_sort(lines[-1])
        )
        lines = lines if runs_on else lines[1:]
    kept: list[str] = []
    for line in reversed(list(filter(None, lines))[-3:]):
        if HEADING.fullmatch(line) or (kept and _belongs_above(line, kept[0])):
            break
        kept.insert(0, line)
    name = " ".join(kept).replace("/ ", "/").replace("- ", "-")
    return re.sub(
        r"(?i)^(?:(?:skills|combat|weapons?|and|or|by|none)\b|[-+,)\s]|\d(?:d\d)?\s(?=\D))+", "", name
    ).strip()


def _belongs_above(line: str, below: str) -> bool:
    """Whether a line finishes the attack before, as "or by weapon" does, and does not start this name."""
    starts_afresh = below[0].isupper() or below[0] in ".0123456789"
    return bool(re.search(rf"(?i)\b{_DICE}|^or\b", line)) or (line[0].islower() and starts_afresh)
