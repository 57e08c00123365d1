"""Frames in, dice out."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vision.dice import Deck, Die, Frame, Kind, Pose, Readout, View, result
from vision.faces import FaceReader, Opinion, body_colour
from vision.finder import Finder, Spot
from vision.network import MODELS
from vision.views import CLASSES, Floats

EMBEDDING_VERSION = "2"
"""Embeddings can be compared only within one version. Change it with `quick.onnx`."""

CLEAR_POSE = 0.98
"""A glance this sure that a die is flat, or that it is not, settles its pose."""

_ODDS_BY_THE_WALL, _ODDS_ELSEWHERE = 20_000, 1000
_SMALLEST_RADIUS_PX = 14
"""Below this a numeral is a few pixels tall, and smaller than any that the models have learnt from."""


@dataclass(frozen=True)
class Thresholds:
    """The least probabilities that are trusted. Training sets them on renders that it did not learn from."""

    glance: float
    """For the small model's word on a face to stand alone."""
    face: float
    flat: float


def is_die(deck: Deck, spot: Spot, opinion: Opinion) -> bool:
    """Multiplies the finder's odds by the face model's.

    A cup's wall mirrors the dice, and the plate round it mirrors LEDs, so there it takes far better odds.
    """
    by_wall = deck.cover == "cup" and math.dist(spot[:2], (deck.x, deck.y)) > deck.radius - 1.4 * spot.radius
    least = _ODDS_BY_THE_WALL if by_wall else _ODDS_ELSEWHERE
    # The face model sees one crop, where a sharp reflection is a die, so its word counts only so far.
    absent = max(opinion.absent, 0.001)
    return absent < 0.5 and spot.likelihood * (1 - absent) > least * (1 - spot.likelihood) * absent


def _legible(frame: Frame, spot: Spot) -> bool:
    """The die is large enough, and the frame's edge does not cut its bottom face."""
    height, width = frame.shape[:2]
    clearance = min(spot.x, spot.y, width - spot.x, height - spot.y)
    return spot.radius >= _SMALLEST_RADIUS_PX and clearance > 0.6 * spot.radius


class Reader:
    """Reads dice on the calling thread. One reader may be shared between threads.

    >>> for die in Reader().read(frame):
    ...     print(die.kind, die.value, die.sure)
    """

    def __init__(self, models: Path = MODELS) -> None:
        self._finder, self._faces = Finder(models), FaceReader(models)
        self._least = Thresholds(**json.loads((models / "thresholds.json").read_text(encoding="utf-8")))

    def survey(self, frame: Frame) -> Deck:
        """What covers the deck, without reading any die."""
        return self._finder.find(frame)[0]

    def read(self, frame: Frame) -> list[Die]:
        """Every die in the frame, from left to right."""
        deck, spots = self._finder.find(frame)
        opinions = [(spot, self._opinion(frame, deck, spot)) for spot in sorted(spots)]
        return [self._die(frame, spot, opinion) for spot, opinion in opinions if is_die(deck, spot, opinion)]

    def read_picture(
        self,
        frame: Frame,
        view: View | None = None,
        *,
        wanted: Sequence[Kind] = (),
        radius: float | None = None,
    ) -> Readout:
        """Reads anyone's picture. Unless told, the view is below only where a cup is seen from inside."""
        view = view or ("below" if self.survey(frame).cover == "cup" else "above")
        dice = self.read(frame)
        if view == "above":
            dice = [
                replace(d, value=result(d.kind, d.face, view), sure=d.sure and d.kind != "d4") for d in dice
            ]
        return Readout(tuple(dice), view)

    def embed(self, frame: Frame, deck: Deck, die: Die) -> Floats:
        """A steadier embedding than the die's own, averaged over eight turns."""
        return self._faces.embed(frame, deck, Spot(die.x, die.y, die.radius, 1))

    def _opinion(self, frame: Frame, deck: Deck, spot: Spot) -> Opinion:
        glance = self._faces.glance(frame, deck, spot)
        plain = glance.flat >= CLEAR_POSE and glance.confidence >= self._least.glance
        if plain or glance.flat <= 1 - CLEAR_POSE or glance.absent >= self._least.glance:
            return glance
        return self._faces.study(frame, deck, spot, glance)

    def _die(self, frame: Frame, spot: Spot, opinion: Opinion) -> Die:
        kind, face = CLASSES[opinion.best]
        # A die that is only perhaps cocked is flat but unsure: that costs a tap, and not a new throw.
        pose: Pose = "moving" if opinion.moving > 0.5 else "flat" if opinion.flat > 0.5 else "cocked"
        level = pose == "flat" and opinion.flat >= self._least.flat and _legible(frame, spot)
        return Die(
            kind=kind,
            face=face,
            value=result(kind, face, "below"),
            x=spot.x,
            y=spot.y,
            radius=spot.radius,
            sure=level and opinion.confidence >= self._least.face,
            pose=pose,
            confidence=opinion.confidence,
            colour=body_colour(frame, spot, kind),
            embedding=opinion.embedding,
            level=level,
        )
