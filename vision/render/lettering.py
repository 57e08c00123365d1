"""What is engraved on each face of a die, drawn as one square tile a face."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice import FACES, OPPOSITE_SUMS, Kind, printed
from vision.render.glyphs import HEIGHT, Font, glyph
from vision.render.solids import Solid
from vision.render.texture import CIRCLE, Array, axes, blur, fill, heading, pick

TILE = 96
TILE_PER_RADIUS = 24
"""A tile's pixels to the radius of its face's largest circle, which lies at the tile's centre."""

_HEIGHTS: dict[Kind, tuple[float, float]] = {
    "d4": (0.5, 1.0),
    "d6": (0.7, 1.45),
    "d8": (0.95, 1.75),
    "d10": (0.9, 1.65),
    "d100": (0.72, 1.25),
    "d12": (0.7, 1.4),
    "d20": (0.85, 1.6),
}
_USUAL_D10 = (0, 4, 6, 2, 8)
_PIP_PAIRS = {2: [(1, 1)], 4: [(1, 1), (1, -1)], 6: [(1, 1), (1, -1), (1, 0)]}


@dataclass(frozen=True)
class Lettering:
    """Lengths are in radii of the face's largest circle."""

    font: Font
    height: float
    stretch: float = 1
    widest: float = 1.6
    slant: float = 0
    gap: float = 0.1
    rise: float = 0
    turn: float = 0
    boldness: float = 0
    """From -1, thinned, to 1, thickened."""
    mark: Literal["bar", "dot", "dot below", "none"] = "bar"
    """What tells 6 from 9."""
    last_zero: float = 1
    """The size of a tens die's zero beside its first digit."""
    pip_radius: float = 0
    pip_spread: float = 0.5
    lone_pip: float = 1
    """The size of a 1's pip beside the others."""
    d4_at_edges: bool = False
    border: float = 0
    """The width of a painted line along each edge."""
    scrolls: float = 0
    """The size of an ornament in each corner."""


def plain_lettering(kind: Kind, font: Font) -> Lettering:
    sideways = kind == "d100"
    height = float(np.mean(_HEIGHTS[kind]))
    return Lettering(font, height, stretch=0.95, rise=0.15 * sideways, turn=np.pi / 2 * sideways)


def any_lettering(kind: Kind, rng: Generator, fonts: Sequence[Font]) -> Lettering:
    turn, rise, widest = 0.0, rng.uniform(-0.1, 0.15), rng.uniform(1.35, 1.85)
    if kind in ("d10", "d100"):
        rise = rng.uniform(-0.1, 0.4)
    if kind == "d100":
        turn = pick(rng, (0, np.pi / 2, -np.pi / 2), (4, 3, 3))
        widest += 0.35 * bool(turn)
    if kind in ("d6", "d12"):
        turn = pick(rng, (0, np.pi if kind == "d12" else np.pi / 4), (5, 1))
    unmarked = 1.5 if kind in ("d10", "d8") else 10 if kind == "d6" else 0.4
    font = pick(rng, fonts)
    return Lettering(
        font=font,
        height=rng.uniform(*_HEIGHTS[kind]),
        stretch=rng.uniform(0.72, 1.18),
        widest=widest,
        slant=rng.normal(0, 0.1) if rng.random() < 0.15 else 0,
        gap=rng.uniform(0.02, 0.22),
        rise=rise,
        turn=turn + rng.normal(0, 0.025),
        boldness=rng.uniform(-0.5, 1 if font.weight < 700 else 0.3) if rng.random() < 0.6 else 0,
        mark=pick(rng, ("bar", "dot", "dot below", "none"), (4, 4, 0.6, unmarked)),
        last_zero=rng.uniform(0.55, 0.9) if kind == "d100" and rng.random() < 0.45 else 1,
        pip_radius=rng.uniform(0.12, 0.24) if kind == "d6" and rng.random() < 0.5 else 0,
        pip_spread=rng.uniform(0.42, 0.6),
        d4_at_edges=rng.random() < 0.35,
        border=rng.uniform(0.04, 0.16) if rng.random() < 0.025 else 0,
    )


