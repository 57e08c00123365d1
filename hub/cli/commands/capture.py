from pathlib import Path
from typing import Annotated

import typer

from hub.cli.options import SeatName, SettingsFile


def command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A new folder, or one to add to.")],
    only_score: Annotated[bool, typer.Option("--score", help="Only score the reader on FOLDER.")] = False,
    dice: Annotated[str, typer.Option(metavar="DICE", help="The dice in the cup, such as 3d6.")] = "d100 d10",
    throws: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many, not at Ctrl-C.")
    ] = None,
    seat: SeatName = None,
    settings: SettingsFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --score, print JSON.")] = False,
) -> None:
    """Collect labelled throws and switch traces from a real seat, and score the reader on them."""
    import json
    from dataclasses import asdict

    from hub.errors import HubError
    from hub.tools.capture.folder import CaptureFolder
    from hub.tools.capture.labels import kinds_in
    from hub.tools.capture.score import score

    if not only_score:
        from hub.settings import load
        from hub.tools.capture.collect import capture, seat_to_capture
        from hub.tools.limits import ToolLimits

        if as_json:
            raise HubError("--json goes with --score, since capturing asks questions.")
        kinds = kinds_in(dice)
        limits = context.ensure_object(ToolLimits)
        capture(CaptureFolder(folder), seat_to_capture(load(settings), seat), kinds, throws, limits)
        print()
    total = score(CaptureFolder(folder))
    print(json.dumps(asdict(total)) if as_json else "\n".join(total.lines()))
