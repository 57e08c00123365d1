"""Finds the dice and the cup in a shrunken frame."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.dice import Deck, Frame
from vision.network import Network
from vision.views import COVERS, Floats, Shrunk, shrink

_LEAST_LOGIT = -1.0
"""Generous, because the face models throw out what is not a die."""
_MOST_SPOTS = 24
_PLAINLY_A_DIE = 0.9
_COSTS = np.array([3 if cover == "cup" else 1 for cover in COVERS])
"""Missing a cup that has landed denies a real slam, whereas seeing one too soon only makes a seat wait."""


class Spot(NamedTuple):
    """Where a die seems to be, in the frame's pixels."""

    x: float
    y: float
    radius: float
    likelihood: float


def _spots(votes: Floats, shrunk: Shrunk) -> list[Spot]:
    """Pools the votes of cells that point at the same place, the strongest first."""
    logits, xs, ys, log_radii = votes[:, votes[0] > _LEAST_LOGIT].tolist()
    likelihoods = [1 / (1 + math.exp(-logit)) for logit in logits]
    left = sorted(map(Spot, xs, ys, map(math.exp, log_radii), likelihoods), key=lambda vote: -vote.likelihood)
    spots: list[Spot] = []
    while left and len(spots) < _MOST_SPOTS:
        best = left[0]
        distances = [math.dist(vote[:2], best[:2]) / best.radius for vote in left]
        agreeing = np.array([vote for vote, away in zip(left, distances, strict=True) if away < 0.35])
        x, y, radius = (agreeing[:, 3] @ agreeing[:, :3] / agreeing[:, 3].sum()).tolist()
        spots.append(Spot(*shrunk.to_frame(x, y, radius), best.likelihood))
        left = [vote for vote, away in zip(left, distances, strict=True) if away > 0.75]
    return spots


class Finder:
    def __init__(self, models: Path) -> None:
        self._network = Network(models / "finder.onnx")

    def find(self, frame: Frame) -> tuple[Deck, list[Spot]]:
        shrunk = shrink(frame)
        votes, covers, cup = (output[0] for output in self._network(pictures=shrunk.canvas[None]))
        best, (x, y, log_radius) = (covers * _COSTS).argmax(), cup.tolist()
        cover = COVERS[best]
        circle = shrunk.to_frame(x, y, math.exp(log_radius)) if cover == "cup" else (0, 0, 0)
        spots, confidence = _spots(votes, shrunk), float(covers[best])
        if cover != "cup" and spots and spots[0].likelihood > _PLAINLY_A_DIE:
            confidence = min(confidence, 0.5)  # Dice on the plate may lie under a cup that was missed.
        return Deck(cover, confidence, *circle), spots
