"""Runs OpenSCAD on cad/kit.scad."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from hardware.kit.shapes import triangles, volume

HARDWARE = Path(__file__).resolve().parents[1]
RIGS = ("starter", "two-seat", "convention")
_MOST = 1000
_TOUCHING_MM3 = 0.5
"""Faces that only touch leave slivers, whose volume is rounding error."""


class KitError(Exception):
    """A tool is missing, or a parameter is wrong."""


class Optics(BaseModel):
    """What decides a deck's picture, in millimetres and degrees."""

    short_view: float
    nearest_focus: float
    lens_depth: float
    plate_thick: float
    plate_index: float
    mouth: float
    rim: float
    foot: float
    play: float
    window_radius: float
    pod_bearings: list[float]
    strip_edges: list[tuple[float, float]]
    shield_tip: tuple[float, float]


class Figures(Optics):
    """All that the CAD says of a printed rig. Weights are grams, and forces newtons."""

    rig: str
    printed: list[str]
    cut: list[str]
    pairs: list[tuple[str, list[str]]]
    clash_pitch: float
    camera: str
    cameras: list[str]
    plate_side: float
    cup_grams: float
    switch_force: float
    overtravel: float
    switch_overtravel: float
    switch_differential: float
    switch_tolerance: float
    switch_slot: float
    plate_lift: float
    spring_rate: float
    spring_y: float
    trigger_y: float


@dataclass(frozen=True)
class Design:
    """The CAD, with some of its parameters changed."""

    changes: Mapping[str, str | float]

    def __post_init__(self) -> None:
        source = (HARDWARE / "cad/parameters.scad").read_text(encoding="utf-8")
        known = re.findall(r"^(\w+) =", source, re.MULTILINE)
        for name, value in self.changes.items():
            if name not in known:
                raise KitError(f"There is no parameter {name}. Choose from {', '.join(known)}.")
            if name not in ("rig", "camera") and (isinstance(value, str) or not 0 <= value <= _MOST):
                raise KitError(f"{name} takes a number from 0 to {_MOST}, such as {name}=7.5.")

    def but(self, **changes: str | float) -> "Design":
        return Design({**self.changes, **changes})

    @cached_property
    def figures(self) -> Figures:
        return Figures(**self._echoed("figures"))

    @cached_property
    def cardboard(self) -> Optics:
        return Optics(**self._echoed("cardboard-figures"))

    def export(self, part: str, file: Path) -> None:
        """The file's ending chooses its format."""
        self._run(part, [*["--export-format", "binstl"] * (file.suffix == ".stl"), "-o", str(file)])

    def draw(self, view: str, file: Path, turn: Sequence[float], flat: bool) -> None:
        """A flat picture has no perspective."""
        camera = ",".join(map(str, [0, 0, 0, *turn, 1]))
        options = ["--viewall", "--autocenter", f"--camera={camera}", "--colorscheme=Tomorrow"]
        options += ["--projection=ortho", "--imgsize=2600,2600"] if flat else ["--imgsize=1800,1800"]
        headless = sys.platform == "linux" and "DISPLAY" not in os.environ
        self._run(view, [*options, "-o", str(file)], ["xvfb-run", "-a"] * headless)

    def clashes(self, *among: str) -> list[str]:
        """Intersects the pieces where they are fitted, or just those named, and says which overlap."""
        pairs = [(among[0], list(among[1:]))] if among else self.figures.pairs
        with tempfile.TemporaryDirectory() as folder:
            options = ["-D", f"pairs={json.dumps(pairs)}", "--export-format", "binstl"]
            self._run("clashes", [*options, "-o", f"{folder}/clashes.stl"])
            mesh = triangles(Path(folder, "clashes.stl"))
        place = np.round(mesh[:, 0, 0] / self.figures.clash_pitch)
        return [
            f"{piece} shares {shared:.0f} mm³ with {' or '.join(others)}"
            for index, (piece, others) in enumerate(pairs)
            if (shared := volume(mesh[place == index])) > _TOUCHING_MM3
        ]

    def _echoed(self, show: str) -> dict[str, Any]:
        said = self._run(show, ["--export-format", "echo", "-o", "-"])
        return dict(json.loads(said.removeprefix("ECHO: ")))

    def _run(self, show: str, options: Sequence[str], wrapper: Sequence[str] = ()) -> str:
        values = [f"-D{name}={json.dumps(value)}" for name, value in {**self.changes, "show": show}.items()]
        command = [*wrapper, "openscad", *values, *options, str(HARDWARE / "cad/kit.scad")]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        except FileNotFoundError:
            raise KitError(f"{command[0]} is missing: see hardware/README.md.") from None
        # OpenSCAD carries on past most mistakes. Only pieces that touch may leave a shape that is no solid.
        faults = [
            line
            for line in (done.stdout + done.stderr).splitlines()
            if line.startswith(("ERROR", "WARNING")) and not (show == "clashes" and "manifold" in line)
        ]
        if faults or done.returncode:
            raise KitError(f"OpenSCAD could not make {show}: {faults[0] if faults else done.stderr.strip()}")
        return done.stdout
