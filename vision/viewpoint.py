"""Tells a cup that is seen from inside from a round tray or a large die, when nobody has said which it is."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.dice import Deck, Frame
from vision.finder import Spot
from vision.views import crop, log_odds

_DICE_ACROSS_A_CUP = (2.2, 6)
"""Anything round that is narrower than this is a die itself, and anything wider is a bowl or a tray."""
_LEAST_SHADING, _WHEN_UNSHADED = 2.5, -6.5
"""In grey levels, and what the lack of it adds to the log of the odds."""


def _shading(frame: Frame, cup: Deck) -> float:
    """How much brightness varies from the middle outwards. A cup's wall shades off; a tray does not."""
    grey = cv2.cvtColor(crop(frame, cup.x, cup.y, cup.radius, 64), cv2.COLOR_BGR2GRAY)
    rings = cv2.warpPolar(grey, (20, 48), (31.5, 31.5), 32, cv2.INTER_LINEAR)
    return float(np.ptp(np.median(rings[:, 9:18], axis=0)))


def cup_log_odds(frame: Frame, deck: Deck, dice: Sequence[Spot]) -> float:
    """The log of the odds that the finder's cup is one, and that these dice lie under it."""
    if deck.cover != "cup":
        return -math.inf
    inside = [die.radius for die in dice if math.dist(die[:2], (deck.x, deck.y)) < deck.radius]
    narrowest, widest = _DICE_ACROSS_A_CUP
    if dice and not (2 * len(inside) >= len(dice) and narrowest < deck.radius / max(inside) < widest):
        return -math.inf
    return log_odds(deck.confidence, 14) + _WHEN_UNSHADED * (_shading(frame, deck) < _LEAST_SHADING)
