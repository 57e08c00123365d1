"""Turns rendered tables into arrays for the table's finder and the top model to learn from."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import cv2
import numpy as np
from numpy.random import Generator

from vision.render import Rendering, Rig
from vision.render.clutter import Circle, Clutter
from vision.render.glyphs import Font
from vision.render.placing import Body
from vision.render.texture import heading, log_uniform, pick
from vision.training.samples import NOTHING, Batch, answer, circles, seen, squarely_seen, stacked
from vision.training.scenes import table_scenes
from vision.views import ASPECTS, TOP_RISE, crop

STORED_TOP_PX, STORED_TOP_REACH = 96, 1.4
WINDOW_PX = 128
_SLANTED = math.sin(math.radians(18))
"""A die is seen at a slant once its top leans this far up the picture."""


def aspect(rig: Rig, body: Body) -> str | None:
    """One of `ASPECTS`, or None for a die whose top is hidden sideways, which has no right answer."""
    if body.toss.kind == "d4":
        return "d4"
    slanted = -seen(rig, body, body.shape.normals[body.side])[1] > _SLANTED
    if squarely_seen(rig, body):
        return "slanted" if slanted else "overhead"
    return "steep" if slanted else None


def in_view(rig: Rig, shot: Rendering, index: int, clearance: float) -> bool:
    """The die's centre is in the frame, and `clearance` of its radius away from every die in front."""
    die, away = shot.dice[index], [np.linalg.norm(body.centre - rig.eye) for body in shot.bodies]
    nearer = (other for other, distance in zip(shot.dice, away, strict=True) if distance < away[index])
    return (0 <= die.x < rig.size[0] and 0 <= die.y < rig.size[1]) and all(
        math.dist((die.x, die.y), (other.x, other.y)) > 0.8 * other.radius + clearance * die.radius
        for other in nearer
    )


def _crop(shot: Rendering, x: float, y: float, radius: float, rng: Generator) -> Batch:
    """Now and then the thing fills the picture, whose edges then cut the crop."""
    frame = shot.frame
    if rng.random() < 0.06:
        reach = radius * rng.uniform(0.72, 1.1, (2, 2))
        corners = np.clip([(x, y) - reach[0], (x, y) + reach[1]], 0, np.array(frame.shape[1::-1]) - 1)
        (left, top), (right, bottom) = corners.astype(int)
        frame, x, y = frame[top : bottom + 1, left : right + 1], x - left, y - top
    return {"picture": crop(frame, x, y - TOP_RISE * radius, radius * STORED_TOP_REACH, STORED_TOP_PX)}


def _top(rig: Rig, body: Body, how: str) -> Batch:
    normal, up = (seen(rig, body, vectors[body.side]) for vectors in (body.shape.normals, body.shape.ups))
    pointed = body.toss.kind != "d4" and not body.look.lettering.pip_radius
    return {
        "answer": answer(body),
        "aspect": np.array(ASPECTS.index(how)),
        "lie": np.array([*normal[:2] * (-2 if body.toss.kind == "d4" else 2), *up[:2]], np.float32),
        "known": np.array([1, 1, pointed, pointed], np.float32),
    }


def _wrong_circles(shot: Rendering, rng: Generator) -> Iterator[Circle]:
    """What a search of every size may take for a die: another thing, one face, a gap or a whole heap."""
    for at in rng.permutation(len(shot.lures))[: 1 if shot.dice else 9]:
        yield shot.lures[at]
    for _ in range(0 if shot.dice else 5):
        x, y = rng.random(2) * shot.frame.shape[1::-1]
        yield x, y, log_uniform(rng, 15, 65)
    if shot.dice:
        die = pick(rng, shot.dice)
        away, size = pick(rng, ((0.5, log_uniform(rng, 0.25, 0.55)), (1, log_uniform(rng, 2.1, 3.5))), (3, 1))
        away, size = (away * rng.random(), size) if rng.random() < 0.7 else (rng.uniform(0.85, 1.4), 1)
        x, y = heading(rng.uniform(0, 2 * np.pi)) * away * die.radius + (die.x, die.y)
        yield x, y, die.radius * size


def _decoys(shot: Rendering, rng: Generator) -> Iterator[Batch]:
    unknown = np.zeros(4, np.float32)
    for x, y, radius in _wrong_circles(shot, rng):
        alike = (die for die in shot.dice if 0.57 < radius / die.radius < 2)
        if all(math.dist((x, y), (die.x, die.y)) > 0.8 * die.radius for die in alike):
            truth = {"answer": NOTHING, "aspect": np.array(-1), "lie": unknown, "known": unknown}
            yield _crop(shot, x, y, radius, rng) | truth


def _window(rig: Rig, shot: Rendering, rng: Generator, typefaces: Sequence[Font]) -> Batch:
    """Part of the scene at one of the search's sizes. A small scene lies on a table of its own."""
    radius = log_uniform(rng, 5.5, 20) if rng.random() < 0.85 else log_uniform(rng, 20, 48)
    scale = radius / (12 * rig.px_per_mm)
    scene = cv2.resize(shot.frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    spare = WINDOW_PX - np.array(scene.shape[1::-1])
    corner = np.round(spare * rng.uniform(0.1, 0.9, 2))
    window = np.zeros((WINDOW_PX, WINDOW_PX, 3), np.uint8)
    if spare.max() > 0 and rng.random() < 0.75:
        unit = radius * log_uniform(rng, 0.7, 3)
        window = Clutter((WINDOW_PX, WINDOW_PX), unit, rng, typefaces).strew(pick(rng, (0, 5)))
    shift = np.column_stack([np.eye(2), corner])
    cv2.warpAffine(scene, shift, (WINDOW_PX, WINDOW_PX), window, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)
    dice = (die for index, die in enumerate(shot.dice) if in_view(rig, shot, index, -0.15))
    placed = ((die.x * scale + corner[0], die.y * scale + corner[1], die.radius * scale) for die in dice)
    return {
        "picture": window,
        "dice": circles(each for each in placed if 0 <= min(each[:2]) <= max(each[:2]) < WINDOW_PX),
    }


def table_samples(rng: Generator, typefaces: Sequence[Font], scenes: int) -> dict[str, Batch]:
    """Windows for the table's finder, and upright crops for the top model."""
    windows, tops = [], []
    for rig, shot in islice(table_scenes(rng, typefaces), scenes):
        windows += [_window(rig, shot, rng, typefaces) for _ in range(2)]
        for index, (die, body) in enumerate(zip(shot.dice, shot.bodies, strict=True)):
            how = aspect(rig, body)
            if how and in_view(rig, shot, index, 0.1):
                tops.append(_crop(shot, die.x, die.y, die.radius, rng) | _top(rig, body, how))
        tops += _decoys(shot, rng)
    return {"windows": stacked(windows), "tops": stacked(tops)}
