"""Weighs the models' opinions of the dice in one picture."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.dice import NO_CUP, Deck, Frame, View
from vision.faces import CLEAR_POSE, FaceReader, Opinion
from vision.finder import Spot
from vision.sifting import Glimpse, Sifter
from vision.tops import Top, TopReader, aspects
from vision.views import CLASSES, NO_DIE, POSES, Floats

_ODDS_BY_THE_WALL, _ODDS_ELSEWHERE = 20_000, 1000

_D4 = np.array([kind == "d4" for kind, _ in CLASSES] + [False])

_MIRROR_LOG_ODDS = math.log(1 / 50)
"""Before any die is looked at."""
_MIRROR_SETTLED = 6
_MIRROR_WITNESSES = 4
_FLAWLESS = 0.999
"""Several dice hardly ever all read this well in a mirror, unless they read the same either way."""


@dataclass(frozen=True)
class Thresholds:
    """The least probabilities that are trusted. Training sets them on renders that it did not learn from."""

    glance: float
    """For a small model's word on a face to stand alone."""
    face: float
    flat: float
    top: float = 1
    """In place of `face`, where the result is not the face that is most squarely seen."""

    def for_result(self, askew: float) -> float:
        """Between `face` and `top`, by the chance that the result is not the face most squarely seen."""
        return self.face + askew * (self.top - self.face)

    @classmethod
    def load(cls, models: Path) -> "Thresholds":
        return cls(**json.loads((models / "thresholds.json").read_text(encoding="utf-8")))


@dataclass(frozen=True, eq=False)
class JudgedDie:
    """The last word on one die."""

    spot: Spot
    opinion: Opinion
    """Of the face that decides the result."""
    facing: int
    """The class of the face that is turned to the camera."""
    askew: float = 0
    """The chance that those are different faces, so that the top model's word is all there is."""
    plain: bool = True
    """It is surely a die."""


def _odds(spot: Spot, absent: float) -> float:
    """The finder's odds of a die, times a face model's.

    The face model sees one crop, where a sharp reflection is a die, so its word counts only so far.
    """
    absent = max(absent, 0.001)
    return spot.likelihood * (1 - absent) / (max(1 - spot.likelihood, 1e-6) * absent) if absent < 0.5 else 0


def _shared(one: Floats, other: Floats) -> Floats:
    """What two models that can both read a die make of it together."""
    product = np.sqrt((one + 1e-6) * (other + 1e-6))
    return np.asarray(product / product.sum())


def _without_overhead(top: Top, facing: Floats) -> Floats:
    """The top model's chances for a die, less the share that it gave to a view from overhead."""
    rest = np.maximum(top.faces - top.overhead * facing, 0.1 * top.faces)[:NO_DIE] + 1e-9
    return np.append(rest / rest.sum(), 0)


