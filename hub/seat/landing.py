"""Waits for one cup to land: says when it did and, until then, how long it surely has not.

`complete` is a promise that the referee calls the draw on. So it stops at anything that may yet prove to
be the landing, and where switch and camera disagree the landing's interval takes in both.
"""

import math
from dataclasses import dataclass
from typing import Literal

from hub.seat.rim import Rim
from rules.wire.clock import Interval
from vision.watcher import Look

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
STRANGER_S = 0.6
# How stale the news of a landing can be, and still belong to this wait.
BACKLOG_S = 0.2


@dataclass(frozen=True, slots=True)
class Landed:
    earliest: float
    latest: float
    timed_by: Literal["switch", "frames"]


@dataclass(frozen=True, slots=True)
class Stranger:
    """A cup stands on the deck, but the switches of this seat's cup say that it is another."""


@dataclass(slots=True)
class _Sighting:
    """An unbroken run of frames with a cup in them."""

    came: Interval
    first: Look
    until: float


class Landing:
    def __init__(self, rim: Rim | None, vouch_s: float, now: float) -> None:
        self._rim = rim
        self._vouch_s = vouch_s
        self.complete = now - BACKLOG_S
        self._cleared = self.complete  # Whatever ended before this was no landing.
        self._absent_at = -math.inf
        self._closures: list[Interval] = []
        self._sightings: list[_Sighting] = []
        self._standing: _Sighting | None = None
        self._stranger = False
        self._unexplained = math.inf  # A closure that the camera could neither vouch for nor rule out.

    def close(self, closure: Interval) -> None:
        if closure.latest >= max(self._cleared, self.complete):
            self._closures.append(closure)

    def see(self, look: Look) -> None:
        if not look.cup:
            self._see_no_cup(look)
        elif self._standing:
            self._standing.until = look.latest
        elif not self._stranger:
            came = Interval(self._absent_at, look.latest + APPROACH_S)
            self._standing = _Sighting(came, look, look.latest)
            self._sightings.append(self._standing)

    def _see_no_cup(self, look: Look) -> None:
        self._standing, self._stranger = None, False
        self._absent_at = look.earliest - SEATING_S
        if not look.clear and self._rim and self._rim.works and self._rim.touching:
            # A doubtful frame is not believed against a shut rim. Better a stall than a wrong call.
            if self._closures and look.earliest > self._closures[-1].latest + self._vouch_s:
                self._unexplained = min(self._unexplained, self._closures[0].earliest)
            return
        # What looks like a hand may be a hand around the cup, so it takes longer to rule a closure out.
        grace = BOUNCE_S if look.cover == "bare" else self._vouch_s
        self._cleared = max(self._cleared, look.earliest - grace)
        self._closures = [closure for closure in self._closures if closure.latest >= self._cleared]
        self._sightings = [seen for seen in self._sightings if seen.until >= self._cleared]

    def judge(self, sighted: bool) -> Landed | Stranger | None:
        """Call it after each piece of news, saying whether the camera works."""
        rim = self._rim if self._rim and self._rim.works else None
        suspects = [closure.earliest for closure in self._closures]
        suspects += [sighting.came.earliest for sighting in self._sightings]
        if sighted:
            # Closures are still to come from a cup that is silent, but the frames rule out older ones.
            unheard = max(self._cleared, self._rim.complete) if self._rim else math.inf
            self._promise(min(self._absent_at, unheard, *suspects))
            return self._by_camera(self._standing, rim) if self._standing else None
        if self._closures:
            return self._landed(self._closures[0].earliest, self._closures[-1].latest, "switch")
        if rim:
            self._promise(min([rim.aloft_until, *suspects]))
        return None

    def _promise(self, until: float) -> None:
        self.complete = max(self.complete, min(until, self._unexplained))

    def _by_camera(self, standing: _Sighting, rim: Rim | None) -> Landed | Stranger | None:
        if self._closures:
            closure, seen = self._closures[0], self._sightings[0]
            agree = closure.latest >= seen.came.earliest and closure.earliest <= seen.came.latest
            in_time = seen.first.earliest <= closure.latest + self._vouch_s
            if agree and in_time and math.isfinite(closure.width):
                return self._landed(*closure, "switch")
            return self._landed(self.complete, max(standing.came.latest, self._closures[-1].latest), "frames")
        return self._with_no_closure(standing, rim)

    def _with_no_closure(self, standing: _Sighting, rim: Rim | None) -> Landed | Stranger | None:
        by_frames = self._landed(self.complete, standing.came.latest, "frames")
        stayed = standing.until - standing.first.latest
        if rim is None:
            return by_frames if stayed >= STAY_S else None
        heard = rim.complete - standing.first.latest >= OVERRULE_S
        if heard and stayed >= OVERRULE_S and rim.could_be_down:
            return by_frames
        if stayed < STRANGER_S:
            return None
        if not heard:  # A cup that has fallen silent cannot disown the landing.
            return by_frames
        self._standing, self._stranger = None, True
        return Stranger()

    def _landed(self, earliest: float, latest: float, timed_by: Literal["switch", "frames"]) -> Landed:
        earliest = min(earliest, self._unexplained)
        return Landed(max(earliest, self.complete), max(latest, self.complete), timed_by)
