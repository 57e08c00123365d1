"""Who drew first. A slam is an interval, and only what the intervals prove is ever called."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from operator import le
from typing import Self

from rules.games.asks import RaceResult
from rules.wire.clock import ClockBound, Interval
from rules.wire.public import Timing, Verdict

REFEREE = ""  # The name of the referee's own clock.


@dataclass(frozen=True, slots=True)
class Moment:
    """One instant, bounded on the clock that stamped it and on the referee's."""

    clock: str
    there: Interval
    here: Interval
    guess: float  # On the referee's clock.

    @classmethod
    def exactly(cls, now: float) -> Self:
        return cls(REFEREE, Interval(now, now), Interval(now, now), now)

    @classmethod
    def through(cls, clock: str, bound: ClockBound, there: Interval, input_delay: float = 0.0) -> Self:
        """A key or touch is stamped up to `input_delay` late, which matters only against another device."""
        here = Interval(
            bound.to_ours(there.earliest).earliest - input_delay, bound.to_ours(there.latest).latest
        )
        return cls(clock, there, here, here.middle)

    def likeliest(self, bound: ClockBound) -> Self:
        """With a better guess, which is too slow to make for every report."""
        return replace(self, guess=bound.best_guess(self.there.middle))

    def after(self, seconds: float) -> "Moment":
        there, here = (
            Interval(span.earliest + seconds, span.latest + seconds) for span in (self.there, self.here)
        )
        return Moment(self.clock, there, here, self.guess + seconds)

    def beside(self, other: "Moment") -> tuple[Interval, Interval]:
        """Both, on the clock that compares them best. A shared clock leaves its link out."""
        return (self.there, other.there) if self.clock == other.clock else (self.here, other.here)


@dataclass(frozen=True, slots=True)
class Slammed:
    who: str
    moment: Moment
    seat: str | None
    timed_by: str
    arrived: float


