"""Puts what a camera has read as the referee takes it."""

import base64
from collections.abc import Sequence

from rules.games.asks import Die
from rules.wire.seats import DiceSetChange, PicturedDie, ReadDie, ShownDice
from vision.throws import AskedDie, DieResult, Doubt, TopReading, colour_lessons, cut_out

DOUBTS: dict[Doubt, str] = {
    "face": "the face is hard to read",
    "role": "it is not clear which die is which",
    "unchecked": "this is the first throw of these dice",
    "extra": "there are more dice than the throw needs",
    "moved": "a die lay there before, and may only have been pushed",
}


def asked_dice(dice: Sequence[Die]) -> tuple[AskedDie, ...]:
    return tuple(AskedDie(die.sides, die.role) for die in dice)


def from_above(reading: TopReading, nudged: bool = False) -> ShownDice:
    cutouts, counted = cut_out(reading), [result.die for result in reading.dice]
    pictured = [
        PicturedDie(
            x=round(x, 4),
            y=round(y, 4),
            radius=round(radius, 4),
            worth=tuple(reading.worth(known, place) for place in range(len(counted))),
            place=counted.index(known.die) if known.die in counted else None,
            sure=known.doubt is None,
        )
        for known, (x, y, radius) in zip(reading.candidates, cutouts.circles, strict=True)
    ]
    teaches = [
        DiceSetChange(place=place, value=value, keys=keys) for place, value, keys in colour_lessons(reading)
    ]
    return ShownDice(
        dice=tuple(read_die(result, underside=None) for result in reading.dice),
        picture=base64.b64encode(cutouts.jpeg).decode(),
        pictured=tuple(pictured),
        changed=nudged,
        teaches=tuple(teaches),
    )


def read_die(result: DieResult, underside: int | None) -> ReadDie:
    return ReadDie(value=result.value, underside=underside, doubt=result.doubt and DOUBTS[result.doubt])
