"""Gives each throw that is wanted the dice that were thrown for it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import cv2

from vision.cameras.camera import Exposure
from vision.dice import Die, Frame
from vision.sets import DiceSet
from vision.throws import AskedDie, TooFewDiceError, TopReading, match_from_above
from vision.tray.tracker import DiceTracker, PictureReader, TrackedDie

Half = Literal["left", "right"]
Put = TypeVar("Put")

_WAIT_FOR_OTHERS = 3.0  # Seconds. Something that is taken for a die may never come to rest.
_WATCHED_AFTER = 8.0  # Seconds for which a throw that is no longer wanted is still watched for a nudge.
_NUDGE_AFTER = 0.5  # A moved die must lie for this long, since it may prove to be part of the next throw.
_DARK, _GLARING = 35, 235  # The picture's mean level.
_LEAST_RADIUS_PX = 18
_MOST_RADIUS = 0.2  # As a share of the picture's shorter side.


@dataclass(frozen=True)
class WantedThrow:
    """Only dice that come into view after the first frame that it is given with can be this throw."""

    id: str
    dice: tuple[AskedDie, ...]
    dice_set: DiceSet = field(default_factory=DiceSet)
    half: Half | None = None
    thrown: bool = True
    """False while its player is still in a facedown, when dice may be dropped and picked up again."""
    since: float = -math.inf
    """When it was asked for. A frame from before then, which had waited in the camera, does not begin it."""


@dataclass(eq=False)
class TrayThrow:
    """How one wanted throw stands."""

    after: float
    wanted_at: float
    reading: TopReading | None = None
    """The first that is whole is final."""
    nudged: bool = False
    """One of its dice was moved after it had come to rest."""
    hint: str | None = None
    """Why the dice in view do not count."""
    counted: tuple[TrackedDie, ...] = field(default=(), repr=False)
    whole_since: float = math.inf
    _put: tuple[bool, Any] | None = field(default=None, repr=False)

    def put_as(self, convert: Callable[[TopReading, bool], Put]) -> Put | None:
        """Converts the reading and `nudged`, and keeps the result, since making a picture is dear."""
        if self.reading and (self._put is None or self._put[0] != self.nudged):
            self._put = self.nudged, convert(self.reading, self.nudged)
        return self._put[1] if self._put else None


@dataclass(frozen=True)
class TrayReport:
    throws: Mapping[str, TrayThrow]
    """Those that are wanted, and those that were read and have lately been."""
    dice: tuple[Die, ...]
    """All that are in view, old and new."""
    advice: str | None
    """What is wrong with the light or the distance."""

    @property
    def nudged(self) -> frozenset[str]:
        return frozenset(name for name, throw in self.throws.items() if throw.nudged)


class Tray:
    """One camera over a table. Feed it frames in order, from one thread, each with all that is wanted."""

    def __init__(self, reader: PictureReader) -> None:
        self._tracker = DiceTracker(reader)
        self._throws: dict[str, TrayThrow] = {}

    def feed(self, exposure: Exposure, wanted: Sequence[WantedThrow] = ()) -> TrayReport:
        """Where the same dice would do for two throws, the earlier in `wanted` has them."""
        wanted = [each for each in wanted if each.since <= exposure.earliest]
        now, fresh = exposure.latest, any(each.id not in self._throws for each in wanted)
        self._throws = {
            name: throw
            for name, throw in self._throws.items()
            if throw.reading and now - throw.wanted_at < _WATCHED_AFTER
        } | {each.id: self._throws.get(each.id) or TrayThrow(now, now) for each in wanted}
        self._tracker.feed(exposure, watching=bool(self._throws), take_stock=fresh)
        for each in wanted:
            throw = self._throws[each.id]
            throw.wanted_at = now
            if each.thrown and not throw.reading:
                self._look_for(each, throw, now)
        for throw in self._throws.values():
            throw.nudged |= any(_lies_nudged(it, throw, now) for it in throw.counted)
        seen = [tracked for tracked in self._tracker.dice if tracked.seen]
        resting = [tracked.rested_as or tracked.view for tracked in seen if tracked.resting or not wanted]
        return TrayReport(self._throws, tuple(it.view for it in seen), advice(exposure.frame, resting))

    def _look_for(self, wanted: WantedThrow, throw: TrayThrow, now: float) -> None:
        frame = self._tracker.frame
        assert frame is not None, "Stock was taken when the throw was first wanted."
        seen = [tracked for tracked in self._tracker.dice if tracked.seen]
        ours = [tracked for tracked in seen if wanted.half in (None, _half(tracked.view, frame))]
        new = [tracked for tracked in ours if tracked.came > throw.after]
        pushed = [it for it in ours if it not in new and it.moved_at > throw.after]
        reading, throw.hint = _match(wanted, frame, new, [])
        turned = [tracked for tracked in pushed if tracked.turned_at > throw.after]
        if reading is None and pushed and (new or turned):
            # A cup may put dice back where the last ones lay. Two new faces are a throw; one may be a push.
            reading, throw.hint = _match(wanted, frame, new + pushed, pushed if len(turned) < 2 else [])
        if reading is None:
            throw.whole_since = math.inf
            if not any(tracked.resting for tracked in new):
                throw.hint = (
                    "Those dice lay there already. Pick them up and throw." if ours and not new else None
                )
            return
        throw.whole_since = min(throw.whole_since, now)
        rolling = any(not it.resting and _may_count(it.view, wanted) for it in new + pushed)
        if not rolling or now - throw.whole_since >= _WAIT_FOR_OTHERS:
            places = {(result.die.x, result.die.y) for result in reading.dice}
            throw.counted = tuple(it for it in new + pushed if (it.view.x, it.view.y) in places)
            throw.reading, throw.nudged = (
                reading,
                any(it.turned_at > it.came for it in throw.counted if it in new),
            )
            for tracked in new + pushed:
                tracked.use_up()
            for earlier in self._throws.values():
                if earlier is not throw:
                    earlier.counted = tuple(it for it in earlier.counted if it not in throw.counted)


def _lies_nudged(tracked: TrackedDie, throw: TrayThrow, now: float) -> bool:
    """Dice that are being scooped up move too, but do not come to rest again."""
    lies = tracked.seen and tracked.resting and now - tracked.unchanged_since >= _NUDGE_AFTER
    return lies and tracked.moved_at > throw.after


def _match(
    wanted: WantedThrow, frame: Frame, tracked: list[TrackedDie], doubted: list[TrackedDie]
) -> tuple[TopReading | None, str | None]:
    dice = {each: each.die for each in tracked if each.resting}
    moved = [die for each, die in dice.items() if each in doubted]
    try:
        return match_from_above(list(dice.values()), frame, wanted.dice, wanted.dice_set, moved), None
    except TooFewDiceError as fault:
        return None, str(fault)


def _half(die: Die, frame: Frame) -> Half:
    return "left" if die.x < frame.shape[1] / 2 else "right"


def _may_count(die: Die, wanted: WantedThrow) -> bool:
    return not die.sure or any(each.fits(die.kind) for each in wanted.dice)


def advice(frame: Frame, dice: Sequence[Die]) -> str | None:
    """The one thing that would most help a camera above the dice to read them."""
    level = sum(cv2.mean(cv2.resize(frame, (32, 24), interpolation=cv2.INTER_NEAREST))) / 3
    radius = sorted(die.radius for die in dice)[len(dice) // 2] if dice else None
    if radius and radius < _LEAST_RADIUS_PX:
        return "The dice look small. Bring the camera closer."
    if radius and radius > _MOST_RADIUS * min(frame.shape[:2]):
        return "The dice fill the picture. Move the camera back."
    if dice and all(die.sure for die in dice):
        return None
    if level < _DARK:
        return "The picture is dark. Put a lamp beside the dice."
    if level > _GLARING:
        return "The picture is too bright. Throw on a darker cloth."
    return "Some dice are hard to read. Point the camera straight down, away from glare." if dice else None
