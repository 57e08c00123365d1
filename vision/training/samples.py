"""Turns rendered scenes into arrays for the deck's models to learn from."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice import FACES, MOST_DICE, TEN, Die
from vision.render import Rendering, Rig
from vision.render.glyphs import Font
from vision.render.placing import Body
from vision.render.texture import Array, heading, turned
from vision.training.scenes import deck_scenes, table_scenes
from vision.views import (
    CAREFUL_PX,
    CLASSES,
    COVERS,
    NO_DIE,
    POSES,
    QUICK_PX,
    REACH,
    bearings,
    crop,
    shrink,
    top_crop,
)

STORED_PX, STORED_REACH = 104, 1.3
"""Crops are stored with room to be turned, shifted and scaled."""
STORED_RIM_REACH = 1.5
NOTHING = np.eye(NO_DIE + 1, dtype=np.float32)[NO_DIE]

Batch = dict[str, Array]


def printed_face(body: Body) -> int | None:
    """The number that the die shows the camera, or None if that face bears an emblem."""
    text = (body.toss.labels or {}).get(body.toss.face)
    return body.toss.face if text is None else TEN if text == str(TEN) else None


def answer(body: Body) -> Array:
    """The chance of each class. An emblem or a blur says nothing of the face."""
    chances = np.zeros(NO_DIE + 1, np.float32)
    kind, face = body.toss.kind, printed_face(body)
    if face is None or body.toss.pose == "moving":
        chances[[CLASSES.index((kind, each)) for each in FACES[kind]]] = 1 / len(FACES[kind])
        return chances
    if body.toss.pose == "cocked":
        lowest = body.numbers[int((body.shape.normals @ body.rotation[2]).argmin())]
        face = face if lowest == body.toss.face else lowest
    chances[CLASSES.index((kind, face))] = 1
    return chances


def seen(rig: Rig, body: Body, direction: Array) -> Array:
    """One of a die's own directions as its picture shows it: to the right, down and towards the camera."""
    sight = (body.centre - rig.eye) / np.linalg.norm(body.centre - rig.eye)
    right = np.cross(turned((*rig.tilt, 0))[:, 1], sight)
    right /= np.linalg.norm(right)
    return np.asarray(np.array([right, np.cross(sight, right), -sight]) @ body.rotation @ direction)


def squarely_seen(rig: Rig, body: Body) -> bool:
    """No other face looks more directly at the camera than the one that is to be read."""
    return int((body.shape.normals @ body.rotation.T @ (rig.eye - body.centre)).argmax()) == body.side


def circles(dice: Iterable[Sequence[float]]) -> Array:
    """A row for each die, and the rest far outside any picture."""
    rows = np.tile(np.array([-999, -999, 1], np.float32), (MOST_DICE, 1))
    for row, circle in enumerate(dice):
        rows[row] = circle
    return rows


def _crop(shot: Rendering, x: float, y: float, radius: float) -> Batch:
    return {
        "picture": crop(shot.frame, x, y, radius * STORED_REACH, STORED_PX),
        "bearings": bearings(shot.frame, shot.deck, x, y, radius),
    }


def _die(rig: Rig, shot: Rendering, die: Die, body: Body) -> Batch:
    normal, up = (seen(rig, body, vectors[body.side]) for vectors in (body.shape.normals, body.shape.ups))
    pointed = die.pose == "flat" and die.kind != "d4" and not body.look.lettering.pip_radius
    return _crop(shot, die.x, die.y, die.radius) | {
        "answer": answer(body),
        "pose": np.array(POSES.index(die.pose)),
        "lie": np.array([*normal[:2] * 3, *up[:2]], np.float32),
        "known": np.array([die.pose == "flat"] * 2 + [pointed] * 2, np.float32),
    }


def _white(rig: Rig, picture: Array) -> Array:
    """The pixels that a lamp has burnt out."""
    return np.asarray(np.minimum.reduce(cv2.split(picture)) > 238 * min(rig.exposure, 1), np.uint8)


def _lure(rig: Rig, shot: Rendering, rng: Generator) -> tuple[Array, float]:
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


