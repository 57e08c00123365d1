"""What a table may be covered with: cloths, mats, stone and prints."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.texture import (
    CIRCLE,
    Array,
    any_colour,
    axes,
    blank,
    blur,
    fill,
    hsv,
    lightness,
    log_uniform,
    mixed,
    noise_field,
    paint,
    pick,
    shaded,
    stroke,
)


def any_tone(rng: Generator) -> Array:
    wood = hsv(rng.uniform(0.02, 0.12), rng.uniform(0.1, 0.6), rng.uniform(0.3, 0.85))
    black, white = hsv(rng.random(), rng.random(), rng.uniform(0, 0.1)), hsv(0.1, 0.04, rng.uniform(0.7, 1))
    return np.asarray(pick(rng, (wood, black, white, any_colour(rng)), (3, 1.5, 3, 4)))


def any_ink(rng: Generator, ground: Array) -> Array:
    plain = hsv(0, 0, 0.08 if lightness(ground) > 0.45 else 0.95)
    return np.asarray(pick(rng, (plain, any_colour(rng)), (3, 1)))


def any_turn(rng: Generator) -> float:
    return pick(rng, (0.0, rng.uniform(0, 2 * np.pi)))


def _patchwork(size: tuple[int, int], ground: Array, unit: float, rng: Generator) -> Array:
    """Shapes of every size over one another, which have the statistics of a photograph."""
    picture, count = blank(size, ground), int(log_uniform(rng, 30, 260))
    palette = np.array([any_tone(rng) for _ in range(rng.integers(2, 9))])
    colours = palette[rng.integers(len(palette), size=count)] * rng.uniform(0.55, 1.25, (count, 1))
    reaches = np.sort(unit * 0.12 / rng.uniform(0.03, 1, count))[::-1]
    shapes, places = rng.normal(0, 1, (count, 2, 2)), rng.random((count, 2)) * size
    for colour, reach, shape, at in zip(colours, reaches, shapes, places, strict=True):
        fill(picture, CIRCLE[:: pick(rng, (4, 13, 16, 22))] @ shape * reach + at, paint(colour))
    return blur(picture, log_uniform(rng, 0.2, 3))


def _mottle(size: tuple[int, int], ground: Array, unit: float, rng: Generator) -> Array:
    """Granite, leaves or fur."""
    picture, grain, stretch = blank(size, ground), unit * log_uniform(rng, 0.5, 6), pick(rng, (1, 1, 5))
    for _ in range(2):
        cover = np.clip(noise_field(rng, size, grain, stretch) * log_uniform(rng, 0.4, 6), 0, 1)
        picture = mixed(picture, blank(size, any_tone(rng)), cover)
    return picture


def _grid(size: tuple[int, int], ground: Array, unit: float, rng: Generator) -> Array:
    """A battle mat, planks or a tiled top."""
    picture, middle, far = blank(size, ground), np.array(size) / 2, max(size)
    pitch, turn, ways = unit * log_uniform(rng, 0.5, 3), any_turn(rng), pick(rng, (1, 2, 2, 3))
    colour, width = paint(any_ink(rng, ground)), unit * log_uniform(rng, 0.02, 0.2)
    for way in range(ways):
        along, across = axes(turn + way * np.pi / ways)
        for step in np.arange(-far, far, pitch):
            at = middle + across * step
            stroke(picture, at - along * far, at + along * far, colour, width)
    return picture


def _print(size: tuple[int, int], ground: Array, unit: float, rng: Generator) -> Array:
    """One small motif over and over: spots, checks, rivets or windows."""
    tile = blank((48, 48), ground)
    for _ in range(pick(rng, (1, 1, 2, 5))):
        at = pick(rng, (24, rng.uniform(0, 48, 2)))
        motif = CIRCLE[8 :: pick(rng, (2, 16))] * rng.uniform(5, 24) + at
        fill(tile, motif, paint(any_ink(rng, ground)))
    linear = (axes(any_turn(rng)) + rng.normal(0, 0.12, (2, 2))) * 48 / (unit * log_uniform(rng, 0.5, 3))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = np.column_stack([linear, np.zeros(2)])
    return cv2.warpAffine(tile, matrix, size, flags=flags, borderMode=cv2.BORDER_WRAP)


def _crumpled(picture: Array, unit: float, rng: Generator) -> Array:
    """Bent out of its straight lines, and lit as if its pattern stood out of it."""
    size, grain = (picture.shape[1], picture.shape[0]), unit * log_uniform(rng, 3, 12)
    sway = grain * log_uniform(rng, 0.005, 0.05)
    places: Array = np.indices(picture.shape[:2], np.float32)[::-1]
    xs, ys = (each + noise_field(rng, size, grain) * sway for each in places)
    picture = cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    softness = unit * log_uniform(rng, 0.03, 0.25)
    heights = blur(picture[..., rng.integers(3)].astype(np.float32) / 255, softness)
    slopes = np.gradient(heights, axis=int(rng.integers(2))) * softness * rng.uniform(-9, 9)
    return shaded(picture, 1 + np.clip(slopes, -0.8, 1.5))


def patterned(size: tuple[int, int], ground: Array, unit: float, rng: Generator) -> Array:
    """One pattern, or scraps of a few, with features about as large as a die of radius `unit` pixels."""

    def layer(tone: Array) -> Array:
        picture = pick(rng, (_patchwork, _mottle, _grid, _print), (4, 2, 1, 1.5))(size, tone, unit, rng)
        return _crumpled(picture, unit, rng) if rng.random() < 0.35 else picture

    picture = layer(ground)
    for _ in range(pick(rng, (0, 1, 2), (3, 2, 1))):
        scraps = np.zeros(picture.shape[:2], np.float32)
        for _ in range(rng.integers(2, 9)):
            shape = rng.normal(0, unit * log_uniform(rng, 0.6, 4), (2, 2))
            fill(scraps, CIRCLE[:: pick(rng, (2, 11, 16))] @ shape + rng.random(2) * size, [1])
        shadowed = shaded(picture, 1 - blur(scraps, unit * 0.15) * rng.uniform(0, 0.9))
        picture = mixed(shadowed, layer(any_tone(rng)), blur(scraps, 0.6))
    return picture
