"""Draws one die by casting a ray through each pixel around it.

Vectors are in the die's own frame, with one column for each pixel. Colours are three planes.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.lettering import TILE, TILE_PER_RADIUS, engrave
from vision.render.looks import DieStyle
from vision.render.placing import Body
from vision.render.rig import Rig
from vision.render.texture import Array, blur, heading, log_uniform, noise_at, pick

_REFRACTION = 1.5


@dataclass(frozen=True, eq=False)
class Lights:
    directions: Array
    strengths: Array
    ambient: float

    @classmethod
    def sample(cls, rng: Generator, *, ring: bool) -> "Lights":
        """A ring of LEDs round the camera, or a room's few lamps."""
        bearings = rng.uniform(0, 2 * np.pi, 3)
        if ring:
            bearings = bearings * 0.15 + bearings[0] + np.arange(3) * 2 * np.pi / 3
        slopes = rng.uniform(0.35, 1.0, 3) if ring else rng.uniform(0.1, 1.25, 3)
        directions = np.column_stack([(heading(bearings) * np.sin(slopes)).T, -np.cos(slopes)])
        ambient = rng.uniform(0.15, 0.7)
        strengths = rng.dirichlet(np.full(3, 6 if ring else 0.8))
        return cls(directions, strengths * (1 - ambient) / (strengths @ np.cos(slopes)), ambient)


@dataclass(frozen=True, eq=False)
class Sprite:
    """A cut-out: its colour from 0 to 1 or beyond, how much of each pixel it covers, and its corner."""

    colour: Array
    cover: Array
    left: int
    top: int


def _f32(values: Array) -> Array:
    return np.asarray(values, np.float32)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(_dot(vectors, vectors)))


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("in,in->n", a, b))


def _tint(colour: Array) -> Array:
    return _f32(colour)[:, None]


class _Surface:
    """A die's planes and paint, looked up for a block of pixels."""

    def __init__(self, body: Body, pixels: tuple[int, int]) -> None:
        shape = body.shape
        self.pixels = pixels
        self.normals = _f32(shape.normals)
        labels = tuple((body.toss.labels or {}).items())
        self._tiles = engrave(body.toss.kind, shape, tuple(body.numbers), body.look.lettering, labels)
        across = np.stack([shape.rights, -shape.ups]) * TILE_PER_RADIUS / shape.face_radius
        origins = TILE / 2 - (across * shape.centres).sum(2)
        self._maps = _f32(np.concatenate([across[0].T, across[1].T, origins]))

    def on_tiles(self, points: Array, sides: Array) -> tuple[Array, Array]:
        maps = self._maps.take(sides, axis=1)
        x = np.clip(_dot(maps[:3], points) + maps[6], 0, TILE - 1)
        y = np.clip(_dot(maps[3:6], points) + maps[7], 0, TILE - 1) + _f32(sides) * TILE
        return x.reshape(self.pixels), y.reshape(self.pixels)

    def ink(self, x: Array, y: Array) -> Array:
        return cv2.remap(self._tiles, x, y, cv2.INTER_LINEAR).ravel()

    def leave(self, points: Array, rays: Array) -> tuple[Array, Array]:
        """Where rays inside the die next meet its surface, and on which faces."""
        lengths = (1.001 - self.normals @ points) / np.maximum(self.normals @ rays, 1e-6)
        return points + rays * np.clip(lengths.min(0), 0, 6), lengths.argmin(0)


def _plastic(look: DieStyle, points: Array, x: Array, y: Array) -> Array:
    """The body's colour at each point. Seeded by the look alone, so a die keeps its pattern as it turns."""
    colour = np.repeat(_tint(look.body), points.shape[1], axis=1)
    if look.pattern == "plain":
        return colour
    rng = np.random.default_rng(look.seed)
    for accent in look.accents:
        if look.pattern == "speckled":
            scale, (dx, dy) = rng.uniform(1.1, 2.6) / look.grain, rng.uniform(0, 256, 2).tolist()
            amount = (noise_at(x * scale + dx, y * scale + dy) - rng.uniform(0.2, 1.6)) * rng.uniform(1, 5)
        else:
            axes = rng.normal(0, 11 / look.grain, (2, 3)) * [[1], [0.2 if look.pattern == "pearly" else 1]]
            u, v = (_f32(axes) @ points + _tint(rng.uniform(0, 256, 2))).reshape(2, *x.shape)
            cloud = noise_at(u, v, cloudy=True)
            if look.pattern == "swirled":
                amount = (noise_at(u * 0.2, v * 0.2) + cloud * 0.4) * log_uniform(rng, 1, 10)
            elif rng.random() < 0.3:
                amount = 0.9 - np.abs(cloud) * rng.uniform(1.5, 4)
            else:
                amount = cloud * rng.uniform(0.25, 0.7) + 0.25
        colour += (_tint(accent) - colour) * np.clip(amount.ravel(), 0, 1)
    return colour


