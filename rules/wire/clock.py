"""Bounds another clock's offset from ours. One estimator serves hubs, cups and phones.

A probe sent at our time `sent`, stamped `theirs` and back at `received` proves that the offset, ours less
theirs, lay between `sent - theirs` and `received - theirs`. No delay, however lopsided, can break that. The
bound is where all such proofs agree, each widened by the most that the clocks can have drifted since.
"""

from collections import deque
from typing import NamedTuple

MAX_DRIFT = 100e-6
FITTED_S = 90.0
MOST_FITTED = 64  # Only a link too steady to need them leaves more proofs standing.
FITTING_STEPS = 6  # Each halves the range in which the drift is sought.


class Interval(NamedTuple):
    earliest: float
    latest: float

    @property
    def middle(self) -> float:
        return (self.earliest + self.latest) / 2

    @property
    def width(self) -> float:
        return self.latest - self.earliest


class _Ceilings:
    """Recent proofs that an offset lay below some value, but for those that a later one makes needless."""

    def __init__(self) -> None:
        self._proofs: deque[tuple[float, float]] = deque(maxlen=MOST_FITTED)

    def add(self, ceiling: float, at: float) -> None:
        proofs = self._proofs
        while proofs and ceiling + MAX_DRIFT * (at - proofs[-1][1]) <= proofs[-1][0]:
            proofs.pop()
        proofs.append((ceiling, at))
        while proofs[0][1] < at - FITTED_S:
            proofs.popleft()

    def lowest(self, then: float, drift: float) -> tuple[float, float]:
        """The lowest ceiling at that time if the offset has grown at that rate, and when it was proved."""
        return min([(ceiling + drift * (then - at), at) for ceiling, at in self._proofs])


class ClockBound:
    """What the probes so far prove of one other clock."""

    def __init__(self) -> None:
        self._at = self._low = self._high = 0.0
        self.reset()

    def reset(self) -> None:
        """For when the other side has rebooted."""
        self.known = False
        self._highs, self._negated_lows = _Ceilings(), _Ceilings()

    def add(self, sent: float, theirs: float, received: float) -> float:
        """Returns how far this proof lies from the earlier ones: zero, unless a clock has jumped."""
        low, high = sent - theirs, received - theirs
        aged_low, aged_high = self._offset(theirs)
        jump = max(0.0, aged_low - high, low - aged_high) if self.known else 0.0
        if self.known and not jump:
            self._low, self._high = max(low, aged_low), min(high, aged_high)
        else:  # Only the newest holds.
            self.reset()
            self._low, self._high = low, high
        self.known, self._at = True, theirs
        self._highs.add(high, theirs)
        self._negated_lows.add(-low, theirs)
        return jump

    @property
    def width(self) -> float:
        return self._high - self._low

    def to_ours(self, theirs: float) -> Interval:
        """When, on our clock, theirs read this. Only for a bound that is `known`."""
        low, high = self._offset(theirs)
        return Interval(theirs + low, theirs + high)

    def to_theirs(self, ours: float) -> float:
        """A reading of their clock that surely comes no earlier than this time of ours."""
        guess = ours - self._low
        return guess + 2 * MAX_DRIFT * abs(guess - self._at)

    def best_guess(self, theirs: float) -> float:
        """The likeliest point of `to_ours`. It assumes a steady drift, so it is shown but never judged by."""
        drift, step = 0.0, MAX_DRIFT
        for _ in range(FITTING_STEPS):  # The true drift leaves the most room between the proofs.
            high, high_at = self._highs.lowest(theirs, drift)
            negated_low, low_at = self._negated_lows.lowest(theirs, -drift)
            step /= 2
            drift += step * ((low_at > high_at) - (low_at < high_at))
        earliest, latest = self.to_ours(theirs)
        return min(max(theirs + (high - negated_low) / 2, earliest), latest)

    def _offset(self, theirs: float) -> Interval:
        drift = MAX_DRIFT * abs(theirs - self._at)
        return Interval(self._low - drift, self._high + drift)
