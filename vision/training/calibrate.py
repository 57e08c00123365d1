"""Sets the thresholds for `sure`, on scenes and fonts that training never saw."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from vision.dice import NO_CUP, Die
from vision.errors import VisionError
from vision.faces import CLEAR_POSE, Opinion
from vision.finder import Finder, Spot
from vision.judging import DieJudge, Thresholds
from vision.render.glyphs import Font
from vision.render.placing import Body
from vision.render.texture import Array
from vision.search import Search
from vision.training.recipe import Setting
from vision.training.samples import printed_face
from vision.training.scenes import deck_scenes, table_scenes
from vision.training.table_samples import aspect, in_view
from vision.views import ASPECTS, CLASSES

_HELD_OUT_SEED = 1 << 40
"""Beyond any seed of training."""
_SCENES_AN_ORDER = 10
_STEPS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 1)

WRONG_AT_A_GLANCE = 1 / 2000
WRONG_WHEN_SURE = 1 / 1600
WRONG_WHEN_SURE_ASKEW = 1 / 150
COCKED_TAKEN_FOR_FLAT = 1 / 10
LEAST_TOP = 0.97
"""Real dice are less like its training than held-out renders are, so the top model is trusted less."""

_Trial = tuple[float, ...]
_Trials = Callable[[Path, Generator, Sequence[Font]], Iterator[_Trial]]


@cache
def _models(folder: Path) -> tuple[Finder, Search, DieJudge]:
    return Finder(folder), Search(folder), DieJudge(folder)


def _at(spot: Spot, die: Die) -> bool:
    return math.dist(spot[:2], (die.x, die.y)) < 0.5 * die.radius


def _judged(opinion: Opinion, body: Body) -> tuple[bool, float, float]:
    return CLASSES[opinion.best] == (body.toss.kind, printed_face(body)), opinion.confidence, opinion.flat


def _deck_trials(folder: Path, rng: Generator, typefaces: Sequence[Font]) -> Iterator[_Trial]:
    finder, _, judge = _models(folder)
    for _rig, shot in islice(deck_scenes(rng, typefaces), _SCENES_AN_ORDER):
        deck, spots = finder.find(shot.frame)
        for glimpse in judge.on_deck(shot.frame, deck, spots):
            spot, glance = glimpse.spot, glimpse.square
            study = judge.faces.study(shot.frame, deck, spot, glance)
            for die, body in zip(shot.dice, shot.bodies, strict=True):
                if _at(spot, die) and study.absent < 0.5:
                    yield (
                        die.pose == "flat",
                        die.pose == "cocked",
                        *_judged(glance, body),
                        *_judged(study, body),
                    )


def _table_trials(folder: Path, rng: Generator, typefaces: Sequence[Font]) -> Iterator[_Trial]:
    _, search, judge = _models(folder)
    for rig, shot in islice(table_scenes(rng, typefaces), _SCENES_AN_ORDER):
        glimpses = judge.sifter.dice(shot.frame, search.find(shot.frame))
        findings = judge.findings(shot.frame, NO_CUP, glimpses, "above")
        for index, (die, body) in enumerate(zip(shot.dice, shot.bodies, strict=True)):
            how, found = aspect(rig, body), next((each for each in findings if _at(each.spot, die)), None)
            if how and die.pose == "flat" and in_view(rig, shot, index, 0.1):
                yield (
                    ASPECTS.index(how),
                    *((found.askew, *_judged(found.opinion, body)) if found else (0,) * 4),
                )


def _order(trials: _Trials, folder: Path, typefaces: Sequence[Font], first: int) -> list[_Trial]:
    return list(trials(folder, np.random.default_rng((_HELD_OUT_SEED, first)), typefaces))


def least_safe(scores: Array, bad: Array, share: float, out_of: int | None = None) -> float:
    """The lowest step that passes few bad cases: at most `share` of `out_of`, or else of all that pass.

    The count is raised by what chance may have hidden, so too small a trial trusts nothing.
    """
    for step in _STEPS:
        passed = scores >= step
        if (math.sqrt((bad & passed).sum()) + 1) ** 2 <= share * (out_of or passed.sum()):
            return step
    return 1


def _for_a_deck(least: Thresholds, columns: Array) -> Thresholds:
    flat, cocked, glance_right = columns[:3] > 0
    glance_scores = columns[3] * (columns[4] >= CLEAR_POSE)
    glance = least_safe(glance_scores[flat], ~glance_right[flat], WRONG_AT_A_GLANCE)
    at_once = (glance_scores >= glance) | (columns[4] <= 1 - CLEAR_POSE)
    marks, confidence, flatness = np.where(at_once, columns[2:5], columns[5:8])
    right = marks > 0
    level = least_safe(flatness, cocked, COCKED_TAKEN_FOR_FLAT, out_of=cocked.sum())
    passed = flat & (flatness >= level)
    face = least_safe(confidence[passed], ~right[passed], WRONG_WHEN_SURE)
    sure = (confidence >= face) & (flatness >= level)
    for name, group in (("flat", flat), ("cocked", cocked), ("moving", ~flat & ~cocked)):
        _report(name, (right & flat)[group], sure[group])
    return replace(least, glance=glance, face=face, flat=level)


def _for_a_table(least: Thresholds, columns: Array) -> Thresholds:
    how, askew, marks, confidence, flatness = columns
    right = marks > 0
    top = max(least_safe(confidence[askew > 0.5], ~right[askew > 0.5], WRONG_WHEN_SURE_ASKEW), LEAST_TOP)
    least = replace(least, top=max(top, least.face))
    sure = (confidence >= least.for_result(askew)) & (flatness >= least.flat)
    for index, name in enumerate(ASPECTS):
        _report(name, right[how == index], sure[how == index])
    return least


def _report(name: str, right: Array, sure: Array) -> None:
    count = max(len(right), 1)
    shares = f"{right.sum() / count:.1%} right, {(sure & right).sum() / count:.1%} sure"
    print(f"{name}: {len(right)} dice, {shares}, {(sure & ~right).sum()} misled")


def calibrate(
    folder: Path, setting: Setting, scenes: int, typefaces: Sequence[Font], executor: Executor
) -> None:
    """Rewrites that setting's part of `thresholds.json` beside the models, and prints how they fare."""
    trials, choose = (_deck_trials, _for_a_deck) if setting == "deck" else (_table_trials, _for_a_table)
    orders = executor.map(partial(_order, trials, folder, typefaces), range(0, scenes, _SCENES_AN_ORDER))
    columns = np.array([trial for order in orders for trial in order], float).T
    if not columns.size:
        raise VisionError("The models find no dice. Train them with more --steps.")
    least = choose(Thresholds.load(folder), columns)
    (folder / "thresholds.json").write_text(json.dumps(asdict(least)) + "\n", encoding="utf-8")
    print(least)
