"""Random scenes, far more varied than any one table: every material, rig and mishap."""

import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import cv2
import fontpkg
import numpy as np
from numpy.random import Generator

from vision.dice import FACES, TEN, Cover, Kind
from vision.errors import VisionError
from vision.render import Rendering, Rig, Toss, render
from vision.render.glyphs import Font
from vision.render.looks import DieStyle, any_look, shop_look
from vision.render.texture import any_colour, heading, hsv, log_uniform, pick
from vision.views import COVERS, POSES

_KIND_WEIGHTS = (7, 8, 8, 30, 21, 10, 16)
_TABLE_KIND_WEIGHTS = (17, 22, 14, 14, 10, 10, 15)
_EMBLEMS = "AKMWXRH&#@%*"

Scene = tuple[Rig, Rendering]


def fonts(held_out: bool, installed: Iterable[str] | None = None) -> tuple[Font, ...]:
    """Every installed family at several weights. One family in eight is kept from training."""
    names = sorted(installed or fontpkg.families())
    families = [name for name in names if (zlib.crc32(name.encode()) % 8 == 0) == held_out]
    if not families:
        raise VisionError("Too few fonts are installed. Install vision/training/requirements.txt.")
    return tuple(Font(name, weight) for name in families for weight in (300, 400, 500, 700, 800))


def _deck_rig(rng: Generator) -> Rig:
    view = rng.uniform(95, 135) if rng.random() < 0.5 else rng.uniform(135, 200)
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
        depth_mm=rng.uniform(85, 190),
        view_mm=view,
        tilt=(lean[0], lean[1]),
        cup_radius_mm=min(rng.uniform(33, 48), max(view * 0.44, 15)),
        cup_colour=(red, green, blue),
        exposure=log_uniform(rng, 0.65, 1.35) if rng.random() < 0.85 else log_uniform(rng, 0.35, 2),
        blur_px=log_uniform(rng, 0.2, 0.95) if rng.random() < 0.94 else rng.uniform(1, 1.9),
        noise=log_uniform(rng, 0.5, 8),
        glare=rng.random() < 0.27,
        dirt=rng.random() ** 2,
        pods=rng.random() < 0.3,
        window_mm=rng.uniform(72, 90) if view > 150 and rng.random() < 0.5 else None,
    )


def _thrown(rng: Generator, die: Toss) -> Toss:
    """The same die on any face, which now and then bears an emblem."""
    face = pick(rng, FACES[die.kind])
    emblem = {face: pick(rng, _EMBLEMS)} if die.kind != "d4" and rng.random() < 0.012 else {}
    return replace(die, face=face, labels={**(die.labels or {}), **emblem})


def _die(rng: Generator, kind: Kind, style: DieStyle) -> Toss:
    return Toss(kind, 0, style=style, labels={0: str(TEN)} if kind == "d10" and rng.random() < 0.12 else {})


def _toss(rng: Generator, typefaces: Sequence[Font], cover: Cover) -> Toss:
    kind: Kind = pick(rng, list(FACES), _KIND_WEIGHTS)
    toss = _thrown(rng, _die(rng, kind, any_look(kind, rng, any_colour(rng), typefaces)))
    return replace(toss, pose=pick(rng, POSES, (85, 12 if cover == "cup" else 3, 3)))


def _tosses(rng: Generator, rig: Rig, typefaces: Sequence[Font], cover: Cover) -> list[Toss]:
    room = int((rig.cup_radius_mm / 13.5) ** 2)
    count = min(pick(rng, range(9), (1.2, 1, 1.5, 1, 1, 2, 3, 3, 3)), max(room, 1))
    if cover == "bare" and rng.random() < 0.15:
        count = 0
    tosses: list[Toss] = []
    for _ in range(count if cover != "hand" or rng.random() < 0.4 else 0):
        toss = _toss(rng, typefaces, cover)
        if tosses and rng.random() < 0.15:  # Twins that touch are the hardest to tell apart.
            twin = tosses[-1]
            toss = replace(twin, face=pick(rng, FACES[twin.kind]), pose=toss.pose)
        tosses.append(toss)
    return tosses


