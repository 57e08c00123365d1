from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import AsJson


def command(
    duel: Annotated[str | None, typer.Argument(help="A duel's id, or `last`. With none, lists them.")] = None,
    pictures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save the camera's pictures in this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a past duel with its evidence, and check that it replays to the same result."""
    import asyncio

    from hub.games import load_outside_games
    from hub.tools.replay import list_duels, replay_duel

    load_outside_games()
    if duel is None:
        asyncio.run(list_duels(as_json))
    elif not asyncio.run(replay_duel(duel, pictures, as_json)):
        raise typer.Exit(1)
