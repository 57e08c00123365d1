from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path | None, typer.Argument(help="The zip file to make, or a folder for it.")] = None,
) -> None:
    """Save the journal, roster, dice and settings in one file. Play can go on meanwhile."""
    import time

    from hub.tools.backup import back_up, print_losses

    file = file or Path()
    if file.is_dir():
        file /= time.strftime("slamcup-%Y%m%d-%H%M%S.zip")
    lost = back_up(file)
    print(f"Saved {file}. It holds the Keeper's link and the hubs' logins, so keep it private.")
    if lost:
        print_losses(lost)
        raise typer.Exit(1)
