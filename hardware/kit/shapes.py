"""Reads the STL and DXF files that OpenSCAD writes, and compares their shapes."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Mesh = NDArray[np.float64]
"""Triangles or line segments: for each, a row of coordinates for each corner."""

_STL_HEADER = 84
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_DXF_LINE = re.compile(r"^LINE\n(.*?)^ *0\n(?=[A-Z])", re.MULTILINE | re.DOTALL)
_DXF_ENDS = (("10", "20"), ("11", "21"))
_SAME_MM = 0.002


def triangles(stl: Path) -> Mesh:
    facets = np.frombuffer(stl.read_bytes(), _STL_FACET, offset=_STL_HEADER)
    return facets["corners"].astype(float)


def segments(dxf: Path) -> Mesh:
    ends = []
    for entity in _DXF_LINE.findall(dxf.read_text(encoding="ascii")):
        words = entity.split()
        values = dict(zip(words[::2], words[1::2], strict=True))
        ends.append([[values[x], values[y]] for x, y in _DXF_ENDS])
    return np.array(ends, float)


def volume(mesh: Mesh) -> float:
    return abs(float(np.linalg.det(mesh - mesh[:1, :1]).sum())) / 6


def same_shape(one: Path, other: Path) -> bool:
    """Releases of OpenSCAD order and divide the same faces differently, so this compares measurements."""
    read = triangles if one.suffix == ".stl" else segments
    return bool(np.allclose(_measurements(read(one)), _measurements(read(other)), rtol=0, atol=_SAME_MM))


def _measurements(mesh: Mesh) -> Mesh:
    """Lengths that no way of dividing the surface changes: its size, bounds, middle and spread."""
    corners = mesh.shape[1]
    sides = mesh[:, 1:] - mesh[:, :1]
    weights = np.sqrt(np.abs(np.linalg.det(sides @ sides.transpose(0, 2, 1))))
    squares = ((mesh**2).sum(axis=1) + mesh.sum(axis=1) ** 2) / (corners * (corners + 1))
    return np.hstack(
        [
            np.sqrt(weights.sum()),
            mesh.min(axis=(0, 1)),
            mesh.max(axis=(0, 1)),
            np.average(mesh.mean(axis=1), axis=0, weights=weights),
            np.sqrt(np.average(squares, axis=0, weights=weights)),
        ]
    )
