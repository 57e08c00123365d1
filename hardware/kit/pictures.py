"""The pictures in the guides: views of the CAD, and wiring diagrams."""

import io
import shutil
from pathlib import Path

from PIL import Image, ImageChops, ImageOps
from wireviz import wireviz

from hardware.kit.cad import HARDWARE, Design, KitError

DIAGRAMS = sorted((HARDWARE / "wiring").glob("*.yml"))

VIEWS = {
    "seat": ("two-seat", "seat", (62, 0, 28)),
    "deck": ("two-seat", "open-deck", (68, 0, 16)),
    "cup": ("two-seat", "open-cup", (112, 0, 50)),
    "wired-cap": ("two-seat", "open-cap", (32, 0, 40)),
    "wireless-cap": ("convention", "open-cap", (32, 0, 40)),
    "trigger": ("starter", "trigger", (104, 0, 16)),
}
"""Each picture's rig, what it shows, and the angles from which."""


def draw_view(name: str, design: Design, folder: Path) -> None:
    rig, show, turn = VIEWS[name]
    file = folder / f"{name}.png"
    design.but(rig=rig).draw(show, file, turn)
    _save_small(Image.open(file), file, (640, 640))


def draw_diagram(source: Path, folder: Path) -> None:
    if not shutil.which("dot"):
        raise KitError("Graphviz is missing: see hardware/README.md.")
    picture = Image.open(io.BytesIO(wireviz.parse(source, return_types="png")))
    _save_small(picture, folder / f"{source.stem}-wiring.png", (1600, 700))


def _save_small(picture: Image.Image, file: Path, size: tuple[int, int]) -> None:
    picture = picture.convert("RGB")
    background = tuple(picture.crop((0, 0, 1, 1)).tobytes())
    picture = picture.crop(
        ImageChops.difference(picture, Image.new("RGB", picture.size, background)).getbbox()
    )
    picture.thumbnail(size, Image.Resampling.LANCZOS)
    ImageOps.expand(picture, 12, background).quantize(128).save(file, optimize=True)
