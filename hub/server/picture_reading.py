"""The reading process's side of `dice_reader`. It keeps the models, and each browser's tray."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2

from hub.seat.shown_dice import asked_dice, from_above
from rules.games.asks import Die
from rules.web.dice_reader import DiceWanted, DieInView, FrameRead
from rules.wire.seats import ShownDice
from vision import throws
from vision.cameras import Exposure
from vision.images import load_picture
from vision.reader import Reader
from vision.render import Rig, Toss, render
from vision.sets import DiceSet
from vision.tray import Tray, WantedThrow

MOST_TRAYS = 32  # Each holds a few frames. One that is let go starts afresh.


@cache
def _reader() -> Reader:
    cv2.setNumThreads(1)
    return Reader()


@lru_cache(maxsize=MOST_TRAYS)
def _tray(_camera: str) -> Tray:
    return Tray(_reader())


def get_ready() -> None:
    """Reads a rendered die, since the models, fonts and picture formats are all loaded on first use."""
    frame = render(Rig(table=True, size=(320, 240), view_mm=80), [Toss("d6", 1)], cover="bare").frame
    read_photograph(cv2.imencode(".bmp", frame)[1].tobytes(), DiceWanted("", (Die(6),), None))


def read_photograph(picture: bytes, wanted: DiceWanted) -> ShownDice:
    asked, dice_set = asked_dice(wanted.dice), DiceSet.load(wanted.dice_set)
    return from_above(throws.read_photograph(_reader(), load_picture(picture).frame, asked, dice_set))


def read_frame(camera: str, picture: bytes, at: float, wanted: Sequence[DiceWanted]) -> FrameRead:
    frame = load_picture(picture).frame
    sought = [
        WantedThrow(it.ask, asked_dice(it.dice), DiceSet.load(it.dice_set), it.half, thrown=not it.racing)
        for it in wanted
    ]
    report, (height, width) = _tray(camera).feed(Exposure(frame, at, at), sought), frame.shape[:2]
    return FrameRead(
        shown={ask: shown for ask, throw in report.throws.items() if (shown := throw.put_as(from_above))},
        hints={ask: throw.hint for ask, throw in report.throws.items() if throw.hint},
        nudged=report.nudged,
        dice=[
            DieInView(x=it.x / width, y=it.y / height, radius=it.radius / width, sure=it.sure)
            for it in report.dice
        ],
        advice=report.advice,
    )
