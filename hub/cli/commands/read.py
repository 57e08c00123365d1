from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class _From(StrEnum):
    ABOVE = "above"
    BELOW = "below"


def command(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE", help="Pictures of dice, clips of throws, or a camera such as usb:0."
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one line of JSON for each picture or throw.")
    ] = False,
    view: Annotated[
        _From | None,
        typer.Option(
            "--from", help="Where the camera was. Unless told, it is below only if a cup is seen from inside."
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--annotate", metavar="FOLDER", help="Also save a labelled copy of each picture here."),
    ] = None,
) -> None:
    """Read the dice in photographs, or each throw that comes to rest in a clip or before a camera."""
    import contextlib

    import cv2

    from hub.tools.reading import read_source
    from vision.reader import Reader

    cv2.setNumThreads(1)  # The pictures that it works on are too small to be worth sharing out.
    reader = Reader()
    with contextlib.suppress(KeyboardInterrupt):  # It is the way to stop a camera.
        for source in sources:
            for line in read_source(reader, source, view.value if view else None):
                typer.echo(line.as_json() if as_json else line.as_words())
                if folder is not None:
                    typer.echo(f"Saved {typer.format_filename(line.save_annotated(folder))}", err=True)
