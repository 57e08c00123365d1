"""Follows each die in a tray from frame to frame: when it came, whether it rests, and what disturbed it."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from vision import motion
from vision.agreement import join
from vision.cameras.camera import Exposure
from vision.dice import Die, Frame, Readout, View
from vision.sets import colours
from vision.tray import patches
from vision.tray.camera_motion import SAME_PLACE, camera_move, radii_apart, same_face
from vision.tray.vanished import RestingPlace, VanishedDice

# Seconds from one reading to the next.
_READ_WHEN_STILL, _READ_IN_MOTION, _READ_BLIND, _READ_WHEN_IDLE = 0.05, 0.09, 0.2, 5.0
_SEARCH_EVERY = 1.0  # At every scale, in case the camera has been moved.
_BLINK = 0.3  # A die that is missed for no longer than this has not been away.
_PUSHED_FOR = 0.5  # A die that is missing while things move may only be sliding.
_HIDDEN_FOR = 30.0
_TABLE_AFTER = 1.5  # No hand keeps still for this long, so the picture is then of the table.
_PUSHED_RADII, _TIPPED_RADII = 4.0, 2.0
_VIEWS = 3


class _Wait(NamedTuple):
    """It counts readings as well as seconds, so that a slow computer gives a die as many chances."""

    seconds: float
    readings: int


# How long a die must lie unchanged to the pixel or, if the camera is not still, in one place. They are keyed
# by whether it is sure: a doubtful die is given longer, since a later frame may show it better.
_UNCHANGED_FOR = {True: _Wait(0.09, 2), False: _Wait(0.25, 6)}
_IN_PLACE_FOR = {True: _Wait(0.25, _VIEWS), False: _Wait(2.5, 24)}


class PictureReader(Protocol):
    def read_picture(self, frame: Frame, view: View, /, *, radius: float | None) -> Readout: ...


@dataclass(eq=False)
class TrackedDie:
    """One die, for as long as it is in the tray, seen or hidden."""

    view: Die
    """The latest reading, carried along when the camera moves."""
    patch: patches.Patch = field(repr=False)
    came: float
    steady_since: float
    unchanged_since: float
    views: list[Die] = field(repr=False)
    """The last few readings in this place."""
    read_at: deque[float] = field(default_factory=lambda: deque(maxlen=_IN_PLACE_FOR[False].readings))
    rested_as: Die | None = None
    """How it lay when it was last at rest. A die without this is forgotten as soon as it is missed."""
    resting_place: RestingPlace | None = None
    resting: bool = False
    compared: bool = False
    """It has been held against `rested_as` since it came to this place."""
    missed_since: float | None = None
    vacated_since: float | None = None
    slid_at: float = -math.inf
    turned_at: float = -math.inf

    @property
    def seen(self) -> bool:
        return self.missed_since is None

    @property
    def die(self) -> Die:
        """What the last few readings agree on, where it is now. A later blur does not undo a sure reading."""
        agreed = join(self.views, len(self.views))
        if self.compared and self.rested_as and self.rested_as.sure and not agreed.sure:
            agreed = self.rested_as
        return replace(agreed, x=self.view.x, y=self.view.y, radius=self.view.radius)

    def see(self, die: Die, frame: Frame) -> None:
        self.view, self.patch = die, patches.patch(frame, die)
        self.views = [*self.views[1 - _VIEWS :], die]
        self.missed_since = self.vacated_since = None

    @property
    def moved_at(self) -> float:
        return max(self.slid_at, self.turned_at)

    def waited(self, wait: _Wait, since: float, now: float) -> bool:
        return now - since >= wait.seconds and sum(at >= since for at in self.read_at) >= wait.readings

    def start_afresh(self, now: float) -> None:
        """It has moved, so earlier readings say nothing of how it lies."""
        self.views, self.compared = [], False
        self.read_at.clear()
        self.steady_since = self.unchanged_since = now

    def use_up(self) -> None:
        """It has been counted in a throw, so to every other throw it is a die that lay there before."""
        self.came = self.slid_at = self.turned_at = -math.inf


class DiceTracker:
    """Feed it one camera's frames in order, from one thread. It reads no clock, and frames may be skipped."""

    def __init__(self, reader: PictureReader) -> None:
        self.dice: list[TrackedDie] = []
        self.frame: Frame | None = None
        """The last frame that was read."""
        self.radius: float | None = None
        self._reader = reader
        self._anchor: Frame | None = None  # The first thumbnail of the present stillness.
        self._still_from = self._read_at = self._searched_at = self._table_at = -math.inf
        self._still_reads = 0
        self._table: tuple[Frame, Frame] | None = None  # A frame with no hand in it, and its thumbnail.
        self._stock: Frame | None = None  # The frame in which stock was last taken.
        self._vanished = VanishedDice[TrackedDie]()

    def feed(self, exposure: Exposure, *, watching: bool = True, take_stock: bool = False) -> None:
        """Unless `watching`, it reads seldom. `take_stock` remembers the dice that lie in this very frame."""
        frame, now = exposure.frame, exposure.latest
        if self._table and self._table[0].shape != frame.shape:
            self.dice, self.radius, self._table, self._stock, take_stock = [], None, None, None, True
        thumbnail = motion.thumbnail(frame)
        if self._anchor is None or motion.moved(self._anchor, thumbnail, None):
            self._anchor, self._still_from, self._still_reads = thumbnail, now, 0
        long_still = now - self._still_from >= _TABLE_AFTER
        if self._table is None or (long_still and self._table_at <= self._still_from):
            self._table, self._table_at = (frame, thumbnail), now
        idle_read = (
            not watching and long_still and not self._still_reads and now - self._read_at >= _READ_WHEN_IDLE
        )
        if take_stock or idle_read or (watching and now - self._read_at >= self._interval(now)):
            fixed = motion.share_unchanged(self._table[1], thumbnail) > 0.5
            self._follow(frame, self._read(frame, now, take_stock), now, self._table[0] if fixed else None)
        if take_stock or idle_read:
            self._stock = frame.copy()
            for tracked in self.dice:
                tracked.rested_as = tracked.rested_as or tracked.view
                tracked.resting_place = tracked.resting_place or RestingPlace.of(tracked.view, frame)

    def _still(self, now: float) -> bool:
        return now - self._still_from >= _READ_WHEN_STILL

    def _interval(self, now: float) -> float:
        if not self._still(now):
            return _READ_IN_MOTION if self.radius or self.dice else _READ_BLIND
        unrested = any(tracked.seen and not tracked.resting for tracked in self.dice)
        if self._still_reads < (2 * _VIEWS if unrested else 1):
            return _READ_WHEN_STILL
        return _READ_BLIND if unrested else math.inf

    def _read(self, frame: Frame, now: float, thoroughly: bool) -> list[Die]:
        self._read_at = now
        self._still_reads += self._still(now)
        readout = self._reader.read_picture(frame, "above", radius=self.radius)
        search = thoroughly or self._still(now) or now - self._searched_at >= _SEARCH_EVERY
        if self.radius and readout.radius is None and search and self._still_reads < 2:
            self._searched_at = now
            readout = self._reader.read_picture(frame, "above", radius=None)
        self.radius = readout.radius or self.radius
        return [die for die in readout.dice if die.pose != "moving"]

    def _follow(self, frame: Frame, found: list[Die], now: float, table: Frame | None) -> None:
        self.frame = frame
        if move := camera_move([tracked.view for tracked in self.dice], found):
            for tracked in self.dice:
                tracked.view = move.carry(tracked.view)
        lost = list(self.dice)
        for tracked, die in _pair(lost, found, lambda it, die: radii_apart(it.view, die) < SAME_PLACE):
            self._stay(tracked, die, frame, now)
        for tracked, die in _pair(lost, found, _may_have_been_pushed):
            tracked.slid_at = now
            tracked.start_afresh(now)
            tracked.see(die, frame)
        self.dice = [
            tracked for tracked in self.dice if tracked not in lost or self._hidden(tracked, frame, now)
        ]
        self.dice += [self._newcomer(die, frame, now) for die in found]
        if self._still(now) and self._vanished.forget_if_bare(frame, [it.view for it in self.dice]):
            self._stock = None  # It is out of date: a die might be thrown to that very place.
        for tracked in self.dice:
            if tracked.seen:
                tracked.unchanged_since = min(tracked.unchanged_since, self._still_from)
                _judge_rest(tracked, frame, now, table)

    def _stay(self, tracked: TrackedDie, die: Die, frame: Frame, now: float) -> None:
        unchanged = patches.unmoved(tracked.patch, patches.patch(frame, tracked.view))
        was_away = tracked.missed_since is not None and now - tracked.missed_since > _BLINK
        shown = next((view for view in reversed(tracked.views) if view.sure), None)
        other_face = die.sure and shown is not None and not same_face(shown, die)
        # A 30 and a 70 differ by very few of a patch's pixels.
        if not unchanged or (was_away and other_face):
            tracked.unchanged_since = now
            if was_away or other_face:
                tracked.start_afresh(now)
            # It was covered, and what now lies in its place looks different, however doubtful its face.
            if was_away and self._still(now) and tracked.rested_as and not same_face(tracked.rested_as, die):
                tracked.turned_at = now
        tracked.see(die, frame)

    def _hidden(self, tracked: TrackedDie, frame: Frame, now: float) -> bool:
        """Whether a die that was not found may still be there."""
        if tracked.missed_since is None:
            tracked.missed_since = now
        if tracked.rested_as is None:
            return now - tracked.missed_since < _READ_IN_MOTION and not self._still(now)
        here = patches.patch(frame, tracked.view)
        if not (patches.vacated(tracked.patch, here) or patches.shows_bare_table(frame, tracked.patch)):
            tracked.vacated_since = None
            return now - tracked.missed_since < _HIDDEN_FOR
        if tracked.vacated_since is None:
            tracked.vacated_since = now
        if not self._still(now) and now - tracked.vacated_since < _PUSHED_FOR:
            return True
        if tracked.resting_place:
            self._vanished.add(tracked.resting_place, tracked)
        return False

    def _newcomer(self, die: Die, frame: Frame, now: float) -> TrackedDie:
        if returned := self._vanished.claim(die, frame):
            returned.views = []
            returned.read_at.clear()
            returned.see(die, frame)
            return returned
        patch = patches.patch(frame, die)
        overlooked = self._stock is not None and patches.unmoved(patches.patch(self._stock, die), patch)
        return TrackedDie(die, patch, -math.inf if overlooked else now, now, now, [die])


