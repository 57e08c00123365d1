"""Renders dice, trains the reader's models, exports them and sets their thresholds."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from vision.errors import VisionError
from vision.training.calibrate import calibrate
from vision.training.workers import workers


def main(
    folder: Annotated[
        Path, typer.Argument(help="Holds the checkpoint and the models. A run resumes from it.")
    ],
    minutes: Annotated[float, typer.Option(min=0, help="Training time in all, earlier runs included.")] = 600,
    scenes: Annotated[int, typer.Option(min=10, help="Held-out scenes that set the thresholds.")] = 8000,
) -> None:
    """Renders dice, trains the reader's models, exports them and sets their thresholds."""
    # The workers import this module too, and have no use for PyTorch.
    from vision.training.export import export
    from vision.training.fit import fit

    folder.mkdir(parents=True, exist_ok=True)
    count = max((os.cpu_count() or 1) - 1, 1)
    with workers(count) as executor:
        export(fit(folder, minutes, executor, 2 * count), folder)
        calibrate(folder, scenes, executor)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except VisionError as fault:
        sys.exit(str(fault))
