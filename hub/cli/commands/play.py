from pathlib import Path
from typing import Annotated

import typer


def command(
    browser: Annotated[bool, typer.Option(help="Open the game in a browser.")] = True,
    host: Annotated[
        str | None, typer.Option(help="Serve the pages on this address alone; 127.0.0.1 keeps phones out.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The pages' port.", min=0, max=65535)] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat the referee's dice.")] = None,
    settings: Annotated[Path | None, typer.Option(help="The settings file.")] = None,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address of your proxy or tunnel, for friends far away."),
    ] = None,
) -> None:
    """Duel with no hardware: keys or phones are the cups."""
    from hub.lifetime import run_until_stopped, start_up_begins

    start_up_begins()
    from hub.games import load_outside_games
    from hub.server.play import host_play
    from hub.settings import load, overridden
    from hub.wifi import with_wifi

    load_outside_games()
    chosen = load(settings)
    pages = overridden(with_wifi(chosen.board).at(public_url), host=host, port=port).shared()
    run_until_stopped(host_play(chosen, pages, seed=seed, browser=browser))
