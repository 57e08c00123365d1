from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="A file made by `slamcup backup`.")]) -> None:
    """Put a backup in place. Whatever it replaces is moved aside, never deleted."""
    from hub.tools.backup import print_losses, restore

    aside, lost = restore(file)
    print(f"Restored {file}." + (f" What it replaced is in {aside}." if aside else ""))
    if lost:
        print_losses(lost)
        raise typer.Exit(1)
