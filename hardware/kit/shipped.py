"""The default STL and DXF files, which are kept in the repository for makers who have no OpenSCAD."""

import shutil
from pathlib import Path

from hardware.kit.cad import HARDWARE, Figures
from hardware.kit.checks import KitCheck
from hardware.kit.shapes import same_shape

FOLDER = HARDWARE / "files"


def names(rig: Figures) -> list[str]:
    return [*(f"{part}.stl" for part in rig.printed), *(f"{part}.dxf" for part in rig.cut)]


def place(rig: Figures, name: str) -> Path:
    """The convention rig shares the two-seat table's files, but for its cap."""
    shared = rig.rig == "convention" and name != "cap.stl"
    return FOLDER / ("two-seat" if shared else rig.rig) / name


def _stale(rig: Figures, built: Path) -> list[str]:
    return [
        name
        for name in names(rig)
        if not (place(rig, name).exists() and same_shape(built / name, place(rig, name)))
    ]


def check(rig: Figures, built: Path) -> KitCheck:
    if stale := _stale(rig, built):
        return KitCheck("files", False, f"the CAD no longer gives {', '.join(stale)}: run with --guides")
    return KitCheck("files", True, f"all {len(names(rig))} in {FOLDER.name}/ are as the CAD gives them")


def renew(rig: Figures, built: Path) -> None:
    """Replaces only the files whose shape has changed, so that the history stays small."""
    for name in _stale(rig, built):
        place(rig, name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built / name, place(rig, name))
