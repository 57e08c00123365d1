"""Reads the face and pose of each die that the finder has found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from vision.dice import Deck, Frame, Kind
from vision.finder import Spot
from vision.network import Network
from vision.views import CAREFUL_PX, NO_DIE, POSES, QUICK_PX, REACH, Floats, bearings, crop

_SECOND_LOOKS = ((0.4, 1.0), (0.4 + math.tau / 3, 0.93), (0.4 - math.tau / 3, 1.07))
"""The turn and the scale of each crop that a doubtful die gets."""

CLEAR_POSE = 0.98
"""A look this sure that a die is flat, or that it is not, settles its pose."""

_CONFIRMED = 0.98
_BEYOND_SAVING = 1.8
"""Two looks whose confidences add up to less cannot be made sure by two more."""

_FLAT, _MOVING = POSES.index("flat"), POSES.index("moving")
_BACK_TO_FRONT = np.array([-1, 1, -1, 1, 1], np.float32)
_DISC = np.hypot(*np.ogrid[-8:9, -8:9]) <= 8.5


@dataclass(frozen=True, eq=False)
class Opinion:
    """What the models make of one die."""

    faces: Floats
    """The chance of each of `CLASSES`, then of there being no die."""
    poses: Floats
    embedding: Floats

    @cached_property
    def best(self) -> int:
        return int(self.faces[:NO_DIE].argmax())

    @cached_property
    def confidence(self) -> float:
        return float(self.faces[self.best])

    @property
    def flat(self) -> float:
        return float(self.poses[_FLAT])

    @property
    def moving(self) -> float:
        return float(self.poses[_MOVING])

    @property
    def absent(self) -> float:
        return float(self.faces[NO_DIE])

    def settled(self, least: float) -> bool:
        """No further look is needed: the die is plainly read, plainly not at rest, or plainly not there."""
        plain = self.flat >= CLEAR_POSE and self.confidence >= least
        return plain or self.flat <= 1 - CLEAR_POSE or self.absent >= least


def _ask(
    network: Network,
    side: int,
    frame: Frame,
    deck: Deck,
    spots: Sequence[Spot],
    looks: Sequence[tuple[float, float]],
) -> list[Floats]:
    """The network's outputs for each spot, at each turn and scale."""
    pictures, places = [], []
    for spot, (turn, scale) in product(spots, looks):
        pictures.append(spot.unmirror(crop(frame, spot.x, spot.y, spot.radius * REACH * scale, side, turn)))
        place = bearings(frame, deck, spot.x, spot.y, spot.radius, turn)
        places.append(place * _BACK_TO_FRONT if spot.mirrored else place)
    return network(pictures=np.array(pictures), bearings=np.array(places))


class FaceReader:
    """Reads the face that a die turns most squarely to the camera, whichever way up it is."""

    def __init__(self, models: Path) -> None:
        self._quick, self._careful = Network(models / "quick.onnx"), Network(models / "careful.onnx")
        # OpenCV builds its colour tables on first use, which would make the first throw late.
        cv2.cvtColor(np.zeros((1, 1, 3), np.float32), cv2.COLOR_BGR2Lab)

    def glance(self, frame: Frame, deck: Deck, spot: Spot) -> Opinion:
        """One look with the small model."""
        return self.glances(frame, deck, [spot])[0]

    def glances(self, frame: Frame, deck: Deck, spots: Sequence[Spot]) -> list[Opinion]:
        """One look at each, which is quicker all at once."""
        return list(map(Opinion, *_ask(self._quick, QUICK_PX, frame, deck, spots, [(0, 1)]))) if spots else []

    def embed(self, frame: Frame, deck: Deck, spot: Spot) -> Floats:
        looks = [(math.tau * eighth / 8, 1.0) for eighth in range(8)]
        total: Floats = _ask(self._quick, QUICK_PX, frame, deck, [spot], looks)[2].sum(0)
        return total / np.linalg.norm(total)

    def study(self, frame: Frame, deck: Deck, spot: Spot, glance: Opinion, *, brief: bool = False) -> Opinion:
        """Adds the large model's opinion. Any disagreement lowers the confidence.

        It looks from three angles, unless its first look agrees with the glance and leaves nothing open.
        With `brief`, to agree is enough.
        """
        faces, poses, _ = _ask(self._careful, CAREFUL_PX, frame, deck, [spot], _SECOND_LOOKS[:1])
        first = Opinion(faces[0], poses[0], glance.embedding)
        hopeless = first.confidence + glance.confidence < _BEYOND_SAVING
        if first.best != glance.best or not (brief or first.settled(_CONFIRMED) or hopeless):
            more = _ask(self._careful, CAREFUL_PX, frame, deck, [spot], _SECOND_LOOKS[1:])
            faces, poses = np.vstack([faces, more[0]]), np.vstack([poses, more[1]])
        return Opinion(
            (3 * faces.mean(0) + glance.faces) / 4, (3 * poses.mean(0) + glance.poses) / 4, glance.embedding
        )


def body_colour(frame: Frame, spot: Spot, kind: Kind) -> tuple[float, float, float]:
    """The median colour of the die's middle, where paint is in the minority, in CIELAB."""
    pixels = crop(frame, spot.x, spot.y, spot.radius * (0.4 if kind == "d4" else 0.7), len(_DISC))[_DISC]
    median = np.sort(pixels, axis=0)[len(pixels) // 2].astype(np.float32) / 255
    lightness, a, b = cv2.cvtColor(median[None, None], cv2.COLOR_BGR2Lab)[0, 0].tolist()
    return lightness, a, b
