"""What a gun is, and the dice of its damage."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from rules.games.kit import Name
from rules.validation import Strict

MOST_DAMAGE_DICE = 20
_TERM = r"(?:\d{0,2}d\d{1,3}|\d{1,3})"


@dataclass(frozen=True, slots=True)
class Damage:
    sides: tuple[int, ...]  # One for each die.
    bonus: int


@lru_cache(maxsize=256)
def parse_damage(text: str) -> Damage:
    if not re.fullmatch(rf"{_TERM}(?:\+{_TERM}|-\d{{1,3}})*", text):
        raise ValueError(f"write damage like 1d10+2, not {text!r}")
    sides: list[int] = []
    bonus = 0
    for term in re.findall(r"-?[\dd]+", text):
        number, is_dice, size = term.partition("d")
        if is_dice:
            sides += [int(size)] * int(number or 1)
        else:
            bonus += int(number)
    if not 1 <= len(sides) <= MOST_DAMAGE_DICE or min(sides) < 2:
        raise ValueError(f"damage needs 1 to {MOST_DAMAGE_DICE} dice of two or more sides, not {text!r}")
    return Damage(tuple(sides), bonus)


def _tidy_damage(text: str) -> str:
    tidy = "".join(text.lower().split())
    parse_damage(tidy)
    return tidy


DamageText = Annotated[str, StringConstraints(max_length=40), AfterValidator(_tidy_damage)]
Yards = Annotated[float, Field(ge=0.5, le=2000)]
Action = Literal["single", "double", "automatic", "break-open", "lever", "gatling"]


class Band(Strict):
    range_yards: Yards
    damage: DamageText


class Gun(Strict):
    """For a shotgun, `damage` and `range_yards` are the nearest band."""

    name: Name = "gun"
    action: Action
    size: Literal["pistol", "long", "gatling"]
    damage: DamageText
    range_yards: Yards
    shots: int = Field(1, ge=1, le=3)
    holds: int = Field(6, ge=1, le=1000)
    malfunction: int = Field(100, ge=1, le=100)
    shotgun: bool = False
    further_bands: tuple[Band, ...] = Field((), max_length=5)
    cold_rated: bool = False

    @model_validator(mode="before")
    @classmethod
    def _shots_follow_the_action(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("action") in ("double", "automatic"):
            return {"shots": 3, **given}
        return given

    @model_validator(mode="after")
    def _bands_lead_outwards(self) -> Self:
        if self.further_bands and not self.shotgun:
            raise ValueError("only a gun with shotgun = true has further_bands")
        limits = [band.range_yards for band in self.bands]
        if limits != sorted(set(limits)):
            raise ValueError("each of further_bands must reach further than the one before")
        return self

    @property
    def bands(self) -> tuple[Band, ...]:
        return (Band(range_yards=self.range_yards, damage=self.damage), *self.further_bands)

    @property
    def jams(self) -> bool:
        """Any other gun's malfunction is a dud."""
        return self.action in ("automatic", "lever", "gatling")

    @property
    def takes_magazine(self) -> bool:
        return self.action in ("automatic", "gatling")
