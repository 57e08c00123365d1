from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="A file made by `slamcup backup`.")]) -> None:
    """Put a backup in place. Whatever it replaces is moved aside, never deleted."""
    import asyncio

    from hub.tools.backup import restore

    aside = asyncio.run(restore(file))
    print(f"Restored {file}." + (f" What it replaced is in {aside}." if aside else ""))
