"""Every throw in a clip or before a camera, when nobody has asked for any."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from vision.cameras.camera import Exposure
from vision.dice import Die, Frame
from vision.tray.tracker import DiceTracker, PictureReader, TrackedDie

# Nothing says how many dice a throw has, so it waits this many seconds for another to join it,
_WAIT_FOR_MORE = 0.35
# and this many for something that is taken for a die and never rests.
_WAIT_FOR_REST = 3.0


@dataclass(frozen=True)
class FoundThrow:
    at: float
    """When its last die came to rest, on the frames' clock."""
    dice: tuple[Die, ...]
    """From left to right."""
    nudged: bool
    """It is one die that already lay there, and has been turned over where it lay."""
    frame: Frame = field(repr=False, compare=False)


def every_throw(reader: PictureReader, exposures: Iterable[Exposure]) -> Iterator[FoundThrow]:
    """Dice that rest in the first frame are a throw."""
    tracker = DiceTracker(reader)
    pending: FoundThrow | None = None
    thrown: list[TrackedDie] = []
    unsettled_at = -math.inf  # A die that has not yet rested may be missed in a frame or two, and come back.
    for exposure in exposures:
        tracker.feed(exposure)
        new = [it for it in tracker.dice if max(it.came, it.turned_at) > -math.inf]
        if pending and not any(it in new for it in thrown):  # It was swept up before the wait was over.
            yield pending
            pending = None
        rested = [it for it in new if it.rested_as and (it.resting or not it.seen)]
        if len(rested) < len(new):
            unsettled_at = exposure.latest
        if not any(it.seen for it in rested):
            continue
        thrown = rested
        assert tracker.frame is not None
        dice = tuple(sorted((it.die for it in thrown), key=lambda die: die.x))
        nudged = len(thrown) == 1 and thrown[0].came == -math.inf
        pending = FoundThrow(max(it.steady_since for it in thrown), dice, nudged, tracker.frame)
        now = exposure.latest
        if now - max(pending.at, unsettled_at) >= _WAIT_FOR_MORE or now - pending.at >= _WAIT_FOR_REST:
            yield pending
            pending = None
            for tracked in thrown:
                tracked.use_up()
    if pending:
        yield pending
