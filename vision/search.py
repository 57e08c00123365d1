"""Looks all over a picture for dice of any size."""

import math
from pathlib import Path

import cv2
import numpy as np

from vision.dice import Frame
from vision.finder import Spot, pooled, strong
from vision.network import Network
from vision.views import Floats, reduced

_MOST_PIXELS = 672 * 504
"""The largest copy that is searched. It shows dice down to a thirtieth of the short side across."""
_BEST_RADIUS, _LARGEST_RADIUS = 17, 42
"""In a copy's pixels. A larger die is left to smaller copies, each with half the pixels of the last."""
_SMALLEST_SIDE = 32
_MULTIPLE = 32
_MOST_SPOTS = 96
_LEAST_LOGIT = -4.5
"""Very generous: to a finder, a cube seen face on could as well be a key or a counter."""


def _largest_scale(frame: Frame) -> float:
    return min(math.sqrt(_MOST_PIXELS / (frame.shape[0] * frame.shape[1])), 1)


class Search:
    """Runs the table's finder on ever smaller copies of a picture."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / "table-finder.onnx")

    def find(self, frame: Frame) -> list[Spot]:
        """What may be dice of any size, the most promising first."""
        copies = [reduced(frame, _largest_scale(frame))]
        copies.append(reduced(copies[0], 0.5**0.5))
        while min(copies[-1].shape[:2]) > _SMALLEST_SIDE:
            copies.append(reduced(copies[-2], 0.5))
        votes = [
            self._votes(frame, copy, math.inf if copy is copies[-1] else _LARGEST_RADIUS) for copy in copies
        ]
        # The finder goes by a die's outline, which one that fills the picture hardly has.
        height, width = frame.shape[:2]
        whole = Spot(width / 2, height / 2, 0.55 * min(height, width), 0.6)
        return [whole, *pooled(np.concatenate(votes), _MOST_SPOTS, nested=True)]

    def at_size(self, frame: Frame, radius: float) -> list[Spot]:
        """What may be dice of about that radius, found in one small copy."""
        copy = reduced(frame, min(_BEST_RADIUS / radius, _largest_scale(frame)))
        votes = self._votes(frame, copy, math.inf)
        alike = np.abs(np.log(votes[:, 2] / radius)) < math.log(2)
        return pooled(votes[alike], _MOST_SPOTS)

    def _votes(self, frame: Frame, copy: Frame, largest: float) -> Floats:
        height, width = copy.shape[:2]
        down, across = -height % _MULTIPLE, -width % _MULTIPLE
        top, left = down // 2, across // 2
        canvas = cv2.copyMakeBorder(copy, top, down - top, left, across - left, cv2.BORDER_CONSTANT)
        votes = strong(self._network(pictures=canvas[None])[0][0], _LEAST_LOGIT)
        x, y = frame.shape[1] / width, frame.shape[0] / height
        return np.asarray((votes[votes[:, 2] < largest] - (left, top, 0, 0)) * (x, y, x, 1), np.float32)
