"""From a die seen from below to the number on its top, by what the player's set knows."""

from collections.abc import Collection

from vision.dice import FACES, Die, Kind, top_value
from vision.reader import EMBEDDING_VERSION
from vision.sets.lookup import TWINS, taught_die
from vision.sets.model import DiceSet, unpack
from vision.throws.results import DieResult

_ALIKE = 0.85
"""Two views of one face have embeddings at least this alike."""
_LEAD = 3
"""How many times farther off every other example must be than the best."""


def look_up(dice_set: DiceSet, die: Die, expected: Collection[Kind]) -> DieResult:
    """An odd face may pass for another kind's, so each `expected` kind's taught die is tried."""
    kinds = [die.kind] if die.sure and die.kind in expected else sorted(expected)
    found = [_by_example(dice_set, kind, die) for kind in kinds]
    if best := max(filter(None, found), key=lambda each: each[0], default=None):
        return best[1]
    taught, certain = taught_die(dice_set, die.kind, die.colour)
    if taught:
        top, trusted = taught.opposite.get(die.face), certain
    else:
        top, trusted = guess_top(die.kind, die.face), _trusted(dice_set, die)
    if top is None or not die.sure:
        return DieResult(
            die, die.kind, die.face, guess_top(die.kind, die.face) if top is None else top, "face"
        )
    return DieResult(die, die.kind, die.face, top, None if trusted else "unchecked")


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


def _by_example(dice_set: DiceSet, kind: Kind, die: Die) -> tuple[float, DieResult] | None:
    """The likest example, and how alike it is, unless the table has a better claim."""
    taught, certain = taught_die(dice_set, kind, die.colour)
    if not taught or not certain or taught.embedding_version != EMBEDDING_VERSION:
        return None
    examples = [(unpack(example), top) for top, example in taught.examples.items()]
    likeness = [
        (float(seen @ die.embedding), top) for seen, top in examples if len(seen) == len(die.embedding)
    ]
    if len(likeness) < 2:
        return None
    *_, (runner_up, _), (best, top) = sorted(likeness)
    if best < (TWINS if die.sure and die.kind != kind else _ALIKE):
        return None
    firm = 1 - runner_up > _LEAD * (1 - best)
    by_table = taught.opposite.get(die.face) if die.kind == kind else None
    if die.sure and by_table is not None and (by_table == top or not firm):
        return None
    underside = next((face for face, over in taught.opposite.items() if over == top), die.face)
    # Even a doubtful reading of another face is a second opinion, and they must not differ.
    sure = firm and die.level and by_table in (None, top)
    return best, DieResult(die, kind, underside, top, None if sure else "face")
