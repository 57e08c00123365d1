import json
from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import AsJson, GunsFile


def command(
    file: Annotated[Path, typer.Argument(help="A Draw! scenario. It needs no dice.")],
    as_json: AsJson = False,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another sample of rounds.")] = 0,
    guns: GunsFile = None,
) -> None:
    """Give the odds of one round of Draw!: outdrawing against waiting, and fanning against one shot."""
    import asyncio

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from hub.folders import data_folder
    from hub.tools.odds import Row, weigh_all
    from rules.files.guns import own_file
    from rules.files.scenario import load_showdown
    from rules.games.draw.odds import options
    from rules.games.kit import listed

    def show_first(row: Row) -> None:
        if as_json:
            print(f"[{json.dumps(row)}", end="", flush=True)
        else:
            shares = listed([f"{name} {share:.0f}%" for name, share in row["standing"].items()])
            print(f"Left standing if everybody outdraws: {shares}.", flush=True)

    courses = options(load_showdown(file, guns or own_file(data_folder())))
    rows = asyncio.run(weigh_all(courses, seed, show_first))
    if as_json:
        print(*(f", {json.dumps(row)}" for row in rows[1:]), "]", sep="")
        return

    def show(title: str, ends: list[str], shares: list[list[float]]) -> None:
        columns = (Column(Text(end), justify="right", overflow="fold") for end in ends)
        table = Table("If", *columns, title=title, caption="Good to two points")
        for row, its_shares in zip(rows, shares, strict=True):
            table.add_row(Text(row["label"]), *(f"{share:.0f}%" for share in its_shares))
        Console().print(table)

    # In a crowd, one round hardly ever settles the fight.
    if any(round(row["undecided"]) < 100 for row in rows):
        show(
            "Who wins in one round",
            [*(listed(side["names"]) for side in rows[0]["sides"]), "Nobody", "Undecided"],
            [[*(side["wins"] for side in row["sides"]), row["nobody"], row["undecided"]] for row in rows],
        )
    standing = [list(row["standing"].values()) for row in rows]
    show("Who is left standing after one round", list(rows[0]["standing"]), standing)
