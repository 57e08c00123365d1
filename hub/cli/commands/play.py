from typing import Annotated

import typer

from hub.cli.options import PagesPort, PublicUrl, SettingsFile


def command(
    browser: Annotated[bool, typer.Option(help="Open the game in a browser.")] = True,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Serve the pages on this address alone; 127.0.0.1 keeps phones out."
        ),
    ] = None,
    port: PagesPort = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat the referee's dice.")] = None,
    settings: SettingsFile = None,
    public_url: PublicUrl = None,
) -> None:
    """Duel in a browser, with keys or phones for cups, and with real dice or none."""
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
