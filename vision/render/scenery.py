"""Everything in a deck's picture but the dice: ceiling, cup, hand, and what lies on the plate."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.rig import Rig
from vision.render.texture import (
    CIRCLE,
    Array,
    any_colour,
    blank,
    blur,
    fill,
    from_rgb,
    heading,
    hsv,
    log_uniform,
    mixed,
    noise_field,
    paint,
    pick,
    shaded,
    stroke,
)


def _clutter(picture: Array, rng: Generator, count: int) -> None:
    """Lamps, shelves, heads and whatever else a room holds."""
    size = np.array(picture.shape[1::-1])
    for _ in range(count):
        outline = CIRCLE[:: pick(rng, (1, 1, 16, 22))] @ rng.normal(
            0, size[1] * log_uniform(rng, 0.03, 0.3), (2, 2)
        )
        fill(picture, outline + rng.random(2) * size, paint(any_colour(rng)))


def ceiling(rig: Rig, rng: Generator) -> Array:
    colour = hsv(rng.random(), rng.uniform(0, 0.6) ** 2 + 0.03, rng.uniform(0.08, 0.95))
    picture, short = blank(rig.size, colour), min(rig.size)
    if rng.random() < 0.6:
        way, pitch = heading(rng.uniform(0, np.pi)), short * rng.uniform(0.12, 0.4)
        seam, width = paint(colour * rng.uniform(0.5, 0.9)), short * rng.uniform(0.003, 0.015)
        for along, across in ((way, way[::-1] * (1, -1)), (way[::-1] * (1, -1), way)):
            for step in np.arange(-1.2 * short, 1.2 * short, pitch):
                middle = np.array(rig.size) / 2 + across * step
                stroke(picture, middle - along * short * 1.2, middle + along * short * 1.2, seam, width)
    _clutter(picture, rng, pick(rng, (0, 2, 8), (3, 1, 1)))
    picture = shaded(picture, 1 + noise_field(rng, rig.size, short * 0.9) * rng.uniform(0.02, 0.16))
    picture = blur(picture, short * rng.uniform(0.002, 0.01))
    for _ in range(pick(rng, (0, 1, 2))):
        lamp = CIRCLE[:: pick(rng, (1, 16), (6, 1))] * short * rng.uniform(0.03, 0.14)
        fill(picture, lamp + rng.random(2) * rig.size, [255] * 3)
    return blur(picture, short * rng.uniform(0, 0.004))


def hand(picture: Array, rig: Rig, centre: Array, height_mm: float, rng: Generator) -> Array:
    """A palm with its fingers and forearm, bare or gloved."""
    skin = hsv(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.98))
    skin = pick(rng, (skin, any_colour(rng)), (6, 1)) / (1 + height_mm / 150)
    scale = rig.px_per_mm * rig.depth_mm / (rig.depth_mm + height_mm) * rng.uniform(0.8, 1.15)
    palm, bearing = rig.project(np.array([*centre, height_mm])), rng.uniform(0, 2 * np.pi)
    mask = np.zeros(picture.shape[:2], np.uint8)
    way, spread = heading(bearing), rng.uniform(0.0, 0.25)
    stroke(mask, palm - way * 8 * scale, palm + way * 8 * scale, [255], 80 * scale)
    stroke(mask, palm, palm - way * 300 * scale, [255], 56 * scale)
    for finger, length in zip((-1.5, -0.5, 0.5, 1.5), (58, 74, 80, 72), strict=True):
        root = palm + (way * 34 + heading(bearing + np.pi / 2) * finger * 20) * scale
        stroke(mask, root, root + heading(bearing + finger * spread) * length * scale, [255], 17 * scale)
    stroke(
        mask,
        palm,
        palm + heading(bearing + pick(rng, (-1, 1)) * rng.uniform(0.8, 1.4)) * 85 * scale,
        [255],
        22 * scale,
    )
    cover = mask.astype(np.float32) / 255
    relief = (
        blur(cover, 5 * scale) * 0.7
        + 0.3
        + noise_field(rng, rig.size, 40 * scale, 2) * rng.uniform(0.02, 0.1)
    )
    return mixed(picture, shaded(blank(rig.size, skin), relief), blur(cover, 0.5 + height_mm * scale / 40))


def _pods(layer: Array, mask: Array, rig: Rig, centre: Array, hover_mm: float, colour: Array) -> None:
    rng = np.random.default_rng([rig.seed, 4])
    near, half = rig.cup_radius_mm + 3, rng.uniform(6, 16)
    far, shell = near + rng.uniform(6, 14), pick(rng, (colour, hsv(0, 0, rng.uniform(0.04, 0.15))))
    lever = hsv(0, 0, rng.uniform(0.2, 0.9)) / (1 + hover_mm / rig.depth_mm) ** 2
    for way in heading(rng.uniform(0, 2 * np.pi) + np.arange(3) * 2 * np.pi / 3).T:
        for tone, inner, outer, side in ((shell, near, far, half), (lever, near + 2, near + 5.5, half * 0.6)):
            corners = np.array([(inner, side), (outer, side), (outer, -side), (inner, -side)])
            placed = corners @ np.array([way, way[::-1] * (-1, 1)]) + centre
            outline = rig.project(np.column_stack([placed, np.full(4, hover_mm)]))
            fill(layer, outline, paint(tone))
            fill(mask, outline, [255])


def cup(picture: Array, rig: Rig, centre: Array, hover_mm: float, rng: Generator) -> Array:
    """The cup from below its mouth. Above the plate it is dimmer and out of focus."""
    colour = from_rgb(rig.cup_colour) / (1 + hover_mm / rig.depth_mm) ** 2
    lining = pick(rng, (colour, any_colour(rng) * float(colour.max())), (6, 1)) * rng.uniform(0.55, 1)
    radius, rim, height = rig.cup_radius_mm, rng.uniform(2, 6), rng.uniform(60, 105)
    taper, dusk, floor = rng.uniform(0.72, 1), rng.uniform(0.3, 0.95), rng.uniform(0.15, 0.8)
    outside = rig.circle(centre, radius + rim, hover_mm)
    layer = blank(rig.size, lining)
    for share in np.linspace(0.1, 1, 10):
        ring = rig.circle(centre, radius * (1 - (1 - taper) * share), hover_mm + height * share)
        tone = lining * (1 - (1 - dusk) * share) * (floor if share == 1 else 1)
        fill(layer, ring, paint(tone), smooth=False)
    layer = blur(layer, rig.px_per_mm * rng.uniform(0.4, 1.5))
    middle = np.round(rig.circle(centre, radius + rim * 0.6, hover_mm) * 16).astype(np.int32)
    cv2.polylines(layer, [middle], True, paint(colour), round(rim * 1.2 * rig.px_per_mm) + 1, cv2.LINE_AA, 4)
    for _ in range(pick(rng, (0, 3), (4, 1))):  # The rim's switches.
        spot = centre + heading(rng.uniform(0, 2 * np.pi)) * (radius + rim / 2)
        fill(layer, rig.circle(spot, rim * 0.45, hover_mm), paint(any_colour(rng)))
    finish = noise_field(rng, rig.size, rig.px_per_mm * log_uniform(rng, 6, 60))
    layer = shaded(layer, 1 + finish * rng.uniform(0.01, 0.12))
    mask = np.zeros(picture.shape[:2], np.uint8)
    fill(mask, outside, [255])
    if rig.pods:
        _pods(layer, mask, rig, centre, hover_mm, colour)
    defocus = min(hover_mm, 60) * rig.px_per_mm * rng.uniform(0.05, 0.09)
    return mixed(picture, blur(layer, defocus), blur(mask, defocus).astype(np.float32) / 255)


def _mirrored_leds(rig: Rig, rng: Generator) -> Array:
    """Each of the plate's two surfaces mirrors the ring of LEDs."""
    count, size = pick(rng, (4, 6, 8, 12, 16, 24, 32)), rng.uniform(1, 4.2 if rng.random() < 0.5 else 8.5)
    reach = rig.cup_radius_mm * (rng.uniform(0.75, 1.45) if rig.glare else rng.uniform(1.5, 2.4))
    if rig.view_mm > 150 and not rig.glare:
        reach = max(reach, rig.view_mm * 0.53)
    size = min(size, reach * 3.6 / count)
    bearings = rng.uniform(0, 2 * np.pi) + np.arange(count) * 2 * np.pi / count
    glow = paint(hsv(rng.random(), rng.uniform(0, 0.15), pick(rng, (1, rng.uniform(0.15, 0.9)))))
    surfaces = np.zeros((2, rig.size[1], rig.size[0], 3), np.uint8)
    for surface, spread in zip(surfaces, (1, 1 + rng.uniform(0, 0.09)), strict=True):
        for way in heading(bearings).T:
            fill(surface, rig.circle(way * reach * spread, size), glow)
    light = cv2.addWeighted(surfaces[0], 1, surfaces[1], rng.uniform(0.3, 1), 0)
    return blur(light, pick(rng, (0, rig.px_per_mm * rng.uniform(0.1, 1.2)), (3, 1)))


