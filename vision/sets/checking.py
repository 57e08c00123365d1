"""The first-use check: a perfect reading with the wrong table is a wrong result."""

from dataclasses import dataclass

from vision.dice import Die, Kind, top_value
from vision.sets import colours
from vision.sets.lookup import taught_die
from vision.sets.model import MOST_COLOURS, Check, DiceSet, Taught

_PAIRS_NEEDED: dict[Kind, int] = {"d12": 3, "d20": 3}
"""On a spindown, numbered in a spiral, two pairs of opposites happen to have the standard sum."""


@dataclass(frozen=True)
class Mismatch:
    """The die needs a lesson. Until then, `dice_set` does not trust the standard table of its kind."""

    kind: Kind
    message: str
    dice_set: DiceSet


def confirm(dice_set: DiceSet, die: Die, top: int) -> DiceSet | Mismatch:
    """Learns from the player's word that `die`, as it was seen from below, had `top` on top."""
    taught, _ = taught_die(dice_set, die.kind, die.colour)
    standard = top_value(die.kind, die.face)
    if taught and _same_face(die.kind, taught.opposite.get(die.face), top):
        # Where both tables agree, this may be another die of a like colour.
        return dice_set if _same_face(die.kind, standard, top) else _with_colour(dice_set, taught, die)
    if standard is not None and _same_face(die.kind, standard, top):
        return _with_pair(dice_set, die.kind, min(die.face, standard))
    if not die.sure:
        return dice_set  # The underside may have been misread, which says nothing of the table.
    return Mismatch(
        die.kind,
        f"That {name(die.kind)} has {top} opposite {die.face}, and the deck does not know its numbering. "
        "Teach it that die.",
        dice_set.with_check(die.kind, Check(state="mismatched")),
    )


def name(kind: Kind) -> str:
    return "tens die" if kind == "d100" else kind


def _same_face(kind: Kind, one: int | None, other: int) -> bool:
    """A d10's 0 is its 10."""
    return one is not None and (one % 10 == other % 10 if kind == "d10" else one == other)


def _with_pair(dice_set: DiceSet, kind: Kind, lower_face: int) -> DiceSet:
    check = dice_set.check_of(kind)
    if check.state != "unchecked" or kind == "d4":
        return dice_set
    pairs = tuple(sorted({*check.pairs, lower_face}))
    enough = len(pairs) >= _PAIRS_NEEDED.get(kind, 1)
    return dice_set.with_check(kind, Check(state="checked" if enough else "unchecked", pairs=pairs))


def _with_colour(dice_set: DiceSet, taught: Taught, die: Die) -> DiceSet:
    """The same die, in another deck's light."""
    first, *later = taught.colours
    seen = (first, *later[2 - MOST_COLOURS :], colours.rounded(die.colour))
    updated = taught.model_copy(update={"colours": seen})
    return dice_set.with_taught([updated if each is taught else each for each in dice_set.taught])
