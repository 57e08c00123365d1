"""How long a table with no Keeper waits for people."""

import math
from collections.abc import Mapping

LONGER = 3  # A facedown and a throw of real dice get this many times the usual wait.


class Patience:
    """A deadline for each open asking, by its id. One that has none is waited for without end."""

    def __init__(self) -> None:
        self.spans: dict[str, float] = {}
        self.deadlines: dict[str, float] = {}
        self._renewed: set[str] = set()

    @property
    def deadline(self) -> float:
        return min(self.deadlines.values(), default=math.inf)

    def wait_for(self, spans: Mapping[str, float], now: float) -> None:
        """Starts every wait afresh. One that has been renewed keeps its span."""
        self._renewed &= spans.keys()
        self.spans = {it: self.spans[it] if it in self._renewed else span for it, span in spans.items()}
        self.deadlines = {it: now + span for it, span in self.spans.items()}

    def renew(self, asking: str, span: float, now: float) -> None:
        if asking in self.deadlines:
            self._renewed.add(asking)
            self.spans[asking], self.deadlines[asking] = span, now + span

    def postpone(self, seconds: float) -> None:
        self.deadlines = {asking: deadline + seconds for asking, deadline in self.deadlines.items()}

    def overdue(self, asking: str | None, now: float) -> bool:
        return asking in self.deadlines and now >= self.deadlines[asking]
