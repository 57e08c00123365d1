"""The evidence of a throw from above: each die cut out, so that nothing else in the room is kept."""

import math
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageDraw

from vision.annotate import SURE, UNSURE, label_font
from vision.dice import printed
from vision.throws.from_above import TopReading
from vision.throws.picture import SURROUND, as_jpeg
from vision.views import crop

_WIDTH, _HEIGHT = 600, 480  # At most.
_REACH = 1.15  # In radii: the die with its corners, and little else.
_FILLED = 0.9  # Of the width of a die's cell.
_ROW_PX = 20  # How much larger the dice must be, to be worth another row.
_TALL = 1.15  # A cell's height by its width, which leaves room for the number.


@dataclass(frozen=True)
class Cutouts:
    """A JPEG, and where each of the reading's candidates is in it."""

    jpeg: bytes = field(repr=False)
    circles: tuple[tuple[float, float, float], ...]
    """x and the radius as shares of the width, and y as a share of the height."""


def cut_out(reading: TopReading) -> Cutouts:
    """Each die is ringed, over its best guess: in green if that stands, and in amber if it wants a look."""
    count = len(reading.candidates)
    columns = max(range(2, count + 2), key=lambda it: _cell(count, it) - _ROW_PX * math.ceil(count / it))
    cell, rows = _cell(count, columns), math.ceil(count / columns)
    side, height = round(cell * _FILLED), round(rows * cell * _TALL)
    # Pillow is given blue, green and red, as OpenCV keeps them, and does not mind.
    sheet, disc = Image.new("RGB", (_WIDTH, height), SURROUND), Image.new("1", (side, side))
    ImageDraw.Draw(disc).ellipse((0, 0, side, side), fill=1)
    pen, circles = ImageDraw.Draw(sheet), []
    standing = [result.die for result in reading.dice if result.sure]
    for index, known in enumerate(reading.candidates):
        die, (row, column) = known.die, divmod(index, columns)
        left = (_WIDTH - min(columns, count) * cell) // 2 + column * cell + (cell - side) // 2
        top = round(row * cell * _TALL) + (cell - side) // 2
        colour, x = SURE if die in standing else UNSURE, left + side / 2
        sheet.paste(
            Image.fromarray(crop(reading.frame, die.x, die.y, die.radius * _REACH, side)), (left, top), disc
        )
        pen.ellipse((left, top, left + side, top + side), outline=colour, width=max(2, cell // 40))
        guess = printed(known.kind, known.top) + ("?" if known.doubt else "")
        pen.text((x, top + side * 1.02), guess, colour, label_font(cell // 6), "ma")
        circles.append((x / _WIDTH, (top + side / 2) / height, side / 2 / _WIDTH))
    return Cutouts(as_jpeg(np.asarray(sheet)), tuple(circles))


def _cell(count: int, columns: int) -> int:
    return int(min(_WIDTH / columns, _HEIGHT / _TALL / math.ceil(count / columns)))
