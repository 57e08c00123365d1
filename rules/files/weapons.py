"""Makes a gun of a weapon on a sheet. The sheet's numbers stand, and the gun table gives the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from rules.files.gun_words import Sort, gun_sort, is_no_gun, unaccented
from rules.files.guns import match_gun, shipped_guns
from rules.files.reading import LONGEST_NAME
from rules.games.guns import Gun, read_percentile, read_ranges
from rules.games.notation import DIE_LETTERS, MINUS_SIGNS, NotationError, parse
from rules.validation import InvalidInputError, validate

_SHOTGUN_BANDS = [10.0, 20, 50, 75, 100, 150]
_DIE = rf"\d*[{DIE_LETTERS}]\d+"
_SAWN = r"saw[ne]|cut.?down|recortad|abgesagt|scie|obrzyn|mare.?s leg"
# For each sort, the first gun of the table whose pattern is in the weapon's name.
_NEAREST: dict[Sort, dict[str, str]] = {
    "handgun": {
        "derr?inger": ".41 derringer",
        r"auto|luger|beretta|\b1911": ".45 automatic",
        r"\b(22|25|31|32)\b": ".32 revolver",
        r"\b(36|357|38)\b|\b9 ?mm": ".38 revolver",
        r"\b41\b": ".41 revolver",
        r"\b44\b": ".44 Army",
        "": ".45 Peacemaker",
    },
    "rifle": {_SAWN: "Winchester '73 cut down", "": "Winchester '73 carbine"},
    "shotgun": {rf"(?=.*410).*({_SAWN})": ".410 sawn-off", _SAWN: "12-gauge sawn-off", "": "12-gauge double"},
    "submachine gun": {"": ".45 automatic"},
    "machine gun": {"": "1882 Gatling"},
}
_ACTIONS = {
    "single.action": "single",
    "double.action": "double",
    "semi.?auto": "automatic",
    "pump|lever": "lever",
    r"\b[12]b\b|musket|flintlock": "break-open",
}


@dataclass(frozen=True, slots=True)
class RawWeapon:
    """A weapon as a sheet prints it. Empty text is a gap."""

    name: str
    skill_name: str = ""  # The skill that it points to.
    skill: int | None = None  # A total that is written beside it.
    damage: str = ""
    range: str = ""
    malfunction: str = ""
    holds: str = ""
    surely_a_gun: bool = False  # Even under a name that says nothing.

    @property
    def is_no_gun(self) -> bool:
        return is_no_gun(self.name) or (is_no_gun(self.skill_name) and not gun_sort(self.name))


def nearest_gun(name: str, sort: Sort | None, guns: Mapping[str, Gun]) -> Gun:
    """The table's gun of that name; or one of the Keeper's that it speaks of; or one of its sort."""
    if gun := match_gun(guns, name):
        return gun
    words = _words(name)
    for gun in guns.values():
        own = _words(gun.name)
        if gun.name not in shipped_guns() and own and (own <= words or (words and words <= own and not sort)):
            return gun
    choices = _NEAREST[sort or "handgun"]
    return guns[next(gun for pattern, gun in choices.items() if re.search(pattern, unaccented(name[:100])))]


def sort_of(weapon: RawWeapon, pointed_to: Sort | None, guns: Mapping[str, Gun]) -> Sort | None:
    """None for a weapon that is not a gun. `pointed_to` is the sort of its skill."""
    if known := match_gun(guns, weapon.name):
        return table_sort(known)
    if weapon.is_no_gun:
        return None
    named = gun_sort(weapon.name)
    if len(_damages(weapon.damage)) > 1 and (named or pointed_to or weapon.surely_a_gun):
        return "shotgun"
    # "Colt" is taken for a handgun and "Winchester" for a rifle only if the skill does not say otherwise.
    if pointed_to and named in ("handgun", None) and not re.search("revolver|pistol", weapon.name.lower()):
        return pointed_to
    if named or pointed_to:
        return named or pointed_to
    ranges = _ranges(weapon.range)
    if ranges and (weapon.surely_a_gun or isinstance(read_percentile(weapon.malfunction), int)):
        return "rifle" if ranges[0] > 30 else "handgun"
    return None


def table_sort(gun: Gun) -> Sort:
    if gun.action == "gatling" or gun.shotgun:
        return "shotgun" if gun.shotgun else "machine gun"
    return "handgun" if gun.size == "pistol" and gun.action != "lever" else "rifle"


def make_gun(weapon: RawWeapon, sort: Sort | None, guns: Mapping[str, Gun], notes: list[str]) -> Gun:
    """Adds to `notes` whatever did not come from the sheet."""
    like, name = nearest_gun(weapon.name, sort, guns), weapon.name[:LONGEST_NAME].strip()
    given = _given(weapon, like)
    if not given:
        if match_gun(guns, weapon.name) is None:
            notes.append(f"{name} is not in the gun table: using the nearest, the {like.name}.")
        return like
    lacks = {"damage": "damage", "range_yards": "range", "holds": "capacity", "malfunction": "malfunction"}
    borrowed = ["shots a round", *(words for key, words in lacks.items() if key not in given)]
    if not _ranges(weapon.range) and "range" not in borrowed:
        borrowed.append("range")
    actions = [action for words, action in _ACTIONS.items() if re.search(words, weapon.name.lower())]
    if actions and actions[0] != like.action:
        given |= {"action": actions[0], "shots": 2 if actions[0] in ("double", "automatic") else 1}
    if sort == "submachine gun":
        given["size"] = "long"
    try:
        gun = validate(Gun, like.model_dump() | given | {"name": name or like.name}, name)
    except InvalidInputError as refusal:
        notes.append(f"{refusal} Using the {like.name} instead.")
        return like
    taken = ", ".join([*([] if actions else ["action"]), *borrowed])
    notes.append(f"{gun.name}: taken from the gun table's {like.name}: {taken}.")
    return gun


def _given(weapon: RawWeapon, like: Gun) -> dict[str, Any]:
    given: dict[str, Any] = {}
    damages, ranges = _damages(weapon.damage), [yards for yards in _ranges(weapon.range) if yards]
    usual_damages, usual_ranges = [it.damage for it in like.bands], [it.range_yards for it in like.bands]
    if like.shotgun and damages in ([], usual_damages[:1]) and (damages or ranges):
        damages = usual_damages[: len(ranges)] if len(ranges) > 1 else usual_damages
    if len(damages) > 1 and len(ranges) != len(damages):
        ranges = _bands(len(damages), ranges, usual_ranges)
    if damages:
        given |= {"damage": damages[0], "shotgun": len(damages) > 1}
        further = zip(damages[1:], ranges[1:], strict=False)
        given["further_bands"] = [{"damage": damage, "range_yards": yards} for damage, yards in further]
    if ranges:
        given["range_yards"] = ranges[0]
    if isinstance(malfunction := read_percentile(weapon.malfunction), int) and malfunction:
        given["malfunction"] = malfunction
    # "1 or 2" barrels, and a choice of magazines such as "20/30/50", are taken at their largest.
    if holds := max(map(int, re.findall(r"\b\d{1,3}\b", weapon.holds[:40])), default=0):
        given["holds"] = holds
    return given


def _bands(many: int, printed: list[float], usual: list[float]) -> list[float]:
    """A range for each of a shotgun's damages, where the sheet gives too few or too many."""
    if len(printed) > many:
        return printed[:many]
    steps = usual if len(usual) == many else _SHOTGUN_BANDS[:many]
    if not printed or printed == steps[-1:]:
        return steps
    return [*printed, *(printed[-1] * step / steps[len(printed) - 1] for step in steps[len(printed) :])]


def _damages(printed: str) -> list[str]:
    """One for each range band. A gun takes no damage bonus, and a remark such as "impale" is left out."""
    bare = re.sub(r"\+ ?(1/2|½) ?db|\([^)]*\)", "", printed[:100].lower().translate(MINUS_SIGNS))
    parts = bare.split("-") if re.fullmatch(rf"{_DIE}-{_DIE}-{_DIE}", bare) else re.split("[/,;]", bare)
    starts = (re.match(rf"\s*{_DIE}(k[hl]?\d*|\s*[-+]+\s*({_DIE}|\d+))*", part) for part in parts)
    try:
        return [str(parse(dice[0])) for dice in takewhile(bool, starts) if dice][: len(_SHOTGUN_BANDS)]
    except NotationError:
        return []


def _ranges(printed: str) -> list[float]:
    """A shotgun's bands may also be typed as "10, 20, 50" or "10-20-50"."""
    return read_ranges(re.sub(r"[,;] +(?=\d)|-(?=\d+-)|(?<=-\d\d)-", "/", printed[:80]))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", unaccented(name[:100])))
