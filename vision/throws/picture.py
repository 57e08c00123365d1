"""The one picture that may leave the hub."""

from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from vision.annotate import annotate
from vision.dice import Die, Frame
from vision.throws.results import Reading, Result

_SIZE = 480
_WITHIN_RIM = 0.94  # Allows for error in where the rim was found.
_SURROUND = (16, 20, 28)


def picture(reading: Reading) -> bytes:
    """A labelled JPEG of the inside of the cup alone, since beyond its rim the deck looks up at faces."""
    cup, centre = reading.settled.cup, _SIZE / 2
    scale = centre / (_WITHIN_RIM * cup.radius)
    left, top = centre - scale * cup.x, centre - scale * cup.y
    move = np.array([[scale, 0, left], [0, scale, top]])
    canvas = cv2.warpAffine(reading.settled.frame, move, (_SIZE, _SIZE), borderValue=_SURROUND)
    rows, columns = np.ogrid[:_SIZE, :_SIZE]
    canvas[(rows - centre) ** 2 + (columns - centre) ** 2 > centre**2] = _SURROUND
    dice = [
        replace(die, x=left + scale * die.x, y=top + scale * die.y, radius=scale * die.radius)
        for die in map(_as_counted, reading.dice)
    ]
    return cv2.imencode(".jpg", annotate(cast(Frame, canvas), dice), [cv2.IMWRITE_JPEG_QUALITY, 70])[
        1
    ].tobytes()


def _as_counted(result: Result) -> Die:
    """The player's own table may differ from the standard one that the reader goes by."""
    tens_die = result.asked.role == "tens" and result.die.kind == "d100"
    kind = result.die.kind if tens_die else result.asked.kind
    return replace(result.die, kind=kind, face=result.underside, value=result.top, sure=result.sure)
