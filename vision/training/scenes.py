"""Random scenes, far more varied than any one table: every material, rig and mishap."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import fontpkg
import numpy as np
from numpy.random import Generator

from vision.dice import FACES, TEN, Cover, Kind
from vision.errors import VisionError
from vision.render import Rig, Shot, Toss, render
from vision.render.glyphs import Font
from vision.render.looks import any_look
from vision.render.texture import any_colour, hsv, log_uniform, pick
from vision.views import COVERS, POSES

_KIND_WEIGHTS = (7, 8, 8, 30, 21, 10, 16)
_EMBLEMS = "AKMWXRH&#@%*"


@cache
def fonts(held_out: bool) -> tuple[Font, ...]:
    """Every installed family at several weights. One family in eight is kept from training."""
    families = [
        name for name in sorted(fontpkg.families()) if (zlib.crc32(name.encode()) % 8 == 0) == held_out
    ]
    if not families:
        raise VisionError("Too few fonts are installed. Install vision/training/requirements.txt.")
    return tuple(Font(name, weight) for name in families for weight in (300, 400, 500, 700, 800))


def _rig(rng: Generator, table: bool) -> Rig:
    view = rng.uniform(95, 135) if rng.random() < 0.5 else rng.uniform(135, 200)
    if table:
        view = log_uniform(rng, 22, 100) if rng.random() < 0.2 else view
    # Enough pixels for a die to fill its crop, and no more: they cost time.
    short = max(int(view * rng.uniform(2.8, 4.6 if view < 135 else 3.3)), 160)
    leather = hsv(rng.uniform(0.03, 0.11), rng.uniform(0.3, 0.75), rng.uniform(0.2, 0.7))
    black, white = (
        hsv(rng.random(), 0.1, rng.uniform(0.03, 0.22)),
        hsv(rng.random(), 0.07, rng.uniform(0.6, 1)),
    )
    blue, green, red = (
        int(channel * 255) for channel in pick(rng, (leather, black, white, any_colour(rng)), (2, 2, 2, 4))
    )
    lean = rng.normal(0, 0.035, 2)
    return Rig(
        seed=int(rng.integers(1 << 31)),
        size=(int(short * pick(rng, (4 / 3, 16 / 9, 1), (13, 6, 1))), short),
        depth_mm=rng.uniform(200, 600) if table else rng.uniform(85, 190),
        view_mm=view,
        tilt=(lean[0], lean[1]),
        cup_radius_mm=min(rng.uniform(33, 48), max(view * (0.5 if table else 0.44), 15)),
        cup_colour=(red, green, blue),
        exposure=log_uniform(rng, 0.65, 1.35) if rng.random() < 0.85 else log_uniform(rng, 0.35, 2),
        blur_px=log_uniform(rng, 0.2, 0.95) if rng.random() < 0.94 else rng.uniform(1, 1.9),
        noise=log_uniform(rng, 0.5, 8),
        glare=rng.random() < 0.27,
        dirt=rng.random() ** 2,
        pods=rng.random() < 0.3,
        window_mm=rng.uniform(72, 90) if view > 150 and rng.random() < 0.5 else None,
        table=table,
    )


def _toss(rng: Generator, rig: Rig, typefaces: Sequence[Font], cover: Cover) -> Toss:
    kind: Kind = pick(rng, list(FACES), _KIND_WEIGHTS)
    face = pick(rng, FACES[kind])
    labels = {0: str(TEN)} if kind == "d10" and rng.random() < 0.12 else {}
    if kind != "d4" and rng.random() < 0.012:
        labels[face] = pick(rng, _EMBLEMS)
    pose = pick(rng, POSES, (97, 0, 3) if rig.table else (85, 12 if cover == "cup" else 3, 3))
    slant = np.radians(abs(rng.normal(0, 12)) % 32 if rig.table else abs(rng.normal(0, 1)))
    if kind == "d20":
        slant *= 0.65  # Its faces are only 42° apart.
    return Toss(
        kind,
        face,
        pose=pose,
        style=any_look(kind, rng, any_colour(rng), typefaces),
        labels=labels,
        slant=slant,
    )


def _tosses(rng: Generator, rig: Rig, typefaces: Sequence[Font], cover: Cover) -> list[Toss]:
    room = int((rig.cup_radius_mm / 13.5) ** 2)
    count = min(pick(rng, range(9), (1.2, 1, 1.5, 1, 1, 2, 3, 3, 3)), max(room, 1))
    if rig.table and rng.random() < 0.2:
        count = 1
    if cover == "bare" and rng.random() < 0.15:
        count = 0
    tosses: list[Toss] = []
    for _ in range(count if cover != "hand" or rng.random() < 0.4 else 0):
        toss = _toss(rng, rig, typefaces, cover)
        if tosses and rng.random() < 0.15:  # Twins that touch are the hardest to tell apart.
            twin = tosses[-1]
            toss = replace(twin, face=pick(rng, FACES[twin.kind]), pose=toss.pose)
        tosses.append(toss)
    return tosses


def random_shot(rng: Generator, *, held_out: bool = False) -> tuple[Rig, Shot]:
    rig = _rig(rng, table=rng.random() < 0.33)
    cover = "bare" if rig.table else pick(rng, COVERS, (80, 11, 9))
    hover = 0.0
    if cover == "cup" and rng.random() < 0.12:
        hover = log_uniform(rng, 20, 160)
    elif cover == "hand":
        hover = pick(rng, (0, rng.uniform(0, 50)))
    slack = max(rig.view_mm / 2 - rig.cup_radius_mm, rig.view_mm / 16)
    x, y = np.clip(rng.normal(0, 0.5, 2), -1.1, 1.1) * slack * (rig.size[0] / rig.size[1], 1)
    tosses = _tosses(rng, rig, fonts(held_out), "bare" if hover else cover)
    while True:
        try:
            shot = render(rig, tosses, cover, (x, y), hover, int(rng.integers(1 << 31)))
            break
        except VisionError:
            tosses.pop()
    if rng.random() < 0.7:
        packed = cv2.imencode(".jpg", shot.frame, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
        shot = replace(shot, frame=np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8))
    return rig, shot
