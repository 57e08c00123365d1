"""What a gun is, and how books print one: `4D6/2D6/1D6`, "15 yards", "10/20/50", a malfunction on "00"."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from rules.games import notation
from rules.games.kit import Name
from rules.validation import Strict

MOST_GUNS = 20  # That one character carries.
MOST_DAMAGE_DICE = 20
MOST_BANDS = 6
_YARDS_IN = {
    r"|y|yds?|yards?": 1,
    r"'|ft|feet|foot": 1 / 3,
    r"m|met(er|re)s?|metros?|м": 1,
}  # Books swap m for yd.


def read_ranges(printed: str) -> list[float]:
    """In yards, from "15 yards", "30 ft" or "10/20/50". Empty if it is no distance, as "Touch" is not."""
    bands = [
        re.fullmatch(r"(\d{1,4}(?:[.,]\d\d?)?) ?(\D*?)\.?", it.strip()) for it in printed[:80].split("/")
    ]
    if not all(bands):
        return []
    found = [(float(band[1].replace(",", ".")), band[2].lower()) for band in bands if band]
    scales = [
        next((it for units, it in _YARDS_IN.items() if re.fullmatch(units, unit or found[-1][1])), 0)
        for _, unit in found
    ]
    return [round(n * scale, 2) for (n, _), scale in zip(found, scales, strict=True)] if all(scales) else []


def read_percentile(printed: Any) -> Any:
    """Takes "00" for 100, and a span such as "96-00" for its start."""
    if not isinstance(printed, str):
        return printed
    found = re.fullmatch(
        r"(\d{1,3})(?:[.,]0+)? ?(?:[%+]|- ?1?00%?)?", printed.translate(notation.MINUS_SIGNS).strip()
    )
    return (100 if found[1] == "00" else int(found[1])) if found else printed


def _read_distance(printed: Any) -> Any:
    ranges = read_ranges(printed) if isinstance(printed, str) else []
    return ranges[0] if len(ranges) == 1 else printed


def _tidy_damage(text: str) -> str:
    damage = notation.parse(text)
    if not 1 <= len(damage.sides) <= MOST_DAMAGE_DICE:
        raise ValueError(f"damage needs 1 to {MOST_DAMAGE_DICE} dice, not {text!r}")
    return str(damage)


AsPrinted = BeforeValidator(_read_distance)
DamageText = Annotated[str, StringConstraints(max_length=100), AfterValidator(_tidy_damage)]
Yards = Annotated[float, Field(ge=0.5, le=2000), AsPrinted]
Action = Literal["single", "double", "automatic", "break-open", "lever", "gatling"]
Condition = Literal["ready", "jammed", "iced", "ruined"]


class Band(Strict):
    range_yards: Yards = Field(title="Up to (yards)")
    damage: DamageText = Field(title="Damage")


class Gun(Strict):
    """For a shotgun, `damage` and `range_yards` are the nearest band."""

    name: Name = Field("gun", title="Name")
    action: Action = Field(title="Action")
    size: Literal["pistol", "long", "gatling"] = Field(title="Size")
    damage: DamageText = Field(title="Damage")
    range_yards: Yards = Field(title="Base range (yards)")
    shots: int = Field(1, ge=1, le=3, title="Shots a round")
    holds: int = Field(6, ge=1, le=1000, title="Cartridges held")
    malfunction: Annotated[int, Field(ge=1, le=100), BeforeValidator(read_percentile)] = Field(
        100, title="Malfunctions on"
    )
    shotgun: bool = Field(False, title="Shotgun")
    further_bands: tuple[Band, ...] = Field((), max_length=MOST_BANDS - 1, title="Further range bands")
    cold_rated: bool = Field(False, title="Rated for cold")

    @model_validator(mode="before")
    @classmethod
    def _slashes_make_bands(cls, given: Any) -> Any:
        """Whichever of the damage and the range has no slashes takes its further bands as they are given."""
        if not isinstance(given, dict) or "/" not in f"{given.get('damage')}{given.get('range_yards')}":
            return given
        further = given.get("further_bands")
        further = [it for it in further if isinstance(it, dict)] if isinstance(further, list | tuple) else []
        damages: list[Any] = str(given.get("damage")).split("/", MOST_BANDS)
        ranges: list[Any] = read_ranges(str(given.get("range_yards")))
        for key, values in (("damage", damages), ("range_yards", ranges)):
            values += [band.get(key) for band in further] if len(values) == 1 else []
        if len(damages) != len(ranges):
            raise ValueError('give a range for each damage, as in "4d6/2d6/1d6" at "10/20/50" yards')
        first, *rest = ({"damage": a, "range_yards": b} for a, b in zip(damages, ranges, strict=True))
        return {**given, **first, "further_bands": rest, "shotgun": True}

    @model_validator(mode="before")
    @classmethod
    def _shots_follow_the_action(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("action") in ("double", "automatic"):
            return {"shots": 3, **given}
        return given

    @model_validator(mode="after")
    def _bands_lead_outwards(self) -> Self:
        if self.further_bands and not self.shotgun:
            raise ValueError("only a shotgun has further range bands")
        limits = [band.range_yards for band in self.bands]
        if limits != sorted(set(limits)):
            raise ValueError("each range band must reach further than the one before")
        return self

    @property
    def bands(self) -> tuple[Band, ...]:
        return (Band(range_yards=self.range_yards, damage=self.damage), *self.further_bands)

    @property
    def printed_damage(self) -> str:
        return "/".join(band.damage for band in self.bands)

    @property
    def jams(self) -> bool:
        """Any other gun's malfunction is a dud."""
        return self.action in ("automatic", "lever", "gatling")

    @property
    def takes_magazine(self) -> bool:
        return self.action in ("automatic", "gatling")
