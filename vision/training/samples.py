"""Turns rendered scenes into arrays to learn from. Runs in worker processes, and needs no PyTorch."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice import FACES, TEN, Die
from vision.render import Rig, Shot
from vision.render.placing import Body
from vision.render.texture import Array, heading
from vision.training.scenes import random_shot
from vision.views import CLASSES, COVERS, NO_DIE, POSES, bearings, crop, shrink

STORED_PX, STORED_REACH = 104, 1.3
"""Crops are stored with room to be turned, shifted and scaled."""
MOST_DICE = 8

Batch = dict[str, Array]


def printed_face(body: Body) -> int | None:
    """The number that the die shows the camera, or None if that face bears an emblem."""
    text = (body.toss.labels or {}).get(body.toss.face)
    return body.toss.face if text is None else TEN if text == str(TEN) else None


def _answer(body: Body) -> Array:
    """The chance of each class. An emblem or a blur says nothing of the face."""
    answer = np.zeros(NO_DIE + 1, np.float32)
    kind, face = body.toss.kind, printed_face(body)
    if face is None or body.toss.pose == "moving":
        answer[[CLASSES.index((kind, each)) for each in FACES[kind]]] = 1 / len(FACES[kind])
        return answer
    if body.toss.pose == "cocked":
        lowest = body.numbers[int((body.shape.normals @ body.rotation[2]).argmin())]
        face = face if lowest == body.toss.face else lowest
    answer[CLASSES.index((kind, face))] = 1
    return answer


def _crop(shot: Shot, x: float, y: float, radius: float) -> Batch:
    return {
        "picture": crop(shot.frame, x, y, radius * STORED_REACH, STORED_PX),
        "bearings": bearings(shot.frame, shot.deck, x, y, radius),
    }


def _die(rig: Rig, shot: Shot, die: Die, body: Body) -> Batch:
    sight = (body.centre - rig.eye) / np.linalg.norm(body.centre - rig.eye)
    normal, up = (body.rotation @ vectors[body.side] for vectors in (body.shape.normals, body.shape.ups))
    pointed = die.pose == "flat" and die.kind != "d4" and not body.look.lettering.pip_radius
    return _crop(shot, die.x, die.y, die.radius) | {
        "answer": _answer(body),
        "pose": np.array(POSES.index(die.pose)),
        "lie": np.array([*(normal + sight)[:2] * 3, *up[:2]], np.float32),
        "known": np.array([die.pose == "flat"] * 2 + [pointed] * 2, np.float32),
    }


def _white(rig: Rig, picture: Array) -> Array:
    """The pixels that a lamp has burnt out."""
    return np.asarray(np.minimum.reduce(cv2.split(picture)) > 238 * min(rig.exposure, 1), np.uint8)


def _lure(rig: Rig, shot: Shot, rng: Generator) -> tuple[Array, float]:
    """A place and a radius that a finder might take for a die: a lamp, a reflection or a gap."""
    radius, way = rig.px_per_mm * rng.uniform(5, 14), heading(rng.uniform(0, 2 * np.pi))
    cup = np.array([shot.deck.x, shot.deck.y])
    if rng.random() < 0.4:
        lamps = _white(rig, np.ascontiguousarray(shot.frame[::3, ::3]))
        depths = np.minimum(cv2.distanceTransform(lamps, cv2.DIST_L2, 3), len(lamps)) * 3
        ys, xs = np.nonzero(depths > max(0.8 * depths.max(), 2 * rig.px_per_mm))
        if len(xs):
            at = rng.integers(len(xs))
            return np.array([xs[at], ys[at]]) * 3, min(depths[ys[at], xs[at]], radius * 2) * rng.uniform(
                1, 1.9
            )
    if shot.dice and rng.random() < 0.75:
        die = np.array([shot.dice[0].x, shot.dice[0].y])
        if shot.deck.cover == "cup" and rng.random() < 0.65:
            outwards = heading(np.arctan2(*(die - cup)[::-1]) + rng.normal(0, 0.3))
            return cup + outwards * (shot.deck.radius - radius * rng.uniform(0.4, 0.9)), radius
        return die + way * radius * rng.uniform(0.9, 1.8), radius
    return rng.random(2) * rig.size, radius


def _decoy(rig: Rig, shot: Shot, rng: Generator) -> list[Batch]:
    """A crop with no die at its centre."""
    spot, radius = _lure(rig, shot, rng)
    if any(math.dist(spot, (die.x, die.y)) < 0.8 * die.radius for die in shot.dice):
        return []
    answer, unknown = np.eye(NO_DIE + 1, dtype=np.float32)[NO_DIE], np.zeros(4, np.float32)
    truth = {"answer": answer, "pose": np.array(-1), "lie": unknown, "known": unknown}
    return [_crop(shot, spot[0], spot[1], radius) | truth]


def _in_view(rig: Rig, shot: Shot, die: Die) -> bool:
    """Not beyond the frame's edge, nor lost in an LED's reflection."""
    inside = 0 <= die.x < rig.size[0] and 0 <= die.y < rig.size[1]
    return inside and _white(rig, crop(shot.frame, die.x, die.y, die.radius * 0.5, 24)).mean() < 0.95


def _frame(rig: Rig, shot: Shot) -> Batch:
    shrunk = shrink(shot.frame)
    dice = np.tile(np.array([-999, -999, 1], np.float32), (MOST_DICE, 1))
    for row, die in enumerate(die for die in shot.dice if _in_view(rig, shot, die)):
        dice[row] = shrunk.from_frame(die.x, die.y, die.radius)
    return {
        "picture": shrunk.canvas,
        "dice": dice,
        "cover": np.array(COVERS.index(shot.deck.cover)),
        "cup": np.array(shrunk.from_frame(shot.deck.x, shot.deck.y, max(shot.deck.radius, 1)), np.float32),
    }


def _stacked(rows: list[Batch]) -> Batch:
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


def render_batch(seed: tuple[int, ...], scenes: int = 24) -> tuple[Batch, Batch]:
    """Whole frames for the finder, and crops for the face models."""
    rng = np.random.default_rng(seed)
    frames, crops = [], []
    for _ in range(scenes):
        rig, shot = random_shot(rng)
        frames.append(_frame(rig, shot))
        crops += [
            _die(rig, shot, *pair)
            for pair in zip(shot.dice, shot.bodies, strict=True)
            if _in_view(rig, shot, pair[0])
        ]
        if rng.random() < 0.6:
            crops += _decoy(rig, shot, rng)
    return _stacked(frames), _stacked(crops)
