"""What can be measured in a picture of a cup over some dice."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.dice import Deck, Die, Frame

OFF_CENTRE_MM = 35
RIM_MM = 4
_CLIPPED = 250
_PROBE_MM = 0.4
_MARK_CONTRAST = 14


class DeckView:
    """The cup is taken to stand on the middle of the deck, and its mouth gives the scale."""

    def __init__(self, frame: Frame, cup: Deck, dice: Sequence[Die], cup_mm: float) -> None:
        self.cup, self.dice, self.cup_mm = cup, dice, cup_mm
        self.px_per_mm = 2 * cup.radius / cup_mm
        self._frame = frame
        self._grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        rows, columns = np.ogrid[: frame.shape[0], : frame.shape[1]]
        self._out_mm = np.hypot(columns - cup.x, rows - cup.y) / self.px_per_mm

    def slack_mm(self, centred: bool = False) -> float:
        """How far the cup can stray before its rim leaves the picture. `centred` supposes a perfect aim."""
        height, width = self._grey.shape
        x, y = (width / 2, height / 2) if centred else (self.cup.x, self.cup.y)
        return min(x, y, width - x, height - y) / self.px_per_mm - self.cup_mm / 2 - RIM_MM

    def offset_mm(self) -> tuple[float, float]:
        """The cup's place to the right of the picture's middle, and below it."""
        height, width = self._grey.shape
        return (self.cup.x - width / 2) / self.px_per_mm, (self.cup.y - height / 2) / self.px_per_mm

    def blur_mm(self) -> float:
        """A sharp edge loses much of its steepness to a little more blur, and a soft one hardly any."""
        faces = self._discs(self.dice, 0.6) & ~self._glare
        grey = self._grey.astype(np.float32)
        steepness = []
        for sigma in (_PROBE_MM / 2, _PROBE_MM * 2):
            soft = cv2.GaussianBlur(grey, (0, 0), sigma * self.px_per_mm)
            slope = np.hypot(cv2.Sobel(soft, -1, 1, 0)[faces], cv2.Sobel(soft, -1, 0, 1)[faces])
            steepness.append(float(np.percentile(slope, 95)) if slope.size else 0.0)
        # An edge's steepness falls as one over its width, and widths add as squares.
        ratio = max(1.05, steepness[0] / (steepness[1] or 1)) ** 2
        return math.sqrt(max(0.0, ((_PROBE_MM * 2) ** 2 - ratio * (_PROBE_MM / 2) ** 2) / (ratio - 1)))

    def highlight(self) -> float:
        """The level, out of 255, of the dice's bright parts: a die or its numeral is light."""
        return float(np.percentile(self._frame[self._discs(self.dice, 0.6)].max(axis=1), 95))

    def washed_out(self) -> float:
        """The share of the worst die's face that is at the top of the scale."""
        return max(
            float(np.mean(self._frame[self._discs([die], 0.5)].max(axis=1) >= _CLIPPED)) for die in self.dice
        )

    def glare_mm(self) -> float:
        """From the middle of the deck to the nearest mirrored light."""
        return float(self._out_mm[self._glare].min(initial=math.inf))

    def led_ring_mm(self) -> float:
        """The radius of the innermost ring of small lights. Beyond the cup, a lone one may be a lamp."""
        _, _, boxes, centres = cv2.connectedComponentsWithStats(self._glare.astype(np.uint8))
        width, height, area = (boxes[:, i] for i in (cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT, cv2.CC_STAT_AREA))
        side = np.maximum(width, height)
        spots = centres[(side < 18 * self.px_per_mm) & (area > 0.45 * side**2)] - (self.cup.x, self.cup.y)
        radii = np.hypot(*spots.T) / self.px_per_mm
        for radius in np.sort(radii):
            ring = spots[(radii >= radius) & (radii < radius + 6)]
            # A row of ceiling lamps lies to one side, and a ring all round.
            if len(ring) >= 4 and np.hypot(*ring.mean(axis=0)) < 0.4 * radius * self.px_per_mm:
                return float(radius)
        return math.inf

    def marks_mm(self) -> float:
        """The total length of specks and scratches where a cup can land, allowing for what is hidden."""
        soft = cv2.GaussianBlur(self._grey, (0, 0), max(0.8, 0.25 * self.px_per_mm))
        thin = cv2.morphologyEx(soft, cv2.MORPH_TOPHAT, self._disc_of(1.8))
        reach = self._out_mm < self.cup_mm / 2 + OFF_CENTRE_MM
        rim = np.abs(self._out_mm - self.cup_mm / 2 - RIM_MM / 2) < RIM_MM * 1.5
        lights = cv2.dilate(self._glare.astype(np.uint8), self._disc_of(5)) > 0
        plate = reach & ~rim & ~lights & ~self._discs(self.dice, 1.3)
        least = max(_MARK_CONTRAST, 5 * float(np.median(thin[plate])))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats((thin > least).astype(np.uint8))
        lengths = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) / self.px_per_mm
        inside = np.bincount(labels[plate], minlength=len(boxes)) / boxes[:, cv2.CC_STAT_AREA].clip(1)
        # Anything longer is the deck's marked ring, or a line in the ceiling.
        return float((lengths * inside)[1:][lengths[1:] < 30].sum() * reach.sum() / plate.sum())

    @cached_property
    def _glare(self) -> NDArray[np.bool_]:
        """Spots a few millimetres wide that are far whiter than what surrounds them, and are not dice."""
        white = cv2.morphologyEx(self._frame.min(axis=2), cv2.MORPH_OPEN, self._disc_of(1.5))
        side = round(14 * self.px_per_mm) | 1
        spots = cv2.morphologyEx(white, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8)) > 50
        # A pale die mirrored in the cup's wall is dimmer than this.
        return np.asarray(spots & (white > 170) & ~self._discs(self.dice, 1.15))

    def _discs(self, dice: Sequence[Die], share: float) -> NDArray[np.bool_]:
        mask = np.zeros_like(self._grey)
        for die in dice:
            cv2.circle(mask, (round(die.x), round(die.y)), round(die.radius * share), [1], cv2.FILLED)
        return mask > 0

    def _disc_of(self, across_mm: float) -> cv2.typing.MatLike:
        side = max(3, round(across_mm * self.px_per_mm) | 1)
        return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