class DieJudge:
    """Decides which way round a picture is, and what each die in it shows."""

    def __init__(self, models: Path) -> None:
        self.faces, self._tops, self.least = FaceReader(models), TopReader(models), Thresholds.load(models)
        self.sifter = Sifter(self.faces, self._tops)

    def on_deck(self, frame: Frame, deck: Deck, spots: Sequence[Spot]) -> list[Glimpse]:
        """A first look at each of the deck finder's spots, less those that plainly hold no die."""
        glimpses = map(Glimpse, spots, self.faces.glances(frame, deck, spots))
        return [each for each in glimpses if each.square.absent < self.least.glance]

    def flipped(self, frame: Frame, deck: Deck, glimpse: Glimpse) -> Glimpse:
        """The same first looks, back to front."""
        spot = glimpse.spot._replace(mirrored=True)
        top = glimpse.top and self._tops.glance(frame, spot)
        return Glimpse(spot, self.faces.glance(frame, deck, spot), top, glimpse.plain)

    def mirror_chance(self, frame: Frame, deck: Deck, glimpses: Sequence[Glimpse]) -> float:
        """How likely the picture is to be mirrored. It asks one die after another until that is settled."""
        evidence = _MIRROR_LOG_ODDS
        at_a_glance = evidence + sum(each.top.mirrored for each in glimpses if each.top)
        flawless = len(glimpses) > 1 and all(each.square.confidence > _FLAWLESS for each in glimpses)
        if flawless or at_a_glance < -_MIRROR_SETTLED - 1:
            return 0
        for glimpse in glimpses[:_MIRROR_WITNESSES]:
            evidence += self._mirror_evidence(frame, glimpse, self.flipped(frame, deck, glimpse))
            if abs(evidence) > _MIRROR_SETTLED:
                break
        return 1 / (1 + math.exp(-evidence))

    def findings(self, frame: Frame, deck: Deck, glimpses: Sequence[Glimpse], view: View) -> list[JudgedDie]:
        """One for each glimpse, after a second look at those that need it."""
        tops = [each.top for each in glimpses if each.top]
        if view == "below" or not tops:
            return [self._underside(frame, deck, each) for each in glimpses]
        tops = [
            self._tops.study(frame, glimpse.spot, top) if self._top_in_doubt(glimpse, top, chances) else top
            for glimpse, top, chances in zip(glimpses, tops, aspects(tops), strict=True)
        ]
        return [self._top(frame, *each) for each in zip(glimpses, tops, aspects(tops), strict=True)]

    def _top_in_doubt(self, glimpse: Glimpse, top: Top, chances: Floats) -> bool:
        """More looks by the top model could change the result: of the face, or of how steep the view is."""
        askew = float(chances[2:].sum())
        disputed = 0.02 < askew < 0.5 and top.faces.argmax() != glimpse.square.best
        return disputed or (askew > 0.1 and askew * (1 - top.confidence) > 1 - self.least.glance)

    def _mirror_evidence(self, frame: Frame, as_is: Glimpse, flipped: Glimpse) -> float:
        """How much one die adds to the log of the odds of a mirror. The weights were fitted on renders."""
        doubt, flipped_doubt = (math.log(1.0001 - each.square.confidence) for each in (as_is, flipped))
        if as_is.top is None and doubt <= flipped_doubt:
            return doubt - flipped_doubt
        one, other = (each.top or self._tops.glance(frame, each.spot) for each in (as_is, flipped))
        return 0.55 * (doubt - flipped_doubt) + 0.7 * (one.mirrored - other.mirrored)

    def _square(self, frame: Frame, deck: Deck, glimpse: Glimpse) -> Opinion:
        if glimpse.square.settled(self.least.glance):
            return glimpse.square
        return self.faces.study(frame, deck, glimpse.spot, glimpse.square)

    def _underside(self, frame: Frame, deck: Deck, glimpse: Glimpse) -> JudgedDie:
        spot, opinion = glimpse.spot, self._square(frame, deck, glimpse)
        # A cup's wall mirrors the dice, and the plate round it mirrors LEDs, so the odds must be better.
        by_wall = (
            deck.cover == "cup" and math.dist(spot[:2], (deck.x, deck.y)) > deck.radius - 1.4 * spot.radius
        )
        plain = _odds(spot, opinion.absent) > (_ODDS_BY_THE_WALL if by_wall else _ODDS_ELSEWHERE)
        return JudgedDie(spot, opinion, opinion.best, plain=plain and glimpse.plain)

    def _top(self, frame: Frame, glimpse: Glimpse, top: Top, chances: Floats) -> JudgedDie:
        """The face models read a top that is squarely seen, and the top model any other."""
        spot, (overhead, slanted, steep, d4) = glimpse.spot, chances.tolist()
        askew = steep + d4
        # A model takes a second look only if its share of the doubt matters.
        square, slight = glimpse.square, 1 - self.least.glance
        agreed = float(_shared(square.faces, top.faces).max()) > 1 - 4 * slight
        doubt = (overhead + slanted * (not agreed)) * (1 - square.confidence)
        if askew < 0.5 and (doubt > slight or overhead * (1 - square.flat) > 1 - CLEAR_POSE):
            square = self._square(frame, NO_CUP, glimpse)
        facing = np.where(_D4, 0, square.faces)  # The face models know a d4 only from below.
        on_top = _without_overhead(top, facing)
        faces = overhead * facing + slanted * _shared(facing, on_top) + askew * on_top
        # Where only its neighbours show a steep slant, the top model has read the wrong face, if any.
        faces[square.best] -= max(askew - top.askew, 0) * on_top[square.best]
        # At a slant every die looks tipped, and only from overhead does a tipped one stand out.
        cocked = (1 - square.flat - square.moving) * overhead
        poses = {"flat": 1 - cocked - square.moving, "cocked": cocked, "moving": square.moving}
        opinion = Opinion(faces, np.array([poses[pose] for pose in POSES], np.float32), square.embedding)
        turned_away = steep > 0.5 and CLASSES[square.best][0] == CLASSES[opinion.best][0]
        return JudgedDie(spot, opinion, square.best if turned_away else opinion.best, askew, glimpse.plain)


def either_way(as_is: JudgedDie, flipped: JudgedDie, mirrored: float) -> JudgedDie:
    """One die, given the chance of a mirror. While that is in doubt, it must read alike both ways."""
    likelier = flipped if mirrored > 0.5 else as_is
    faces = as_is.opinion.faces * (1 - mirrored) + flipped.opinion.faces * mirrored
    return replace(likelier, opinion=replace(likelier.opinion, faces=faces))
