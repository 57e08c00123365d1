import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import GunsFile


class _Edition(StrEnum):
    CLASSIC = "classic"
    SEVENTH = "7th"


class _Export(StrEnum):
    CSV = "csv"
    JSON = "json"


def command(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A Dhole's House or Foundry export, stat blocks, or a roster. Without one: the ready-made."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each fighter.")] = False,
    export: Annotated[
        _Export | None, typer.Option(case_sensitive=False, help="Print a roster that imports unchanged.")
    ] = None,
    edition: Annotated[
        _Edition | None,
        typer.Option(case_sensitive=False, help="For a file that does not state its edition."),
    ] = None,
    guns: GunsFile = None,
) -> None:
    """Show what a character file or a roster imports as."""
    from hub.folders import data_folder
    from rules.files.fighters import load_sheets, ready_made
    from rules.files.guns import gun_table, own_file
    from rules.files.writing import roster_csv, roster_json

    table = gun_table(guns or own_file(data_folder()))
    sheets = load_sheets(file, edition.value if edition else None, table) if file else ready_made()
    if export:
        typer.echo((roster_csv if export == _Export.CSV else roster_json)(sheets).encode(), nl=False)
        return
    for sheet in sheets:
        if as_json:
            print(json.dumps(sheet.as_printed(table)))
            continue
        typer.echo(f"{sheet.name} ({sheet.source})")
        typer.echo(f"    DEX {sheet.dex}, SIZ {sheet.siz}, {sheet.hp} of {sheet.max_hp} hit points")
        typer.echo(f"    Handgun {sheet.handgun}, Rifle {sheet.rifle}, {sheet.gun}")
        for weapon in sheet.weapons:
            yards = "/".join(f"{band.range_yards:g}" for band in weapon.bands)
            typer.echo(
                f"    {weapon.name} {sheet.skill_with(weapon)}%: {weapon.printed_damage}, {yards} yards"
            )
        for note in sheet.defaulted:
            typer.echo(f"    {note}")
