"""Puts scenery and dice together into one frame, with the truth about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice import Cover, Deck, Die, Frame, result
from vision.render import scenery
from vision.render.cast import Lights, Sprite, cast
from vision.render.clutter import Circle, Clutter
from vision.render.glyphs import RUNTIME_FONTS, Font
from vision.render.placing import Body, Toss, place
from vision.render.rig import Rig
from vision.render.surfaces import any_tone
from vision.render.texture import (
    CIRCLE,
    Array,
    axes,
    blur,
    fill,
    heading,
    log_uniform,
    noise_field,
    paint,
    pick,
    shaded,
)

_SENSOR_TILE = 256
_DIE_RADIUS_MM = 12


@dataclass(frozen=True, eq=False)
class Rendering:
    """A frame, and what is really in it."""

    frame: Frame
    dice: list[Die]
    """The truth, in the order of the tosses."""
    deck: Deck
    bodies: list[Body]
    lures: list[Circle]
    """Where there is something that might pass for a die."""


def _paste(picture: Array, sprite: Sprite) -> None:
    height, width = sprite.cover.shape
    top, left = max(sprite.top, 0), max(sprite.left, 0)
    under = picture[top : max(sprite.top + height, 0), left : max(sprite.left + width, 0)]
    if under.size:
        rows = slice(top - sprite.top, top - sprite.top + under.shape[0])
        columns = slice(left - sprite.left, left - sprite.left + under.shape[1])
        cover = sprite.cover[rows, columns]
        over = cv2.convertScaleAbs(sprite.colour[rows, columns], alpha=255)
        under[:] = cv2.blendLinear(over, under, cover, 1 - cover)


def _moved(sprite: Sprite, linear: Array, shift: Array, margin: int) -> Sprite:
    """The sprite reshaped about its centre and shifted, on a canvas with a margin."""
    height, width = sprite.cover.shape
    centre = np.array([width, height]) / 2
    matrix = np.column_stack([linear, centre + margin + shift - linear @ centre])
    size = (width + 2 * margin, height + 2 * margin)
    colour = cv2.warpAffine(sprite.colour, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return Sprite(
        colour, cv2.warpAffine(sprite.cover, matrix, size), sprite.left - margin, sprite.top - margin
    )


def _smeared(sprite: Sprite, radius: float, rng: Generator) -> Sprite:
    """A die that slides and spins while the shutter is open."""
    travel = heading(rng.uniform(0, 2 * np.pi)) * radius * log_uniform(rng, 0.35, 1.8)
    spin, moments = rng.normal(0, 0.3), []
    for moment in np.linspace(-0.5, 0.5, 12):
        moments.append(_moved(sprite, axes(spin * moment).T, travel * moment, int(radius * 0.8)))
    steps = float(np.linalg.norm(travel)) / 24
    cover = blur(np.mean([each.cover for each in moments], axis=0), steps)
    colour = blur(np.mean([each.colour * each.cover[..., None] for each in moments], axis=0), steps)
    return replace(moments[0], colour=colour / np.maximum(cover, 1e-3)[..., None], cover=cover)


def _shadows(body: Body, rig: Rig, lights: Lights, radius: float, rng: Generator) -> Iterator[Sprite]:
    """What the strongest lamp casts on the table, and the gloom right under the die."""
    corners = body.spokes * body.look.ball + body.centre
    for way in (lights.directions[lights.strengths.argmax()], np.array([0, 0, -1])):
        outline = rig.project(corners - way * corners[:, 2:] / way[2])
        softness = radius * log_uniform(rng, 0.04, 0.3)
        corner = (outline.min(0) - 2.5 * softness).astype(int)
        width, height = np.minimum(outline.max(0) + 2.5 * softness - corner, rig.size).astype(int) + 1
        cover = np.zeros((height, width), np.float32)
        hull = cv2.convexHull((outline - corner).astype(np.float32))[:, 0]
        fill(cover, hull, [rng.uniform(0, 0.65)], smooth=False)
        yield Sprite(np.zeros((height, width, 3), np.float32), blur(cover, softness), corner[0], corner[1])


def _scrap(picture: Array, die: Die, rng: Generator) -> None:
    """A patch of the table hardly larger than the die on it, which blurs where its outline is."""
    outline = CIRCLE[:: pick(rng, (2, 7, 9, 13))] @ axes(rng.uniform(0, np.pi)) * rng.uniform(0.8, 1.25, 2)
    fill(picture, (outline + rng.normal(0, 0.12, 2)) * die.radius + (die.x, die.y), paint(any_tone(rng)))


def _on_the_wall(picture: Array, sprite: Sprite, die: Die, deck: Deck, gloss: float, rng: Generator) -> None:
    """The die's reflection or shadow on the inside of the cup."""
    outwards = np.array([die.x - deck.x, die.y - deck.y])
    bearing = np.arctan2(outwards[1], outwards[0]) + rng.normal(0, 0.35)
    way, squash = heading(float(bearing)), rng.uniform(0.25, 0.6)
    linear = np.eye(2) * rng.uniform(0.7, 1.3)
    linear -= np.outer(way, way) * (linear[0, 0] + squash)
    image = _moved(sprite, linear, np.zeros(2), int(die.radius * 0.3))
    left, top = (
        way * (deck.radius - die.radius * squash * rng.uniform(1.1, 1.8)) - outwards + (image.left, image.top)
    )
    softness = die.radius * rng.uniform(0.03, 0.14)
    colour = blur(image.colour, softness) * rng.uniform(0, 0.9)
    _paste(picture, Sprite(colour, blur(image.cover, softness) * gloss, int(left), int(top)))


