"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SettingsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The settings, if not slamcup.toml in the data folder.")
]
GunsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own guns, if not guns.toml in the data folder.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
HubName = Annotated[str | None, typer.Option("--name", metavar="NAME", help="This hub's name.")]
SeatName = Annotated[str | None, typer.Option(metavar="NAME", help="The seat, if there are several.")]
PagesPort = Annotated[int | None, typer.Option(metavar="N", help="The pages' port.", min=0, max=65535)]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address of your proxy or tunnel, for friends far away.")
]
