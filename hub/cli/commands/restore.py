from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="A file made by `slamcup backup`.")]) -> None:
    """Put a backup in place. Whatever it replaces is moved aside, never deleted."""
    from hub.tools.backup import print_losses, restore

    aside, lost, revoked = restore(file)
    print(f"Restored {file}." + (f" What it replaced is in {aside}." if aside else ""))
    if revoked:
        print(f"What has been ended since then stays ended: {'; '.join(dict.fromkeys(revoked))}.")
    if lost:
        print_losses(lost)
        raise typer.Exit(1)