@cache
def _grain() -> Array:
    rng = np.random.default_rng(0)
    grain = rng.normal(0, 12, (_SENSOR_TILE, _SENSOR_TILE, 3)) + rng.normal(
        0, 16, (_SENSOR_TILE, _SENSOR_TILE, 1)
    )
    return np.asarray(np.clip(grain + 128, 0, 255), np.uint8)


def _photographed(picture: Array, rig: Rig, rng: Generator) -> Frame:
    (width, height), (top, left) = rig.size, rng.integers(_SENSOR_TILE, size=2)
    grain = cv2.copyMakeBorder(_grain(), top, height, left, width, cv2.BORDER_WRAP)[:height, :width]
    gain = rig.noise / 20
    return np.asarray(
        cv2.addWeighted(blur(picture, rig.blur_px), rig.exposure, grain, gain, -128 * gain), np.uint8
    )


def _truth(body: Body, rig: Rig) -> Die:
    toss, (x, y) = body.toss, rig.project(body.centre)
    depth = (body.centre - rig.eye) @ -rig.eye / rig.depth_mm
    radius = body.shape.radius * body.scale_mm * rig.px_per_mm * rig.depth_mm / depth
    if rig.table and toss.kind == "d4":
        radius *= (
            0.85  # From above, its corners seldom reach the circle, and its small numerals need the room.
        )
    lab = cv2.cvtColor(body.look.body[None, None], cv2.COLOR_BGR2Lab)[0, 0]
    value = result(toss.kind, toss.face, "above" if rig.table else "below")
    colour = (float(lab[0]), float(lab[1]), float(lab[2]))
    return Die(
        toss.kind,
        toss.face,
        value,
        float(x),
        float(y),
        float(radius),
        toss.pose == "flat",
        toss.pose,
        1,
        colour,
    )


