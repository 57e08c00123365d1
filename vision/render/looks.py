"""What a die is made of: its plastic or metal, its paint and its lettering."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from vision.dice import Kind
from vision.render.glyphs import RUNTIME_FONTS, Font
from vision.render.lettering import Lettering, any_lettering, plain_lettering
from vision.render.texture import Array, any_colour, hsv, lightness, log_uniform, pick

Pattern = Literal["plain", "speckled", "marbled", "pearly", "swirled"]
_PATTERNS: tuple[Pattern, ...] = ("plain", "speckled", "marbled", "pearly", "swirled")


@dataclass(frozen=True, eq=False)
class DieStyle:
    """Everything about one die but its kind, and where it lies."""

    body: Array
    ink: Array
    lettering: Lettering
    seed: int = 0
    """Fixes the order of the faces and the lie of the pattern."""
    size: float = 1
    slope_degrees: int = 48
    rounding: float = 0.08
    pattern: Pattern = "plain"
    accents: tuple[Array, ...] = ()
    """The pattern's two other colours."""
    grain: float = 1
    clarity: float = 0
    """From opaque to clear as glass."""
    metal: bool = False
    glow: float = 0
    """How far the die shines by itself, which hides its edges."""
    gloss: float = 0.3
    wear: float = 0
    relief: float = 0.1
    sheen: float = 0
    """How strongly the faces mirror the room."""
    glare: float = 0
    """How far one face, which mirrors a lamp, is washed out."""
    glints: float = 0
    """How brightly the grooves and the rounded edges catch a lamp."""
    ball: float = 1
    """The corners are ground off to a sphere of this share of their distance from the centre."""


def plain_look(kind: Kind, body: Array) -> DieStyle:
    ink = hsv(0, 0, 0.06 if lightness(body) > 0.5 else 0.96)
    return DieStyle(body, ink, plain_lettering(kind, RUNTIME_FONTS[0]))


def _ink(rng: Generator, body: Array, least_contrast: float, coloured: float = 1) -> Array:
    while True:
        white = hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.75, 1))
        black = hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.02, 0.22))
        gold = hsv(rng.uniform(0.08, 0.16), rng.uniform(0.35, 0.8), rng.uniform(0.55, 0.95))
        ink = pick(rng, (white, black, gold, any_colour(rng)), (4, 3, 2.5, coloured))
        if abs(lightness(ink) - lightness(body)) + 0.2 * np.ptp(ink - body) > least_contrast:
            return ink


def _accent(rng: Generator, body: Array, pattern: Pattern) -> Array:
    darker = body * rng.uniform(0.05 if pattern == "speckled" else 0.35, 0.75)
    paler = body + (1 - body) * rng.uniform(0.15, 0.7)
    kindred = np.clip(body + rng.normal(0, 0.2, 3), 0, 1)
    foreign = 0.3 if pattern in ("pearly", "marbled") else 3
    return np.asarray(pick(rng, (darker, paler, kindred, any_colour(rng)), (2, 2, 1.5, foreign)), np.float32)


def any_look(kind: Kind, rng: Generator, body: Array, fonts: Sequence[Font] = RUNTIME_FONTS) -> DieStyle:
    material = pick(rng, ("opaque", "cloudy", "clear", "metal", "glowing"), (55, 10, 22, 7, 6))
    pattern = pick(rng, _PATTERNS, (3, 4, 1.5, 1.5, 1.5) if material == "opaque" else (8, 0.5, 1, 1, 0.5))
    if material == "cloudy":
        pattern = pick(rng, _PATTERNS, (1, 0.5, 2, 2, 1))
    accents = (_accent(rng, body, pattern), _accent(rng, body, pattern))
    ground = body if pattern == "plain" else (2 * body + sum(accents)) / 4
    look = DieStyle(
        body=body,
        ink=_ink(rng, ground, rng.uniform(0.2, 0.44)),
        lettering=any_lettering(kind, rng, fonts),
        seed=int(rng.integers(1 << 31)),
        size=rng.uniform(0.87, 1.13),
        slope_degrees=int(rng.integers(43, 54)) if kind in ("d10", "d100") else 48,
        rounding=log_uniform(rng, 0.03, 0.36 if kind == "d6" else 0.24),
        pattern=pattern,
        accents=accents,
        grain=log_uniform(rng, 0.55, 1.8),
        gloss=rng.uniform(0, 1),
        wear=rng.uniform(0.2, 1) if rng.random() < 0.35 else 0,
        relief=rng.uniform(0, 1) ** 2 * 0.7,
    )
    return {
        "opaque": look,
        "cloudy": replace(look, clarity=rng.uniform(0.15, 0.55)),
        "clear": replace(look, clarity=rng.uniform(0.6, 1), wear=look.wear * 0.8),
        "metal": replace(look, metal=True, gloss=rng.uniform(0.7, 1.6), relief=rng.uniform(0.3, 1.2)),
        "glowing": replace(look, glow=rng.uniform(0.6, 1), relief=look.relief / 3, gloss=look.gloss / 4),
    }[material]


def shop_look(kind: Kind, rng: Generator, fonts: Sequence[Font]) -> DieStyle:
    """Any look, with what else shops sell: ground corners, large pips, metal frames and scrollwork."""
    look = any_look(kind, rng, any_colour(rng), fonts)
    lettering, boldness = look.lettering, min(rng.uniform(0.3, 1.2), 1)
    accents = tuple(look.body + (accent - look.body) * boldness for accent in look.accents)
    ground = look.body if look.pattern == "plain" else (2 * look.body + sum(accents)) / 4
    if kind == "d4":
        look, lettering = (
            replace(look, size=look.size * 1.25),
            replace(lettering, height=rng.uniform(0.62, 1)),
        )
    if lettering.pip_radius:
        radius = min(rng.uniform(0.14, 0.27), lettering.pip_spread * 0.47)
        lettering = replace(
            lettering, pip_radius=radius, lone_pip=pick(rng, (1, rng.uniform(1, 1.9)), (4, 1))
        )
    if rng.random() < 0.12:
        border, scrolls = rng.uniform(0.04, 0.24), pick(rng, (0, rng.uniform(0.15, 0.4)), (3, 1))
        lettering = replace(lettering, border=border, scrolls=scrolls, height=lettering.height * (1 - border))
    ball = {"d4": rng.uniform(0.78, 1), "d6": rng.uniform(0.78, 0.95)}.get(kind, rng.uniform(0.93, 1))
    return replace(
        look,
        lettering=lettering,
        accents=accents,
        ink=_ink(rng, ground, rng.uniform(0.22, 0.46), coloured=2.5),
        clarity=look.clarity * pick(rng, (1, 0.4), (1, 2)),
        ball=ball if rng.random() < (0.6 if lettering.pip_radius else 0.25) else 1,
        sheen=rng.uniform(0.2, 0.8) if look.metal else rng.random() ** 2 * 0.35,
        glare=rng.uniform(0.3, 1) if rng.random() < 0.1 else 0,
        glints=rng.uniform(0.2, 1.2) if rng.random() < (0.5 if lettering.pip_radius else 0.25) else 0,
        wear=look.wear * rng.random(),
    )