class Judge:
    """Judges one race from slams and reports of completeness, in whatever order they arrive."""

    def __init__(
        self,
        entrants: Iterable[str],
        *,
        armed: float,
        window: float,
        tolerance: float,
        bell: float | None = None,
    ) -> None:
        self._armed = armed
        self._window = window
        self._tolerance = tolerance
        self.bell = bell
        self._pauses: list[Interval] = []  # When the referee could not listen.
        self._untimed: list[str] = []
        self._holding: dict[str, Moment | None] = dict.fromkeys(entrants)  # Each is complete up to then.
        self._slams: list[Slammed] = []
        self.false_starts: list[Slammed] = []
        self.leaders: list[Slammed] = []  # Empty until the call, and never changed after it.

    @classmethod
    def after(cls, call: Verdict, entrants: Iterable[str], now: float, window: float) -> Self:
        """Takes up an announced call as if the leading slam had just landed."""
        armed = now - min(it.latest_ms for it in call.slams if it.who in call.leaders) / 1000
        bell = None if call.bell_ms is None else armed + call.bell_ms / 1000
        judge = cls(entrants, armed=armed, window=window, tolerance=call.tolerance_ms / 1000, bell=bell)
        for it in call.slams:
            here = Interval(armed + it.earliest_ms / 1000, armed + it.latest_ms / 1000)
            there = Interval(here.earliest, here.latest - it.link_ms / 1000)
            moment = Moment(f"{it.who} before the restart", there, here, here.middle)
            slam = Slammed(it.who, moment, it.seat, it.timed_by, armed + it.arrived_ms / 1000)
            (judge.false_starts if it.who in call.false_starts else judge._slams).append(slam)
            del judge._holding[it.who]
        judge.leaders = [slam for slam in judge._slams if slam.who in call.leaders]
        return judge

    @property
    def holding(self) -> list[str]:
        return list(self._holding)

    def slam(self, slam: Slammed) -> None:
        if slam.who not in self._holding:
            return
        del self._holding[slam.who]
        if self._jumps_the_bell(slam.moment):
            self.false_starts.append(slam)
        else:
            self._slams.append(slam)
            self._slams.sort(key=lambda each: each.moment.guess)
        self._call()

    def admit(self, who: str) -> None:
        """Counts an outdraw that cannot be timed, unless that cup was surely held through the window."""
        if who in self.lagging:
            del self._holding[who]
            self._untimed.append(who)

    def holds(self, who: str) -> None:
        self.complete(who, Moment.exactly(math.inf))

    def pause(self, span: Interval) -> None:
        """The window stands still for that time."""
        if self._pauses and span.earliest <= self._pauses[-1].latest + 1e-6:
            span = Interval(self._pauses.pop().earliest, span.latest)
        self._pauses.append(span)

    def held_until(self, who: str) -> float:
        """On the referee's clock, a time before which that cup surely had not landed."""
        until = self._holding.get(who)
        return max(self._armed, until.here.earliest) if until else self._armed

    def overturns(self, moment: Moment, leaders: Collection[str]) -> bool:
        """Whether a slam then was a fair draw, and surely before those of the leaders."""
        theirs = [slam.moment for slam in self._slams if slam.who in leaders]
        fair = moment.here.latest >= self._armed and not self._jumps_the_bell(moment)
        return fair and bool(theirs) and all(self._before(moment, it) for it in theirs)

    def contradicts(self, who: str, slam: Moment) -> bool:
        """Whether that seat has already reported that it had no slam by then."""
        until = self._holding.get(who)
        return until is not None and self._before(slam, until)

    def complete(self, who: str, until: Moment) -> None:
        known = self._holding.get(who)
        if who in self._holding and (known is None or le(*(it.earliest for it in known.beside(until)))):
            self._holding[who] = until
            self._call()

    @property
    def horizon(self) -> Moment | None:
        """What everyone still holding must be complete past: the leading slam, and then the window's end."""
        if self.leaders:
            lead, lasts = self.leaders[0].moment, self._window
            for pause in self._pauses:
                if pause.earliest < lead.guess + lasts:
                    lasts += max(0.0, pause.latest - max(pause.earliest, lead.guess))
            return lead.after(lasts)
        return self._slams[0].moment if self._slams else None

    @property
    def lagging(self) -> list[str]:
        horizon = self.horizon
        if horizon is None:
            return []
        return [
            who for who, until in self._holding.items() if until is None or not self._before(horizon, until)
        ]

    @property
    def result(self) -> RaceResult | None:
        """Known once all have slammed, or all who have not are complete past the window."""
        if self._holding and (not self.leaders or self.lagging):
            return None
        return RaceResult(
            first=self._first,
            slammed=[slam.who for slam in self._in_time()] + self._untimed,
            false_starts=[slam.who for slam in self.false_starts],
        )

    def verdict(self) -> Verdict:
        slams = self._in_time()
        gap, uncertainty = _gap(slams[0].moment, slams[1].moment) if len(slams) > 1 else (None, None)
        return Verdict(
            first=self._first,
            leaders=tuple(slam.who for slam in self.leaders),
            gap_ms=gap,
            uncertainty_ms=uncertainty,
            tolerance_ms=_ms(self._tolerance),
            slams=tuple(self._timing(slam) for slam in self.false_starts + slams),
            false_starts=tuple(slam.who for slam in self.false_starts),
            bell_ms=None if self.bell is None else _ms(self.bell - self._armed),
        )

    @property
    def _first(self) -> str | None:
        return self.leaders[0].who if len(self.leaders) == 1 else None

    def _jumps_the_bell(self, moment: Moment) -> bool:
        return self.bell is not None and moment.here.latest < self.bell

    def _before(self, one: Moment, other: Moment) -> bool:
        early, late = one.beside(other)
        return early.latest + self._tolerance < late.earliest

    def _call(self) -> None:
        if self._slams and not self.leaders and not self.lagging:
            self.leaders = [
                slam
                for slam in self._slams
                if not any(self._before(it.moment, slam.moment) for it in self._slams)
            ]

    def _in_time(self) -> list[Slammed]:
        """The leaders, then the outdrawers. A slam that may have made the window is taken to have."""
        closes = self.horizon
        if closes is None:
            return []
        rest = (slam for slam in self._slams if slam not in self.leaders)
        return self.leaders + [slam for slam in rest if not self._before(closes, slam.moment)]

    def _timing(self, slam: Slammed) -> Timing:
        moment = slam.moment
        return Timing(
            who=slam.who,
            seat=slam.seat,
            timed_by=slam.timed_by,
            earliest_ms=_ms(moment.here.earliest - self._armed),
            latest_ms=_ms(moment.here.latest - self._armed),
            link_ms=_ms(moment.here.width - moment.there.width),
            arrived_ms=_ms(slam.arrived - self._armed),
        )


def _gap(one: Moment, other: Moment) -> tuple[float, float]:
    early, late = one.beside(other)
    gap = late.middle - early.middle if one.clock == other.clock else other.guess - one.guess
    least, most = late.earliest - early.latest, late.latest - early.earliest
    return _ms(abs(gap)), _ms(max(gap - least, most - gap))


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 3) + 0.0  # Adding zero turns -0.0 into 0.0.
