import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import AsJson, GunsFile


def command(
    file: Annotated[Path, typer.Argument(help="A scenario, in TOML.")],
    as_json: AsJson = False,
    why: Annotated[bool, typer.Option("--why", help="Show the working behind each number.")] = False,
    guns: GunsFile = None,
) -> None:
    """Play a round from typed dice, with the same engine as a live table."""
    from hub.folders import data_folder
    from hub.games import load_outside_games
    from rules.files.guns import own_file
    from rules.files.scenario import resolve

    load_outside_games()
    progress = resolve(file, guns or own_file(data_folder()))
    outcome = progress.outcome
    assert outcome is not None
    if as_json:
        events = [asdict(event) for event in progress.events]
        print(
            json.dumps({**outcome.data, "winners": outcome.winners, "text": outcome.text, "events": events})
        )
        return
    for event in progress.events:
        typer.echo(event.text)
        for line in event.why if why or event.kind == "result" else ():
            typer.echo(f"    {line}")
    for note in outcome.data.get("notes", ()):
        typer.echo(note)
