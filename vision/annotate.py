"""Draws what the reader saw on a copy of the frame."""

from collections.abc import Sequence
from functools import cache

import fontpkg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.dice import Die, Frame, View, printed

SURE, UNSURE, _BACKING = (130, 230, 120), (60, 190, 255), (20, 20, 20)  # Blue, green, red.

_Box = tuple[float, float, float, float]


@cache
def label_font(height: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(fontpkg.path("arimo")), height)


def describe(die: Die, view: View = "below") -> tuple[str, str]:
    """The die's kind with any doubt, and its faces: ("d10, unsure", "underside 2, top 7")."""
    doubt = "" if die.sure else ", unsure" if die.pose == "flat" else f", {die.pose}"
    top = "unknown" if die.value is None else printed(die.kind, die.value)
    faces = (
        f"top {top}"
        if view == "above" or die.kind == "d4"
        else f"underside {printed(die.kind, die.face)}, top {top}"
    )
    return die.kind + doubt, faces


def _overlap(a: _Box, b: _Box) -> float:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)


def _place(die: Die, size: tuple[float, float], bounds: tuple[int, int], taken: Sequence[_Box]) -> _Box:
    """The nearest place for a label that hides least of the dice and the other labels."""
    places = []
    for reach in (1.05, 1.8, 2.8):
        for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)):
            left = max(min(die.x + dx * die.radius * reach + (dx - 1) * size[0] / 2, bounds[0] - size[0]), 0)
            top = max(min(die.y + dy * die.radius * reach + (dy - 1) * size[1] / 2, bounds[1] - size[1]), 0)
            places.append((left, top, left + size[0], top + size[1]))
    return min(places, key=lambda place: sum(_overlap(place, other) for other in taken))


def annotate(frame: Frame, dice: Sequence[Die], view: View = "below") -> Frame:
    """Rings and labels each die: green if it is sure, amber if not."""
    picture = Image.fromarray(frame)
    pen, height = ImageDraw.Draw(picture), max(11, min(picture.size) // 34)
    font = label_font(height)
    margin, line = height / 4, max(1, height // 7)
    rings = [(die.x - die.radius, die.y - die.radius, die.x + die.radius, die.y + die.radius) for die in dice]
    taken, labels = list(rings), []
    for die, ring in zip(dice, rings, strict=True):
        colour, text = SURE if die.sure else UNSURE, "\n".join(describe(die, view))
        _, _, right, bottom = pen.multiline_textbbox((margin, margin), text, font)
        box = _place(die, (right + margin, bottom + margin), picture.size, taken)
        taken.append(box)
        labels.append((box, text, colour))
        middle, centre = complex(box[0] + box[2], box[1] + box[3]) / 2, complex(die.x, die.y)
        start = centre + (middle - centre) * die.radius / max(abs(middle - centre), die.radius)
        pen.ellipse(ring, outline=colour, width=line)
        pen.line((start.real, start.imag, middle.real, middle.imag), colour, line)
    for box, text, colour in labels:
        pen.rounded_rectangle(box, margin, _BACKING)
        pen.multiline_text((box[0] + margin, box[1] + margin / 2), text, colour, font)
    return np.array(picture)
