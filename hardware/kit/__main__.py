"""`python -m hardware.kit`: every model, drawing and diagram, and the checks on them."""

import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from hardware.kit import checks, pictures, preview, shipped
from hardware.kit.cad import HARDWARE, RIGS, Design, KitError, Optics
from hardware.kit.checks import KitCheck
from vision.errors import VisionError
from vision.reader import Reader

_THROWS = 50


def _change(typed: str) -> tuple[str, str | float]:
    name, _, value = (part.strip() for part in typed.lower().partition("="))
    try:
        return name, float(value)
    except ValueError:
        return name, value


def _make(design: Design, folder: Path) -> list[KitCheck]:
    folder.mkdir(parents=True, exist_ok=True)
    figures = design.figures
    for part in figures.cut:
        for ending in ("dxf", "svg"):
            design.export(part, folder / f"{part}.{ending}")
    for part in figures.printed:
        design.export(part, folder / f"{part}.stl")
    clashes = design.clashes()
    return [
        *(check(figures) for check in checks.MECHANICS),
        KitCheck("fit", not clashes, "; ".join(clashes) or "no two pieces overlap"),
        *([checks.landing(design)] if figures.pod_bearings else []),
        checks.printable([folder / f"{part}.stl" for part in figures.printed]),
    ]


def _look(figures: Optics) -> list[KitCheck]:
    reader = Reader()
    verdicts = [check(figures) for check in checks.OPTICS]
    return [*verdicts, preview.aim(figures, reader), preview.reading(figures, reader, _THROWS)]


def _draw(design: Design, folder: Path) -> list[KitCheck]:
    """One at a time, because two runs of xvfb-run can pick the same display."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in pictures.VIEWS:
        pictures.draw_view(name, design, folder)
    for source in pictures.DIAGRAMS:
        pictures.draw_diagram(source, folder)
    pictures.draw_camera_view(design.cardboard, folder / f"{pictures.CAMERA_VIEW}.png")
    return []


def _start(
    pool: ThreadPoolExecutor, design: Design, out: Path
) -> Iterator[tuple[str, Future[list[KitCheck]]]]:
    """A rig or camera that is named is the only one made or checked."""
    figures = design.figures
    rigs = [figures.rig] if "rig" in design.changes else RIGS
    for rig in rigs:
        yield rig, pool.submit(_make, design.but(rig=rig), out / rig)
    yield "pictures", pool.submit(_draw, design, out / "pictures")
    for camera in [figures.camera] if design.changes.keys() & {"rig", "camera"} else figures.cameras:
        yield camera, pool.submit(_look, design.but(camera=camera).figures)
    yield "cardboard", pool.submit(_look, design.cardboard)


def _report(subject: str, verdicts: list[KitCheck]) -> list[KitCheck]:
    for verdict in verdicts:
        print(f"{'ok' if verdict.passed else 'FAIL':5}{subject:15}{verdict.name:9}{verdict.finding}")
    return verdicts


def build(
    changes: Annotated[
        list[str] | None, typer.Option("--set", help="NAME=VALUE, from cad/parameters.scad.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to put the files.")] = HARDWARE / "build",
    guides: Annotated[bool, typer.Option(help="Also renew the guides' pictures and files.")] = False,
) -> None:
    """Build every model and diagram, and check the design. Exits 1 if a check fails."""
    design, verdicts = Design(dict(map(_change, changes or []))), []
    if guides and design.changes:
        raise KitError("The guides show the kit as it comes. Leave out --set, or --guides.")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for subject, job in list(_start(pool, design, out)):
            verdicts += _report(subject, job.result())
    if guides:
        shutil.copytree(out / "pictures", HARDWARE / "pictures", dirs_exist_ok=True)
    for rig in () if design.changes else RIGS:
        figures = design.but(rig=rig).figures
        if guides:
            shipped.renew(figures, out / rig)
        verdicts += _report(rig, [shipped.check(figures, out / rig)])
    print(f"The files are in {out}.")
    raise typer.Exit(0 if all(verdict.passed for verdict in verdicts) else 1)


if __name__ == "__main__":
    try:
        typer.run(build)
    except (KitError, VisionError, OSError) as fault:
        print(fault, file=sys.stderr)
        sys.exit(2)
