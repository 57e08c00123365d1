"""The dice under a cup, from its landing to its lift."""

import math

from hub.seat.landing import Landed
from hub.seat.rim import Rim
from rules.wire.seats import DiceState
from vision.dice import Die
from vision.throws import Changed, CupThrow, Reading, Rethrow
from vision.watcher import Look

# A cup that bounces, or one misjudged frame, must not uncover the dice.
GONE_S = 0.09
# How far a die may seem to have moved, in radii, and still be lying where it was.
UNMOVED = 0.2

# Fixed words, because a count of the dice is already news of them.
SPOILT_BY = {
    "cocked": "a die is cocked",
    "missing": "a die is missing",
    "extra": "there is a die too many",
    "wrong-kind": "a die is of the wrong kind",
    "unsettled": "the dice had not come to rest",
}
NOT_THROWN = "the last dice were covered again, not thrown"


class Covered:
    """With no `throw` it reads nothing, and only waits for the lift."""

    def __init__(self, landed: Landed, rim: Rim | None, throw: CupThrow | None, old: tuple[Die, ...]) -> None:
        self._landed = landed
        self._rim = rim
        self._throw = throw
        self._old = old
        self._gone: tuple[float, float] | None = None  # When the first and the newest frame showed no cup.
        self._touched = self._opened = False
        self.reading: Reading | None = None
        self.spoilt_by: str | None = None
        self.changed = False
        self.lifted = False

    @property
    def state(self) -> DiceState:
        if self.spoilt_by:
            return "spoilt"
        if self.reading:
            return "settled"
        return "rolling" if self._throw and not self.lifted else "none"

    def see(self, look: Look) -> None:
        if self.lifted:
            return
        if look.cup:
            self._gone = None
            self._opened = self._opened and not (self._rim and self._rim.touching)
            self._read(look)
        else:
            self._gone = (self._gone[0] if self._gone else look.earliest, look.earliest)

    def judge(self, sighted: bool) -> None:
        """Call it after each piece of news, saying whether the camera works."""
        if self.lifted:
            return
        rim = self._rim if self._rim and self._rim.works else None
        if rim and rim.touching and not self._touched:
            self._touched, self._opened = True, False
        elif rim and not rim.touching and rim.complete >= self._landed.latest:
            self._opened = True
        if not sighted:
            # A contact that never closed is dead, and its being open says nothing.
            self.lifted = self._touched and self._opened
        elif self._gone and (rim is None or self._opened):
            first, newest = self._gone
            self.lifted = newest - first >= GONE_S
            if self.lifted and self._throw and not self.reading:
                self.spoilt_by = self.spoilt_by or SPOILT_BY["unsettled"]

    def _read(self, look: Look) -> None:
        match self._throw.see(look) if self._throw else None:
            case Reading() as reading if _lie_as(reading.settled.dice, self._old):
                self.spoilt_by = NOT_THROWN
            case Reading() as reading:
                self.reading, self.spoilt_by = reading, None
            case Rethrow(reason):
                self.spoilt_by = SPOILT_BY[reason]
            case Changed():
                self.changed = True


def _lie_as(dice: tuple[Die, ...], old: tuple[Die, ...]) -> bool:
    return all(any(_unmoved(die, was) for was in old) for die in dice)


def _unmoved(die: Die, was: Die) -> bool:
    return die.face == was.face and math.hypot(die.x - was.x, die.y - was.y) < UNMOVED * die.radius
