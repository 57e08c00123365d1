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
        list[str] | None,
        typer.Option(metavar="NAME", help="Hold a new login to this table. Repeat it for more."),
    ] = None,
    revoke: Annotated[str | None, typer.Option(metavar="NAME", help="Cut this login off at once.")] = None,
    new_keeper_key: Annotated[
        bool,
        typer.Option("--new-keeper-key", help="End every link, session and token, and print a new link."),
    ] = False,
    new_certificate: Annotated[
        bool, typer.Option("--new-certificate", help="Replace the table's certificate. Hubs must pair again.")
    ] = False,
) -> None:
    """List, make and revoke the broker's logins, or replace the Keeper's link."""
    import asyncio

    from hub.errors import HubError
    from hub.tools import access

    renewing = new_keeper_key or new_certificate
    if [reader, referee, revoke, renewing or None].count(None) < 3 or (table and not (reader or referee)):
        raise HubError(
            "Give one of --add-reader, --add-referee, --revoke and --new-keeper-key. "
            "--table goes with the first two."
        )
    if renewing:
        asyncio.run(access.renew(key=new_keeper_key, certificate=new_certificate))
    elif revoke is not None:
        asyncio.run(access.revoke(revoke))
    elif reader is not None:
        asyncio.run(access.add(reader, "reader", table or ()))
    elif referee is not None:
        asyncio.run(access.add(referee, "referee", table or ()))
    else:
        asyncio.run(access.print_logins())
