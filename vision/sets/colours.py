"""Telling dice apart by colour. Distances are in CIELAB units."""

import math
from collections.abc import Sequence
from itertools import combinations

Colour = tuple[float, float, float]

SAME = 14.0
"""One die looks no more different than this from place to place under the cup."""
APART = 24.0
"""Beyond this, it is another die."""
MARGIN = 10.0
"""How much nearer the best of several must be than the next."""


def distance(one: Colour, other: Colour) -> float:
    # Lightness counts for half, since it changes with exposure and with the distance to an LED.
    return math.hypot((one[0] - other[0]) / 2, one[1] - other[1], one[2] - other[2])


def rounded(colour: Colour) -> Colour:
    return round(colour[0], 1), round(colour[1], 1), round(colour[2], 1)


def spanning(seen: Sequence[Colour], most: int) -> tuple[Colour, ...]:
    """A few colours that stand for all of those seen, the most typical first. A marbled die has several."""
    kept = [min(seen, key=lambda colour: sum(distance(colour, other) for other in seen))]
    while len(kept) < most:
        gap, farthest = max((min(distance(colour, each) for each in kept), colour) for colour in seen)
        if gap <= SAME / 2:
            break
        kept.append(farthest)
    return tuple(map(rounded, kept))


def nearest(colours: Sequence[Colour], learnt: Colour) -> tuple[int, bool]:
    """Which of two or more colours is the learnt one, and whether that is beyond doubt."""
    (best, index), (runner_up, _), *_ = sorted(
        (distance(colour, learnt), i) for i, colour in enumerate(colours)
    )
    return index, best <= APART and runner_up - best >= MARGIN


def odd_one(colours: Sequence[Colour]) -> tuple[int, bool]:
    """Which of two or more colours is least like the rest, and whether they are alike and it is not."""

    def gap(index: int) -> float:
        return min(distance(colours[index], colour) for i, colour in enumerate(colours) if i != index)

    odd = max(range(len(colours)), key=gap)
    rest = [colour for i, colour in enumerate(colours) if i != odd]
    spread = max((distance(*pair) for pair in combinations(rest, 2)), default=math.inf)
    return odd, spread <= APART and gap(odd) >= max(SAME, spread + MARGIN)