def _saved(shot: Rendering, rng: Generator) -> Rendering:
    if rng.random() < 0.3:
        return shot
    packed = cv2.imencode(".jpg", shot.frame, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
    return replace(shot, frame=np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8))


def _deck_scene(rng: Generator, typefaces: Sequence[Font]) -> Scene:
    rig, cover = _deck_rig(rng), pick(rng, COVERS, (80, 11, 9))
    hover = 0.0
    if cover == "cup" and rng.random() < 0.12:
        hover = log_uniform(rng, 20, 160)
    elif cover == "hand":
        hover = pick(rng, (0, rng.uniform(0, 50)))
    slack = max(rig.view_mm / 2 - rig.cup_radius_mm, rig.view_mm / 16)
    x, y = np.clip(rng.normal(0, 0.5, 2), -1.1, 1.1) * slack * (rig.size[0] / rig.size[1], 1)
    tosses = _tosses(rng, rig, typefaces, "bare" if hover else cover)
    while True:
        try:
            return rig, _saved(render(rig, tosses, cover, (x, y), hover, int(rng.integers(1 << 31))), rng)
        except VisionError:
            tosses.pop()


def deck_scenes(rng: Generator, typefaces: Sequence[Font]) -> Iterator[Scene]:
    while True:
        yield _deck_scene(rng, typefaces)


def _table_rig(rng: Generator, count: int, bowls: float) -> Rig:
    if rng.random() < 0.4:  # Looking down, a camera may be turned any way.
        tilt = heading(rng.uniform(0, 2 * np.pi)) * np.radians(abs(rng.normal(0, 17)) % 36)
    else:
        tilt = heading(rng.normal(0, 0.09)) * np.radians(rng.triangular(15, 46, 68))
    room = max(count or 8, 2) ** 0.5 * rng.uniform(18.5, 25)
    view = (2 * room + 16) * (rng.uniform(1, 1.7) if 0 < count < 4 else 1)
    squash = min(math.cos(tilt[0]) + 0.15, 1)
    side = int(view * rng.uniform(2.6, 4))
    return Rig(
        seed=int(rng.integers(1 << 31)),
        size=(side, int(side * squash)),
        depth_mm=view * log_uniform(rng, 1.3, 5),
        view_mm=view * squash,
        tilt=(tilt[0], tilt[1]),
        cup_radius_mm=room,
        exposure=log_uniform(rng, 0.7, 1.3) if rng.random() < 0.9 else log_uniform(rng, 0.35, 1.8),
        blur_px=log_uniform(rng, 0.25, 0.8) if rng.random() < 0.88 else rng.uniform(0.8, 1.5),
        noise=log_uniform(rng, 0.4, 5),
        table=True,
        things=pick(rng, (0, 1, 4, 12), (4, 2, 2, 2.5)) if count else pick(rng, (6, 30)),
        bowl=rng.random() < bowls * (2.5 if count < 4 else 1),
    )


def table_scenes(rng: Generator, typefaces: Sequence[Font], bowls: float = 0.1) -> Iterator[Scene]:
    """Each die is thrown in a few scenes, since engraving it costs as much as drawing it."""
    bag: list[Toss] = []
    while True:
        count = pick(rng, (0, 1, 3, 8, 12), (1.3, 1, 1.5, 3, 4))
        while len(bag) < 48:
            kind: Kind = pick(rng, list(FACES), _TABLE_KIND_WEIGHTS)
            bag += [_die(rng, kind, shop_look(kind, rng, typefaces))] * 3
        tosses = [_thrown(rng, bag.pop(int(rng.integers(len(bag))))) for _ in range(count)]
        tosses = [replace(toss, pose="moving") if rng.random() < 0.004 else toss for toss in tosses]
        rig, seed = _table_rig(rng, count, bowls), int(rng.integers(1 << 31))
        with suppress(VisionError):  # They did not fit.
            yield rig, _saved(render(rig, tosses, "bare", seed=seed, fonts=typefaces), rng)
