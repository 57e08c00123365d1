"""Bounds another clock's offset from ours. One estimator serves hubs, cups and phones.

A probe sent at our time `sent`, stamped `theirs` and back at `received` proves that the offset, ours less
theirs, lay between `sent - theirs` and `received - theirs`. No delay, however lopsided, can break that. The
bound is where all such proofs agree, each widened by the most that the clocks can have drifted since.
"""

from typing import NamedTuple

import numpy as np

MAX_DRIFT = 100e-6
FITTED_PROBES = 360  # A minute and a half's worth.
DRIFTS = np.linspace(-MAX_DRIFT, MAX_DRIFT, 51)[:, None]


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
        self._proofs = np.empty((3, FITTED_PROBES))
        self._count = 0
        self._at = self._low = self._high = 0.0

    def reset(self) -> None:
        """For when the other side has rebooted."""
        self._count = 0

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
        self._at = theirs
        self._proofs[:, self._count % FITTED_PROBES] = theirs, low, high
        self._count += 1
        return jump

    @property
    def known(self) -> bool:
        return self._count > 0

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
        at, low, high = self._proofs[:, : min(self._count, FITTED_PROBES)]
        drifted = DRIFTS * (at - theirs)
        lows, highs = (low - drifted).max(axis=1), (high - drifted).min(axis=1)
        widest = (highs - lows).argmax()  # The true drift leaves the most room between the proofs.
        earliest, latest = self.to_ours(theirs)
        return min(max(theirs + float(lows[widest] + highs[widest]) / 2, earliest), latest)

    def _offset(self, theirs: float) -> Interval:
        drift = MAX_DRIFT * abs(theirs - self._at)
        return Interval(self._low - drift, self._high + drift)
