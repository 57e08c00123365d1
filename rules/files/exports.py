"""Character files exported by The Dhole's House and by Foundry's CoC7 system."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rules.files.gun_words import Sort
from rules.files.raw_sheet import RawSheet
from rules.files.reading import one_line, whole_number
from rules.files.sheet import Edition
from rules.files.weapons import RawWeapon

Table = Mapping[str, Any]

_SKILL_IDS: dict[str, Sort] = {
    "i.skill.firearms-handgun": "handgun",
    "i.skill.firearms-rifle-shotgun": "rifle",
    "i.skill.firearms-rifle": "rifle",
    "i.skill.firearms-shotgun": "shotgun",
    "i.skill.firearms-machine-gun": "machine gun",
    "i.skill.firearms-submachine-gun": "submachine gun",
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
    raw = RawSheet(
        "Dhole's House",
        edition or "7th",
        _text(_table(sheet, "PersonalDetails"), "Name"),
        dex=whole_number(numbers.get("DEX")),
        siz=whole_number(numbers.get("SIZ")),
        con=whole_number(numbers.get("CON")),
        hp=whole_number(numbers.get("HitPts")),
        max_hp=whole_number(numbers.get("HitPtsMax")),
        luck=whole_number(numbers.get("Luck")),
        sanity=whole_number(numbers.get("Sanity")),
        pulp="pulp" in _text(header, "GameType").lower(),
    )
    for entry in _rows(_table(sheet, "Skills").get("Skill")):
        name, speciality = _text(entry, "name"), _text(entry, "subskill")
        total = whole_number(entry.get("value"))
        if speciality != "None":
            raw.add_skill(f"{name} ({speciality})" if speciality else name, total)
        elif total and total > 1:  # An unused slot stands at 1.
            raw.add_skill(name, total)
    raw.weapons = [
        RawWeapon(
            _text(weapon, "name"),
            skill_name=_text(weapon, "skillname"),
            skill=whole_number(weapon.get("regular")),
            damage=_text(weapon, "damage"),
            range=_text(weapon, "range"),
            malfunction=_text(weapon, "malf"),
            holds=_text(weapon, "ammo"),
        )
        for weapon in _rows(_table(sheet, "Weapons").get("weapon"))
    ]
    return raw


def read_foundry(actor: Table) -> RawSheet:
    system, items = _system(actor), _rows(actor.get("items"))
    characteristics, attributes = _table(system, "characteristics"), _table(system, "attribs")
    numbers = {
        key.lower(): whole_number(_table(characteristics, key).get("value")) for key in characteristics
    }
    player = actor.get("type") == "character"
    raw = RawSheet(
        "Foundry",
        "7th",
        _text(actor, "name"),
        dex=numbers.get("dex"),
        siz=numbers.get("siz"),
        con=numbers.get("con"),
        hp=whole_number(_table(attributes, "hp").get("value")),
        max_hp=whole_number(_table(attributes, "hp").get("max")),
        luck=whole_number(_table(attributes, "lck").get("value")),
        sanity=whole_number(_table(attributes, "san").get("value")),
        armour=whole_number(_table(attributes, "armor").get("value")),
        pulp=player and any(item.get("type") == "archetype" for item in items),
    )
    names: dict[str, str] = {}  # Of the skills, by everything that a weapon may point to one with.
    for item in (item for item in items if item.get("type") == "skill"):
        name, speciality = _text(item, "name"), _text(_system(item), "skillName")
        if speciality not in name:
            name = f"{name} ({speciality})" if name else speciality
        raw.add_skill(name, _total(_system(item), numbers, player))
        if _cocid(item) in _SKILL_IDS:
            raw.sorts[name] = _SKILL_IDS[_cocid(item)]
        names |= dict.fromkeys(filter(None, [_text(item, "_id"), _text(item, "name"), _cocid(item)]), name)
    raw.weapons = [
        _foundry_weapon(item, names)
        for item in items
        if item.get("type") == "weapon" and _is_ranged(_table(_system(item), "properties"))
    ]
    return raw


def _is_ranged(properties: Table) -> bool:
    """Some actors set neither flag, and then the weapon's name and skill decide."""
    return bool(properties.get("rngd", not properties.get("melee"))) and not properties.get("thrown")


def _foundry_weapon(item: Table, skills: Mapping[str, str]) -> RawWeapon:
    weapon = _system(item)
    uses = _table(weapon, "skill", "main")
    bands = [_table(weapon, "range", band) for band in ("normal", "long", "extreme")]
    # Any gun may have its long and extreme ranges filled in, but only a shotgun's damage falls off.
    if _table(weapon, "properties").get("shotgun") or len({_text(it, "damage") for it in bands} - {""}) > 1:
        bands = [band for band in bands if _text(band, "damage")] or bands[:1]
    else:
        bands = bands[:1]
    return RawWeapon(
        _text(item, "name"),
        skill_name=skills.get(_text(uses, "id")) or skills.get(_text(uses, "name")) or _text(uses, "name"),
        damage="/".join(_text(band, "damage") for band in bands),
        # CoC7's own weapons give a range in feet as a third of it, such as "10/3".
        range="/".join(re.sub(r"^(\d+)/3$", r"\1 ft", _text(band, "value")) for band in bands),
        malfunction=_text(weapon, "malfunction"),
        holds=_text(weapon, "bullets"),
        surely_a_gun=bool(_table(weapon, "properties").get("rngd")),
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
