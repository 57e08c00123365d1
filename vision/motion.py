"""The cheap test of whether anything has moved, which gates all that is dear."""

from typing import cast

import cv2
import numpy as np

from vision.dice import Deck, Frame

_COLUMNS, _ROWS = 80, 60
_STEP = 10  # Grey levels. A cell averages sixteen pixels, so sensor noise stays well under this.
_CELLS = 3
_DRIFT = 0.1  # The change in overall brightness that is put down to flicker or exposure.


def thumbnail(frame: Frame) -> Frame:
    # Sampling first leaves most of the frame untouched, which is where the time would go.
    sampled = cv2.resize(frame, (2 * _COLUMNS, 2 * _ROWS), interpolation=cv2.INTER_LINEAR)
    grey = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY)
    return cast(Frame, cv2.resize(grey, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA))


def cup_mask(frame: Frame, cup: Deck) -> Frame:
    """The cells of a thumbnail that lie inside the cup. Outside it, people move."""
    height, width = frame.shape[:2]
    rows, columns = np.ogrid[:_ROWS, :_COLUMNS]
    reach = np.hypot((columns + 0.5) * width / _COLUMNS - cup.x, (rows + 0.5) * height / _ROWS - cup.y)
    return cast(Frame, (reach < 0.95 * cup.radius).astype(np.uint8))


def changed_cells(before: Frame, after: Frame) -> Frame:
    """1 where two thumbnails differ. The camera may have changed its exposure for what has come into view."""
    ratios = np.sort(
        (after[::3, ::3] + 1.0) / (before[::3, ::3] + 1.0), axis=None
    )  # np.median is far slower.
    gain = min(max(ratios[len(ratios) // 2], 1 - 3 * _DRIFT), 1 + 3 * _DRIFT)
    return cast(Frame, (cv2.absdiff(after, cv2.convertScaleAbs(before, alpha=gain)) > _STEP).astype(np.uint8))


def share_unchanged(before: Frame, after: Frame) -> float:
    return 1 - float(changed_cells(before, after).mean())


def moved(before: Frame, after: Frame, mask: Frame | None) -> bool:
    gain = (cv2.mean(after, mask)[0] + 1) / (cv2.mean(before, mask)[0] + 1)
    if abs(gain - 1) > _DRIFT:
        return True
    changed = cv2.absdiff(after, cv2.convertScaleAbs(before, alpha=gain)) > _STEP
    return bool(np.count_nonzero(changed if mask is None else changed & mask) >= _CELLS)
