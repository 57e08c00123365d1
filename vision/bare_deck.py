"""A fixed camera's own bare deck, which corrects the models where a ceiling or a cup misleads them."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from vision import motion
from vision.dice import Deck, Die, Frame

_TRUSTED = 0.98  # A survey this confident of a cup or a hand is right.
_SAME = 0.95  # The share of a picture that is unchanged when nothing has come.
_OTHER_ROOM = 0.3  # With less unchanged than this, the camera or the lights have been changed.
_LEAST_CUP = 0.15  # A cup's radius, as a share of the picture's shorter side.
_ROUND = 0.6  # How much of the ring round a cup shows the ceiling. A palm has its arm and fingers there.


class BareDeck:
    """It learns from stillness, and is shown each survey in order."""

    def __init__(self, read: Callable[[Frame], list[Die]]) -> None:
        self.cup_shaped = False
        """The reader saw no cup, yet something of a cup's shape and size hides the ceiling."""
        self._read = read
        self._bare: Frame | None = None  # A thumbnail.
        self._before: Frame | None = None  # The last frame before such a thing came, unless it was a cup.
        self._vouched_for = False

    def learn(self, frame: Frame, thumbnail: Frame, deck: Deck) -> bool:
        """Takes a picture that has been still for longer than a hand can keep. Returns whether it is bare."""
        unknown = self._bare is None or motion.share_unchanged(self._bare, thumbnail) < _OTHER_ROOM
        bare = deck.cover == "bare" or (unknown and deck.confidence < _TRUSTED and not self._read(frame))
        if bare:
            self._bare, self.cup_shaped = thumbnail, False
        return bare

    def correct(self, frame: Frame, thumbnail: Frame, deck: Deck) -> Deck:
        self.cup_shaped = False
        if self._bare is None:
            return deck
        changed = motion.changed_cells(self._bare, thumbnail)
        claimed = motion.cup_mask(frame, deck) if deck.cover == "cup" else None
        if deck.cover != "bare" and deck.confidence < _TRUSTED and 1 - cv2.mean(changed, claimed)[0] >= _SAME:
            deck = Deck("bare", 1.0)
        if deck.cover == "cup":
            self._before, self._vouched_for = None, False
            return deck
        cup = _round_shape(changed, frame)
        if cup is None:
            self._before, self._vouched_for = frame, False
            return deck
        self.cup_shaped = True
        return cup if self._covers_new_dice(frame, cup) else deck

    def _covers_new_dice(self, frame: Frame, cup: Deck) -> bool:
        """Dice reach the plate only as their cup does, so they tell a landed cup from one that hovers."""
        if not self._vouched_for and self._before is not None:
            lying = [die for die in dice_under(cup, self._read(frame)) if die.pose != "moving"]
            self._vouched_for = bool(lying) and not dice_under(cup, self._read(self._before))
        return self._vouched_for


def _round_shape(changed: Frame, frame: Frame) -> Deck | None:
    """The largest circle of changed cells, if it is as large as a cup and stands alone."""
    if not cv2.countNonZero(changed):
        return None
    height, width = frame.shape[:2]
    scale = changed.shape[0] / height
    square = cv2.resize(changed, (round(width * scale), changed.shape[0]), interpolation=cv2.INTER_NEAREST)
    # Parts of a cup may happen to be as bright as the ceiling behind them.
    outlines = cv2.findContours(
        cv2.dilate(square, np.ones((3, 3), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    filled = cv2.drawContours(np.zeros_like(square), outlines, -1, [1], cv2.FILLED)
    framed = cv2.copyMakeBorder(filled, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[0])
    depth = cv2.distanceTransform(framed, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]
    _, radius, _, (x, y) = cv2.minMaxLoc(depth)
    ring = cv2.circle(np.zeros_like(square), (x, y), round(1.3 * radius), [1])
    if radius < _LEAST_CUP * min(square.shape) or not ring.any() or 1 - cv2.mean(filled, ring)[0] < _ROUND:
        return None
    # The circle takes in the cup's wall, and the cell by which it was grown.
    return Deck("cup", 1.0, (x + 0.5) / scale, (y + 0.5) / scale, 0.88 * (radius - 1) / scale)


def dice_under(cup: Deck, dice: list[Die]) -> list[Die]:
    """Spare dice may lie on the deck beside the cup."""
    return [die for die in dice if math.hypot(die.x - cup.x, die.y - cup.y) < cup.radius]
