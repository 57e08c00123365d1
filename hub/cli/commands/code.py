from typing import Annotated

import typer


def command(
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="The table, if there are several.")
    ] = None,
) -> None:
    """Make a code that pairs one hub. Run it beside `slamcup table`."""
    import asyncio

    from hub.tools.access import print_code

    asyncio.run(print_code(table))
