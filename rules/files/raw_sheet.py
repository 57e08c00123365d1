"""A character as a file gives them, and then as a sheet, with the gaps filled and named."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.errors import RulesError
from rules.files.gun_words import Sort, covers_shotguns, skill_sort
from rules.files.reading import LONGEST_NAME, simplify
from rules.files.sheet import HANDGUN, LONGEST_SKILL_NAME, MOST_SKILLS, RIFLE, Edition, Sheet, Weapon
from rules.files.weapons import RawWeapon, make_gun, nearest_gun, sort_of, table_sort
from rules.games.guns import MOST_GUNS, Gun
from rules.validation import validate

MOST_SHEETS = 500  # In one file.
AVERAGE_SIZ = 13
AVERAGE_HP = 12
BASE_SKILL = {HANDGUN: 20, RIFLE: 25}
_GENERAL: dict[Sort | None, str] = {"handgun": HANDGUN, "rifle": RIFLE}


@dataclass(slots=True)
class RawSheet:
    """What a file says, on its own edition's scale. None is a gap."""

    source: str
    edition: Edition
    name: str
    dex: int | None = None
    siz: int | None = None
    con: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    luck: int | None = None
    sanity: int | None = None
    armour: int | None = None
    skills: dict[str, int] = field(default_factory=dict)
    sorts: dict[str, Sort] = field(default_factory=dict)  # Of the skills that the file itself identifies.
    weapons: list[RawWeapon] = field(default_factory=list)
    pulp: bool = False
    side: str | None = None
    blurb: str = ""
    notes: list[str] = field(default_factory=list)

    def add_skill(self, name: str, total: int | None) -> None:
        """Of two with one name, the higher stands."""
        if name and total is not None and total >= 0:
            self.skills[name] = max(total, self.skills.get(name, 0))


def finish(raw: RawSheet, guns: Mapping[str, Gun], where: str) -> Sheet:
    notes, name = raw.notes, raw.name
    if not name:
        name = "The Stranger"
        notes.append(f"No name: using {name}.")
    if len(name) > LONGEST_NAME:
        name = name[:LONGEST_NAME].rstrip()
        notes.append(f"The name is cut to {LONGEST_NAME} characters.")
    if not raw.dex:
        raise RulesError(
            f"{where}: {name} has no DEX, and cannot draw without one. Fill it in or roll it first."
        )
    if len(raw.skills) > MOST_SKILLS or len(raw.weapons) > MOST_SKILLS:
        raise RulesError(f"{where}: {name} has more than {MOST_SKILLS} skills or weapons. Leave some out.")
    if not raw.siz:
        notes.append(f"No SIZ: using {AVERAGE_SIZ}.")
    hp, max_hp = _hit_points(raw)
    skills = _Skills(raw)
    weapons = _weapons(raw, skills, guns)
    gun = weapons[0] if weapons else _usual_gun(skills.totals, guns, notes)
    notes += (
        f"No {skill.lower()} skill: using the base {base}."
        for skill, base in BASE_SKILL.items()
        if skill not in skills.totals
    )
    totals = BASE_SKILL | skills.totals
    values = {
        "name": name,
        "dex": to_classic(raw.dex, raw.edition),
        "siz": to_classic(raw.siz, raw.edition) or AVERAGE_SIZ,
        "con": to_classic(raw.con, raw.edition),
        "hp": hp,
        "max_hp": max_hp,
        "luck": raw.luck,
        "sanity": raw.sanity,
        "armour": raw.armour or 0,
        "handgun": totals.pop(HANDGUN),
        "rifle": totals.pop(RIFLE),
        "skills": totals,
        "gun": gun.name,
        "weapons": weapons,
        "side": raw.side,
        "blurb": raw.blurb[:200],
        "source": f"{raw.source}, {'7th edition' if raw.edition == '7th' else 'classic scale'}",
        "defaulted": notes,
    }
    sheet = validate(Sheet, values, f"{where}: {name}")
    # A lone gun that is just as the table has it goes on following the table.
    if weapons and weapons[0].gun == guns.get(gun.name):
        follows = len(weapons) == 1 and weapons[0].skill_name == sheet.usual_skill(table_sort(gun))
        return sheet.model_copy(update={"weapons": ()}) if follows else sheet
    return sheet


