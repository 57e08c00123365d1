"""The evidence of a throw on a deck: the one picture that may leave its hub."""

from dataclasses import replace
from functools import cache
from typing import cast

import cv2
import numpy as np

from vision.annotate import annotate
from vision.dice import Die, Frame
from vision.throws.results import DieResult, Reading

_WIDTH, _HEIGHT = 600, 480
_RADIUS = 200  # Leaves room round the cup for the labels.
WITHIN_RIM = 0.92  # Allows for error in where the rim was found.
SURROUND = (16, 20, 28)


def picture(reading: Reading) -> bytes:
    """A labelled JPEG of the inside of the cup alone, since beyond its rim the deck looks up at faces."""
    cup = reading.settled.cup
    scale = _RADIUS / (WITHIN_RIM * cup.radius)
    left, top = _WIDTH / 2 - scale * cup.x, _HEIGHT / 2 - scale * cup.y
    move = np.array([[scale, 0, left], [0, scale, top]])
    canvas = cv2.warpAffine(reading.settled.frame, move, (_WIDTH, _HEIGHT), borderValue=SURROUND)
    cv2.copyTo(*_surround(), canvas)
    dice = [
        replace(die, x=left + scale * die.x, y=top + scale * die.y, radius=scale * die.radius)
        for die in map(_as_counted, reading.dice)
    ]
    return as_jpeg(annotate(cast(Frame, canvas), dice))


def as_jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()


@cache
def _surround() -> tuple[Frame, Frame]:
    """A plain sheet, and the mask of all that it covers."""
    rows, columns = np.ogrid[:_HEIGHT, :_WIDTH]
    outside = np.hypot(rows - _HEIGHT / 2, columns - _WIDTH / 2) > _RADIUS
    return np.full((_HEIGHT, _WIDTH, 3), SURROUND, np.uint8), outside.astype(np.uint8)


def _as_counted(result: DieResult) -> Die:
    """The player's own table may differ from the standard one that the reader goes by."""
    tens_die = result.role == "tens" and result.die.kind == "d100"
    kind = result.die.kind if tens_die else result.asked.kind
    return replace(result.die, kind=kind, face=result.face, value=result.top, sure=result.sure)
