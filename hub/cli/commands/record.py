from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hub.cli.options import SeatName, SettingsFile

if TYPE_CHECKING:
    from firmware_bridge import CupSettings


def command(
    file: Annotated[Path, typer.Argument(help="The recording, such as slams.jsonl.")],
    play: Annotated[bool, typer.Option("--play", help="Play FILE back instead of recording it.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the edges in this PNG file.")
    ] = None,
    change: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Try a gesture setting, as in --set hold_ms=20."),
    ] = None,
    seat: SeatName = None,
    settings: SettingsFile = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Stop after this long, not at Ctrl-C.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each gesture as a JSON line.")] = False,
) -> None:
    """Record a cup's raw switch edges, or play a recording back to tune the cup."""
    import dataclasses
    import json

    from firmware_bridge import Gesture, Slam
    from firmware_bridge.plot import plot as draw
    from firmware_bridge.record_live import record_live
    from firmware_bridge.recording import load

    def show(gesture: Gesture) -> None:
        name = type(gesture).__name__.lower()
        if as_json:
            times = {key: round(value, 6) for key, value in dataclasses.asdict(gesture).items()}
            print(json.dumps({"gesture": name, **times}), flush=True)
        else:
            slack = gesture.slack if isinstance(gesture, Slam) else 0
            doubt = f" (or up to {slack * 1000:.0f} ms sooner: a stamp was lost)" if slack else ""
            print(f"{gesture.at:10.4f} s  {name}{doubt}", flush=True)

    def note(text: str) -> None:
        typer.echo(text, err=True)

    if not play:
        cup = _cup_of(settings, seat)
        record_live(
            cup.model_copy(update={"gestures": cup.gestures.changed(change or [])}), file, seconds, show, note
        )
    recording = load(file)
    gestures = recording.settings.changed(change or [])
    if play:
        for gesture in recording.play(gestures):
            show(gesture)
    if recording.cut_short:
        note(f"The last line of {file} is cut short, and was left out.")
    if plot:
        draw(recording, gestures, plot)
        note(f"The plot is in {plot}.")


def _cup_of(path: Path | None, seat: str | None) -> "CupSettings":
    from hub.errors import HubError
    from hub.settings import load, named_seat

    seats = [each for each in load(path).seats if each.cup]
    if not seats:
        raise HubError("The settings name no cup. Add a [seat.cup] to them, or give a file with --settings.")
    cup = named_seat(seats, seat).cup
    assert cup
    return cup
