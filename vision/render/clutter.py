"""A table top, and the things on it that are not dice: paper, maps, counters, keys and screens."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.glyphs import HEIGHT, RUNTIME_FONTS, Font, glyph
from vision.render.surfaces import any_ink, any_tone, any_turn, patterned
from vision.render.texture import (
    CIRCLE,
    Array,
    any_colour,
    axes,
    blank,
    fill,
    hsv,
    log_uniform,
    noise_field,
    paint,
    pick,
    shaded,
    stroke,
)

Circle = tuple[float, float, float]

_DIGITS, _LETTERS = "0123456789", "ACDEFGHKMNPRTUVWXY"
_PROSE = list("aaeeeiioounnrrsstthldcmgpy      0123456789TSA.")
_SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])


class Clutter:
    """Strews things over a picture, and remembers those that might pass for a die of radius `unit` pixels."""

    def __init__(
        self, size: tuple[int, int], unit: float, rng: Generator, fonts: Sequence[Font] = RUNTIME_FONTS
    ) -> None:
        self._ground = any_tone(rng)
        self.picture = blank(size, self._ground)
        self.lures: list[Circle] = []
        self._size, self._unit, self._rng, self._fonts = size, unit, rng, fonts

    def strew(self, things: int) -> Array:
        """The picture, with the table's grain and about that many things."""
        rng = self._rng
        if things and rng.random() < 0.7:
            self.picture = patterned(self._size, self._ground, self._unit, rng)
        makers = (
            self._page,
            self._heading,
            self._counter,
            self._keyboard,
            self._key,
            self._pencil,
            self._blob,
            self._rosette,
            self._box,
        )
        for _ in range(things):
            pick(rng, makers, (1, 2, 2, 0.3, 0.7, 0.7, 2, 1.5, 1))(rng.random(2) * self._size)
        if rng.random() < 0.75:
            grain = noise_field(rng, self._size, log_uniform(rng, 6, 120), pick(rng, (1, 1, 6, 20)))
            self.picture = shaded(self.picture, 1 + grain * log_uniform(rng, 0.02, 0.2))
        return self.picture

    def _write(self, text: str, at: Array, height: float, turn: float, colour: Array) -> None:
        font = pick(self._rng, self._fonts)
        line = np.hstack([cv2.copyMakeBorder(glyph(font, each), 0, 0, 2, 2, 0) for each in text])
        self._print(line, at, height / HEIGHT, turn, colour)

    def _print(self, mask: Array, at: Array, scale: float, turn: float, colour: Array) -> None:
        reach = np.hypot(*mask.shape) * scale / 2 + 1
        (left, top), (right, bottom) = (
            np.clip(at + way * reach, 0, self._size).astype(int) for way in (-1, 1)
        )
        under = self.picture[top:bottom, left:right]
        if under.size:
            linear, size = axes(turn).T * scale, (right - left, bottom - top)
            shift = at - (left, top) - linear @ mask.shape[::-1] / 2
            cover = cv2.warpAffine(mask, np.column_stack([linear, shift]), size).astype(np.float32) / 255
            under[:] = cv2.blendLinear(blank(size, colour), under, cover, 1 - cover)

    def _raised(self, outline: Array, colour: Array) -> None:
        """A flat thing, with its edge and shadow."""
        drop = np.array([self._rng.normal(0, 0.04), self._rng.uniform(0, 0.18)]) * self._unit
        fill(self.picture, outline + drop, paint(colour * self._rng.uniform(0.1, 0.7)))
        fill(self.picture, outline, paint(colour))

    def _page(self, at: Array) -> None:
        rng, sheet = self._rng, np.zeros((200, 260), np.uint8)
        for row in range(22, 200, int(rng.integers(18, 40))):
            words = "".join(rng.choice(_PROSE, rng.integers(4, 26)))
            cv2.putText(sheet, words, (8, row), cv2.FONT_HERSHEY_SIMPLEX, 0.6, [255], 1, cv2.LINE_AA)
            if rng.random() < 0.2:
                cv2.rectangle(sheet, (3, row - 17), (int(rng.integers(24, 256)), row + 5), [255])
        paper, scale, turn = any_tone(rng), self._unit * log_uniform(rng, 0.017, 0.06), any_turn(rng)
        fill(self.picture, (_SQUARE * (130, 100) * scale) @ axes(turn) + at, paint(paper))
        self._print(sheet, at, scale, turn, any_ink(rng, paper))
        self.lures.append((at[0], at[1], self._unit * rng.uniform(0.5, 1.3)))

    def _heading(self, at: Array) -> None:
        """A large number or word, bare or on a screen's button."""
        rng, ground = self._rng, self._ground
        text = "".join(rng.choice(list(pick(rng, (_DIGITS, _LETTERS))), pick(rng, (1, 1, 2, 2, 3, 5))))
        height, turn = self._unit * log_uniform(rng, 0.4, 1.8), any_turn(rng)
        if rng.random() < 0.4:
            ground, half = (
                any_tone(rng),
                np.array([len(text) * 0.4 + rng.uniform(1, 2), rng.uniform(0.7, 1.1)]),
            )
            fill(self.picture, (_SQUARE * half * height) @ axes(turn) + at, paint(ground))
        self._write(text, at, height, turn, any_ink(rng, ground))
        self.lures.append((at[0], at[1], height * rng.uniform(0.7, 1.8)))

    def _counter(self, at: Array) -> None:
        """A coin, a poker chip or a token."""
        rng, colour = self._rng, any_tone(self._rng)
        radius = self._unit * log_uniform(rng, 0.6, 1.6)
        disc, ink = (
            CIRCLE * radius * (1, rng.uniform(0.6, 1.2) if rng.random() < 0.5 else 1),
            any_ink(rng, colour),
        )
        self._raised(disc + at, colour)
        for spot in disc[:: pick(rng, (8, 11))] if rng.random() < 0.3 else ():
            stroke(self.picture, at + spot * 0.8, at + spot * 0.9, paint(ink), radius * 0.2)
        if rng.random() < 0.5:
            fill(self.picture, disc * rng.uniform(0.65, 0.9) + at, paint(colour * rng.uniform(0.6, 1.3)))
        if rng.random() < 0.75:
            text = "".join(rng.choice(list(pick(rng, (_DIGITS, _LETTERS), (3, 1))), pick(rng, (1, 2))))
            self._write(text, at, radius * rng.uniform(0.5, 0.9), any_turn(rng), ink)
        self.lures.append((at[0], at[1], radius))

    def _keyboard(self, at: Array) -> None:
        rng = self._rng
        turn, cap = any_turn(rng), any_tone(rng)
        half, ways, ink = self._unit * rng.uniform(0.55, 0.9), axes(turn), any_ink(rng, cap)
        pitch, height = half * rng.uniform(2.12, 2.5), half * rng.uniform(0.45, 1)
        fill(self.picture, (_SQUARE * (2.6, 1.6) * pitch) @ ways + at, paint(any_tone(rng) * 0.6))
        outline = (np.sign(CIRCLE) * np.abs(CIRCLE) ** rng.uniform(0.1, 0.5) * half) @ ways
        for column, row in np.ndindex(5, 3):
            key = at + np.array([column - 2, row - 1]) @ ways * pitch
            self._raised(outline + key, cap)
            self._write(pick(rng, _DIGITS + _LETTERS), key, height, turn, ink)
        self.lures.append((at[0], at[1], half * 1.6))

    def _key(self, at: Array) -> None:
        rng, metal = self._rng, hsv(0.12, self._rng.uniform(0, 0.6), self._rng.uniform(0.4, 0.9))
        (along, across), bow = axes(rng.uniform(0, 2 * np.pi)), self._unit * rng.uniform(0.7, 1.1)
        stroke(self.picture, at, at + along * bow * 3.6, paint(metal), bow * 0.45)
        for step in np.arange(1.7, 3.6, 0.4):
            root = at + along * bow * step
            stroke(self.picture, root, root + across * bow * rng.uniform(0.2, 0.5), paint(metal), bow * 0.2)
        self._raised(CIRCLE[:: pick(rng, (1, 8, 11))] * bow + at, metal)
        fill(self.picture, CIRCLE * bow * 0.2 + at - along * bow * 0.55, paint(self._ground))
        self.lures.append((at[0], at[1], bow))

    def _pencil(self, at: Array) -> None:
        half = np.array([self._rng.uniform(3, 8), self._rng.uniform(0.1, 0.45)]) * self._unit
        self._raised((_SQUARE * half) @ axes(self._rng.uniform(0, np.pi)) + at, any_colour(self._rng))

    def _blob(self, at: Array) -> None:
        """A sweet, a pebble or a miniature: shaded lumps with a glint."""
        rng, colour = self._rng, any_colour(self._rng)
        radius = self._unit * log_uniform(rng, 0.5, 1.5)
        for lump in range(pick(rng, (1, 1, 3, 7))):
            outline = (CIRCLE[:: pick(rng, (2, 2, 9, 13))] * (1, rng.uniform(0.5, 1))) @ axes(
                rng.uniform(0, 3)
            )
            middle, size = at + rng.normal(0, 0.4 * radius, 2) * bool(lump), radius / (1 + lump) ** 0.5
            light = rng.normal(0, 0.25, 2) * size
            for share in np.linspace(1, 0.2, 7):
                tone = paint(colour * (1.45 - 0.8 * share))
                fill(self.picture, outline * size * share + middle + light * (1 - share), tone)
            fill(self.picture, outline * size * rng.uniform(0, 0.15) + middle + light, [255] * 3)
        self.lures.append((at[0], at[1], radius))

    def _rosette(self, at: Array) -> None:
        """Shapes inside one another, with something round them: a wheel, a flower, an eye or a frame."""
        rng, radius = self._rng, self._unit * log_uniform(self._rng, 0.6, 1.8)
        lean = np.diag([1, rng.uniform(0.45, 1)]) @ axes(any_turn(rng)) * radius
        outline, spokes = (
            CIRCLE[8 :: pick(rng, (1, 16), (2, 1))] @ lean,
            CIRCLE[:: pick(rng, (3, 5, 8))] @ lean,
        )
        for share in (1, *np.sort(rng.uniform(0.15, 0.9, rng.integers(2, 5)))[::-1]):
            fill(self.picture, outline * share + at, paint(any_tone(rng)))
        colour, width = paint(any_tone(rng)), radius * log_uniform(rng, 0.04, 0.3)
        inner, outer = rng.uniform(0.2, 1, 2)
        for spoke in spokes if rng.random() < 0.6 else ():
            stroke(self.picture, at + spoke * inner, at + spoke * outer, colour, width)
        self.lures.append((at[0], at[1], radius))

    def _box(self, at: Array) -> None:
        """A packet, an eraser or a wooden playing piece."""
        rng, colour, size = self._rng, any_tone(self._rng), self._unit * log_uniform(self._rng, 0.4, 1.1)
        top = (_SQUARE * (rng.uniform(1.3, 2.2), rng.uniform(0.5, 1))) @ axes(rng.uniform(0, np.pi)) * size
        top, drop = top * (1, rng.uniform(0.5, 1)) + at, np.array([0, size * rng.uniform(0.1, 1.2)])
        edges = sorted(zip(top, np.roll(top, 1, 0), strict=True), key=lambda edge: edge[0][1] + edge[1][1])
        for one, other in edges:
            side = np.array([one, other, other + drop, one + drop])
            fill(self.picture, side, paint(colour * rng.uniform(0.3, 1)))
        fill(self.picture, top, paint(colour))
        if rng.random() < 0.5:
            text = "".join(rng.choice(list(_LETTERS), 3))
            self._write(text, at, size * 0.6, any_turn(rng), any_ink(rng, colour))
        self.lures.append((at[0], at[1], size * 1.6))
