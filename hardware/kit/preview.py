"""Renders what a design's camera would see, and gives it to `slamcup aim` and to the reader."""

import math
from dataclasses import replace

import cv2
import numpy as np

from hardware.kit.cad import Optics
from hardware.kit.checks import KitCheck, apparent_depth, view_mm
from vision.aim import inspect_rig
from vision.dice import FACES, Kind
from vision.reader import Reader
from vision.render import Rendering, Rig, Toss, render
from vision.render.texture import heading

_BLACK_PAINT, _STEEL = (22, 22, 22), (170, 170, 170)
_LEVER = np.array([2 + 8j, 5.5 + 8j, 5.5 - 8j, 2 - 8j])  # Outwards from the wall, and along it.
_DICE: dict[Kind, tuple[int, int, int]] = {"d100": (200, 30, 30), "d10": (235, 235, 225)}
_LEAST_SURE = 0.9


def photograph(design: Optics, off_centre_mm: float, seed: int) -> Rendering:
    """Percentile dice under the cup. The seed picks the room, the faces and the way that the cup strays."""
    rng = np.random.default_rng(seed)
    rig = replace(
        Rig.sample(seed),
        depth_mm=apparent_depth(design),
        view_mm=view_mm(design),
        cup_radius_mm=design.mouth / 2,
    )
    centre = heading(rng.uniform(0, math.tau)) * off_centre_mm
    tosses = [Toss(kind, int(rng.choice(FACES[kind])), colour) for kind, colour in _DICE.items()]
    shot = render(rig, tosses, cup_at=(centre[0], centre[1]), seed=seed)

    # The renderer's own pods and window vary at random for training. These are this design's.
    wall = design.mouth / 2 + design.rim
    if design.foot:
        foot = [rig.circle(centre, radius).astype(np.int32) for radius in (wall, wall + design.foot)]
        cv2.fillPoly(shot.frame, foot, _BLACK_PAINT, cv2.LINE_AA)
    for bearing in np.radians(design.pod_bearings) + rng.uniform(0, math.tau):
        corners = (wall + _LEVER) * np.exp(1j * bearing) + complex(*centre)
        outline = rig.project(np.column_stack([corners.real, corners.imag, np.zeros(4)]))
        cv2.fillConvexPoly(shot.frame, outline.astype(np.int32), _STEEL, cv2.LINE_AA)
    window = np.zeros(shot.frame.shape[:2], np.uint8)
    cv2.fillConvexPoly(window, rig.circle(np.zeros(2), design.window_radius).astype(np.int32), [1])
    shot.frame[window == 0] = _BLACK_PAINT
    return shot


def aim(design: Optics, reader: Reader) -> KitCheck:
    report = inspect_rig([photograph(design, 0, seed=0).frame], reader, design.mouth)
    faults = [f"{check.name}: {check.measured}" for check in report.checks if not check.passed]
    return KitCheck("aim", report.passed, "; ".join(faults) or f"passes, at {report.px_per_mm} pixels a mm")


def reading(design: Optics, reader: Reader, throws: int) -> KitCheck:
    """Every throw is made with the cup against the fence."""
    right = wrong = cups = 0
    for seed in range(throws):
        shot = photograph(design, design.play, seed)
        truth = {(die.kind, die.face) for die in shot.dice}
        sure = [(die.kind, die.face) in truth for die in reader.read(shot.frame) if die.sure]
        right, wrong = right + sum(sure), wrong + sure.count(False)
        cups += reader.survey(shot.frame).cover == "cup"
    dice = throws * len(_DICE)
    finding = (
        f"at the fence, {cups} of {throws} cups are seen; of {dice} dice, {right} are sure and {wrong} wrong"
    )
    return KitCheck("reading", cups == throws and not wrong and right >= _LEAST_SURE * dice, finding)
