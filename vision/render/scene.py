"""Puts scenery and dice together into one frame, with the truth about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.dice import Cover, Deck, Die, Frame, top_value
from vision.render import scenery
from vision.render.cast import Lights, Sprite, cast
from vision.render.placing import Body, Toss, place
from vision.render.rig import Rig
from vision.render.texture import Array, blur, heading, log_uniform

_SENSOR_TILE = 256


@dataclass(frozen=True, eq=False)
class Shot:
    frame: Frame
    dice: list[Die]
    """The truth, in the order of the tosses."""
    deck: Deck
    bodies: list[Body]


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
        cos, sin = heading(spin * moment)
        moments.append(
            _moved(sprite, np.array([[cos, -sin], [sin, cos]]), travel * moment, int(radius * 0.8))
        )
    steps = float(np.linalg.norm(travel)) / 24
    cover = blur(np.mean([each.cover for each in moments], axis=0), steps)
    colour = blur(np.mean([each.colour * each.cover[..., None] for each in moments], axis=0), steps)
    return replace(moments[0], colour=colour / np.maximum(cover, 1e-3)[..., None], cover=cover)


def _shadow(sprite: Sprite, offset: Array, softness: float, depth: float) -> Sprite:
    margin = int(softness * 2.5) + 1
    cover = blur(cv2.copyMakeBorder(sprite.cover, *[margin] * 4, cv2.BORDER_CONSTANT), softness) * depth  # type: ignore[call-overload]
    left, top = (int(edge) for edge in offset + np.array([sprite.left, sprite.top]) - margin)
    return Sprite(np.zeros((*cover.shape, 3), np.float32), cover, left, top)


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
    radius = (
        body.shape.radius * body.scale_mm * rig.px_per_mm * rig.depth_mm / (rig.depth_mm + body.centre[2])
    )
    lab = cv2.cvtColor(body.look.body[None, None], cv2.COLOR_BGR2Lab)[0, 0]
    value, colour = top_value(toss.kind, toss.face), (float(lab[0]), float(lab[1]), float(lab[2]))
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


def _backdrop(rig: Rig, cover: Cover, centre: Array, hover_mm: float, rng: Generator) -> tuple[Array, Deck]:
    room = np.random.default_rng([rig.seed, 0])
    picture = scenery.table(rig, room) if rig.table else scenery.ceiling(rig, room)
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
) -> Shot:
    """Draws dice on a deck. The same seed lays them in the same places, whatever covers them.

    `cup_at` is in millimetres from the plate's centre, and `hover_mm` lifts the cup or hand off the plate.
    """
    centre, rng = np.array(cup_at, float), np.random.default_rng([seed, 1])
    bodies = place(tosses, centre, rig.cup_radius_mm, np.random.default_rng([seed, 0]))
    dice = [_truth(body, rig) for body in bodies]
    picture, deck = _backdrop(rig, cover, centre, hover_mm, np.random.default_rng([seed, 2]))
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
            offset = -lights.directions[lights.strengths.argmax(), :2] * die.radius * 0.7
            _paste(
                picture, _shadow(sprite, offset, die.radius * rng.uniform(0.05, 0.25), min(gloss * 1.3, 1))
            )
        elif deck.cover == "cup":
            _on_the_wall(picture, sprite, die, deck, gloss, rng)
        sprites.append(_smeared(sprite, die.radius, rng) if die.pose == "moving" else sprite)
    for sprite in sprites:
        _paste(picture, sprite)
    if not rig.table:
        picture = scenery.plate(picture, rig, fittings)
    return Shot(_photographed(picture, rig, rng), dice, deck, bodies)
