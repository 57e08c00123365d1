from typing import Annotated

import typer

from hub.cli.options import PagesPort, PublicUrl, SettingsFile


def command(
    settings: SettingsFile = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The table's name. Repeat it for more.")
    ] = None,
    broker: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Join this broker (mqtt:// or mqtts://HOST:PORT) and start none."),
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Serve the pages and broker on this address alone.")
    ] = None,
    port: PagesPort = None,
    broker_port: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Our own broker's port. It takes the next too, for TLS.", min=0, max=65534
        ),
    ] = None,
    walk_up: Annotated[
        bool, typer.Option("--walk-up", help="Let the tables run themselves, for a queue of visitors.")
    ] = False,
    public_url: PublicUrl = None,
) -> None:
    """Host tables for real cups, or for a convention: the broker, the referee and the pages."""
    from hub.lifetime import run_until_stopped, start_up_begins

    start_up_begins()
    from hub.folders import data_folder
    from hub.games import load_outside_games
    from hub.server.table import host_tables
    from hub.server.welcome import welcome
    from hub.settings import load, overridden
    from hub.wifi import with_wifi

    load_outside_games()
    chosen = load(settings, tables=table or None, broker=broker)
    board = overridden(with_wifi(chosen.board).at(public_url), host=host, port=port, walk_up=walk_up or None)
    network = overridden(chosen.network, broker_port=broker_port)
    run_until_stopped(host_tables(overridden(chosen, board=board, network=network), data_folder(), welcome))
