"""The evidence of a throw from above: each die cut out, so that nothing else in the room is kept."""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.annotate import annotate
from vision.dice import Die
from vision.throws.from_above import TopReading
from vision.throws.picture import SURROUND, as_jpeg
from vision.views import crop

_WIDTH, _HEIGHT = 600, 480
_REACH = 1.2  # In radii: the die with its corners, and little else.
_FILLED = 0.68  # The rest of a die's cell is for its label.


@dataclass(frozen=True)
class Cutouts:
    """A JPEG, and where each of the reading's candidates is in it."""

    jpeg: bytes = field(repr=False)
    circles: tuple[tuple[float, float, float], ...]
    """x and the radius as shares of the width, and y as a share of the height."""


def cut_out(reading: TopReading) -> Cutouts:
    count = len(reading.candidates)
    columns = max(range(1, count + 1), key=lambda it: min(_WIDTH / it, _HEIGHT / math.ceil(count / it)))
    rows = math.ceil(count / columns)
    cell = int(min(_WIDTH / max(columns, 2), _HEIGHT / rows))
    side, height = round(cell * _FILLED), rows * cell
    disc = cv2.circle(
        np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2 - 1, [1], cv2.FILLED
    )
    canvas = np.full((height, _WIDTH, 3), SURROUND, np.uint8)
    sure = [result.die for result in reading.dice if result.sure]
    placed: list[Die] = []
    for index, known in enumerate(reading.candidates):
        die, (row, column) = known.die, divmod(index, columns)
        left = (_WIDTH - columns * cell) // 2 + column * cell + (cell - side) // 2
        top = row * cell + (cell - side) // 4
        picture = crop(reading.frame, die.x, die.y, die.radius * _REACH, side)
        cv2.copyTo(picture, disc, canvas[top : top + side, left : left + side])
        moved = replace(die, x=left + side / 2, y=top + side / 2, radius=side / 2)
        placed.append(replace(moved, kind=known.kind, value=known.top, sure=die in sure))
    circles = tuple((die.x / _WIDTH, die.y / height, die.radius / _WIDTH) for die in placed)
    return Cutouts(as_jpeg(annotate(canvas, placed, "above")), circles)
