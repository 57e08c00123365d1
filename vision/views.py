"""What the models are shown and what their outputs stand for. Training and reading share it."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.dice import FACES, TEN, Cover, Deck, Frame, Kind, Pose

Floats = NDArray[np.float32]

CLASSES: tuple[tuple[Kind, int], ...] = (
    *((kind, face) for kind, faces in FACES.items() for face in faces),
    ("d10", TEN),
)
NO_DIE = len(CLASSES)
POSES: tuple[Pose, ...] = ("flat", "cocked", "moving")
COVERS: tuple[Cover, ...] = ("cup", "bare", "hand")

ASPECTS = ("overhead", "slanted", "steep", "d4")
"""How a die on a table is seen. At a `steep` slant, a face on its side is seen more squarely than its top."""

MIRRORED_SHARE = 0.12
"""Of the crops that the top model learns from."""

CANVAS = (192, 128)
"""The finder's input, as width and height."""
CELL = 8
"""The finder votes once for each square of this many pixels."""
QUICK_PX, CAREFUL_PX = 64, 80
"""The side of a crop for the small face model and the top model, and for the large face model."""
REACH = 1.1
"""How far a crop extends from a die's centre, in radii."""
RIM_REACH = 1.2
"""How far the viewpoint model's crop extends from a cup's centre, in the cup's radii."""
TOP_RISE, TOP_REACH = 0.25, (1.05, 0.9)
"""The top model's crop is upright, raised and stretched, since a slant lifts and squashes a die's top."""


@dataclass(frozen=True)
class Shrunk:
    """A frame fitted into the middle of the finder's canvas."""

    canvas: Frame
    scale: float
    corner: tuple[int, int]
    transposed: bool

    def to_frame(self, x: float, y: float, radius: float) -> tuple[float, float, float]:
        x, y = (x - self.corner[0]) / self.scale, (y - self.corner[1]) / self.scale
        return (y, x, radius / self.scale) if self.transposed else (x, y, radius / self.scale)

    def from_frame(self, x: float, y: float, radius: float) -> tuple[float, float, float]:
        x, y = (y, x) if self.transposed else (x, y)
        return x * self.scale + self.corner[0], y * self.scale + self.corner[1], radius * self.scale


def log_odds(chance: float, most: float) -> float:
    """Kept within `most` either way, since no model is as certain as it can claim to be."""
    return min(max(math.log((chance + 1e-9) / (1 - chance + 1e-9)), -most), most)


def _halved(picture: NDArray[Any], height: int) -> Frame:
    """Halves it until it is that high. OpenCV averages much more slowly by any other factor."""
    while len(picture) > height:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def reduced(frame: Frame, scale: float) -> Frame:
    size = (max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale)))
    # Sampling at a few times the size and then averaging is far quicker than averaging every pixel.
    times = 2 if scale > 0.09 else 4
    sampled = cv2.resize(frame, (times * size[0], times * size[1]), interpolation=cv2.INTER_LINEAR)
    return _halved(sampled, size[1])


def shrink(frame: Frame) -> Shrunk:
    height, width = frame.shape[:2]
    transposed = height > width
    scale = min(CANVAS[0] / max(height, width), CANVAS[1] / min(height, width))
    small = reduced(frame, scale)
    if transposed:
        small = small.swapaxes(0, 1)
    left, top = (CANVAS[0] - small.shape[1]) // 2, (CANVAS[1] - small.shape[0]) // 2
    canvas = np.zeros((CANVAS[1], CANVAS[0], 3), np.uint8)
    canvas[top : top + small.shape[0], left : left + small.shape[1]] = small
    return Shrunk(canvas, scale, (left, top), transposed)


def crop(
    frame: Frame, x: float, y: float, reach_px: float, side: int, turn: float = 0, squash: float = 1
) -> Frame:
    """The square that extends `reach_px` from a point, with its axes turned by `turn` radians.

    It extends only `squash` times as far up and down.
    """
    fine = side * (1 if reach_px < 0.7 * side else 2 if reach_px < 1.5 * side else 4)
    step, middle = 2 * reach_px / fine, (fine - 1) / 2
    a, c = math.cos(turn) * step, math.sin(turn) * step
    b, d = -c * squash, a * squash
    matrix = np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(frame, matrix, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return _halved(square, side)


def top_crop(frame: Frame, x: float, y: float, radius: float, turn: float = 0) -> Frame:
    """What the top model is shown of the die in that circle."""
    across, up = TOP_REACH
    x, y = x + TOP_RISE * radius * math.sin(turn), y - TOP_RISE * radius * math.cos(turn)
    return crop(frame, x, y, across * radius, QUICK_PX, turn, up / across)


def bearings(frame: Frame, deck: Deck, x: float, y: float, radius: float, turn: float = 0) -> Floats:
    """Where a die lies in the frame and in the cup, along its crop's axes, then 1 if there is a cup.

    The first tells the line of sight and the second what it could lean on. A picture with no cup may be
    anyone's photograph, taken from anywhere, so it gives zeros.
    """
    if deck.cover != "cup":
        return np.zeros(5, np.float32)
    height, width = frame.shape[:2]
    back = complex(math.cos(turn), -math.sin(turn))
    in_frame = complex(x - width / 2, y - height / 2) * back / (4 * radius)
    in_cup = complex(x - deck.x, y - deck.y) * back / deck.radius
    return np.array([in_frame.real, in_frame.imag, in_cup.real, in_cup.imag, 1], np.float32)
