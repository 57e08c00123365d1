"""`slamcup odds`: each side's chances before a showdown."""

import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(help="A Draw! scenario. It needs no dice.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the odds as JSON.")] = False,
    seed: Annotated[int, typer.Option(help="Another seed gives another sample of rounds.")] = 0,
    guns: Annotated[
        Path | None, typer.Option(help="Your own guns, if not guns.toml in the data folder.")
    ] = None,
) -> None:
    """Give the odds of one round of Draw!: outdrawing against waiting, and fanning against one shot."""
    import asyncio

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from hub.folders import data_folder
    from hub.tools.odds import weigh_all
    from rules.files.guns import own_file
    from rules.files.scenario import load_showdown
    from rules.games.draw.odds import options
    from rules.games.kit import listed

    rows = asyncio.run(weigh_all(options(load_showdown(file, guns or own_file(data_folder()))), seed))
    if as_json:
        print(json.dumps(rows))
        return
    ends = [*(listed(side["names"]) for side in rows[0]["sides"]), "Nobody", "Undecided"]
    table = Table(
        "If",
        *(Column(Text(end), justify="right", overflow="fold") for end in ends),
        title="Who is left standing after one round",
        caption="Good to two points",
    )
    for row in rows:
        shares = [*(side["wins"] for side in row["sides"]), row["nobody"], row["undecided"]]
        table.add_row(Text(row["label"]), *(f"{share:.0f}%" for share in shares))
    Console().print(table)
