"""Measures the time in which the referee could not listen, so that it counts against nobody."""

import math

WAKES_EVERY_S = 0.3  # However idle the table is, since a stall shows only as a late waking.
LATE_S = 0.25


class Absence:
    """A stopped process and a full disk both show as a step that comes long after it was due."""

    def __init__(self) -> None:
        self.due = math.inf
        self.listening = True
        self._present = math.inf
        self._total = 0.0

    def total(self, now: float) -> float:
        """All the seconds lost so far, with a stall that is only just ending."""
        return self._total + self._lost(now)

    def notice(self, now: float) -> float:
        """Returns the seconds lost since the last step."""
        lost = self._lost(now)
        self._total += lost
        self._present, self.due = now, now + WAKES_EVERY_S
        return lost

    def _lost(self, now: float) -> float:
        return max(0.0, now - self._present) if now > self.due + LATE_S or not self.listening else 0.0
