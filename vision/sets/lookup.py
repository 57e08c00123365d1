"""Finds a die among those that a player's set has been taught."""

from vision.dice import Kind
from vision.sets import colours
from vision.sets.model import DiceSet, Taught

TWINS = 0.96
"""Two faces of one die are seldom this alike."""


def taught_die(dice_set: DiceSet, kind: Kind, colour: colours.Colour) -> tuple[Taught | None, bool]:
    """The taught die that this could be, and whether it can be no other."""
    gaps = [(gap_to(taught, colour), taught) for taught in dice_set.taught if taught.kind == kind]
    near = sorted((each for each in gaps if each[0] <= colours.APART), key=lambda each: each[0])
    if not near:
        return None, False
    (best, taught), *others = near
    rivals = [gap for gap, other in others if other.opposite != taught.opposite]
    return taught, best <= colours.SAME and all(gap - best >= colours.MARGIN for gap in rivals)


def gap_to(taught: Taught, colour: colours.Colour) -> float:
    return min(colours.distance(known, colour) for known in taught.colours)
