"""Compares the pixels round one die in two frames, to settle what the reader alone cannot."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.dice import Die, Frame
from vision.views import crop

_SIDE, _REACH = 24, 2.2  # A patch's pixels along a side, and how far it extends, in the die's radii.
_AWAY = np.hypot(*np.mgrid[:_SIDE, :_SIDE] - (_SIDE - 1) / 2) * 2 * _REACH / _SIDE
_DIE, _AROUND = _AWAY < 0.9, (_AWAY > 1.35) & (_AWAY < _REACH)
_STEP = 16  # Levels. A patch's pixel averages several of the frame's, so noise stays under this.
_HUE_STEP = 0.045  # In a channel's share of a pixel's light, which a shadow leaves alone.

Patch = NDArray[np.int16]


def patch(frame: Frame, die: Die) -> Patch:
    """The die's place, and the table round it."""
    return crop(frame, die.x, die.y, die.radius * _REACH, _SIDE).astype(np.int16)


def _changed(before: Patch, after: Patch, where: NDArray[np.bool_]) -> float:
    """The share of those pixels that differ, once a small change of exposure is allowed for."""
    gain = np.clip((after[_AROUND].mean() + 1) / (before[_AROUND].mean() + 1), 0.85, 1.15)
    return float((np.abs(after[where] - before[where] * gain).max(1) > _STEP).mean())


def unmoved(before: Patch, after: Patch) -> bool:
    return _changed(before, after, _DIE) < 0.06


def vacated(before: Patch, after: Patch) -> bool:
    """The die has left, and the table round it shows as it did. Under a hand or a cup, it would not."""
    middle, around = (np.median(after[where], axis=0) for where in (_DIE, _AROUND))
    like_the_table = np.abs(middle - around).max() < _STEP + after[_AROUND].std(0).max()
    return (
        bool(like_the_table)
        and _changed(before, after, _DIE) > 0.2
        and _changed(before, after, _AROUND) < 0.45
    )


def held(table: Patch, now: Patch) -> bool:
    """Something of another colour than the table surrounds the die, as a palm does."""
    before, after = ((each[_AROUND] + 8) / (each[_AROUND] + 8).sum(1, keepdims=True) for each in (table, now))
    return bool((np.abs(after - before).max(1) > _HUE_STEP).mean() > 0.75)


def shows_bare_table(frame: Frame, before: Patch) -> bool:
    """The whole picture is plain, and of about the colour that lay round the die, wherever the camera is."""
    small = cv2.resize(frame, (40, 30), interpolation=cv2.INTER_NEAREST).astype(np.int16)
    plain = max(np.abs(np.diff(small, axis=axis)).max() for axis in (0, 1)) < _STEP
    ratios = (np.median(small, axis=(0, 1)) + 8) / (np.median(before[_AROUND], axis=0) + 8)
    return bool(plain and ratios.min() > 0.6 and ratios.max() < 1.2 * ratios.min())
