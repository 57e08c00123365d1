"""Works out from the dice how a camera has moved, since a table often has nothing else to go by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from vision.dice import Die

SAME_PLACE = 0.6
"""In radii: how far a die at rest may seem to move from one reading to the next."""
_MOST_PAIRS = 12
_SIZE_SLACK = 1.25


def place(die: Die) -> complex:
    return complex(die.x, die.y)


def radii_apart(one: Die, other: Die) -> float:
    return abs(place(one) - place(other)) / max(one.radius, other.radius)


def same_face(one: Die, other: Die) -> bool:
    return (one.kind, one.face) == (other.kind, other.face)


@dataclass(frozen=True)
class CameraMove:
    """Takes a point of the last picture, as a complex number, to `point * turn + shift` in this one."""

    turn: complex = 1
    shift: complex = 0

    def carry(self, die: Die) -> Die:
        moved = place(die) * self.turn + self.shift
        return replace(die, x=moved.real, y=moved.imag, radius=die.radius * abs(self.turn))


def camera_move(before: Sequence[Die], after: Sequence[Die]) -> CameraMove | None:
    """The move that puts most dice where they now are. None if they are best explained by no move."""
    pairs = [(old, new) for old in before for new in after if same_face(old, new)]

    def explained(move: CameraMove) -> int:
        return len(
            {
                id(new)
                for old, new in pairs
                if abs(place(old) * move.turn + move.shift - place(new)) < SAME_PLACE * new.radius
            }
        )

    moves = []
    nearest = sorted(pairs, key=lambda pair: radii_apart(*pair))[:_MOST_PAIRS]
    for (old, new), (old_too, new_too) in combinations(nearest, 2):
        if min(radii_apart(old, old_too), radii_apart(new, new_too)) > 1:
            turn = (place(new_too) - place(new)) / (place(old_too) - place(old))
            growth = (new.radius + new_too.radius) / (old.radius + old_too.radius)
            if 1 / _SIZE_SLACK < abs(turn) / growth < _SIZE_SLACK:
                moves.append(CameraMove(turn, place(new) - place(old) * turn))
    best = max(moves, key=explained, default=None)
    # One die that slides while another stays put also fits a move, so two dice must both have left.
    stayed = explained(CameraMove())
    return best if best and explained(best) > stayed + (stayed == 1) else None