def numbering(kind: Kind, shape: Solid, rng: Generator) -> list[int]:
    """The number of each face of the solid, in one maker's order. Opposite faces have their usual sum."""
    faces = FACES[kind]
    if kind in ("d4", "d8"):
        return [int(face) for face in rng.permutation(faces)]
    total = OPPOSITE_SUMS[kind]
    halves = [pick(rng, (face, total - face)) for face in rng.permutation(faces[: len(faces) // 2])]
    if len(faces) == 10:
        evens = pick(rng, (_USUAL_D10, _USUAL_D10[::-1], tuple(rng.permutation(_USUAL_D10))), (1, 1, 3))
        halves = pick(rng, (halves, [even * faces[1] for even in evens]), (1, 3))
    numbers: dict[int, int] = {}
    for side in range(len(faces)):
        if side not in numbers:
            numbers[side] = int(halves.pop())
            numbers[shape.opposite(side)] = total - numbers[side]
    return [numbers[side] for side in range(len(faces))]


def _line(text: str, style: Lettering) -> Array:
    """The text with a glyph's height of margin all round, where the mark of a 6 or 9 goes."""
    glyphs = [glyph(style.font, character) for character in text]
    if len(text) == 2 and style.last_zero < 1:
        glyphs[1] = cv2.resize(glyphs[1], None, fx=style.last_zero, fy=style.last_zero)
    gap = round(style.gap * HEIGHT)
    width = sum(each.shape[1] + gap for each in glyphs) - gap
    line = np.zeros((3 * HEIGHT, max(width, 0) + 2 * HEIGHT), np.uint8)
    left = HEIGHT
    for each in glyphs:
        top = HEIGHT + (HEIGHT - len(each)) // (2 if style.turn > 0 else 1)
        line[top : top + len(each), left : left + each.shape[1]] = each
        left += each.shape[1] + gap
    if text in ("6", "9"):
        base, thick = 2 * HEIGHT, 3 + style.font.weight // 300
        if style.mark == "bar":
            line[
                base + 2 + gap // 2 : base + 2 + gap // 2 + thick, HEIGHT + gap // 2 : -HEIGHT - gap // 2
            ] = 255
        elif style.mark != "none":
            place = (
                (left + thick, base - thick // 2) if style.mark == "dot" else (HEIGHT + width / 2, base + 8)
            )
            fill(line, CIRCLE * thick * 0.8 + place, [255])
    return line


def _stamp(tile: Array, text: str, style: Lettering, place: Array, turn: float) -> None:
    line = _line(text, style)
    tall = style.height * TILE_PER_RADIUS / HEIGHT
    wide = min(tall * style.stretch, style.widest * TILE_PER_RADIUS / max(line.shape[1] - 2 * HEIGHT, 1))
    tall = min(tall, wide * 1.7)
    linear = axes(turn).T @ [[wide, -style.slant * tall], [0, tall]]
    shift = TILE / 2 + place * TILE_PER_RADIUS - linear @ (line.shape[1] / 2, line.shape[0] / 2)
    np.maximum(tile, cv2.warpAffine(line, np.column_stack([linear, shift]), (TILE, TILE)), out=tile)


def _pips(tile: Array, count: int, style: Lettering) -> None:
    pairs = _PIP_PAIRS.get(count // 2 * 2, [])
    radius = style.pip_radius * (style.lone_pip if count == 1 else 1)
    for place in [*pairs, *[(-x, -y) for x, y in pairs], *[(0, 0)] * (count % 2)]:
        outline = CIRCLE * radius + np.array(place) * style.pip_spread
        fill(tile, outline * TILE_PER_RADIUS + TILE / 2, [255])


def _outline(shape: Solid, side: int) -> Array:
    """A face's corners on its tile, in radii from the centre."""
    spokes = (shape.vertices[shape.corners[side]] - shape.centres[side]) / shape.face_radius
    return np.column_stack([spokes @ shape.rights[side], -spokes @ shape.ups[side]])


def _d4_face(tile: Array, shape: Solid, side: int, texts: Sequence[str], style: Lettering) -> None:
    # A corner bears the number of the face across from it, so a face lacks its own.
    for vertex, corner in zip(shape.corners[side], _outline(shape, side), strict=True):
        text = texts[int(np.argmin(shape.normals @ shape.vertices[vertex]))]
        reach = -(0.92 - style.height / 2) if style.d4_at_edges else 1.15 - style.height * 0.4 + style.rise
        _stamp(tile, text, style, corner / 2 * reach, float(np.arctan2(corner[0], -corner[1])))


def _ornaments(tile: Array, outline: Array, style: Lettering) -> None:
    def draw(points: Array, closed: bool, width: float) -> None:
        pixels = np.round((points * TILE_PER_RADIUS + TILE / 2) * 16).astype(np.int32)
        line = cv2.convexHull(pixels) if closed else pixels
        cv2.polylines(tile, [line], closed, [255], max(round(width * TILE_PER_RADIUS), 1), cv2.LINE_AA, 4)

    draw(outline, True, style.border * 2)
    turns = np.linspace(0.2, 1, 24)
    for corner in outline if style.scrolls else ():
        draw(corner * 0.72 + (heading(turns * 11 + corner[0]) * turns).T * style.scrolls, False, 0.06)


@lru_cache(64)
def engrave(
    kind: Kind,
    shape: Solid,
    numbers: tuple[int, ...],
    style: Lettering,
    relabelled: tuple[tuple[int, str], ...],
) -> Array:
    """The tiles of all faces, one under another: 1 where there is paint."""
    labels = dict(relabelled)
    texts = [labels.get(number, printed(kind, number)) for number in numbers]
    tiles = np.zeros((len(numbers), TILE, TILE), np.uint8)
    for side, tile in enumerate(tiles):
        if kind == "d4":
            _d4_face(tile, shape, side, texts, style)
        elif style.pip_radius and numbers[side] not in labels:
            _pips(tile, numbers[side], style)
        else:
            _stamp(tile, texts[side], style, np.array([0, -style.rise]), style.turn)
        if style.border:
            _ornaments(tile, _outline(shape, side), style)
    sheet: Array = tiles.reshape(-1, TILE)
    if style.boldness:
        # Blurring and sharpening again also rounds the strokes' ends, as an engraver's bit does.
        edge = 0.4 - 0.22 * style.boldness
        sheet = cv2.LUT(
            blur(sheet, 0.9), np.clip((np.arange(256) - edge * 255) * 2.2 + 128, 0, 255).astype(np.uint8)
        )
    return sheet.astype(np.float32) / 255
