"""Where thrown dice come to rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.dice import FACES, Kind, Pose
from vision.errors import VisionError
from vision.render.lettering import numbering
from vision.render.looks import DieStyle, any_look, plain_look
from vision.render.solids import INRADIUS_MM, Solid, solid
from vision.render.texture import CIRCLE, Array, from_rgb, pick, turned

_DIRECTIONS = CIRCLE[::2]
_LEAST_COCKED = np.radians(13)


@dataclass(frozen=True)
class Toss:
    """One die to be drawn. What is left out is chosen by the picture's seed."""

    kind: Kind
    face: int
    """On a deck, the face that it lies on, which the camera sees. On a table, the result."""
    colour: tuple[int, int, int] = (236, 230, 214)
    """Red, green and blue."""
    pose: Pose = "flat"
    at: tuple[float, float] | None = None
    """Millimetres from the cup's centre."""
    turn: float | None = None
    style: int | DieStyle = 0
    """0 is a plain, legible die. Any other number seeds a font and a material."""
    labels: Mapping[int, str] | None = None
    """Text to print on some faces in place of their numbers."""


@dataclass(eq=False)
class Body:
    """A die in space."""

    toss: Toss
    look: DieStyle
    shape: Solid
    numbers: list[int]
    rotation: Array
    scale_mm: float
    centre: Array

    @property
    def spokes(self) -> Array:
        """From its centre to each vertex."""
        return np.asarray(self.shape.vertices @ self.rotation.T * self.scale_mm)

    @property
    def side(self) -> int:
        return self.numbers.index(self.toss.face)


def _look(toss: Toss) -> DieStyle:
    if isinstance(toss.style, DieStyle):
        return toss.style
    if toss.style == 0:
        return plain_look(toss.kind, from_rgb(toss.colour))
    return any_look(toss.kind, np.random.default_rng(toss.style), from_rgb(toss.colour))


def _tipped(angle: float, bearing: float) -> Array:
    """Lifts the side of a die that lies towards `bearing`."""
    return turned((np.sin(bearing) * angle, -np.cos(bearing) * angle, 0))


def _body(toss: Toss, rng: Generator, bearing: float, table: bool) -> Body:
    if toss.face not in FACES[toss.kind]:
        raise VisionError(f"A {toss.kind} has no face {toss.face}. Choose one of {FACES[toss.kind]}.")
    look = _look(toss)
    shape = solid(toss.kind, look.slope_degrees)
    numbers = numbering(toss.kind, shape, np.random.default_rng(look.seed))
    side = numbers.index(toss.face)
    turn = rng.uniform(0, 2 * np.pi) if toss.turn is None else toss.turn
    level = turned((0, 0, turn)) @ np.array([shape.rights[side], -shape.ups[side], -shape.normals[side]])
    if table and toss.kind == "d4":  # It lies on its result, with a corner on top.
        level = _tipped(np.pi, 0) @ level
    rng.random()  # Skipped, so that a seed goes on laying dice where it always has.
    rotation = level
    # Tipped far enough, a die lies flat on its next face, so try until it rests on none.
    while toss.pose != "flat" and (shape.normals @ -rotation[2]).max() > np.cos(_LEAST_COCKED):
        rotation = (
            _tipped(np.radians(rng.uniform(16, 40)), bearing + rng.normal(0, pick(rng, (0.2, 3)))) @ level
        )
    scale = INRADIUS_MM[toss.kind] * look.size
    # The camera is always on the side of negative z, so a table's dice stand on that side of it.
    height = -(np.max if table else np.min)(shape.vertices @ rotation[2]) * scale
    return Body(toss, look, shape, numbers, rotation, scale, np.array([0, 0, height]))


def _reach(body: Body) -> Array:
    """How far the die extends in each direction. A little less, since neighbours overhang each other."""
    return np.asarray((body.spokes[:, :2] @ _DIRECTIONS.T).max(0) * 0.95)


def _spots(
    body: Body, others: Sequence[Body], room_mm: float, bearing: float, rng: Generator, table: bool
) -> Array:
    """Places that are free for a die, the preferred ones first."""
    ways = np.roll(_DIRECTIONS, -round(bearing / (2 * np.pi) * len(_DIRECTIONS)), axis=0)
    spokes = body.spokes[:, :2] * 0.97
    along = ways @ spokes.T
    to_wall = (np.sqrt(np.maximum(along**2 + room_mm**2 - (spokes**2).sum(1), 0)) - along).min(1)[:, None]
    groups = [ways * to_wall * np.sqrt(rng.random((len(ways), 1))), ways * to_wall * 0.999]
    backwards = np.roll(_reach(body), len(_DIRECTIONS) // 2)
    gaps = [_reach(other) + backwards for other in others]
    closing = np.maximum(ways @ _DIRECTIONS.T, 1e-6)
    for other, gap in zip(others, gaps, strict=True):
        groups.append(other.centre[:2] + ways * (gap / closing).min(1)[:, None] * 1.001)
    likings = (30 if table else 5, 2, 3 * bool(others))  # In the open, by the wall, or against another.
    first = 1 if body.toss.pose == "cocked" else pick(rng, (0, 1, len(groups) - 1), likings)
    spots = np.concatenate([groups[first], *groups])
    free = np.linalg.norm(spots[:, None] + spokes, axis=2).max(1) <= room_mm
    for other, gap in zip(others, gaps, strict=True):
        free &= ((spots - other.centre[:2]) @ _DIRECTIONS.T >= gap).any(1)
    return np.asarray(spots[free])


def _try_placing(tosses: Sequence[Toss], room_mm: float, rng: Generator, table: bool) -> list[Body] | None:
    bodies: dict[int, Body] = {}
    for index, toss in sorted(enumerate(tosses), key=lambda pair: pair[1].at is None):
        bearing = rng.uniform(0, 2 * np.pi) if toss.at is None else float(np.arctan2(*toss.at[::-1]))
        body = _body(toss, rng, bearing, table)
        others = list(bodies.values())
        spots = _spots(body, others, room_mm, bearing, rng, table) if toss.at is None else [toss.at]
        if not len(spots):
            return None
        body.centre[:2] = spots[0]
        bodies[index] = body
    return [bodies[index] for index in range(len(tosses))]


def place(
    tosses: Sequence[Toss], centre: Array, room_mm: float, rng: Generator, *, table: bool
) -> list[Body]:
    """Lays the dice inside a circle, some of them against its wall or each other."""
    for _ in range(30):
        bodies = _try_placing(tosses, room_mm, rng, table)
        if bodies is not None:
            for body in bodies:
                body.centre[:2] += centre
            return bodies
    raise VisionError(f"{len(tosses)} dice do not fit in a cup {2 * room_mm:.0f} mm wide. Throw fewer.")
