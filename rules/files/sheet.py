"""A fighter as a file gives him, and then on the classic scale, with the gaps filled and named."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from rules.errors import RulesError
from rules.files.guns import match_gun
from rules.games.draw.guns import Gun
from rules.games.draw.setup import Attributes
from rules.games.kit import Name
from rules.validation import validate

Edition = Literal["classic", "7th"]
Skill = Literal["handgun", "rifle"]

LONGEST_NAME = 40
USUAL_GUN = ".45 Peacemaker"
AVERAGE_SIZ = 13
AVERAGE_HP = 12
BASE_SKILL: dict[Skill, int] = {"handgun": 20, "rifle": 25}


class Sheet(Attributes):
    """A fighter on the roster."""

    handgun: int = Field(ge=0, le=300)
    rifle: int = Field(ge=0, le=300)
    gun: Name  # Its name in the gun table.
    side: Name | None = None
    blurb: str = Field("", max_length=200)
    source: str = ""
    defaulted: tuple[str, ...] = ()  # A sentence for everything that the file did not give.

    def entry(self, gun: Gun) -> dict[str, Any]:
        """His place in a showdown's set-up, carrying this gun."""
        person = self.model_dump(include={*Attributes.model_fields, "side"}, exclude_none=True)
        return {**person, "skill": getattr(self, skill_for(gun)), "gun": gun.model_dump(mode="json")}


def skill_for(gun: Gun) -> Skill:
    return "handgun" if gun.size == "pistol" and gun.action != "lever" and not gun.shotgun else "rifle"


@dataclass(slots=True)
class RawSheet:
    """What a file says, on its own edition's scale. None is a gap."""

    source: str
    edition: Edition
    name: str
    dex: int | None
    siz: int | None
    con: int | None
    hp: int | None
    max_hp: int | None
    luck: int | None
    skills: dict[Skill, int]
    firearms: list[tuple[str, int | None]]  # Each weapon's name, and the total of the skill that it uses.
    pulp: bool = False
    side: str | None = None
    blurb: str = ""
    notes: list[str] = field(default_factory=list)


def finish(draft: RawSheet, guns: Mapping[str, Gun], where: str) -> Sheet:
    notes = draft.notes
    name = draft.name
    if not name:
        name = "The Stranger"
        notes.append(f"No name: using {name}.")
    if len(name) > LONGEST_NAME:
        name = name[:LONGEST_NAME].rstrip()
        notes.append(f"The name is cut to {LONGEST_NAME} characters.")
    if not draft.dex:
        raise RulesError(
            f"{where}: {name} has no DEX, and cannot draw without one. Fill it in or roll it first."
        )
    scale = 5 if draft.edition == "7th" else 1
    if not draft.siz:
        notes.append(f"No SIZ: using {AVERAGE_SIZ}.")
    hp, max_hp = _hit_points(draft)
    gun = _choose_gun(draft, guns)
    for skill, base in BASE_SKILL.items():
        if skill not in draft.skills:
            notes.append(f"No {skill} skill: using the base {base}.")
    skills = BASE_SKILL | draft.skills
    values = {
        "name": name,
        "dex": draft.dex // scale,
        "siz": draft.siz // scale if draft.siz else AVERAGE_SIZ,
        "con": (draft.con or 0) // scale or None,
        "hp": hp,
        "max_hp": max_hp,
        "luck": draft.luck,
        "handgun": skills["handgun"],
        "rifle": skills["rifle"],
        "gun": gun,
        "side": draft.side,
        "blurb": draft.blurb[:200],
        "source": f"{draft.source}, {'7th edition' if scale == 5 else 'classic scale'}",
        "defaulted": notes,
    }
    return validate(Sheet, values, f"{where}: {name}")


def _hit_points(draft: RawSheet) -> tuple[int, int]:
    """Now, and at most."""
    derived = None
    if draft.con and draft.siz:
        both = draft.con + draft.siz
        derived = -(-both // 2) if draft.edition == "classic" else both // (5 if draft.pulp else 10)
    if draft.hp is not None and draft.hp > 0:
        return draft.hp, max(draft.hp, draft.max_hp or derived or 0)
    most = draft.max_hp or derived or AVERAGE_HP
    origin = "the maximum" if draft.max_hp else "from CON and SIZ" if derived else "the average"
    lack = "No hit points" if draft.hp is None else f"The sheet is down to {draft.hp} hit points"
    draft.notes.append(f"{lack}: using {most}, {origin}.")
    return most, most


def _choose_gun(draft: RawSheet, guns: Mapping[str, Gun]) -> str:
    """No sheet says how a gun's action works, so its weapons are looked up in the table."""
    found = [(name, total, gun) for name, total in draft.firearms if (gun := _nearest_gun(name, guns))]
    for name, total, gun in found:
        if total is not None and skill_for(gun) not in draft.skills:
            draft.skills[skill_for(gun)] = total
            draft.notes.append(f"No {skill_for(gun)} skill: using {total}, the skill of the {name[:60]}.")
    if not found:
        lack = f"Nothing in the gun table is like {draft.firearms[0][0][:60]}" if draft.firearms else "No gun"
        draft.notes.append(f"{lack}: using the {USUAL_GUN}.")
        return USUAL_GUN
    name, _, gun = min(found, key=lambda weapon: weapon[2].size != "pistol")
    if match_gun(guns, name) is None:
        draft.notes.append(f"{name[:60]} is not in the gun table: using the nearest, the {gun.name}.")
    return gun.name


def _nearest_gun(name: str, guns: Mapping[str, Gun]) -> Gun | None:
    """The gun that shares most words with the name. One word is enough only if no other gun has it."""
    words = _words(name)
    shared = {gun.name: len(words & _words(gun.name)) for gun in guns.values()}
    best = max(shared, key=lambda gun: shared[gun])
    telling = shared[best] > 1 or sum(shared.values()) == 1
    return match_gun(guns, name) or (guns[best] if telling else None)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold().replace("sawed", "sawn")))


def whole_number(value: Any) -> int | None:
    """From 55, "055", "55%" or "55.0". Anything else, such as a hyphen or a formula, is None."""
    text = str(value).strip().removesuffix("%").rstrip()
    if not re.fullmatch(r"[+-]?\d{1,9}([.,]\d{1,2}([eE]\+?0?\d)?)?", text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None