def _in_a_bowl(picture: Array, rig: Rig, rng: Generator) -> Array:
    corners, spare = pick(rng, ((64, 1), (8, 1.08), (4, 1.41)), (4, 1, 1))
    radius, turn = (rig.cup_radius_mm + rng.uniform(0, 6)) * spare, rng.integers(64)
    height, flare, lip = rng.uniform(3, 30), pick(rng, (0, rng.uniform(0, 14))), rng.uniform(1.5, 8)
    wall, dusk = any_tone(rng), rng.uniform(0.4, 1.1)

    def level(share: float, beyond_mm: float, colour: Array) -> None:
        ring = rig.circle(np.zeros(2), radius + flare * share + beyond_mm, -height * share)
        fill(picture, np.roll(ring, turn, 0)[:: 64 // corners], paint(colour))

    level(1, lip, pick(rng, (wall, any_tone(rng))))
    for share in np.linspace(1, 0.1, 8):
        level(share, 0, wall * (dusk + (0.9 - dusk) * share))
    level(0, 0, pick(rng, (wall, any_tone(rng))))
    return shaded(picture, 1 + noise_field(rng, rig.size, log_uniform(rng, 10, 300)) * rng.uniform(0, 0.1))


def _room(rig: Rig, fonts: Sequence[Font]) -> tuple[Array, list[Circle]]:
    rng = np.random.default_rng([rig.seed, 0])
    if not rig.table:
        return scenery.ceiling(rig, rng), []
    clutter = Clutter(rig.size, _DIE_RADIUS_MM * rig.px_per_mm, rng, fonts)
    picture = clutter.strew(rig.things)
    return (_in_a_bowl(picture, rig, rng), []) if rig.bowl else (picture, clutter.lures)


def _covered(
    picture: Array, rig: Rig, cover: Cover, centre: Array, hover_mm: float, rng: Generator
) -> tuple[Array, Deck]:
    if cover == "bare":
        return picture, Deck("bare", 1)
    if cover == "hand":
        return scenery.hand(picture, rig, centre, hover_mm, rng), Deck("hand", 1)
    finish = np.random.default_rng([rig.seed, 1])
    if finish.random() < 0.3:  # The hand that holds the cup shows round it.
        picture = scenery.hand(picture, rig, centre + finish.normal(0, 15, 2), hover_mm + 70, finish)
    picture = scenery.cup(picture, rig, centre, hover_mm, finish)
    if hover_mm > 0:
        return picture, Deck("bare", 1)
    mouth = rig.circle(centre, rig.cup_radius_mm)
    x, y = mouth.mean(0)
    return picture, Deck("cup", 1, float(x), float(y), float(np.linalg.norm(mouth - (x, y), axis=1).mean()))


def render(
    rig: Rig,
    tosses: Sequence[Toss] = (),
    cover: Cover = "cup",
    cup_at: tuple[float, float] = (0, 0),
    hover_mm: float = 0,
    seed: int = 0,
    fonts: Sequence[Font] = RUNTIME_FONTS,
) -> Rendering:
    """Draws dice on a deck or a table. The same seed lays them in the same places, whatever covers them.

    `cup_at` is in millimetres from the plate's centre, and `hover_mm` lifts the cup or hand off the plate.
    `fonts` letter the things on a table.
    """
    centre, rng = np.array(cup_at, float), np.random.default_rng([seed, 1])
    bodies = place(tosses, centre, rig.cup_radius_mm, np.random.default_rng([seed, 0]), table=rig.table)
    dice = [_truth(body, rig) for body in bodies]
    picture, lures = _room(rig, fonts)
    picture, deck = _covered(picture, rig, cover, centre, hover_mm, np.random.default_rng([seed, 2]))
    fittings = np.random.default_rng([rig.seed, 2])
    lights, gloss = Lights.sample(fittings, ring=not rig.table), fittings.uniform(0, 0.65)
    sprites = []
    for body, die in sorted(
        zip(bodies, dice, strict=True), key=lambda pair: -np.linalg.norm(pair[0].centre - rig.eye)
    ):
        behind = (
            picture[int(np.clip(die.y, 0, rig.size[1] - 1)), int(np.clip(die.x, 0, rig.size[0] - 1))] / 255
        )
        sprite = cast(body, rig, lights, behind, np.random.default_rng([rig.seed, body.look.seed, 3]))
        if rig.table:
            if rig.things and rng.random() < 0.1:
                _scrap(picture, die, rng)
            for shadow in _shadows(body, rig, lights, die.radius, np.random.default_rng([rig.seed, 5])):
                _paste(picture, shadow)
        elif deck.cover == "cup":
            _on_the_wall(picture, sprite, die, deck, gloss, rng)
        sprites.append(_smeared(sprite, die.radius, rng) if die.pose == "moving" else sprite)
    for sprite in sprites:
        _paste(picture, sprite)
    if not rig.table:
        picture = scenery.plate(picture, rig, fittings)
    return Rendering(_photographed(picture, rig, rng), dice, deck, bodies, lures)
