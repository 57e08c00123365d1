"""Joins several readings of the same still dice into one."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.dice import Die


def follow(reads: Sequence[Sequence[Die]], slack: float = 0.5) -> list[list[Die]]:
    """Each die's views across the frames: those within `slack` of its radius of where it was first seen."""
    tracks: list[list[Die]] = []
    for dice in reads:
        free = list(tracks)
        for die in dice:
            track = next((track for track in free if _apart(track[0], die) < slack * die.radius), None)
            if track is None:
                tracks.append([die])
            else:
                free.remove(track)
                track.append(die)
    return tracks


def unanimous(reads: Sequence[Sequence[Die]], slack: float = 0.5) -> bool:
    """Every frame shows the same dice in the same places, lying the same way."""
    return all(
        len(views) == len(reads) and len({(die.kind, die.face, die.pose, die.sure) for die in views}) == 1
        for views in follow(reads, slack)
    )


def agree(reads: Sequence[Sequence[Die]]) -> tuple[Die, ...]:
    """The dice that most frames show, from left to right. One dissenting face makes a die unsure."""
    dice = [join(views, len(reads)) for views in follow(reads) if 2 * len(views) > len(reads)]
    return tuple(sorted(dice, key=lambda die: die.x))


def join(views: Sequence[Die], frames: int) -> Die:
    """One die, from its views in some of that many frames."""

    def support(die: Die) -> float:
        return sum(view.confidence for view in views if (view.kind, view.face) == (die.kind, die.face))

    best = max(views, key=support)
    same = all((view.kind, view.face) == (best.kind, best.face) for view in views)
    poses = [view.pose for view in views]
    pose = max(poses, key=poses.count)
    lightness, a, b = np.mean([view.colour for view in views], axis=0).tolist()
    return replace(
        best,
        sure=same and set(poses) == {"flat"} and 2 * sum(view.sure for view in views) > frames,
        level=set(poses) == {"flat"} and 2 * sum(view.level for view in views) > frames,
        pose=pose,
        confidence=support(best) / len(views),
        colour=(lightness, a, b),
    )


def _apart(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
