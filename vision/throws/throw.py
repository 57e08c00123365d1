"""One throw, followed from its slam to its lift."""

from collections import Counter
from collections.abc import Sequence

from vision.sets import DiceSet
from vision.throws.matching import match
from vision.throws.results import AskedDie, Changed, Reading, Rethrow
from vision.watcher import LIFTED_FOR, Observation, Settled

_FAULT_STANDS_FOR = 0.5  # A cocked die often topples, and a late one is still falling.
_SETTLES_WITHIN = 5.0
_UNSETTLED = Rethrow("unsettled", "The dice did not come to rest under the cup. Throw again.")


class CupThrow:
    """Show it every look after the slam. It reads no clock, and gives each piece of news once."""

    def __init__(self, asked: Sequence[AskedDie], dice_set: DiceSet, after: float) -> None:
        self.outcome: Reading | Rethrow | None = None
        """The latest news. A reading is final."""
        self._asked = tuple(asked)
        self._dice_set = dice_set
        self._after = after
        self._last_cup: Observation | None = None
        self._settled: Settled | None = None
        self._fault: Rethrow | None = None
        self._fault_from = self._rested_at = after
        self._over = False

    def see(self, observed: Observation) -> Reading | Rethrow | Changed | None:
        if self._over or observed.earliest < self._after:
            return None
        if not observed.cup:
            self._over = bool(self._last_cup and observed.latest - self._last_cup.latest >= LIFTED_FOR)
            return self._call(self._fault or _UNSETTLED) if self._over and not self.outcome else None
        if not self._last_cup or observed.settled:
            self._rested_at = observed.latest
        self._last_cup = observed
        if not observed.settled or observed.settled.since < self._after:
            overdue = observed.latest - self._rested_at >= _SETTLES_WITHIN
            return self._call(_UNSETTLED) if overdue and not self.outcome else None
        if observed.settled is not self._settled:
            self._settled = observed.settled
            if news := self._judge(observed.settled, observed.latest):
                return news
        if self._fault and observed.latest - self._fault_from >= _FAULT_STANDS_FOR:
            return self._call(self._fault)
        return None

    def _judge(self, settled: Settled, now: float) -> Reading | Changed | None:
        if isinstance(self.outcome, Reading):
            self._over = _changed(self.outcome.settled, settled)
            return Changed() if self._over else None
        found = match(settled, self._asked, self._dice_set)
        if isinstance(found, Reading):
            self.outcome, self._fault = found, None
            return found
        if found != self._fault:
            self._fault, self._fault_from = found, now
        return None

    def _call(self, rethrow: Rethrow) -> Rethrow | None:
        fresh, self.outcome = rethrow != self.outcome, rethrow
        return rethrow if fresh else None


def _changed(before: Settled, after: Settled) -> bool:
    """Dice that only slide, or that the reader wavers over, have not changed."""
    if len(before.dice) != len(after.dice):
        return True
    was, now = (Counter((die.kind, die.face) for die in each.dice if die.sure) for each in (before, after))
    doubtful = len(before.dice) - was.total()
    return (now - was).total() > doubtful
