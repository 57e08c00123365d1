"""Waits for one cup to land: says when it did and, until then, how long it surely has not.

`complete` is a promise that the referee calls the draw on. So it stops at anything that may yet prove to
be the landing, and where switch and camera disagree the landing's interval takes in both.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hub.seat.switches import CupSwitches
from rules.wire.clock import Interval
from rules.wire.seats import Slam
from vision.watcher import Observation

# A tilted cup rocks flat within this time of its first touch, and until then the deck can look bare.
SEATING_S = 0.015
# A cup on its way down looks landed for its last 20 mm, which take this long in a gentle slam.
APPROACH_S = 0.03
# A cup that has landed can be in the air again for this long.
BOUNCE_S = 0.06
# A feint can come close enough to fool the camera. So with no switch a cup must stay this long,
STAY_S = 0.09
# and this long to overrule a switch that felt nothing,
OVERRULE_S = 0.25
# by when its tilt switch has come to rest, or it is some other cup.
WRONG_CUP_S = 0.6
# A cup that the reader misses is known by its dice, which lie still enough to be seen within this time.
TUMBLE_S = 0.6
# How stale the news of a landing can be, and still belong to this wait.
BACKLOG_S = 0.2


@dataclass(frozen=True, slots=True)
class WrongCup:
    """A cup stands on the deck, but the switches of this seat's cup say that it is another."""


@dataclass(slots=True)
class _Sighting:
    """An unbroken run of frames with a cup in them."""

    came: Interval
    first: Observation
    until: float


class Landing:
    """The wait for one cup, from the moment that its seat is ready. `slam` makes the seat's message."""

    def __init__(
        self, switches: CupSwitches | None, vouch_s: float, slam: Callable[..., Slam], now: float
    ) -> None:
        self._slam = slam
        self._switches = switches
        self._vouch_s = vouch_s
        self.complete = now - BACKLOG_S
        self._cleared = self.complete  # Whatever ended before this was no landing.
        self._absent_at = -math.inf  # The reader saw no cup,
        self._uncovered_at = -math.inf  # and nothing like one can have stood there unrecognised.
        self._closures: list[Interval] = []
        self._sightings: list[_Sighting] = []
        self._standing: _Sighting | None = None
        self._wrong_cup = False
        self._unexplained = math.inf  # A closure that the camera could neither vouch for nor rule out.

    def close(self, closure: Interval) -> None:
        if closure.latest >= max(self._cleared, self.complete):
            self._closures.append(closure)

    def see(self, observed: Observation) -> None:
        if not observed.cup:
            self._see_no_cup(observed)
        elif self._standing:
            self._standing.until = observed.latest
        elif not self._wrong_cup:
            since = self._uncovered_at if observed.cup_shaped else self._absent_at
            came = Interval(since, observed.latest + APPROACH_S)
            self._standing = _Sighting(came, observed, observed.latest)
            self._sightings.append(self._standing)

    def _see_no_cup(self, observed: Observation) -> None:
        self._standing, self._wrong_cup = None, False
        self._absent_at = observed.earliest - SEATING_S
        self._uncovered_at = max(self._uncovered_at, self._absent_at - TUMBLE_S * observed.cup_shaped)
        if not observed.clear and self._switches and self._switches.works and self._switches.touching:
            # A doubtful frame is not believed against a shut rim. Better a stall than a wrong call.
            if self._closures and observed.earliest > self._closures[-1].latest + self._vouch_s:
                self._unexplained = min(self._unexplained, self._closures[0].earliest)
            return
        # What looks like a hand may be a hand around the cup, so it takes longer to rule a closure out.
        grace = BOUNCE_S if observed.cover == "bare" else self._vouch_s
        self._cleared = max(self._cleared, observed.earliest - grace)
        self._closures = [closure for closure in self._closures if closure.latest >= self._cleared]
        self._sightings = [seen for seen in self._sightings if seen.until >= self._cleared]

    def judge(self, deck_works: bool) -> Slam | WrongCup | None:
        """Call it after each piece of news, saying whether the camera works."""
        switches = self._switches if self._switches and self._switches.works else None
        suspects = [closure.earliest for closure in self._closures]
        suspects += [sighting.came.earliest for sighting in self._sightings]
        if deck_works:
            # Closures are still to come from a cup that is silent, but the frames rule out older ones.
            unheard = max(self._cleared, self._switches.complete) if self._switches else math.inf
            absent = self._absent_at if switches else self._uncovered_at
            self._promise(min(absent, unheard, *suspects))
            return self._by_camera(self._standing, switches) if self._standing else None
        if self._closures:
            return self._landed(self._closures[0].earliest, self._closures[-1].latest, "switch")
        if switches:
            self._promise(min([switches.in_the_air_until, *suspects]))
        return None

    def _promise(self, until: float) -> None:
        self.complete = max(self.complete, min(until, self._unexplained))

    def _by_camera(self, standing: _Sighting, switches: CupSwitches | None) -> Slam | WrongCup | None:
        if self._closures:
            closure, seen = self._closures[0], self._sightings[0]
            agree = closure.latest >= seen.came.earliest and closure.earliest <= seen.came.latest
            in_time = seen.first.earliest <= closure.latest + self._vouch_s + TUMBLE_S * seen.first.cup_shaped
            if agree and in_time and math.isfinite(closure.width):
                return self._landed(*closure, "switch")
            return self._landed(self.complete, max(standing.came.latest, self._closures[-1].latest), "frames")
        return self._with_no_closure(standing, switches)

    def _with_no_closure(self, standing: _Sighting, switches: CupSwitches | None) -> Slam | WrongCup | None:
        since = self.complete if switches else self._sightings[0].came.earliest
        by_frames = self._landed(since, standing.came.latest, "frames")
        stayed = standing.until - standing.first.latest
        if switches is None:
            return by_frames if stayed >= STAY_S else None
        heard = switches.complete - standing.first.latest >= OVERRULE_S
        if heard and stayed >= OVERRULE_S and switches.could_be_down:
            return by_frames
        if stayed < WRONG_CUP_S:
            return None
        if not heard:  # A cup that has fallen silent cannot disown the landing.
            return by_frames
        self._standing, self._wrong_cup = None, True
        return WrongCup()

    def _landed(self, earliest: float, latest: float, timed_by: Literal["switch", "frames"]) -> Slam:
        earliest = min(earliest, self._unexplained)
        return self._slam(
            earliest=max(earliest, self.complete), latest=max(latest, self.complete), timed_by=timed_by
        )
