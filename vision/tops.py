"""Reads the face on top of dice on a table, at whatever slant an upright picture shows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.dice import Frame
from vision.finder import Spot
from vision.network import Network
from vision.views import ASPECTS, MIRRORED_SHARE, NO_DIE, Floats, top_crop

_SECOND_LOOKS = ((0.1, 0.94, 0.04), (-0.1, 1.06, -0.04))
"""The turn, the scale and the drop, in radii, of each further crop that a doubtful die gets."""

_MIRRORED_LOG_ODDS = math.log(MIRRORED_SHARE / (1 - MIRRORED_SHARE))
_IN_TRAINING = np.array([0.26, 0.22, 0.52])
"""The shares of overhead, slanted and steep dice in what the model learnt from."""
_BY_CAMERA = np.array([[0.8, 0.197, 0.003], [0.04, 0.36, 0.6]])
"""The same shares for a camera that looks down, and for one that looks across the table."""
_ODDS_OF_LOOKING_ACROSS = 0.07


@dataclass(frozen=True, eq=False)
class Top:
    """The top model's opinion of one die."""

    faces: Floats
    """The chance of each of `CLASSES` being the result, then of there being no die."""
    aspects: Floats
    """The chance of each of `ASPECTS`."""
    mirrored: float
    """How much it adds to the log of the odds that the picture is back to front."""

    @property
    def confidence(self) -> float:
        return float(self.faces[:NO_DIE].max())

    @property
    def overhead(self) -> float:
        return float(self.aspects[ASPECTS.index("overhead")])

    @property
    def askew(self) -> float:
        """The chance that the result is not the face that is most squarely seen."""
        return float(self.aspects[ASPECTS.index("steep")] + self.aspects[ASPECTS.index("d4")])

    @property
    def absent(self) -> float:
        return float(self.faces[NO_DIE])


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


class TopReader:
    """Asks the top model."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / "top.onnx")

    def glance(self, frame: Frame, spot: Spot) -> Top:
        faces, seen, mirrored = self._ask(frame, spot, [(0, 1, 0)])
        return Top(faces[0], seen[0], float(mirrored[0]) - _MIRRORED_LOG_ODDS)

    def study(self, frame: Frame, spot: Spot, glance: Top) -> Top:
        """Adds a few more looks. Any disagreement lowers the confidence."""
        faces, seen, _ = self._ask(frame, spot, _SECOND_LOOKS)
        count = len(faces) + 1
        return Top(
            (faces.sum(0) + glance.faces) / count,
            (seen.sum(0) + glance.aspects) / count,
            glance.mirrored,
        )

    def _ask(self, frame: Frame, spot: Spot, looks: Sequence[tuple[float, float, float]]) -> list[Floats]:
        crops = [
            top_crop(frame, spot.x, spot.y + drop * spot.radius, spot.radius * scale, turn)
            for turn, scale, drop in looks
        ]
        return self._network(pictures=np.array([spot.unmirror(crop) for crop in crops]))
