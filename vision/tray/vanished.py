"""Dice that seem to have left the tray, but may be under a hand of the table's own colour."""

from collections import deque
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import cv2
import numpy as np

from vision import motion
from vision.dice import Die, Frame
from vision.tray import patches
from vision.tray.camera_motion import SAME_PLACE, radii_apart

Tracked = TypeVar("Tracked")

_MOST = 40
_WITH_SHADOW = 2.2  # Radii.
_STRAY_CELLS = 3


@dataclass(frozen=True)
class RestingPlace:
    """How a die and the whole tray looked when it came to rest."""

    die: Die
    patch: patches.Patch = field(repr=False)
    thumbnail: Frame = field(repr=False)

    @classmethod
    def of(cls, die: Die, frame: Frame) -> "RestingPlace":
        return cls(die, patches.patch(frame, die), motion.thumbnail(frame))


class VanishedDice(Generic[Tracked]):
    """No throw puts a die back to the very pixel, so one that turns up so has been there all along."""

    def __init__(self) -> None:
        self._vanished: deque[tuple[RestingPlace, Tracked]] = deque(maxlen=_MOST)

    def add(self, place: RestingPlace, tracked: Tracked) -> None:
        self._vanished.append((place, tracked))

    def claim(self, die: Die, frame: Frame) -> Tracked | None:
        for index, (place, tracked) in enumerate(self._vanished):
            if radii_apart(place.die, die) < SAME_PLACE and patches.unmoved(
                place.patch, patches.patch(frame, place.die)
            ):
                del self._vanished[index]
                return tracked
        return None

    def forget_if_bare(self, frame: Frame, others: list[Die]) -> bool:
        """Forgets those whose tray is now just as it was but for dice, so that no arm can be in it."""
        if not self._vanished:
            return False
        thumbnail, count = motion.thumbnail(frame), len(self._vanished)
        between = np.ones_like(thumbnail)
        across, down = np.divide(thumbnail.shape[::-1], frame.shape[1::-1])
        for die in [*others, *(place.die for place, _ in self._vanished)]:
            reach = die.radius * _WITH_SHADOW
            box = (die.x * across, die.y * down), (2 * reach * across, 2 * reach * down), 0.0
            cv2.ellipse(between, box, [0], cv2.FILLED)
        kept = [
            (place, tracked)
            for place, tracked in self._vanished
            if (motion.changed_cells(place.thumbnail, thumbnail) & between).sum() >= _STRAY_CELLS
            and not patches.shows_bare_table(frame, place.patch)
        ]
        self._vanished = deque(kept, maxlen=_MOST)
        return len(kept) < count
