"""How long a table with no Keeper waits for people."""

import math
from collections.abc import Mapping

LONGER = 3  # A facedown and a throw of real dice get this many times the usual wait.
MOST_SPANS = 3  # From its first renewal, a wait lasts this many spans at most, so nobody can hold a table.


class Patience:
    """A deadline for each open asking, by its id. One that has none is waited for without end."""

    def __init__(self) -> None:
        self.spans: dict[str, float] = {}
        self.deadlines: dict[str, float] = {}
        self._limits: dict[str, float] = {}  # The latest deadline of each that has been renewed.

    @property
    def deadline(self) -> float:
        return min(self.deadlines.values(), default=math.inf)

    def wait_for(self, spans: Mapping[str, float], now: float) -> None:
        """Starts every wait afresh. One that has been renewed keeps its span."""
        self._limits = {it: limit for it, limit in self._limits.items() if it in spans}
        self.spans = {it: self.spans[it] if it in self._limits else span for it, span in spans.items()}
        self.deadlines = {it: self._restarted(it, now) for it in spans}

    def renew(self, asking: str, span: float, now: float) -> None:
        if asking in self.deadlines:
            self._limits.setdefault(asking, now + span * MOST_SPANS)
            self.spans[asking] = span
            self.deadlines[asking] = self._restarted(asking, now)

    def postpone(self, seconds: float) -> None:
        self.deadlines = {asking: deadline + seconds for asking, deadline in self.deadlines.items()}
        self._limits = {asking: limit + seconds for asking, limit in self._limits.items()}

    def overdue(self, asking: str | None, now: float) -> bool:
        return asking in self.deadlines and now >= self.deadlines[asking]

    def _restarted(self, asking: str, now: float) -> float:
        return min(now + self.spans[asking], self._limits.get(asking, math.inf))
