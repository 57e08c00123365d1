"""Weighs the models' opinions of the dice in one picture."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.dice import NO_CUP, Deck, Frame, View
from vision.faces import CLEAR_POSE, FaceReader, Opinion
from vision.finder import Spot
from vision.sifting import Glimpse, Sifter
from vision.tops import Top, TopReader, aspects
from vision.views import CLASSES, NO_DIE, POSES, Floats

_ODDS_BY_THE_WALL, _ODDS_ELSEWHERE = 20_000, 1000

_D4 = np.array([kind == "d4" for kind, _ in CLASSES] + [False])
_NOT_D4 = np.append(~_D4[:NO_DIE], False)

_SAY_FROM_OVERHEAD, _SAY_AT_A_SLANT = (0.95, 0.2), (0.7, 0.6)
"""The weights of the face models and of the top model: a little less than fits renders best."""
_PERHAPS_ASKEW = 0.25
"""Below this, more looks by the top model add nothing to what the face models say."""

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


def _among(chances: Floats, classes: NDArray[np.bool_]) -> Floats:
    """The chances, given that the die is one of those classes."""
    kept = (chances + 1e-12) * classes
    return np.asarray(kept / kept.sum())


def _askew(seen: Floats) -> float:
    """The chance that the result is not the face most squarely seen, from the chances of `ASPECTS`."""
    _, _, steep, d4 = seen.tolist()
    return float(steep + d4)


def _results(square: Opinion, top: Top, seen: Floats) -> Floats:
    """The chance of each result. Where the top is squarely seen, the face models can read it too."""
    overhead, slanted, steep, d4 = seen.tolist()
    logs = np.log(np.array([square.faces, top.square]) + 1e-5)
    above, aslant = np.exp(np.array([_SAY_FROM_OVERHEAD, _SAY_AT_A_SLANT], np.float32) @ logs)
    squarely = overhead * _among(above, _NOT_D4) + slanted * _among(aslant, _NOT_D4)
    return np.asarray(squarely + steep * _among(top.steep, _NOT_D4) + d4 * _among(top.square, _D4))


def _any_way_up(die: JudgedDie, turned: Sequence[Floats]) -> JudgedDie:
    """A slanted picture may lie on its side or its head. While it may, a die must read alike each way."""
    dissent = [chances for chances in turned if chances[:NO_DIE].argmax() != die.opinion.best]
    if not dissent:
        return die
    return replace(die, opinion=replace(die.opinion, faces=np.mean([die.opinion.faces, *dissent], 0)))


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
        top = glimpse.top and self._tops.glances(frame, [spot])[0]
        return Glimpse(spot, self.faces.glance(frame, deck, spot), top, glimpse.plain)

    def mirror_chance(self, frame: Frame, deck: Deck, glimpses: Sequence[Glimpse]) -> float:
        """How likely the picture is to be mirrored. It asks the most telling dice until that is settled."""
        evidence = _MIRROR_LOG_ODDS
        at_a_glance = evidence + sum(each.top.mirrored for each in glimpses if each.top)
        flawless = len(glimpses) > 1 and all(each.square.confidence > _FLAWLESS for each in glimpses)
        if flawless or at_a_glance < -_MIRROR_SETTLED - 1:
            return 0
        telling = sorted(glimpses, key=lambda each: -abs(each.top.mirrored) if each.top else 0)
        for glimpse in telling[:_MIRROR_WITNESSES]:
            evidence += self._mirror_evidence(frame, glimpse, self.flipped(frame, deck, glimpse))
            if abs(evidence) > _MIRROR_SETTLED:
                break
        return 1 / (1 + math.exp(-evidence))

    def findings(self, frame: Frame, deck: Deck, glimpses: Sequence[Glimpse], view: View) -> list[JudgedDie]:
        """One for each glimpse, after a second look at those that need it."""
        tops = [each.top for each in glimpses if each.top]
        if view == "below" or not tops:
            return [self._underside(frame, deck, each) for each in glimpses]
        turned = self._tops.other_ways_up(frame, tops)
        for at, (glimpse, top, seen) in enumerate(zip(glimpses, tops, aspects(tops), strict=True)):
            if (
                _askew(seen) > _PERHAPS_ASKEW
                and _results(glimpse.square, top, seen).max() < self.least.glance
            ):
                tops[at] = self._tops.study(frame, top)
        upright = (self._top(frame, *each) for each in zip(glimpses, tops, aspects(tops), strict=True))
        return list(map(_any_way_up, upright, turned))

    def _mirror_evidence(self, frame: Frame, as_is: Glimpse, flipped: Glimpse) -> float:
        """How much one die adds to the log of the odds of a mirror. The weights were fitted on renders."""
        doubt, flipped_doubt = (math.log(1.0001 - each.square.confidence) for each in (as_is, flipped))
        if as_is.top is None and doubt <= flipped_doubt:
            return doubt - flipped_doubt
        one, other = (each.top or self._tops.glances(frame, [each.spot])[0] for each in (as_is, flipped))
        return 0.55 * (doubt - flipped_doubt) + 0.7 * (one.mirrored - other.mirrored)

    def _square(self, frame: Frame, deck: Deck, glimpse: Glimpse, *, brief: bool = False) -> Opinion:
        if glimpse.square.settled(self.least.glance):
            return glimpse.square
        return self.faces.study(frame, deck, glimpse.spot, glimpse.square, brief=brief)

    def _underside(self, frame: Frame, deck: Deck, glimpse: Glimpse) -> JudgedDie:
        spot, opinion = glimpse.spot, self._square(frame, deck, glimpse)
        # A cup's wall mirrors the dice, and the plate round it mirrors LEDs, so the odds must be better.
        by_wall = (
            deck.cover == "cup" and math.dist(spot[:2], (deck.x, deck.y)) > deck.radius - 1.4 * spot.radius
        )
        plain = _odds(spot, opinion.absent) > (_ODDS_BY_THE_WALL if by_wall else _ODDS_ELSEWHERE)
        return JudgedDie(spot, opinion, opinion.best, plain=plain and glimpse.plain)

    def _top(self, frame: Frame, glimpse: Glimpse, top: Top, seen: Floats) -> JudgedDie:
        square, askew, (overhead, _, steep, _) = glimpse.square, _askew(seen), seen.tolist()
        results = _results(square, top, seen)
        # The large face model is asked only where its word could settle the doubt.
        faint = askew < 0.5 and (1 - askew) * (1 - square.confidence) > 1 - self.least.glance
        if (faint and results.max() < self.least.glance) or overhead * (1 - square.flat) > 1 - CLEAR_POSE:
            square = self._square(frame, NO_CUP, glimpse, brief=overhead < 0.5)
            results = _results(square, top, seen)
        # At a slant every die looks tipped, and only from overhead does a tipped one stand out.
        cocked = (1 - square.flat - square.moving) * overhead
        poses = {"flat": 1 - cocked - square.moving, "cocked": cocked, "moving": square.moving}
        chances = np.array([poses[pose] for pose in POSES], np.float32)
        opinion = Opinion(results, chances, square.embedding)
        turned_away = steep > 0.5 and CLASSES[square.best][0] == CLASSES[opinion.best][0]
        facing = square.best if turned_away else opinion.best
        return JudgedDie(glimpse.spot, opinion, facing, askew, glimpse.plain)


def either_way(as_is: JudgedDie, flipped: JudgedDie, mirrored: float) -> JudgedDie:
    """One die, given the chance of a mirror. While that is in doubt, it must read alike both ways."""
    likelier = flipped if mirrored > 0.5 else as_is
    faces = as_is.opinion.faces * (1 - mirrored) + flipped.opinion.faces * mirrored
    return replace(likelier, opinion=replace(likelier.opinion, faces=faces))
