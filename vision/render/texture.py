"""Random colours and noise, and the few drawing steps that every part of the renderer needs."""

import colorsys
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")

_SIDE = 256


def pick(rng: Generator, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    bounds = list(accumulate(weights or [1.0] * len(options)))
    return options[bisect(bounds, rng.random() * bounds[-1])]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def hsv(hue: float, saturation: float, value: float) -> Array:
    """Blue, green and red from 0 to 1, which is how the renderer holds colours."""
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def from_rgb(colour: tuple[int, int, int]) -> Array:
    return np.array(colour[::-1], np.float32) / 255


def any_colour(rng: Generator) -> Array:
    saturation = rng.uniform(0, 0.2) if rng.random() < 0.22 else rng.uniform(0.05, 1) ** 0.5
    return hsv(rng.random(), saturation, rng.uniform(0.01, 1) ** 0.6)


def lightness(colour: Array) -> float:
    return float(colour @ (0.15, 0.55, 0.3))


def heading(angle: float | Array) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def axes(angle: float) -> Array:
    """The x and y axes, as rows, once turned by that many radians."""
    cos, sin = heading(angle)
    return np.array([[cos, sin], [-sin, cos]])


def turned(axis_angle: Sequence[float] | Array) -> Array:
    """The rotation about a vector, by its length in radians."""
    return cv2.Rodrigues(np.array(axis_angle, np.float64))[0]


@cache
def _noise(cloudy: bool) -> Array:
    """A seamless tile of unit deviation: blobs about 8 texels wide, or clouds of every size from 32 down."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(_SIDE), np.fft.fftfreq(_SIDE)))
    spectrum = np.exp(-((frequency * 9) ** 2))
    if cloudy:
        spectrum = np.exp(-((frequency * 4) ** 2)) / (frequency**2 + 0.015**2) ** 0.9
    white = np.random.default_rng(int(cloudy)).normal(size=(_SIDE, _SIDE))
    tile: Array = np.fft.ifft2(np.fft.fft2(white) * spectrum).real
    return np.asarray((tile - tile.mean()) / tile.std(), np.float32)


def noise_at(x: Array, y: Array, *, cloudy: bool = False) -> Array:
    return cv2.remap(_noise(cloudy), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def noise_field(rng: Generator, size: tuple[int, int], grain_px: float, stretch: float = 1) -> Array:
    """Clouds over a whole picture, with features of about `grain_px`, drawn out in a random direction."""
    along = heading(rng.uniform(0, np.pi)) * 32 / grain_px
    place = rng.uniform(0, _SIDE, 2)
    matrix = np.array([[*(along / stretch), place[0]], [-along[1], along[0], place[1]]])
    # Coarse clouds lose nothing by being drawn small, and this is the renderer's costliest step.
    step = int(np.clip(grain_px / 12, 1, 8))
    matrix[:, :2] *= step
    small = (size[0] // step + 1, size[1] // step + 1)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.resize(
        cv2.warpAffine(_noise(True), matrix, small, flags=flags, borderMode=cv2.BORDER_WRAP), size
    )


def blur(picture: Array, sigma: float) -> Array:
    if sigma < 0.3:
        return picture
    if sigma < 3:
        return cv2.GaussianBlur(picture, (0, 0), sigma)
    box = (int(sigma * 1.2) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(picture, box), box)


def shaded(picture: Array, gain: Array) -> Array:
    """An 8-bit picture with each pixel multiplied by its gain."""
    steps = cv2.convertScaleAbs(np.maximum(gain, 0), alpha=100)
    return cv2.multiply(picture, cv2.cvtColor(steps, cv2.COLOR_GRAY2BGR), scale=0.01)


def mixed(under: Array, over: Array, cover: Array) -> Array:
    return cv2.blendLinear(over, under, cover, 1 - cover)


def paint(colour: Array) -> list[float]:
    return [float(channel) * 255 for channel in colour]


def blank(size: tuple[int, int], colour: Array) -> Array:
    return cv2.rectangle(np.empty((size[1], size[0], 3), np.uint8), (0, 0), size, paint(colour), cv2.FILLED)


def fill(picture: Array, outline: Array, colour: Sequence[float], *, smooth: bool = True) -> None:
    points = np.round(outline * 16).astype(np.int32)
    cv2.fillConvexPoly(picture, points, colour, cv2.LINE_AA if smooth else cv2.LINE_8, 4)


def stroke(picture: Array, start: Array, end: Array, colour: Sequence[float], width: float) -> None:
    ends = np.round(np.array([start, end]) * 16).astype(np.int32)
    cv2.polylines(picture, [ends], False, colour, max(1, round(width)), cv2.LINE_AA, 4)


CIRCLE = np.array([heading(angle) for angle in np.linspace(0, 2 * np.pi, 64, endpoint=False)])