def _inside(
    surface: _Surface, look: DieStyle, points: Array, rays: Array, normals: Array
) -> tuple[Array, Array]:
    """What shows through a clear die: the paint of its far faces, and the light that its facets gather."""
    rng = np.random.default_rng(look.seed + 1)
    facing = -_dot(rays, normals)
    bend = facing / _REFRACTION - np.sqrt(1 - (1 - facing**2) / _REFRACTION**2)
    rays = rays / _REFRACTION + normals * bend
    ghosts, light, strength = np.zeros_like(facing), np.zeros_like(facing), np.ones_like(facing)
    for _ in range(3 if look.clarity > 0.6 else 1):
        points, sides = surface.leave(points, rays)
        walls = surface.normals.T.take(sides, axis=1)
        paint = surface.ink(*surface.on_tiles(points, sides))
        ghosts += strength * paint
        light += strength * _f32(rng.normal(0, 1, len(surface.normals)))[sides]
        steepness = _dot(rays, walls)
        # Past the critical angle a face is a perfect mirror.
        strength *= (1 - paint) * np.where(steepness < 0.745, np.float32(0.85), np.float32(0.12))
        rays = rays - 2 * steepness * walls
    haze = rng.uniform(0, 0.9) + 4 * max(0.6 - look.clarity, 0)
    return blur(ghosts.reshape(surface.pixels), haze).ravel(), blur(
        light.reshape(surface.pixels), haze
    ).ravel()


def _see_through(look: DieStyle, colour: Array, ghosts: Array, light: Array, behind: Array) -> Array:
    rng = np.random.default_rng(look.seed + 2)
    filtered = colour / max(float(look.body.max()), 0.3)
    through = filtered * (_tint(behind) * rng.uniform(0.3, 0.9) + rng.uniform(0.05, 0.45))
    colour = (colour + (through - colour) * look.clarity) * (
        1 + light * look.clarity * rng.uniform(0.02, 0.3)
    )
    far_ink = _tint(look.ink) * (filtered + (1 - filtered) * rng.uniform(0, 0.7))
    return np.asarray(colour + (far_ink - colour) * ghosts * look.clarity * rng.uniform(0.25, 0.95))


def _shine(look: DieStyle, rays: Array, normals: Array, lamps: Array, rng: Generator) -> Array:
    mirrored = rays - 2 * _dot(rays, normals) * normals
    sharpness = log_uniform(rng, 8, 120)
    glints = np.exp(np.maximum((lamps @ mirrored - 1) * sharpness, -20)).sum(0)
    # A whole face that mirrors a lamp is washed out but seldom blank, whereas an edge flashes white.
    return np.asarray(glints * look.gloss * min(1.2, 0.12 + sharpness / 70))


def _room(rays: Array, normals: Array, pixels: tuple[int, int], rng: Generator) -> Array:
    """How bright the room is where each pixel mirrors it, from 0 to 1."""
    mirrored = rays - 2 * _dot(rays, normals) * normals
    u, v = (_f32(rng.normal(0, 14, (2, 3))) @ mirrored + _tint(rng.uniform(0, 256, 2))).reshape(2, *pixels)
    return np.asarray(np.clip(noise_at(u, v, cloudy=True).ravel() * 0.6 + 0.3, 0, 1))


def _ground(
    surface: _Surface, radius: float, eye: Array, rays: Array, points: Array, normals: Array
) -> tuple[Array, Array]:
    """The normals once the corners are ground to a sphere, and which pixels still show the die."""
    along = -eye @ rays
    half_chord = radius**2 - _dot(*[eye[:, None] + rays * along] * 2)
    on_ball = eye[:, None] + rays * (along - np.sqrt(np.maximum(half_chord, 0)))
    beyond = _dot(points, points) > radius**2
    met = (half_chord > 0) & ((surface.normals @ on_ball).max(0) < 1.02)
    return np.where(beyond, on_ball / np.float32(radius), normals), _f32(met | ~beyond)


def _paint(surface: _Surface, look: DieStyle, x: Array, y: Array, rng: Generator) -> tuple[Array, Array]:
    """How much paint each pixel shows, and the light and shade on the walls of its groove."""
    ink = surface.ink(x, y)
    dx, dy = (heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.6, 1.6)).tolist()
    groove = (surface.ink(x + dx, y + dy) - ink) * look.relief
    if look.metal and rng.random() < 0.6:
        sparkle = np.clip(noise_at(x * 2, y * 2).ravel() + 0.5, 0, 1.5)
        groove = groove * 0.4 + ink * (1 - ink) * sparkle * 3 * look.relief
        ink = ink * rng.uniform(0.25, 1)
    if look.wear:
        grain, onset, abruptness = rng.uniform(1, 3.5), rng.uniform(-0.2, 0.9), log_uniform(rng, 0.6, 5)
        chips = (noise_at(x * grain + 99, y * grain).ravel() - onset) * abruptness + 0.5
        ink = ink * (1 - look.wear * np.clip(chips, 0, 1))
    return ink, groove


