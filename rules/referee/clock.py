"""Bounds another clock's offset from ours. One estimator serves hubs, cups and phones.

A probe sent at our time `sent`, stamped `theirs` and back at `received` proves that the offset, ours less
theirs, lay between `sent - theirs` and `received - theirs`. No delay, however lopsided, can break that. The
bound is where all such proofs agree, each widened by the most that the clocks can have drifted since.
"""

from collections import deque
from typing import NamedTuple

MAX_DRIFT = 100e-6


class Interval(NamedTuple):
    earliest: float
    latest: float

    @property
    def middle(self) -> float:
        return (self.earliest + self.latest) / 2

    @property
    def width(self) -> float:
        return self.latest - self.earliest


class ClockBound:
    def __init__(self) -> None:
        self._proofs: deque[tuple[float, float, float]] = deque(maxlen=240)

    def reset(self) -> None:
        """For when the other side has rebooted."""
        self._proofs.clear()

    def add(self, sent: float, theirs: float, received: float) -> None:
        self._proofs.append((theirs, sent - theirs, received - theirs))
        if self._offset(theirs).width < 0:
            self.reset()
            self._proofs.append((theirs, sent - theirs, received - theirs))

    @property
    def known(self) -> bool:
        return bool(self._proofs)

    @property
    def width(self) -> float:
        return self._offset(self._proofs[-1][0]).width

    def to_ours(self, theirs: float) -> Interval:
        """When, on our clock, theirs read this. Only for a bound that is `known`."""
        low, high = self._offset(theirs)
        return Interval(theirs + low, theirs + high)

    def to_theirs(self, ours: float) -> float:
        """A reading of their clock that surely comes no earlier than this time of ours."""
        newest = self._proofs[-1][0]
        guess = ours - self._offset(newest).earliest
        return guess + 2 * MAX_DRIFT * abs(guess - newest)

    def _offset(self, theirs: float) -> Interval:
        return Interval(
            max(low - MAX_DRIFT * abs(theirs - at) for at, low, _ in self._proofs),
            min(high + MAX_DRIFT * abs(theirs - at) for at, _, high in self._proofs),
        )
