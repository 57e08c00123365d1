from pathlib import Path
from typing import Annotated

import typer


def command(
    settings: Annotated[Path | None, typer.Option(help="The settings file.")] = None,
    table: Annotated[str | None, typer.Option(help="The table's name.")] = None,
    broker: Annotated[str | None, typer.Option(help="Join this broker (mqtt://HOST:PORT).")] = None,
    host: Annotated[str | None, typer.Option(help="Serve the pages on this address alone.")] = None,
    port: Annotated[int | None, typer.Option(help="The pages' port.", min=0, max=65535)] = None,
) -> None:
    """Run the broker, the referee and the pages for real hubs."""
    from hub.lifetime import run_until_stopped
    from hub.settings import load
    from hub.table.host import host_table

    chosen = load(settings, table=table, broker=broker)
    given = {key: value for key, value in {"host": host, "port": port}.items() if value is not None}
    run_until_stopped(host_table(chosen, chosen.board.model_copy(update=given).shared()))
