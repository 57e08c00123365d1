"""Sets the thresholds for `sure`, on scenes and fonts that training never saw."""

import json
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.dice import Die
from vision.errors import VisionError
from vision.faces import FaceReader, Opinion
from vision.finder import Finder
from vision.reader import CLEAR_POSE, Thresholds, is_die
from vision.render import Rendering, Rig
from vision.render.glyphs import Font
from vision.render.texture import Array
from vision.training.samples import printed_face
from vision.training.scenes import deck_scenes
from vision.views import CLASSES

_HELD_OUT_SEED = 1 << 40
"""Far from the seeds of training, which are its minutes in thousandths."""
_STEPS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 1)

WRONG_AT_A_GLANCE = 1 / 2000
WRONG_WHEN_SURE = 1 / 1600
COCKED_TAKEN_FOR_FLAT = 1 / 10


class _Trial(NamedTuple):
    flat: bool
    cocked: bool
    glance_right: bool
    glance_confidence: float
    glance_flat: float
    right: bool
    confidence: float
    flatness: float


@cache
def _models(folder: Path) -> tuple[Finder, FaceReader]:
    return Finder(folder), FaceReader(folder)


def _judged(opinion: Opinion, die: Die, face: int | None) -> tuple[bool, float, float]:
    return CLASSES[opinion.best] == (die.kind, face), opinion.confidence, opinion.flat


def _read(folder: Path, rig: Rig, shot: Rendering) -> Iterator[_Trial]:
    finder, faces = _models(folder)
    deck, spots = finder.find(shot.frame)
    for die, body in zip(shot.dice, shot.bodies, strict=True):
        for spot in (spot for spot in spots if math.dist(spot[:2], (die.x, die.y)) < 0.5 * die.radius):
            glance = faces.glance(shot.frame, deck, spot)
            study, face = faces.study(shot.frame, deck, spot, glance), printed_face(body)
            if is_die(deck, spot, study):
                yield _Trial(
                    die.pose == "flat",
                    die.pose == "cocked",
                    *_judged(glance, die, face),
                    *_judged(study, die, face),
                )


def _trials(folder: Path, typefaces: Sequence[Font], scene: int) -> list[_Trial]:
    rig, shot = next(deck_scenes(np.random.default_rng((_HELD_OUT_SEED, scene)), typefaces))
    return list(_read(folder, rig, shot))


def least_safe(scores: Array, bad: Array, share: float, out_of: int | None = None) -> float:
    """The lowest step that passes few bad cases: at most `share` of `out_of`, or else of all that pass.

    The count is raised by what chance may have hidden, so too small a trial trusts nothing.
    """
    for step in _STEPS:
        passed = scores >= step
        if (math.sqrt((bad & passed).sum()) + 1) ** 2 <= share * (out_of or passed.sum()):
            return step
    return 1


def calibrate(folder: Path, scenes: int, typefaces: Sequence[Font], executor: Executor) -> None:
    """Writes `thresholds.json` beside the models, and prints how they fare."""
    trials = [
        trial
        for each in executor.map(partial(_trials, folder, typefaces), range(scenes), chunksize=25)
        for trial in each
    ]
    if not trials:
        raise VisionError("The models find no dice yet. Run this again with more --minutes.")
    flat, cocked, glance_right, glance_confidence, glance_flat, right, confidence, flatness = map(
        np.array, zip(*trials, strict=True)
    )
    glance_scores = glance_confidence * (glance_flat >= CLEAR_POSE)
    glance = least_safe(glance_scores[flat], ~glance_right[flat], WRONG_AT_A_GLANCE)
    at_once = (glance_scores >= glance) | (glance_flat <= 1 - CLEAR_POSE)
    right, confidence = (
        np.where(at_once, glance_right, right),
        np.where(at_once, glance_confidence, confidence),
    )
    flatness = np.where(at_once, glance_flat, flatness)
    level = least_safe(flatness, cocked, COCKED_TAKEN_FOR_FLAT, out_of=cocked.sum())
    passed = flat & (flatness >= level)
    least = Thresholds(glance, least_safe(confidence[passed], ~right[passed], WRONG_WHEN_SURE), level)
    (folder / "thresholds.json").write_text(json.dumps(asdict(least)) + "\n", encoding="utf-8")
    sure = (confidence >= least.face) & (flatness >= least.flat)
    print(least)
    print(
        f"Flat: {flat.sum()} dice, {right[flat].mean():.1%} right, {(sure & right)[flat].mean():.1%} sure, "
        f"{(sure & ~right)[flat].sum()} misled. Cocked: {cocked.sum()} dice, {sure[cocked].sum()} misled. "
        f"Moving: {(~flat & ~cocked).sum()} dice, {sure[~flat & ~cocked].sum()} misled."
    )
