"""From settled dice to the throw that was asked for."""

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
    "match",
    "picture",
]
