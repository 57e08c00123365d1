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
    for exposure in exposures:
        tracker.feed(exposure)
        new = [it for it in tracker.dice if max(it.came, it.turned_at) > -math.inf]
        if pending and not any(it in new for it in thrown):  # It was swept up before the wait was over.
            yield pending
            pending = None
        rested = [it for it in new if it.rested_as and (it.resting or not it.seen)]
        if not any(it.seen for it in rested):
            continue
        thrown = rested
        assert tracker.frame is not None
        dice = tuple(sorted((it.die for it in thrown), key=lambda die: die.x))
        nudged = len(thrown) == 1 and thrown[0].came == -math.inf
        pending = FoundThrow(max(it.steady_since for it in thrown), dice, nudged, tracker.frame)
        rolling = any(it.seen and it not in thrown for it in new)
        if exposure.latest - pending.at >= (_WAIT_FOR_REST if rolling else _WAIT_FOR_MORE):
            yield pending
            pending = None
            for tracked in thrown:
                tracked.use_up()
    if pending:
        yield pending
