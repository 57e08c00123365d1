from typing import Annotated

import typer

from hub.cli.options import HubName, SettingsFile


def command(
    code: Annotated[list[str], typer.Argument(metavar="CODE", help="The code that the table shows.")],
    at: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The table's address, if it is not found by itself.")
    ] = None,
    name: HubName = None,
    settings: SettingsFile = None,
) -> None:
    """Join this hub to a table."""
    import asyncio

    from hub.seat.pairing.pair import pair
    from hub.settings import load

    chosen = load(settings, hub=name)
    paired = asyncio.run(pair("".join(code), chosen.hub, at, chosen.network.interface))
    print(f"Paired as {paired.hub} at the table {paired.table} ({paired.host}). Now run `slamcup hub`.")
    if chosen.broker:
        print("First take [broker] out of the settings: it counts for more than a pairing.")
