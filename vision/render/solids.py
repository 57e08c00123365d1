"""The shapes of dice. Each is the space behind a set of planes, all one unit from its centre."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from vision.dice import Kind
from vision.render.texture import Array

_GOLDEN = (1 + 5**0.5) / 2

INRADIUS_MM: dict[Kind, float] = {"d4": 3.9, "d6": 7.5, "d8": 7.2, "d10": 8, "d100": 8, "d12": 9, "d20": 9.8}
"""From the centre to a face, on dice of the usual size."""


@dataclass(frozen=True, eq=False)
class Solid:
    normals: Array
    vertices: Array
    centres: Array
    """The centre of the largest circle on each face."""
    ups: Array
    """Along each face to its sharpest corner, or to an edge of a cube."""
    rights: Array
    """To the right of `ups`, seen from outside."""
    corners: tuple[Array, ...]
    """The vertices of each face, by number."""
    face_radius: float
    radius: float

    def opposite(self, face: int) -> int:
        return int(np.argmin(self.normals @ self.normals[face]))


def _cycled(a: float, b: float) -> list[Array]:
    return [np.roll((0, a * i, b * j), turn) for i, j in product((1, -1), repeat=2) for turn in range(3)]


def _normals(kind: Kind, slope_degrees: int) -> Array:
    cube_corners = np.array(list(product((1, -1), repeat=3)))
    if kind in ("d10", "d100"):
        slope, around = np.radians(slope_degrees), np.arange(5) * 2 * np.pi / 5
        cap = np.stack([np.cos(around), np.sin(around), np.full(5, 1 / np.tan(slope))], 1)
        return np.concatenate([cap, -cap])
    regular: dict[Kind, Array] = {
        "d4": cube_corners[cube_corners.prod(1) > 0],
        "d6": np.concatenate([np.eye(3), -np.eye(3)]),
        "d8": cube_corners,
        "d12": np.array(_cycled(1, _GOLDEN)),
        "d20": np.concatenate([cube_corners, _cycled(1 / _GOLDEN, _GOLDEN)]),
    }
    return regular[kind]


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _vertices(normals: Array) -> Array:
    triples = normals[np.array(list(combinations(range(len(normals)), 3)))]
    triples = triples[np.abs(np.linalg.det(triples)) > 1e-6]
    points = np.linalg.solve(triples, np.ones((len(triples), 3, 1)))[..., 0]
    points = points[(points @ normals.T).max(1) < 1 + 1e-6]
    earliest = (np.linalg.norm(points[:, None] - points, axis=2) < 1e-4).argmax(1)
    return np.asarray(points[np.unique(earliest)])


def _incircle(normal: Array, corners: Array) -> tuple[Array, float]:
    offsets = corners - corners.mean(0)
    corners = corners[np.argsort(np.arctan2(offsets @ np.cross(normal, offsets[0]), offsets @ offsets[0]))]
    outwards = _unit(np.cross(np.roll(corners, -1, 0) - corners, normal))
    equations = np.vstack([np.column_stack([outwards, np.ones(len(corners))]), [*normal, 0]])
    answer = np.linalg.lstsq(equations, np.append((outwards * corners).sum(1), 1), rcond=None)[0]
    return answer[:3], float(answer[3])


@cache
def solid(kind: Kind, slope_degrees: int) -> Solid:
    """`slope_degrees` is the angle between a d10's axis and the normals of its faces."""
    normals = _unit(_normals(kind, slope_degrees))
    vertices = _vertices(normals)
    corners = tuple(np.flatnonzero(vertices @ normal > 1 - 1e-6) for normal in normals)
    circles = [_incircle(normal, vertices[own]) for normal, own in zip(normals, corners, strict=True)]
    centres = np.array([centre for centre, _ in circles])
    spokes = vertices[np.array(corners)] - centres[:, None]
    ups = _unit(spokes[np.arange(len(normals)), np.linalg.norm(spokes, axis=2).round(6).argmax(1)])
    if kind == "d6":
        ups = np.roll(normals, 1, axis=1)
    radius = float(np.linalg.norm(vertices, axis=1).max())
    return Solid(normals, vertices, centres, ups, np.cross(ups, normals), corners, circles[0][1], radius)
