"""Rolls a cupful of standard dice, and draws them as the deck will see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from rules.games.asks import Die
from vision.dice import FACES, Frame, Kind
from vision.render import Rig, Toss, render

# Makers agree on no numbering for a d8, so nobody's is trusted until it has been taught.
OWNED = (4, 6, 10, 12, 20)
IVORY, RED = (236, 230, 214), (176, 32, 36)
OFF_CENTRE_MM = 12


@dataclass(frozen=True)
class Cupful:
    values: list[int]
    frame: Frame
    tumbling: tuple[Frame, ...]
    """What the deck sees before they rest: a blur, and then other faces, one of them on its edge."""


def roll(rig: Rig, dice: Sequence[Die], rng: Random) -> Cupful:
    tosses = [_toss(die, rng) for die in dice]
    x, y = (rng.uniform(-OFF_CENTRE_MM, OFF_CENTRE_MM) for _ in range(2))
    seed = rng.getrandbits(32)
    shot = render(rig, tosses, cup_at=(x, y), seed=seed)
    # Dice that are alike count from left to right.
    lying = sorted(zip(dice, shot.dice, strict=True), key=lambda pair: pair[1].x)
    tops = {die: [it.value or 0 for asked, it in lying if asked == die] for die in dice}
    air = Random(seed)  # Its own, so that tumbling takes nothing from the player's luck.
    blurred = [replace(_toss(die, air), pose="moving") for die in dice]
    toppling = [replace(_toss(die, air), pose="flat" if at else "cocked") for at, die in enumerate(dice)]
    tumbling = [render(rig, it, cup_at=(x, y), seed=air.getrandbits(32)).frame for it in (blurred, toppling)]
    return Cupful([_worth(die, tops[die].pop(0)) for die in dice], shot.frame, tuple(tumbling))


def _toss(die: Die, rng: Random) -> Toss:
    kind = cast(Kind, "d100" if die.role == "tens" else f"d{die.sides}")
    return Toss(kind, rng.choice(FACES[kind]), RED if die.role in ("tens", "draw") else IVORY)


def _worth(die: Die, top: int) -> int:
    return top if top in die.faces else die.sides
