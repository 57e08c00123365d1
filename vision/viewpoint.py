"""Tells a cup that is seen from inside from a round tray or a large die, when nobody has said which it is."""

import math
from collections.abc import Sequence
from pathlib import Path

from vision.dice import Deck, Frame
from vision.finder import Spot
from vision.network import Network
from vision.views import QUICK_PX, RIM_REACH, crop, log_odds

_DICE_ACROSS_A_CUP = (2.2, 6)
"""Anything round that is narrower than this is a die itself, and anything wider is a bowl or a tray."""


class Viewpoint:
    """A second opinion on the deck's finder, which has never been shown a bowl."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / "viewpoint.onnx")

    def cup_log_odds(self, frame: Frame, deck: Deck, dice: Sequence[Spot]) -> float:
        """The log of the odds that the finder's cup is one, and that these dice lie under it."""
        if deck.cover != "cup":
            return -math.inf
        inside = [die.radius for die in dice if math.dist(die[:2], (deck.x, deck.y)) < deck.radius]
        narrowest, widest = _DICE_ACROSS_A_CUP
        if dice and not (2 * len(inside) >= len(dice) and narrowest < deck.radius / max(inside) < widest):
            return -math.inf
        rim = crop(frame, deck.x, deck.y, deck.radius * RIM_REACH, QUICK_PX)
        return log_odds(deck.confidence, 14) + float(self._network(pictures=rim[None])[0][0])