def _glints(surface: _Surface, x: Array, y: Array, edges: Array, rng: Generator) -> Array:
    """The streaks of white on the far wall of each groove or pip, and along the edges."""
    dx, dy = (heading(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.7, 2.4)).tolist()
    wall = surface.ink(x, y) * (1 - surface.ink(x + dx, y + dy))
    flecks, streaks = (np.clip(noise_at(x * grain, y * grain).ravel(), 0, 1) for grain in (1.5, 0.25))
    return np.asarray(wall * (flecks + rng.random()) * rng.random() + edges * streaks * rng.uniform(0, 2))


def _glare(x: Array, y: Array, ink: Array, rng: Generator) -> Array:
    """How far a face that mirrors a lamp turns white. Paint in a groove mirrors less."""
    patches = noise_at(x * 0.3 + rng.uniform(0, 256), y * 0.3, cloudy=True).ravel() * rng.uniform(0, 0.7)
    return np.asarray(np.clip(0.85 + patches, 0, 1) * (1 - ink * rng.uniform(0.4, 1)))


def cast(body: Body, rig: Rig, lights: Lights, behind: Array, rng: Generator) -> Sprite:
    """`behind` is the colour of the scenery at the die's back."""
    look = body.look
    corners = rig.project(body.spokes + body.centre)
    left, top = (int(edge) - 3 for edge in corners.min(0))
    width, height = (int(edge) + 5 for edge in corners.max(0) - (left, top))
    grid = np.ones((3, height, width), np.float32)
    grid[0], grid[1] = np.arange(left, left + width), np.arange(top, top + height)[:, None]
    rays = _unit(_f32(body.rotation.T @ np.linalg.inv(rig.lens)) @ grid.reshape(3, -1))
    eye = _f32(body.rotation.T @ (rig.eye - body.centre) / body.scale_mm)

    surface = _Surface(body, (height, width))
    front = np.flatnonzero(surface.normals @ eye > 1)
    planes = surface.normals[front]
    lengths = _tint(1 - planes @ eye) / np.minimum(planes @ rays, -1e-3)
    points, sides = eye[:, None] + rays * lengths.max(0), front[lengths.argmax(0)]
    points = np.clip(points, -4, 4)
    # Near an edge the next face's normal blends in, which rounds it.
    nearness = np.clip(1 + (surface.normals @ points - 1) / look.rounding, 0, 1) ** 2
    normals = _unit(surface.normals.T @ nearness + 1e-6)
    edges = np.clip(nearness.sum(0) - 1, 0, 1)
    cover = _silhouette(corners - (left, top), (height, width), look.rounding * body.scale_mm * rig.px_per_mm)
    if look.ball < 1:
        normals, solid = _ground(surface, look.ball * body.shape.radius, eye, rays, points, normals)
        cover = cover * blur(solid.reshape(height, width), 0.6)

    x, y = surface.on_tiles(points, sides)
    colour = _plastic(look, points, x, y)
    if look.clarity:
        colour = _see_through(look, colour, *_inside(surface, look, points, rays, normals), behind)
    ink, groove = _paint(surface, look, x, y, rng)
    lamps = _f32(lights.directions @ body.rotation)
    light = lights.ambient + _f32(lights.strengths) @ np.maximum(lamps @ normals, 0)
    light += (rng.uniform(1, 1.5) - light) * look.glow
    if look.metal:
        colour *= _f32(rng.uniform(0.45, 1.15, len(surface.normals)))[sides]
    colour += (_tint(look.ink) - colour) * ink
    shine = _shine(look, rays, normals, lamps, rng) * (1 - 0.5 * ink)
    shine = np.minimum(shine, rng.uniform(0.05, 0.45) + edges * 2)
    shine += edges * (rng.uniform(-0.1, 0.25) * look.gloss + rng.uniform(0, 0.3) * look.clarity)
    colour = colour * (light * (1 + groove * 0.6)) + (shine + groove * 0.25)
    if look.sheen:
        room = _room(rays, normals, surface.pixels, rng) * look.sheen
        colour += (
            colour * (room * 2 - look.sheen) if look.metal else room * (1 - colour * 0.6) * (1 - 0.6 * ink)
        )
    if look.glints:
        colour += _glints(surface, x, y, edges, rng) * look.glints
    if look.glare:
        lit = sides == pick(rng, (body.side, rng.choice(front)))
        colour += (1 - colour) * _glare(x, y, ink, rng) * lit * (1 - edges) * look.glare
    return Sprite(cv2.merge(list(_f32(np.clip(colour, 0, 2)).reshape(3, height, width))), cover, left, top)


def _silhouette(corners: Array, pixels: tuple[int, int], rounding_px: float) -> Array:
    """The hull of the corners, blurred and cut again to round them."""
    hull = np.zeros(pixels, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(np.round(corners * 16).astype(np.int32)), [255], cv2.LINE_8, 4)
    sigma = max(0.8, rounding_px * 0.9)
    soft = cv2.GaussianBlur(_f32(hull) / 255, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
    return _f32(np.clip((soft - 0.58) * sigma * 2.5 + 0.5, 0, 1))
