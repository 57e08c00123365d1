"""The dice under a cup, from its landing to its lift."""

import math

from hub.seat.switches import CupSwitches
from rules.wire.seats import DiceState
from vision.dice import Die
from vision.throws import Changed, CupThrow, Reading, Rethrow, picture
from vision.watcher import Observation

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


class CoveredDice:
    """With no `throw` it reads nothing, and only waits for the lift."""

    def __init__(
        self, landed_by: float, switches: CupSwitches | None, throw: CupThrow | None, old: tuple[Die, ...]
    ) -> None:
        self._landed_by = landed_by
        self._switches = switches
        self._throw = throw
        self._old = old
        self._gone: tuple[float, float] | None = None  # When the first and the newest frame showed no cup.
        self._touched = self._opened = False
        self.reading: Reading | None = None
        self._picture: bytes | None = None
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

    def picture(self) -> bytes:
        assert self.reading
        self._picture = self._picture or picture(self.reading)
        return self._picture

    def see(self, observed: Observation) -> None:
        if self.lifted:
            return
        if observed.cup:
            self._gone = None
            self._opened = self._opened and not (self._switches and self._switches.touching)
            self._read(observed)
        else:
            self._gone = (self._gone[0] if self._gone else observed.earliest, observed.earliest)
            if self.reading:
                self.picture()  # It is slow to make, and there is time to spare until the lift is certain.

    def judge(self, deck_works: bool) -> None:
        """Call it after each piece of news, saying whether the camera works."""
        if self.lifted:
            return
        switches = self._switches if self._switches and self._switches.works else None
        if switches and switches.touching and not self._touched:
            self._touched, self._opened = True, False
        elif switches and not switches.touching and switches.complete >= self._landed_by:
            self._opened = True
        if not deck_works:
            # A contact that never closed is dead, and its being open says nothing.
            self.lifted = self._touched and self._opened
        elif self._gone and (switches is None or self._opened):
            first, newest = self._gone
            self.lifted = newest - first >= GONE_S
            if self.lifted and self._throw and not self.reading:
                self.spoilt_by = self.spoilt_by or SPOILT_BY["unsettled"]

    def _read(self, observed: Observation) -> None:
        match self._throw.see(observed) if self._throw else None:
            case Reading() as reading if _lie_as(reading.settled.dice, self._old):
                self.spoilt_by = NOT_THROWN
            case Reading() as reading:
                self.reading, self._picture, self.spoilt_by = reading, None, None
            case Rethrow(reason):
                self.spoilt_by = SPOILT_BY[reason]
            case Changed():
                self.changed = True


def _lie_as(dice: tuple[Die, ...], old: tuple[Die, ...]) -> bool:
    return all(any(_unmoved(die, was) for was in old) for die in dice)


def _unmoved(die: Die, was: Die) -> bool:
    return die.face == was.face and math.hypot(die.x - was.x, die.y - was.y) < UNMOVED * die.radius
