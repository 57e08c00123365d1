"""From a die seen from below to the number on its top, by what the player's set knows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from vision.dice import FACES, Die, Kind, top_value
from vision.reader import EMBEDDING_VERSION
from vision.sets import colours
from vision.sets.model import DiceSet, Taught, unpack

ALIKE = 0.9
"""Two views of one face have embeddings at least this alike."""
_LEAD = 0.1


@dataclass(frozen=True)
class Known:
    die: Die
    kind: Kind
    underside: int
    top: int
    doubt: Literal["face", "unchecked"] | None


def look_up(dice_set: DiceSet, die: Die, expected: Collection[Kind]) -> Known:
    """`expected` limits which taught dice an odd-looking face may be taken for."""
    for kind in sorted(expected, key=lambda kind: (kind != die.kind, kind)):
        taught, certain = taught_die(dice_set, kind, die.colour)
        if taught and certain and (known := _by_example(taught, die)):
            return known
    taught, certain = taught_die(dice_set, die.kind, die.colour)
    if taught:
        top = taught.opposite.get(die.face)
        if top is None:
            return Known(die, die.kind, die.face, guess_top(die.kind, die.face), "face")
        return Known(
            die, die.kind, die.face, top, "face" if not die.sure else None if certain else "unchecked"
        )
    top = guess_top(die.kind, die.face)
    if not die.sure:
        return Known(die, die.kind, die.face, top, "face")
    return Known(die, die.kind, die.face, top, None if _trusted(dice_set, die) else "unchecked")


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


def guess_top(kind: Kind, face: int) -> int:
    """By the standard table. Where there is none, the lowest face lies opposite the highest."""
    top = top_value(kind, face)
    return top if top is not None else max(1, FACES[kind][-1] + 1 - face)


def _trusted(dice_set: DiceSet, die: Die) -> bool:
    top = top_value(die.kind, die.face)
    check = dice_set.check_of(die.kind)
    if top is None or check.state == "mismatched":
        return False
    # A d4 is read by the number that its bottom lacks, so it has no table to be wrong.
    return die.kind == "d4" or check.state == "checked" or min(die.face, top) in check.pairs


def _by_example(taught: Taught, die: Die) -> Known | None:
    if taught.embedding_version != EMBEDDING_VERSION or die.pose != "flat":
        return None
    examples = {top: unpack(example) for top, example in taught.examples.items()}
    likeness = sorted(
        (
            (float(example @ die.embedding), top)
            for top, example in examples.items()
            if example.shape == die.embedding.shape
        ),
        reverse=True,
    )
    if len(likeness) < 2 or likeness[0][0] < ALIKE:
        return None
    (best, top), (runner_up, _), *_ = likeness
    underside = next((face for face, over in taught.opposite.items() if over == top), die.face)
    # Where the reader is sure and the table has that face, the two must say the same.
    disputed = die.sure and die.kind == taught.kind and taught.opposite.get(die.face, top) != top
    return Known(die, taught.kind, underside, top, "face" if disputed or best - runner_up < _LEAD else None)
