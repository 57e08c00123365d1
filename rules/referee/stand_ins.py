"""The fighters in a race who have no seat, and whom the referee slams for."""

import hashlib
import math
from collections.abc import Iterable, Iterator

from rules.ids import fresh_id
from rules.referee.verdict import Judge, Moment, Slammed
from rules.referee.writer import DuelWriter
from rules.store.entries import Planned

STARE_S = (2.0, 6.0)
REACTION_S = (0.3, 0.8)  # To the bell.
OUTDRAWS = 0.7
FORESIGHT_S = 0.01  # How far ahead they vouch that they will not slam, so that no call waits on them.


def plan(who: str, bell: bool, writer: DuelWriter) -> Planned:
    after = writer.dice.uniform(*(REACTION_S if bell else STARE_S))
    planned = Planned(
        who=who, draws_after_s=round(after, 3), outdraws=writer.dice.random() < OUTDRAWS, salt=fresh_id()
    )
    writer.write(planned)
    return planned


class StandIns:
    """Each keeps to a plan that was sealed before the race."""

    def __init__(self, plans: Iterable[Planned]) -> None:
        self.plans = list(plans)
        self._draws: dict[str, float] = {}

    @property
    def digests(self) -> dict[str, str]:
        return {it.who: hashlib.sha256(it.model_dump_json().encode()).hexdigest() for it in self.plans}

    @property
    def deadline(self) -> float:
        return min(self._draws.values(), default=math.inf)

    def start(self, at: float) -> None:
        self._draws = {it.who: at + it.draws_after_s for it in self.plans}

    def postpone(self, seconds: float) -> None:
        self._draws = {who: when + seconds for who, when in self._draws.items()}

    def slams(self, judge: Judge, now: float, tolerance: float) -> Iterator[Slammed]:
        """Those that are due. The judge is told how long the others will hold."""
        for who, when in list(self._draws.items()):
            if when <= now:
                del self._draws[who]
                yield Slammed(who, Moment.exactly(when), None, "referee", when)
            else:
                judge.complete(who, Moment.exactly(min(when, now + tolerance + FORESIGHT_S)))

    def answer_call(self, judge: Judge, outdraw_at: float) -> None:
        for it in self.plans:
            if it.who in self._draws and it.outdraws:
                self._draws[it.who] = min(self._draws[it.who], outdraw_at)
            elif self._draws.pop(it.who, None) is not None:
                judge.holds(it.who)