def _decoy(rig: Rig, shot: Rendering, rng: Generator) -> list[Batch]:
    """A crop with no die at its centre."""
    spot, radius = _lure(rig, shot, rng)
    if any(math.dist(spot, (die.x, die.y)) < 0.8 * die.radius for die in shot.dice):
        return []
    unknown = np.zeros(4, np.float32)
    truth = {"answer": NOTHING, "pose": np.array(-1), "lie": unknown, "known": unknown}
    return [_crop(shot, spot[0], spot[1], radius) | truth]


def _in_view(rig: Rig, shot: Rendering, die: Die) -> bool:
    """Not beyond the frame's edge, nor lost in an LED's reflection."""
    inside = 0 <= die.x < rig.size[0] and 0 <= die.y < rig.size[1]
    return inside and _white(rig, crop(shot.frame, die.x, die.y, die.radius * 0.5, 24)).mean() < 0.95


def _frame(rig: Rig, shot: Rendering) -> Batch:
    shrunk = shrink(shot.frame)
    return {
        "picture": shrunk.canvas,
        "dice": circles(shrunk.from_frame(d.x, d.y, d.radius) for d in shot.dice if _in_view(rig, shot, d)),
        "cover": np.array(COVERS.index(shot.deck.cover)),
        "cup": np.array(shrunk.from_frame(shot.deck.x, shot.deck.y, max(shot.deck.radius, 1)), np.float32),
    }


def _rim(rig: Rig, shot: Rendering) -> Batch:
    """A cup, or the round of a table that holds the dice."""
    x, y, radius = shot.deck.x, shot.deck.y, shot.deck.radius
    if rig.table:
        ring = rig.circle(np.zeros(2), rig.cup_radius_mm + 5)
        (x, y), radius = ring.mean(0), float(np.linalg.norm(ring - ring.mean(0), axis=1).mean())
    picture = crop(shot.frame, x, y, radius * STORED_RIM_REACH, STORED_PX)
    return {"picture": picture, "below": np.array(not rig.table, np.float32)}


def stacked(rows: list[Batch]) -> Batch:
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


def deck_samples(rng: Generator, typefaces: Sequence[Font], scenes: int) -> dict[str, Batch]:
    """Frames for the finder, crops for the face models and rims for the viewpoint. One in four is a table."""
    decks, tables = deck_scenes(rng, typefaces), table_scenes(rng, typefaces, bowls=0.7)
    frames, crops, rims = [], [], []
    for number in range(scenes):
        rig, shot = next(tables if number % 4 == 3 else decks)
        frames.append(_frame(rig, shot))
        if rig.table or shot.deck.cover == "cup":
            rims.append(_rim(rig, shot))
        crops += [
            _die(rig, shot, die, body)
            for die, body in zip(shot.dice, shot.bodies, strict=True)
            if _in_view(rig, shot, die) and (not rig.table or squarely_seen(rig, body))
        ]
        if rng.random() < 0.6:
            crops += _decoy(rig, shot, rng)
    return {"frames": stacked(frames), "crops": stacked(crops), "rims": stacked(rims)}


def typical_inputs(rng: Generator, typefaces: Sequence[Font], scenes: int = 30) -> dict[str, list[Batch]]:
    """What each 8-bit model is shown when it reads, from that many decks and as many tables."""
    inputs: dict[str, list[Batch]] = defaultdict(list)
    for _, shot in chain(*(islice(each(rng, typefaces), scenes) for each in (deck_scenes, table_scenes))):
        inputs["table-finder"].append({"pictures": shrink(shot.frame).canvas[None]})
        for x, y, radius in ((die.x, die.y, die.radius) for die in shot.dice[:3]):
            place = bearings(shot.frame, shot.deck, x, y, radius)[None]
            inputs["top"].append({"pictures": top_crop(shot.frame, x, y, radius)[None]})
            for name, side in (("quick", QUICK_PX), ("careful", CAREFUL_PX)):
                inputs[name].append(
                    {"pictures": crop(shot.frame, x, y, radius * REACH, side)[None], "bearings": place}
                )
    return inputs