def plate(picture: Array, rig: Rig, rng: Generator) -> Array:
    """Adds what the plate mirrors, and its marked ring, scratches, dust and smears."""
    light = _mirrored_leds(rig, rng)
    for _ in range(round(rig.dirt * 60)):
        spot = rng.random(2) * rig.size
        length = pick(rng, (0.1, rng.uniform(2, 22))) * rig.px_per_mm
        end = spot + heading(rng.uniform(0, 2 * np.pi)) * length
        stroke(
            light, spot, end, [rng.uniform(10, 50 + 70 * rig.dirt)] * 3, rng.uniform(0.1, 0.5) * rig.px_per_mm
        )
    smears = noise_field(rng, rig.size, rig.px_per_mm * 70) * (rig.dirt * 16) + (
        rng.uniform(0, 14) + rig.dirt * 16
    )
    haze = cv2.cvtColor(cv2.convertScaleAbs(np.maximum(smears, 0)), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.12 and rig.view_mm > 120:
        ring = np.round(rig.circle(np.zeros(2), rig.cup_radius_mm + rng.uniform(25, 42))).astype(np.int32)
        cv2.polylines(picture, [ring], True, paint(any_colour(rng)), round(rig.px_per_mm) + 1, cv2.LINE_AA)
    if rig.window_mm is None:
        return cv2.add(cv2.add(picture, haze), light)
    window = np.zeros(picture.shape[:2], np.float32)
    fill(window, rig.circle(np.zeros(2), rig.window_mm), [1])
    painted = blank(rig.size, hsv(0, 0, rng.uniform(0.02, 0.15)))
    if rng.random() < 0.5:  # Paint on the underside mirrors nothing.
        return mixed(painted, cv2.add(cv2.add(picture, haze), light), window)
    return cv2.add(cv2.add(mixed(painted, picture, window), haze), light)
