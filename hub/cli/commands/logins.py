from typing import Annotated

import typer


def command(
    reader: Annotated[
        str | None, typer.Option("--add-reader", metavar="NAME", help="Make a login that can only watch.")
    ] = None,
    referee: Annotated[
        str | None,
        typer.Option("--add-referee", metavar="NAME", help="Make one for another referee machine."),
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(help="Hold a new login to this table. Repeat it for more.")
    ] = None,
    revoke: Annotated[str | None, typer.Option(metavar="NAME", help="Cut this login off at once.")] = None,
) -> None:
    """List, make and revoke the logins of the table's own broker."""
    import asyncio

    from hub.errors import HubError
    from hub.tools import access

    if [reader, referee, revoke].count(None) < 2 or (table and not (reader or referee)):
        raise HubError(
            "Give one of --add-reader, --add-referee and --revoke. --table goes with the first two."
        )
    if revoke is not None:
        asyncio.run(access.revoke(revoke))
    elif reader is not None:
        asyncio.run(access.add(reader, "reader", table or ()))
    elif referee is not None:
        asyncio.run(access.add(referee, "referee", table or ()))
    else:
        asyncio.run(access.print_logins())
