from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import AsJson


def command(
    expression: Annotated[str, typer.Argument(metavar="EXPR", help="Such as d100, 2d6+1 or 4d6kh3.")],
    dice: Annotated[
        str | None, typer.Option(metavar="70,5", help="The numbers as printed, tens before units, or 75.")
    ] = None,
    image: Annotated[Path | None, typer.Option(metavar="FILE", help="Read the dice in this picture.")] = None,
    camera: Annotated[
        str | None, typer.Option(metavar="DEVICE", help="Wait for a throw under this camera, such as usb:0.")
    ] = None,
    skill: Annotated[int | None, typer.Option(metavar="N", help="Read a d100 against this skill.")] = None,
    bonus: Annotated[int, typer.Option(metavar="N", help="Bonus dice.")] = 0,
    penalty: Annotated[int, typer.Option(metavar="N", help="Penalty dice.")] = 0,
    difficulty: Annotated[str, typer.Option(metavar="LEVEL", help="regular, hard or extreme.")] = "regular",
    classic: Annotated[bool, typer.Option("--classic", help="The classic edition's levels.")] = False,
    as_json: AsJson = False,
) -> None:
    """Work out a roll from typed dice, a picture or a camera. With none of those, Slamcup rolls."""
    from hub.tools.rolling import roll

    setup = {"dice": expression, "skill": skill, "bonus": bonus, "penalty": penalty, "difficulty": difficulty}
    rolled = roll(setup | {"edition": "classic" if classic else "7th"}, dice, image, camera)
    typer.echo(rolled.as_json() if as_json else rolled.as_words())
    if not all(rolled.sure):
        raise typer.Exit(1)
