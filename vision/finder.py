"""Finds the dice and the cup in a shrunken frame."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.dice import Deck, Frame
from vision.network import Network
from vision.views import COVERS, Floats, shrink

FAINT, LIKELY, VERY_LIKELY = 0.5, 0.9, 0.99
"""Of a spot's likelihood. Few faint spots turn out to be dice, and most likely ones do."""

_LEAST_LOGIT = -1.0
"""Generous, because the face models throw out what is not a die."""
_MOST_SPOTS = 24
_OTHER_SIZE = math.log(1.4)
_COSTS = np.array([3 if cover == "cup" else 1 for cover in COVERS])
"""Missing a cup that has landed denies a real slam, whereas seeing one too soon only makes a seat wait."""


class Spot(NamedTuple):
    """Where a die seems to be, in the frame's pixels."""

    x: float
    y: float
    radius: float
    likelihood: float
    mirrored: bool = False
    """Its crops are to be turned back to front before they are read."""

    def unmirror(self, crop: Frame) -> Frame:
        return crop[:, ::-1] if self.mirrored else crop


def strong(votes: Floats, least_logit: float) -> Floats:
    """The votes of a finder that are worth counting, as rows of x, y, radius and likelihood."""
    logits, xs, ys, log_radii = votes[:, votes[0] > least_logit]
    return np.column_stack([xs, ys, np.exp(log_radii), 1 / (1 + np.exp(-logits.astype(np.float64)))])


def pooled(votes: Floats, most: int, *, nested: bool = False) -> list[Spot]:
    """Joins the votes that point at the same place, the strongest first.

    With `nested`, votes of another size stay apart, since one may be for a die and one for its face.
    """
    left = votes[np.argsort(-votes[:, 3], kind="stable")]
    spots: list[Spot] = []
    while len(left) and len(spots) < most:
        away = np.hypot(*(left[:, :2] - left[0, :2]).T) / left[0, 2]
        if nested:
            away[np.abs(np.log(left[:, 2] / left[0, 2])) > _OTHER_SIZE] = np.inf
        agreeing = left[away < 0.35]
        x, y, radius = (agreeing[:, 3] @ agreeing[:, :3] / agreeing[:, 3].sum()).tolist()
        spots.append(Spot(x, y, radius, float(left[0, 3])))
        left = left[away > 0.75]
    return spots


class Finder:
    """The quick search of a deck's frame, where the size of dice is roughly known."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / "finder.onnx")

    def find(self, frame: Frame) -> tuple[Deck, list[Spot]]:
        shrunk = shrink(frame)
        votes, covers, cup = (output[0] for output in self._network(pictures=shrunk.canvas[None]))
        best, (x, y, log_radius) = (covers * _COSTS).argmax(), cup.tolist()
        cover = COVERS[best]
        circle = shrunk.to_frame(x, y, math.exp(log_radius)) if cover == "cup" else (0, 0, 0)
        spots = [
            Spot(*shrunk.to_frame(*spot[:3]), spot.likelihood)
            for spot in pooled(strong(votes, _LEAST_LOGIT), _MOST_SPOTS)
        ]
        confidence = float(covers[best])
        if cover != "cup" and spots and spots[0].likelihood > LIKELY:
            confidence = min(confidence, 0.5)  # Dice on the plate may lie under a cup that was missed.
        return Deck(cover, confidence, *circle), spots
