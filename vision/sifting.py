"""Tells which of the search's spots on a table are dice."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vision.dice import NO_CUP, Frame
from vision.faces import FaceReader, Opinion
from vision.finder import FAINT, LIKELY, VERY_FAINT, VERY_LIKELY, Spot
from vision.tops import Top, TopReader
from vision.views import log_odds

_MOST_LOOKS = 42
"""To bound the time, only likely spots are looked at once that many crops have shown no certain die."""
_MERIT, _MERIT_WHEN_WANTED = 8, 2
"""What a spot needs to be reported, and what it needs while dice are missing."""
_CERTAIN_SHAPE, _SHAPE_ALONE, _SHAPE_AMONG_DICE = 7, 3.5, 1.5
"""What it needs to be sure: anywhere, where no die is certain, and where one of its own size is."""
_FACE_TO_DIE = 1.8
"""A die is at least this many times as large as a spot on one of its faces."""
_DWARFS = 3
"""The dice in one picture never differ so much in size."""
_WELL_READ, _RESIZE = 0.99, 1.16


class Glimpse(NamedTuple):
    """The first looks at one die. From below the top model is not asked."""

    spot: Spot
    square: Opinion
    top: Top | None = None
    plain: bool = True
    """It is surely a die, as far as the first looks can tell."""


def _overlap(one: Spot, other: Spot) -> bool:
    return math.dist(one[:2], other[:2]) < 0.75 * max(one.radius, other.radius)


def _shape(glimpse: Glimpse) -> float:
    """The log of the odds of a die, by the two models that have learnt what else lies on a table.

    The top model disowns some glossy dice, so its word against one counts for little.
    """
    absent = log_odds(glimpse.top.absent if glimpse.top else 0.5, 8)
    return log_odds(glimpse.spot.likelihood, 9) - min(absent, 1)


def _merit(glimpse: Glimpse) -> float:
    """Its shape, and how well it reads. A coin has the shape of a die, but no face to read."""
    worse, better = sorted((glimpse.square.confidence, (glimpse.top or glimpse.square).confidence))
    return _shape(glimpse) + 2 * log_odds(better, 6) + max(log_odds(worse, 4.6), -1)


def _certain(glimpse: Glimpse) -> bool:
    return _shape(glimpse) > _CERTAIN_SHAPE and _merit(glimpse) > 2 * _MERIT


def _shaped(glimpse: Glimpse) -> bool:
    """It has the shape of a die, whether or not its face can be read."""
    outlined = glimpse.spot.likelihood > VERY_LIKELY and glimpse.square.absent < 0.001
    return outlined or _shape(glimpse) > _CERTAIN_SHAPE


def _alike(one: Spot, other: Spot) -> bool:
    """They are two things of one size."""
    return 0.7 < one.radius / other.radius < 1.4 and not _overlap(one, other)


def _plain(glimpse: Glimpse, glimpses: Sequence[Glimpse]) -> bool:
    """Seen face on, a cube is much like a key, but keys come in rows."""
    alike = [each for each in glimpses if _alike(glimpse.spot, each.spot) and each.square.absent < 0.01]
    near = [each for each in alike if math.dist(glimpse.spot[:2], each.spot[:2]) < 5 * glimpse.spot.radius]
    least: float = _CERTAIN_SHAPE
    if glimpse.spot.likelihood > VERY_FAINT and sum(_shape(each) < _CERTAIN_SHAPE for each in near) < 2:
        if any(map(_certain, alike)):
            least = _SHAPE_AMONG_DICE
        elif not any(map(_certain, glimpses)):
            least = _SHAPE_ALONE
    return _shape(glimpse) > least and _merit(glimpse) > _MERIT


def _accounted_for(spot: Spot, dice: Sequence[Spot]) -> bool:
    """It lies on one of these dice, or has a size that none of them has and is not likely enough for that."""
    # What dwarfs a very likely spot may be only the board that it lies on.
    smallest = 1 / _DWARFS if spot.likelihood > VERY_LIKELY else 0
    if any(_overlap(spot, die) and smallest < spot.radius / die.radius < _FACE_TO_DIE for die in dice):
        return True
    least = 0 if not dice else FAINT if len(dice) == 1 else VERY_LIKELY
    return spot.likelihood < least and not any(0.6 < spot.radius / die.radius < 1.7 for die in dice)


def _promising(spot: Spot, square: Opinion) -> bool:
    """The top model is worth asking."""
    return spot.likelihood > LIKELY or (square.absent < 0.5 and square.confidence + spot.likelihood > 0.8)


def _within(part: Spot, whole: Spot) -> bool:
    return _overlap(part, whole) and whole.radius > _FACE_TO_DIE * part.radius


def _dwarfs(spot: Spot, dice: Sequence[Spot]) -> bool:
    smaller = sum(spot.radius > _DWARFS * die.radius for die in dice)
    return smaller >= (2 if spot.likelihood > LIKELY else 1)


def _without_faces_or_boards(glimpses: Sequence[Glimpse]) -> list[Glimpse]:
    """One face of a die can pass for a die, and so can a bowl or a board that dwarfs the real ones."""
    dice = [each.spot for each in glimpses if _certain(each)]
    singles = [each for each in glimpses if not _dwarfs(each.spot, dice)]
    wholes = [each.spot for each in singles if _shape(each) > _CERTAIN_SHAPE and _merit(each) > _MERIT]
    return [each for each in singles if not any(_within(each.spot, whole) for whole in wholes)]


class Sifter:
    """Takes a first look at each likely spot on a table, and keeps those that are dice."""

    def __init__(self, faces: FaceReader, tops: TopReader) -> None:
        self._faces, self._tops = faces, tops

    def dice(
        self, frame: Frame, spots: Sequence[Spot], wanted: int = 0, *, sized: bool = False
    ) -> list[Glimpse]:
        """Doubtful ones are let in to make up the number wanted.

        So is any that has the shape of a die, however badly it reads, and the size of a certain one.
        With `sized`, the search has already seen to the size.
        """
        glimpses = _without_faces_or_boards(self._glimpses(frame, spots, resize=not sized))
        kept: list[Glimpse] = []
        for glimpse in sorted(glimpses, key=_merit, reverse=True):
            fits = sized or any(_alike(glimpse.spot, each.spot) and _certain(each) for each in kept)
            expected = len(kept) < wanted or (fits and _shaped(glimpse))
            spot, least = glimpse.spot, _MERIT_WHEN_WANTED if expected else _MERIT
            if _merit(glimpse) > least and not any(_overlap(spot, each.spot) for each in kept):
                kept.append(glimpse)
        return [each._replace(plain=_plain(each, glimpses)) for each in kept]

    def _glimpses(self, frame: Frame, spots: Sequence[Spot], *, resize: bool) -> list[Glimpse]:
        glimpses: list[Glimpse] = []
        dice: list[Spot] = []
        looks = 0
        for spot in spots:
            if looks > _MOST_LOOKS and spot.likelihood < LIKELY:
                break
            if _accounted_for(spot, dice):
                continue
            square = self._faces.glance(frame, NO_CUP, spot)
            looks += 1
            if not _promising(spot, square):
                continue
            glimpse = Glimpse(spot, square, top := self._tops.glance(frame, spot))
            looks += 1
            # The face model cannot judge the fit of a circle to a d4, or to a die at a steep slant.
            squarely_seen = top.askew < 0.5 or top.absent > 0.5
            if resize and squarely_seen and square.confidence < _WELL_READ and _merit(glimpse) > 0:
                glimpse = max(glimpse, self._resized(frame, glimpse), key=_merit)
                looks += 2
            glimpses.append(glimpse)
            if _certain(glimpse):
                dice.append(glimpse.spot)
                looks -= 2
        return glimpses

    def _resized(self, frame: Frame, glimpse: Glimpse) -> Glimpse:
        """In a circle that reads better, if any does. Among other things the finder misjudges sizes."""
        for factor in (1 / _RESIZE, _RESIZE):
            spot, before = glimpse.spot._replace(radius=glimpse.spot.radius * factor), glimpse.square
            after = self._faces.glance(frame, NO_CUP, spot)
            # A circle that changes the answer shows doubt, however sure of it the model is.
            if after.confidence > before.confidence and (
                after.best == before.best or before.confidence < 0.5
            ):
                return Glimpse(spot, after, self._tops.glance(frame, spot))
        return glimpse
