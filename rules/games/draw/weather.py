"""The temperature table of Shooting Cold, and what it does to one gun."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil

from rules.games.draw.setup import ArmedFighter, Weather

# The coldest degree of each row; then what comes off the malfunction number, the skill and (in %) the range.
TABLE = ((-10, 5, 5, 10), (-20, 8, 5, 15), (-30, 10, 10, 25), (-40, 13, 15, 35), (-50, 15, 20, 50))
WINTER_OIL_LIMIT_C = -50
COLD_RATED_LIMIT_C = -40
CLOTHING_PENALTY = 20
WARP_PENALTY = 10


@dataclass(frozen=True, slots=True)
class Chill:
    """What the cold takes from one gun."""

    degrees_c: int
    malfunction: int
    skill: int
    range_percent: int
    cracks: bool


@lru_cache(256)
def exact(number: float) -> Fraction:
    """The decimal that was typed, so that a limit such as 9.75 yards is met exactly."""
    return Fraction(str(number))


def degrees_of_cold(weather: Weather) -> int | None:
    """Whole degrees Celsius, halves colder, or None above freezing."""
    if weather.temperature_c is not None:
        celsius = exact(weather.temperature_c)
    elif weather.temperature_f is not None:
        celsius = (exact(weather.temperature_f) - 32) * Fraction(5, 9)
    else:
        return None
    return None if celsius > 0 else ceil(celsius - Fraction(1, 2))


def chill_on(sheet: ArmedFighter, weather: Weather) -> Chill | None:
    degrees = degrees_of_cold(weather)
    if degrees is None or (sheet.gun.cold_rated and degrees >= COLD_RATED_LIMIT_C):
        return None
    _, malfunction, skill, range_percent = next((row for row in TABLE if degrees >= row[0]), TABLE[-1])
    if sheet.winter_oil and degrees >= WINTER_OIL_LIMIT_C:
        malfunction = 0
    return Chill(degrees, malfunction, skill, range_percent, degrees <= weather.settings.cracking_c)


def thermometer(weather: Weather) -> str | None:
    """The temperature as it was given."""
    if weather.temperature_f is not None:
        return f"{weather.temperature_f:g} °F".replace("-", "−")
    return None if weather.temperature_c is None else f"{weather.temperature_c:g} °C".replace("-", "−")


def remarks(weather: Weather) -> tuple[str, ...]:
    """How the table is being read."""
    degrees = degrees_of_cold(weather)
    if degrees is None:
        return ("Above freezing, only heavy clothing counts.",) if thermometer(weather) else ()
    if degrees < TABLE[-1][0]:
        return (f"−{-degrees} °C is colder than the table goes, so its last row (−41 to −50 °C) is used.",)
    return (f"The cold table is read at {degrees} °C.".replace("-", "−"),)
