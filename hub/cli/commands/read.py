"""`slamcup read`: the dice in image files."""

import json
import time
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from vision.dice import Readout


class _From(StrEnum):
    ABOVE = "above"
    BELOW = "below"


def _as_json(file: str, ms: float, readout: "Readout", scale: float) -> str:
    listed = [
        {
            "kind": die.kind,
            "face": die.face,
            "value": die.value,
            "x": round(die.x * scale),
            "y": round(die.y * scale),
            "sure": die.sure,
            "radius": round(die.radius * scale),
            "pose": die.pose,
            "confidence": round(die.confidence, 4),
        }
        for die in readout.dice
    ]
    return json.dumps(
        {"file": file, "ms": round(ms, 2), "view": readout.view, "mirrored": readout.mirrored, "dice": listed}
    )


def _as_words(file: str, readout: "Readout") -> str:
    from vision.annotate import describe

    listed = "; ".join("{} ({})".format(*describe(die, readout.view)) for die in readout.dice)
    return f"{typer.format_filename(file)}{' (mirrored)' if readout.mirrored else ''}: {listed or 'no dice'}"


def _unused_path(folder: Path, image: Path) -> Path:
    paths = (folder / f"{image.stem}-read{f'-{copy}' if copy > 1 else ''}.png" for copy in count(1))
    return next(path for path in paths if not path.exists())


def command(
    images: Annotated[
        list[str], typer.Argument(metavar="IMAGE", help="Pictures of dice, such as JPEG or PNG.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each image.")] = False,
    view: Annotated[
        _From | None,
        typer.Option(
            "--from", help="Where the camera was. Unless told, it is below only if a cup is seen from inside."
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--annotate", metavar="FOLDER", help="Also save a labelled copy of each image here."),
    ] = None,
) -> None:
    """Read the dice in photographs, or in pictures from under a deck."""
    import cv2

    from vision.images import load_picture, save_image
    from vision.reader import Reader

    cv2.setNumThreads(1)  # The pictures that it works on are too small to be worth sharing out.
    reader = Reader()
    for file in images:
        picture = load_picture(Path(file))
        frame = picture.frame
        began = time.perf_counter()
        readout = reader.read_picture(frame, view.value if view else None)
        ms = (time.perf_counter() - began) * 1000
        typer.echo(_as_json(file, ms, readout, picture.shrunk_by) if as_json else _as_words(file, readout))
        if folder is not None:
            from vision.annotate import annotate

            copy = _unused_path(folder, Path(file))
            save_image(copy, annotate(frame, readout.dice, readout.view))
            typer.echo(f"Saved {typer.format_filename(copy)}", err=True)
