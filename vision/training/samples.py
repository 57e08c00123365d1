"""Turns rendered scenes into arrays to learn from. Runs in worker processes, and needs no PyTorch."""

import math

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


def _decoy(rig: Rig, shot: Shot, rng: Generator) -> list[Batch]:
    """A crop with no die at its centre: a lamp, a gap between dice, the cup's wall, or anywhere."""
    radius = rig.px_per_mm * rng.uniform(5, 14)
    spot, way = rng.random(2) * rig.size, heading(rng.uniform(0, 2 * np.pi))
    if rng.random() < 0.4:
        xs, ys = rng.integers(rig.size, size=(60, 2)).T
        brightest = shot.frame[ys, xs].sum(1).argmax()
        spot = np.array([xs[brightest], ys[brightest]])
    elif shot.dice and rng.random() < 0.4:
        spot = way * radius * rng.uniform(0.9, 1.8) + (shot.dice[0].x, shot.dice[0].y)
    elif shot.deck.cover == "cup" and rng.random() < 0.6:
        spot = way * shot.deck.radius * rng.uniform(0.6, 1.05) + (shot.deck.x, shot.deck.y)
    if any(math.dist(spot, (die.x, die.y)) < 0.8 * die.radius for die in shot.dice):
        return []
    answer, unknown = np.eye(NO_DIE + 1, dtype=np.float32)[NO_DIE], np.zeros(4, np.float32)
    truth = {"answer": answer, "pose": np.array(-1), "lie": unknown, "known": unknown}
    return [_crop(shot, spot[0], spot[1], radius) | truth]


def in_view(rig: Rig, die: Die) -> bool:
    return 0 <= die.x < rig.size[0] and 0 <= die.y < rig.size[1]


def _frame(rig: Rig, shot: Shot) -> Batch:
    shrunk = shrink(shot.frame)
    dice = np.tile(np.array([-999, -999, 1], np.float32), (MOST_DICE, 1))
    for row, die in enumerate(die for die in shot.dice if in_view(rig, die)):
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
            if in_view(rig, pair[0])
        ]
        if rng.random() < 0.45:
            crops += _decoy(rig, shot, rng)
    return _stacked(frames), _stacked(crops)