def _pair(
    lost: list[TrackedDie], found: list[Die], fits: Callable[[TrackedDie, Die], bool]
) -> Sequence[tuple[TrackedDie, Die]]:
    """Takes out of both lists the pairs that fit, the nearest first."""
    pairs = []
    fitting = [(tracked, die) for tracked in lost for die in found if fits(tracked, die)]
    for tracked, die in sorted(fitting, key=lambda pair: radii_apart(pair[0].view, pair[1])):
        if tracked in lost and die in found:
            lost.remove(tracked)
            found.remove(die)
            pairs.append((tracked, die))
    return pairs


def _may_have_been_pushed(tracked: TrackedDie, die: Die) -> bool:
    was = tracked.rested_as
    if was is None or not _same_die(was, die):
        return False
    return radii_apart(tracked.view, die) < (_PUSHED_RADII if same_face(was, die) else _TIPPED_RADII)


def _same_die(one: Die, other: Die) -> bool:
    return one.kind == other.kind and colours.distance(one.colour, other.colour) <= colours.APART


def _judge_rest(tracked: TrackedDie, frame: Frame, now: float, table: Frame | None) -> None:
    die = tracked.die
    tracked.read_at.append(now)
    unchanged = tracked.waited(_UNCHANGED_FOR[die.sure], tracked.unchanged_since, now)
    in_place = tracked.waited(_IN_PLACE_FOR[die.sure], tracked.steady_since, now)
    in_a_hand = table is not None and patches.held(patches.patch(table, die), tracked.patch)
    tracked.resting = (unchanged or in_place) and not in_a_hand
    if not tracked.resting:
        return
    was = tracked.rested_as
    # A doubtful face proves no change, unless the die has also left its place.
    proven = was is not None and ((was.sure and die.sure) or tracked.slid_at >= tracked.steady_since)
    if was and proven and not same_face(was, die) and not tracked.compared:
        if _same_die(was, die):
            tracked.turned_at = now
        else:
            tracked.came = tracked.steady_since
    if die.sure or was is None or not was.sure or not tracked.compared:
        tracked.rested_as = die
    if not tracked.compared:
        tracked.compared, tracked.resting_place = True, RestingPlace.of(die, frame)
