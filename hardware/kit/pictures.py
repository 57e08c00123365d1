"""The pictures in the guides: views of the CAD, and wiring diagrams."""

import io
import shutil
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageOps
from wireviz import wireviz

from hardware.kit import preview
from hardware.kit.cad import HARDWARE, Design, KitError, Optics

DIAGRAMS = sorted((HARDWARE / "wiring").glob("*.yml"))

CAMERA_VIEW = "cardboard-view"


class CadView(NamedTuple):
    """One picture of the CAD: its rig, what it shows, and the angles from which."""

    rig: str
    show: str
    turn: tuple[int, int, int]
    labelled: bool = False


VIEWS = {
    "pad": CadView("starter", "pad", (76, 0, 112), labelled=True),
    "cardboard": CadView("starter", "cardboard", (70, 0, 24), labelled=True),
    "seat": CadView("two-seat", "seat", (62, 0, 28)),
    "drawing": CadView("two-seat", "drawing", (0, 0, 0), labelled=True),
    "deck": CadView("two-seat", "open-deck", (68, 0, 16)),
    "cup": CadView("two-seat", "open-cup", (112, 0, 50)),
    "wired-cap": CadView("two-seat", "open-cap", (32, 0, 40)),
    "wireless-cap": CadView("convention", "open-cap", (32, 0, 40)),
    "trigger": CadView("starter", "trigger", (104, 0, 16)),
}


def draw_view(name: str, design: Design, folder: Path) -> None:
    view, file = VIEWS[name], folder / f"{name}.png"
    design.but(rig=view.rig).draw(view.show, file, view.turn, flat=view.labelled)
    _save_small(Image.open(file), file, (1200 if view.labelled else 640, 640))


def draw_camera_view(deck: Optics, file: Path) -> None:
    """The very render that `aim` is given."""
    frame = preview.photograph(deck, 0, seed=0).frame
    Image.fromarray(frame[..., ::-1]).quantize(128).save(file, optimize=True)


def draw_diagram(source: Path, folder: Path) -> None:
    if not shutil.which("dot"):
        raise KitError("Graphviz is missing: see hardware/README.md.")
    picture = Image.open(io.BytesIO(wireviz.parse(source, return_types="png")))
    _save_small(picture, folder / f"{source.stem}-wiring.png", (1600, 800))


def _save_small(picture: Image.Image, file: Path, size: tuple[int, int]) -> None:
    picture = picture.convert("RGB")
    background = tuple(picture.crop((0, 0, 1, 1)).tobytes())
    picture = picture.crop(
        ImageChops.difference(picture, Image.new("RGB", picture.size, background)).getbbox()
    )
    picture.thumbnail(size, Image.Resampling.LANCZOS)
    ImageOps.expand(picture, 12, background).quantize(128).save(file, optimize=True)