def to_classic(number: int | None, edition: Edition) -> int | None:
    """DEX, SIZ or CON on the classic scale."""
    return max(1, number // 5) if edition == "7th" and number and number > 0 else number or None


def _hit_points(raw: RawSheet) -> tuple[int, int]:
    """Now, and at most."""
    derived = None
    if raw.con and raw.siz:
        both = raw.con + raw.siz
        derived = max(1, -(-both // 2) if raw.edition == "classic" else both // (5 if raw.pulp else 10))
    if raw.hp is not None and raw.hp > 0:
        return raw.hp, max(raw.hp, raw.max_hp or derived or 0)
    most = raw.max_hp or derived or AVERAGE_HP
    origin = "the maximum" if raw.max_hp else "from CON and SIZ" if derived else "the average"
    lack = "No hit points" if raw.hp is None else f"The sheet is down to {raw.hp} hit points"
    raw.notes.append(f"{lack}: using {most}, {origin}.")
    return most, most


class _Skills:
    """A sheet's skills, with its general gun skills renamed to Handgun and Rifle."""

    def __init__(self, raw: RawSheet) -> None:
        self._sorts = {name: raw.sorts.get(name) or skill_sort(name) for name in raw.skills}
        self._kept_as = {name: name[:LONGEST_SKILL_NAME].strip() for name in raw.skills}
        self.totals = {self._kept_as[name]: total for name, total in raw.skills.items()}
        for sort, general in _GENERAL.items():
            if named := [name for name in raw.skills if self._sorts[name] == sort]:
                best = max(named, key=lambda name: (name in raw.sorts, raw.skills[name]))
                self.totals.pop(self._kept_as[best], None)
                self._kept_as[best], self.totals[general] = general, raw.skills[best]
            elif "Firearms" in raw.skills:  # With no speciality.
                self.totals[general] = max(raw.skills["Firearms"], BASE_SKILL[general])

    def find(self, pointer: str) -> tuple[str | None, Sort | None]:
        """The skill that a weapon points to, by its name or its speciality; and its sort of gun."""
        for name in self._kept_as if pointer else ():
            if simplify(pointer) in (simplify(name), simplify(name.rpartition("(")[2])):
                return self._kept_as[name], self._sorts[name]
        return None, skill_sort(pointer)

    def usual(self, sort: Sort) -> str | None:
        """The skill that the sheet has for this sort of gun."""
        own = [
            self._kept_as[name]
            for name, its_sort in self._sorts.items()
            if its_sort == sort or (sort == "shotgun" and covers_shotguns(name))
        ]
        general = HANDGUN if sort == "handgun" else RIFLE
        if sort in _GENERAL or not own:
            return general if general in self.totals else None
        return max(own, key=self.totals.__getitem__)


def _weapons(raw: RawSheet, skills: _Skills, guns: Mapping[str, Gun]) -> list[Weapon]:
    """The sheet's guns, the one that the character shoots best first, and a pistol among equals."""
    weapons: dict[str, Weapon] = {}
    for listed in raw.weapons:
        skill, pointed_to = skills.find(listed.skill_name)
        sort = sort_of(listed, pointed_to, guns)
        if (sort is None and (listed.is_no_gun or not listed.surely_a_gun)) or len(weapons) == MOST_GUNS:
            continue
        gun = make_gun(listed, sort, guns, raw.notes)
        sort = sort or table_sort(gun)
        name = gun.name if gun.name not in weapons else f"{gun.name[: LONGEST_NAME - 5]} ({len(weapons) + 1})"
        general, usual = HANDGUN if sort == "handgun" else RIFLE, skills.usual(sort)
        if skill is None and listed.skill not in (None, skills.totals.get(usual or "")):
            skill = general if general not in skills.totals and sort in _GENERAL else name
            skills.totals[skill] = listed.skill or 0
        elif skill and sort in _GENERAL and general not in skills.totals:
            skills.totals[general] = skills.totals[skill]
            raw.notes.append(
                f"No {general.lower()} skill: using {skills.totals[skill]}, the skill of the {name}."
            )
        weapons[name] = Weapon.model_validate(
            dict(gun) | {"name": name, "skill_name": skill or usual or general}
        )
    totals = BASE_SKILL | skills.totals
    return sorted(weapons.values(), key=lambda it: (-totals[it.skill_name or RIFLE], it.size != "pistol"))


def _usual_gun(totals: Mapping[str, int], guns: Mapping[str, Gun], notes: list[str]) -> Gun:
    """A pistol, unless the character has learnt a long gun better."""
    best: dict[Sort, int] = {"handgun": max(totals.get(HANDGUN, 0), BASE_SKILL[RIFLE])}
    best["rifle"] = totals.get(RIFLE, 0)
    best["shotgun"] = max(
        (total for name, total in totals.items() if skill_sort(name) == "shotgun"), default=0
    )
    gun = nearest_gun("", max(best, key=best.__getitem__), guns)
    notes.append(f"No gun: using the {gun.name}.")
    return gun
