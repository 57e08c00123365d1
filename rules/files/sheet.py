"""A character on the roster: characteristics, hit points, Luck, Sanity, skills and guns."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, StringConstraints

from rules.files.gun_words import Sort, covers_shotguns, gun_sort, skill_sort
from rules.files.guns import match_gun
from rules.files.weapons import nearest_gun, table_sort
from rules.games.attributes import MOST_HP, MOST_SKILL, Attributes
from rules.games.guns import MOST_GUNS, Condition, Gun
from rules.games.kit import PRINTABLE, Name
from rules.validation import Strict

Edition = Literal["classic", "7th"]

HANDGUN, RIFLE = "Handgun", "Rifle"  # The two skills that every sheet has.
LONGEST_SKILL_NAME = 60
MOST_SKILLS = 300

Total = Annotated[int, Field(ge=0, le=MOST_SKILL)]
SkillName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_SKILL_NAME), PRINTABLE
]


class Weapon(Gun):
    """A character's own gun."""

    skill_name: SkillName | None = Field(None, title="Skill")  # None for the usual skill of its sort.

    @property
    def gun(self) -> Gun:
        return Gun.model_construct(**{key: getattr(self, key) for key in Gun.model_fields})


class GunState(Strict):
    loaded: int | None = Field(None, ge=0, le=1000, title="Cartridges loaded")  # None for a full gun.
    condition: Condition = Field("ready", title="State of the gun")
    warmed: bool = Field(False, title="Gun warmed")
    eased: int = Field(0, ge=0, le=1000, title="Single shots fired from cold")
    damp: bool = Field(False, title="Gun damp")
    warps: int = Field(0, ge=0, le=1000, title="Warps in the barrel")


class Sheet(Attributes):
    """A character on the roster, on the classic scale."""

    hp: int = Field(ge=-MOST_HP, le=MOST_HP, title="Hit points")
    sanity: Total | None = Field(None, title="Sanity")
    handgun: Total = Field(title=HANDGUN)
    rifle: Total = Field(title=RIFLE)
    skills: dict[SkillName, Total] = Field({}, max_length=MOST_SKILLS, title="Other skills")
    gun: Name = Field(title="Gun")  # The one in hand: one of `weapons`, or else one of the gun table.
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_GUNS, title="Own guns")
    # By name. A gun that is not here is full and sound.
    gun_states: dict[Name, GunState] = Field({}, max_length=1000, title="Gun states")
    in_shock: bool = Field(False, title="In shock")  # And so unconscious, whatever the hit points.
    kept: dict[str, JsonValue] = Field({}, max_length=100, title="Kept")  # Whatever else a game remembers.
    side: Name | None = Field(None, title="Side")
    blurb: str = Field("", max_length=200, title="Description")
    source: str = Field("", max_length=200, title="Source")
    defaulted: tuple[str, ...] = Field((), title="Notes")  # A sentence for all that the file did not give.

    @property
    def all_skills(self) -> dict[str, int]:
        return self.skills | {HANDGUN: self.handgun, RIFLE: self.rifle}

    def owns(self, gun: str) -> bool:
        return any(weapon.name == gun for weapon in self.weapons)

    def usual_skill(self, sort: Sort) -> str:
        """A shotgun or a machine gun goes by the rifle skill, unless the sheet has one for it."""
        if sort in ("handgun", "rifle"):
            return HANDGUN if sort == "handgun" else RIFLE
        own = [
            it for it in self.skills if (covers_shotguns(it) if sort == "shotgun" else skill_sort(it) == sort)
        ]
        return max(own, key=self.skills.__getitem__, default=RIFLE)

    def skill_with(self, weapon: Weapon) -> int:
        skills = self.all_skills
        named = weapon.skill_name if weapon.skill_name in skills else None
        return skills[named or self.usual_skill(table_sort(weapon))]

    def in_hand(self, guns: Mapping[str, Gun], name: str | None = None) -> Gun:
        """The gun of that name, by default `gun`: the character's own, or else the nearest in the table."""
        name, own = name or self.gun, {weapon.name: weapon for weapon in self.weapons}
        return (
            own.get(name) or guns.get(name) or match_gun(own, name) or nearest_gun(name, gun_sort(name), guns)
        )

    def arms(self, in_hand: Gun) -> list[Weapon]:
        """Every gun carried, the one in hand first."""
        first = in_hand if isinstance(in_hand, Weapon) else Weapon.model_construct(**dict(in_hand))
        return [first, *(weapon for weapon in self.weapons if weapon.name != first.name)]

    def entry(self, in_hand: Gun) -> dict[str, Any]:
        """The character's place in a showdown's set-up."""
        person = self.model_dump(include={*Attributes.model_fields, "side"}, exclude_none=True)
        first, *spares = (
            {"skill": self.skill_with(weapon), "gun": weapon.gun.model_dump(mode="json")}
            for weapon in self.arms(in_hand)
        )
        return {**person, **first, "spare_guns": spares}

    def as_printed(self, guns: Mapping[str, Gun]) -> dict[str, Any]:
        """With every skill, and every gun as a book gives it, for `slamcup fighter --json`."""
        weapons = [
            weapon.model_dump(mode="json")
            | {"damage": weapon.printed_damage, "skill": self.skill_with(weapon)}
            for weapon in self.arms(self.in_hand(guns))
        ]
        return self.model_dump(mode="json") | {"skills": self.all_skills, "weapons": weapons}
