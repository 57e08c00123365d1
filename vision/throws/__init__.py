"""From settled dice to the throw that was asked for."""

from vision.throws.matching import match
from vision.throws.picture import picture
from vision.throws.results import PERCENTILE, Asked, Changed, Doubt, Reading, Result, Rethrow, Role
from vision.throws.throw import Throw

__all__ = [
    "PERCENTILE",
    "Asked",
    "Changed",
    "Doubt",
    "Reading",
    "Result",
    "Rethrow",
    "Role",
    "Throw",
    "match",
    "picture",
]
