"""A deck's camera, lights and cup. Space is in millimetres: x and y along the plate, z up from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.render.texture import CIRCLE, Array, pick, turned

_CUPS = ((112, 74, 44), (140, 36, 34), (36, 96, 52), (40, 58, 128), (58, 56, 58), (176, 140, 96))


@dataclass(frozen=True)
class Rig:
    """All that stays the same from one rendered throw on a deck to the next."""

    seed: int = 0
    """Fixes the ceiling, the LEDs, the dirt and the finish of the cup."""
    size: tuple[int, int] = (640, 480)
    depth_mm: float = 140
    view_mm: float = 165
    """How much of the plate the frame's short side shows."""
    tilt: tuple[float, float] = (0, 0)
    """How far the camera leans about x and y, in radians. It still aims at the plate's centre."""
    cup_radius_mm: float = 39
    cup_colour: tuple[int, int, int] = _CUPS[0]
    exposure: float = 1
    blur_px: float = 0.6
    noise: float = 2
    """The sensor's noise, in grey levels."""
    glare: bool = False
    """The LEDs are mirrored inside the cup's circle."""
    dirt: float = 0.1
    pods: bool = False
    """The cup has three housings for switches outside its rim."""
    window_mm: float | None = None
    """The radius beyond which the plate is painted black."""
    table: bool = False
    """The dice are photographed from above on a table, with no plate, LEDs or ceiling.

    They lie within `cup_radius_mm` of the centre. A tilt about x shows them as a seated player sees them.
    """
    things: int = 0
    """How many things that are not dice lie on the table."""
    bowl: bool = False
    """The table's dice lie in a bowl or a tray."""

    @classmethod
    def sample(cls, seed: int) -> "Rig":
        """A well-built rig."""
        rng = np.random.default_rng(seed)
        lean = rng.normal(0, 0.015, 2)
        return cls(seed, depth_mm=rng.uniform(125, 165), tilt=(lean[0], lean[1]), cup_colour=pick(rng, _CUPS))

    @cached_property
    def _axes(self) -> Array:
        return turned((*self.tilt, 0))

    @cached_property
    def eye(self) -> Array:
        return np.asarray(-self.depth_mm * self._axes[:, 2])

    @property
    def px_per_mm(self) -> float:
        return min(self.size) / self.view_mm

    @cached_property
    def lens(self) -> Array:
        """Takes a direction from the eye to a pixel, in homogeneous coordinates."""
        focal = self.px_per_mm * self.depth_mm
        matrix = np.array([[focal, 0, self.size[0] / 2], [0, focal, self.size[1] / 2], [0, 0, 1]])
        return np.asarray(matrix @ self._axes.T)

    def project(self, points: Array) -> Array:
        seen = (points - self.eye) @ self.lens.T
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def circle(self, centre: Array, radius_mm: float, height_mm: float = 0) -> Array:
        """The outline, in pixels, of a level circle."""
        return self.project(np.column_stack([CIRCLE * radius_mm + centre, np.full(len(CIRCLE), height_mm)]))
