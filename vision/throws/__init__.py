"""From settled dice to the throw that was asked for."""

from vision.throws.cutouts import cut_out
from vision.throws.from_above import (
    TooFewDiceError,
    TopReading,
    colour_lessons,
    match_from_above,
    read_photograph,
)
from vision.throws.matching import match
from vision.throws.picture import picture
from vision.throws.results import PERCENTILE, AskedDie, Changed, DieResult, Doubt, Reading, Rethrow, Role
from vision.throws.throw import CupThrow

__all__ = [
    "PERCENTILE",
    "AskedDie",
    "Changed",
    "CupThrow",
    "DieResult",
    "Doubt",
    "Reading",
    "Rethrow",
    "Role",
    "TooFewDiceError",
    "TopReading",
    "colour_lessons",
    "cut_out",
    "match",
    "match_from_above",
    "picture",
    "read_photograph",
]
