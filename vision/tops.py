"""Reads the face on top of dice on a table, at whatever slant an upright picture shows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from vision.dice import Frame
from vision.finder import Spot
from vision.network import Network
from vision.views import ASPECTS, MIRRORED_SHARE, NO_DIE, Floats, top_crop

_SECOND_LOOKS = ((0.1, 0.96), (-0.1, 1.04))
"""The turn and the scale of each further crop that a doubtful die gets."""

_MIRRORED_LOG_ODDS = math.log(MIRRORED_SHARE / (1 - MIRRORED_SHARE))
_IN_TRAINING = np.array([0.38, 0.23, 0.39])
"""The shares of overhead, slanted and steep dice in what the model learnt from."""
_BY_CAMERA = np.array([[0.8, 0.197, 0.003], [0.04, 0.36, 0.6]])
"""The same shares for a camera that looks down, and for one that looks across the table."""
_ODDS_OF_LOOKING_ACROSS = 0.07
_OVERHEAD, _STEEP = ASPECTS.index("overhead"), ASPECTS.index("steep")

_OTHER_WAYS_UP = [(quarters * math.pi / 2, 1) for quarters in (1, 2, 3)]
_LEAN_IN_DOUBT = (0.1, 3.5)
"""Dice that lean less on average are seen from overhead, and those that lean more are upright."""
_LEANS_MORE = 2
"""By how much, over all the dice, another way up must win."""


@dataclass(frozen=True, eq=False)
class Top:
    """The top model's opinion of one die."""

    square: Floats
    """The chance of each of `CLASSES` being the result unless the slant is steep, then of no die."""
    steep: Floats
    """The same, if the slant is steep."""
    aspects: Floats
    """The chance of each of `ASPECTS`."""
    mirrored: float
    """How much it adds to the log of the odds that the picture is back to front."""
    spot: Spot
    """Where it thinks that the die really lies."""

    @property
    def absent(self) -> float:
        return float(self.square[NO_DIE])

    @property
    def confidence(self) -> float:
        return float(_chances(self.square, self.steep, self.aspects)[:NO_DIE].max())


def _chances(square: Floats, steep: Floats, seen: Floats) -> Floats:
    """Of each result, by the top model alone."""
    return np.asarray(square * (1 - seen[_STEEP]) + steep * seen[_STEEP] * (1 - square[NO_DIE]))


def _lean(seen: Floats) -> Floats:
    """How surely a die's top leans up the picture, from 0 to 4.6. One that leans elsewhere looks overhead."""
    return np.asarray(-np.log(seen[..., _OVERHEAD] + 0.01))


def aspects(tops: Sequence[Top]) -> Floats:
    """Each die's chances of `ASPECTS`, given that one camera saw them all.

    A d20 or a d12 at a steep slant can look just as it does from overhead, and only its neighbours tell.
    """
    alone = np.array([top.aspects for top in tops], np.float64) + 1e-6
    d4 = alone[:, 3:]
    joint = (alone[:, :3] / _IN_TRAINING) * _BY_CAMERA[:, None]
    fits = joint.sum(2, keepdims=True)
    evidence = np.log(fits + d4).sum((1, 2)) + np.log([1, _ODDS_OF_LOOKING_ACROSS])
    cameras = np.exp(evidence - np.logaddexp(*evidence))
    return np.asarray(np.hstack([np.tensordot(cameras, joint / fits, 1) * (1 - d4), d4]), np.float32)


def _fitted(spot: Spot, fit: Floats) -> Spot:
    right, down, log_scale = fit.tolist()
    x, y = spot.x + (-right if spot.mirrored else right) * spot.radius, spot.y + down * spot.radius
    return spot._replace(x=x, y=y, radius=spot.radius * math.exp(log_scale))


class TopReader:
    """Asks the top model."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / "top.onnx")

    def glances(self, frame: Frame, spots: Sequence[Spot]) -> list[Top]:
        """One look at each, which is quicker all at once."""
        answers = zip(spots, *self._ask(frame, spots, [(0, 1)]), strict=True) if spots else ()
        return [
            Top(square, steep, seen, float(mirrored) - _MIRRORED_LOG_ODDS, _fitted(spot, fit))
            for spot, square, steep, seen, mirrored, fit in answers
        ]

    def study(self, frame: Frame, glance: Top) -> Top:
        """Adds a few more looks. Any disagreement lowers the confidence."""
        looks = self._ask(frame, [glance.spot], _SECOND_LOOKS)
        square, steep, seen = (
            (more.sum(0) + first) / (len(more) + 1)
            for first, more in zip((glance.square, glance.steep, glance.aspects), looks, strict=False)
        )
        return replace(glance, square=square, steep=steep, aspects=seen)

    def other_ways_up(self, frame: Frame, tops: Sequence[Top]) -> list[list[Floats]]:
        """Each die's chances at each quarter turn that is likelier than the picture to be upright."""
        lean, (least, most) = _lean(np.array([top.aspects for top in tops])), _LEAN_IN_DOUBT
        if not least < lean.mean() < most:
            return [[] for _ in tops]
        looks = self._ask(frame, [top.spot for top in tops], _OTHER_WAYS_UP)
        square, steep, seen = (each.reshape(len(tops), len(_OTHER_WAYS_UP), -1) for each in looks[:3])
        likelier = _lean(seen).sum(0) > lean.sum() + _LEANS_MORE
        dice = zip(square[:, likelier], steep[:, likelier], seen[:, likelier], strict=True)
        return [list(map(_chances, *die)) for die in dice]

    def _ask(self, frame: Frame, spots: Sequence[Spot], looks: Sequence[tuple[float, float]]) -> list[Floats]:
        crops = [
            spot.unmirror(top_crop(frame, spot.x, spot.y, spot.radius * scale, turn))
            for spot, (turn, scale) in product(spots, looks)
        ]
        return self._network(pictures=np.array(crops))
