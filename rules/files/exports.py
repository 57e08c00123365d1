"""Character files exported by The Dhole's House and by Foundry's CoC7 system."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rules.files.reading import one_line, simplify
from rules.files.sheet import Edition, RawSheet, Skill, whole_number

Table = Mapping[str, Any]

_SKILL_IDS: dict[str, Skill] = {
    "i.skill.firearms-handgun": "handgun",
    "i.skill.firearms-rifle-shotgun": "rifle",
}
# How each speciality begins, once simplified, for sheets that are translated and carry no ID.
_SKILL_NAMES: dict[Skill, str] = {
    "handgun": "handgun|pistol|revolver|faustfeuerwaffe|armes?depoing|armas?cortas?|brońkrótka"
    "|пистолет|拳銃|手枪|手槍|권총",
    "rifle": "rifle|shotgun|gewehr|fusil|fucil|karabin|gevär|винтовк|ライフル|步枪|步槍|라이플",
}
_POINTS = ("personal", "occupation", "archetype", "experiencePackage", "experience")


def is_dholes(document: Any) -> bool:
    return bool(_table(document, "Investigator"))


def is_foundry(document: Any) -> bool:
    return bool(_table(_system(document), "characteristics"))


def read_dholes(document: Table, edition: Edition | None) -> RawSheet:
    sheet = _table(document, "Investigator")
    header, numbers = _table(sheet, "Header"), _table(sheet, "Characteristics")
    if stated := re.search(r"([1-7])(?:st|nd|rd|th)", _text(header, "GameVersion")):
        edition = "7th" if stated[1] == "7" else "classic"
    skills: dict[Skill, int] = {}
    for entry in _rows(_table(sheet, "Skills").get("Skill")):
        skill = _gun_skill(_text(entry, "subskill")) if _text(entry, "name").lower() == "firearms" else None
        skill = skill or _gun_skill(_text(entry, "name"))
        total = whole_number(entry.get("value"))
        if skill and total is not None:
            skills[skill] = max(total, skills.get(skill, 0))
    weapons = _rows(_table(sheet, "Weapons").get("weapon"))
    return RawSheet(
        "Dhole's House",
        edition or "7th",
        _text(_table(sheet, "PersonalDetails"), "Name"),
        dex=whole_number(numbers.get("DEX")),
        siz=whole_number(numbers.get("SIZ")),
        con=whole_number(numbers.get("CON")),
        hp=whole_number(numbers.get("HitPts")),
        max_hp=whole_number(numbers.get("HitPtsMax")),
        luck=whole_number(numbers.get("Luck")),
        skills=skills,
        firearms=[
            (_text(weapon, "name"), whole_number(weapon.get("regular")))
            for weapon in weapons
            if whole_number(weapon.get("malf")) or _gun_skill(_text(weapon, "skillname"))
        ],
        pulp="pulp" in _text(header, "GameType").lower(),
    )


def read_foundry(actor: Table) -> RawSheet:
    system, items = _system(actor), _rows(actor.get("items"))
    characteristics = _table(system, "characteristics")
    numbers = {
        key.lower(): whole_number(_table(characteristics, key).get("value")) for key in characteristics
    }
    player = actor.get("type") == "character"
    totals = [(item, _total(_system(item), numbers, player)) for item in items if item.get("type") == "skill"]
    skills: dict[Skill, int] = {}
    for identify in (_skill_by_id, _skill_by_speciality, _skill_by_name):
        for item, total in sorted(totals, key=lambda pair: -(pair[1] or 0)):
            if (skill := identify(item)) and total is not None:
                skills.setdefault(skill, total)
    by_handle = {handle: total for item, total in totals for handle in _handles(item) if handle}
    firearms = []
    for weapon in items:
        if weapon.get("type") == "weapon" and _table(_system(weapon), "properties").get("rngd"):
            uses = _table(_system(weapon), "skill", "main")
            total = by_handle.get(_text(uses, "id")) or by_handle.get(_text(uses, "name"))
            firearms.append((_text(weapon, "name"), total))
    hp = _table(system, "attribs", "hp")
    return RawSheet(
        "Foundry",
        "7th",
        _text(actor, "name"),
        dex=numbers.get("dex"),
        siz=numbers.get("siz"),
        con=numbers.get("con"),
        hp=whole_number(hp.get("value")),
        max_hp=whole_number(hp.get("max")),
        luck=whole_number(_table(system, "attribs", "lck").get("value")),
        skills=skills,
        firearms=firearms,
        pulp=player and any(item.get("type") == "archetype" for item in items),
    )


def _total(skill: Table, numbers: Mapping[str, int | None], player: bool) -> int | None:
    """A stored total stands, except that Foundry never lets it take away points that a player has spent."""
    stored, summed = whole_number(skill.get("value")), _sum_of_points(skill, numbers)
    if stored is None or stored < 0:
        return summed
    return max(stored, summed or 0) if player else stored


def _sum_of_points(skill: Table, numbers: Mapping[str, int | None]) -> int | None:
    adjustments = _table(skill, "adjustments")
    # From 8.0 the base is among the adjustments, and the outer one is only its formula.
    base = whole_number(adjustments.get("base"))
    if base is None:
        base = _evaluate(_text(skill, "base"), numbers)
    return None if base is None else base + sum(whole_number(adjustments.get(key)) or 0 for key in _POINTS)


def _evaluate(formula: str, numbers: Mapping[str, int | None]) -> int | None:
    """A base skill: "20", or a product such as "1/2*@DEX". No base at all is zero."""
    formula = re.sub(r"[\s%()]", "", formula.lower()) or "0"
    if len(formula) > 40 or not re.fullmatch(r"(\d+|@\w+)([*/](\d+|@\w+))*", formula):
        return None
    product = Fraction(1)
    for operator, term in re.findall(r"([*/]?)(@?\w+)", formula):
        number = numbers.get(term[1:]) if term.startswith("@") else int(term)
        if number is None or (operator == "/" and not number):
            return None
        product = product / number if operator == "/" else product * number
    return int(product)


def _cocid(item: Table) -> str:
    return _text(_table(item, "flags", "CoC7", "cocidFlag"), "id")


def _handles(skill: Table) -> tuple[str, ...]:
    """Everything by which a weapon may point to this skill."""
    return _text(skill, "_id"), _text(skill, "name"), _text(_system(skill), "skillName"), _cocid(skill)


def _skill_by_id(item: Table) -> Skill | None:
    return _SKILL_IDS.get(_cocid(item))


def _skill_by_speciality(item: Table) -> Skill | None:
    return _gun_skill(_text(_system(item), "skillName"))


def _skill_by_name(item: Table) -> Skill | None:
    return _gun_skill(_text(item, "name"))


def _gun_skill(name: str) -> Skill | None:
    """From "Handgun", "Firearms (Handgun)" or "Firearms: Rifle/Shotgun"."""
    parts = [simplify(part).removeprefix("firearms") for part in re.split(r"[(\uff08:]", name[:100])]
    for skill, beginnings in _SKILL_NAMES.items():
        if any(re.match(beginnings, part) and not re.search("mitraill|whip", part) for part in parts):
            return skill
    return None


def _system(document: Any) -> Table:
    """Older actors and items say `data`."""
    return _table(document, "system") or _table(document, "data")


def _table(value: Any, *keys: str) -> Table:
    """Empty sections are null, or missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _rows(value: Any) -> list[Table]:
    """A list of one is exported as the bare item."""
    return [row for row in (value if isinstance(value, list) else [value]) if isinstance(row, dict)]


def _text(table: Table, key: str) -> str:
    value = table.get(key)
    return one_line(str(value)) if isinstance(value, str | int | float) else ""
