"""Tells which of the search's spots on a table are dice."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from vision.dice import NO_CUP, Frame
from vision.faces import FaceReader, Opinion
from vision.finder import FAINT, LIKELY, VERY_LIKELY, Spot
from vision.tops import Top, TopReader
from vision.views import log_odds

_MOST_LOOKS = 42
"""To bound the time, only likely spots are looked at once that many crops have shown no certain die."""
_FAINT_AT_ONCE = 6
_MERIT, _MERIT_WHEN_WANTED = 8, 2
"""What a spot needs to be reported, and what it needs while dice are missing."""
_CERTAIN_SHAPE, _SHAPE_ALONE, _SHAPE_AMONG_DICE = 7, 3.5, 1.5
"""What it needs to be sure: anywhere, where no die is certain, and where one of its own size is."""
_FACE_TO_DIE = 1.8
"""A die is at least this many times as large as a spot on one of its faces."""
_DWARFS = 3
"""The dice in one picture never differ so much in size."""
_MOST_FINDER_LOG_ODDS, _MOST_TOP_LOG_ODDS = 9, 10
_HOPELESS = -3
"""A spot with worse odds than these, by the finder and the top model, is shown to no face model."""
_LOOSE = 0.15
"""A spot that misses the top model's circle by more than this share of its radius is cut again."""


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The first looks at one die. From below the top model is not asked."""

    spot: Spot
    square: Opinion
    top: Top | None = None
    plain: bool = True
    """It is surely a die, as far as the first looks can tell."""

    @cached_property
    def shape(self) -> float:
        """The log of the odds of a die, by the two models that have learnt what else lies on a table.

        The top model disowns some glossy dice, so its word against one counts for little.
        """
        absent = log_odds(self.top.absent if self.top else 0.5, _MOST_TOP_LOG_ODDS)
        return log_odds(self.spot.likelihood, _MOST_FINDER_LOG_ODDS) - min(absent, 1)

    @cached_property
    def merit(self) -> float:
        """Its shape, and how well it reads. A coin has the shape of a die, but no face to read."""
        worse, better = sorted((self.square.confidence, (self.top or self.square).confidence))
        return self.shape + 2 * log_odds(better, 6) + max(log_odds(worse, 4.6), -1)

    @property
    def certain(self) -> bool:
        return self.shape > _CERTAIN_SHAPE and self.merit > 2 * _MERIT


def _overlap(one: Spot, other: Spot) -> bool:
    return math.dist(one[:2], other[:2]) < 0.75 * max(one.radius, other.radius)


def _misfit(spot: Spot, better: Spot) -> float:
    return max(math.dist(spot[:2], better[:2]) / better.radius, abs(math.log(spot.radius / better.radius)))


def _hopeful(spot: Spot, top: Top) -> bool:
    return (
        log_odds(spot.likelihood, _MOST_FINDER_LOG_ODDS) - log_odds(top.absent, _MOST_TOP_LOG_ODDS)
        > _HOPELESS
    )


def _shaped(glimpse: Glimpse) -> bool:
    """It has the shape of a die, whether or not its face can be read."""
    outlined = glimpse.spot.likelihood > VERY_LIKELY and glimpse.square.absent < 0.001
    return outlined or glimpse.shape > _CERTAIN_SHAPE


def _alike(one: Spot, other: Spot) -> bool:
    """They are two things of one size."""
    return 0.7 < one.radius / other.radius < 1.4 and not _overlap(one, other)


def _plain(glimpse: Glimpse, glimpses: Sequence[Glimpse]) -> bool:
    """Seen face on, a cube is much like a key, but keys come in rows."""
    if glimpse.certain:
        return True
    alike = [each for each in glimpses if _alike(glimpse.spot, each.spot) and each.square.absent < 0.01]
    near = [each for each in alike if math.dist(glimpse.spot[:2], each.spot[:2]) < 5 * glimpse.spot.radius]
    least: float = _CERTAIN_SHAPE
    if sum(each.shape < _CERTAIN_SHAPE for each in near) < 2:
        if any(each.certain for each in alike):
            least = _SHAPE_AMONG_DICE
        elif not any(each.certain for each in glimpses):
            least = _SHAPE_ALONE
    return glimpse.shape > least and glimpse.merit > _MERIT


def _accounted_for(spot: Spot, dice: Sequence[Spot]) -> bool:
    """It lies on one of these dice, or has a size that none of them has and is not likely enough for that."""
    # What dwarfs a very likely spot may be only the board that it lies on.
    smallest = 1 / _DWARFS if spot.likelihood > VERY_LIKELY else 0
    if any(_overlap(spot, die) and smallest < spot.radius / die.radius < _FACE_TO_DIE for die in dice):
        return True
    least = 0 if not dice else FAINT if len(dice) == 1 else VERY_LIKELY
    return spot.likelihood < least and not any(0.6 < spot.radius / die.radius < 1.7 for die in dice)


def _within(part: Spot, whole: Spot) -> bool:
    return _overlap(part, whole) and whole.radius > _FACE_TO_DIE * part.radius


def _dwarfs(spot: Spot, dice: Sequence[Spot]) -> bool:
    smaller = sum(spot.radius > _DWARFS * die.radius for die in dice)
    return smaller >= (2 if spot.likelihood > LIKELY else 1)


def _without_faces_or_boards(glimpses: Sequence[Glimpse]) -> list[Glimpse]:
    """One face of a die can pass for a die, and so can a bowl or a board that dwarfs the real ones."""
    dice = [each.spot for each in glimpses if each.certain]
    singles = [each for each in glimpses if not _dwarfs(each.spot, dice)]
    wholes = [each.spot for each in singles if each.shape > _CERTAIN_SHAPE and each.merit > _MERIT]
    return [each for each in singles if not any(_within(each.spot, whole) for whole in wholes)]


def _batch(spots: Sequence[Spot]) -> list[Spot]:
    """The next to look at together: of like promise, and apart, so that a look at one spares no other."""
    batch: list[Spot] = []
    likely = spots[0].likelihood > LIKELY
    for spot in takewhile(lambda each: (each.likelihood > LIKELY) == likely, spots):
        if (likely or len(batch) < _FAINT_AT_ONCE) and not any(_overlap(spot, each) for each in batch):
            batch.append(spot)
    return batch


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
        glimpses = _without_faces_or_boards(self._glimpses(frame, spots))
        kept: list[Glimpse] = []
        for glimpse in sorted(glimpses, key=lambda each: each.merit, reverse=True):
            fits = sized or any(_alike(glimpse.spot, each.spot) and each.certain for each in kept)
            expected = len(kept) < wanted or (fits and _shaped(glimpse))
            spot, least = glimpse.spot, _MERIT_WHEN_WANTED if expected else _MERIT
            if glimpse.merit > least and not any(_overlap(spot, each.spot) for each in kept):
                kept.append(glimpse)
        return [replace(each, plain=_plain(each, glimpses)) for each in kept]

    def _glimpses(self, frame: Frame, spots: Sequence[Spot]) -> list[Glimpse]:
        glimpses: list[Glimpse] = []
        dice: list[Spot] = []
        looks, left = 0, list(spots)
        while left and (looks - len(dice) < _MOST_LOOKS or left[0].likelihood > LIKELY):
            batch = _batch(left)
            seen = self._look(frame, batch)
            glimpses, looks = glimpses + seen, looks + len(batch)
            dice += [each.spot for each in seen if each.certain]
            left = [spot for spot in left if spot not in batch and not _accounted_for(spot, dice)]
        return glimpses

    def _look(self, frame: Frame, spots: Sequence[Spot]) -> list[Glimpse]:
        """At those that may be dice, each in the circle that the top model draws round it."""
        firsts = zip(spots, self._tops.glances(frame, spots), strict=True)
        hopeful = [(_misfit(spot, top.spot), top) for spot, top in firsts if _hopeful(spot, top)]
        tops = [top for misfit, top in hopeful if misfit <= _LOOSE]
        tops += self._tops.glances(frame, [top.spot for misfit, top in hopeful if misfit > _LOOSE])
        fitted = [top.spot for top in tops]
        return list(map(Glimpse, fitted, self._faces.glances(frame, NO_CUP, fitted), tops))
