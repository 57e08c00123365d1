"""The dice for `slamcup roll`, from a picture or from a camera above the table."""

from collections.abc import Callable
from pathlib import Path

import typer

from hub.errors import HubError
from hub.seat.shown_dice import asked_dice, read_die
from hub.tools.reading import live_frames
from rules.games.asks import Throw
from rules.wire.seats import ReadDie
from vision.cameras.clips import is_clip, read_clip
from vision.images import load_picture
from vision.reader import Reader
from vision.sets import DiceSet
from vision.throws import match_from_above
from vision.tray import Tray, WantedThrow


def from_picture(path: Path) -> Callable[[Throw], list[ReadDie]]:
    """It may be a deck's, whose dice are then taken for standard ones."""

    def read(throw: Throw) -> list[ReadDie]:
        asked, frame = asked_dice(throw.dice), load_picture(path).frame
        wanted = ["d100" if die.role == "tens" else die.kind for die in asked]
        dice = [die for die in Reader().read_picture(frame, wanted=wanted).dice if die.value is not None]
        return [read_die(die, None) for die in match_from_above(dice, frame, asked, DiceSet()).dice]

    return read


def from_camera(device: str) -> Callable[[Throw], list[ReadDie]]:
    """Dice that lie there already do not count."""
    frames, tray = read_clip(Path(device)) if is_clip(Path(device)) else live_frames(device), Tray(Reader())

    def read(throw: Throw) -> list[ReadDie]:
        wanted, said = [WantedThrow(throw.key, asked_dice(throw.dice))], set()
        for exposure in frames:
            found = tray.feed(exposure, wanted).throws[throw.key]
            if found.reading:
                return [read_die(die, None) for die in found.reading.dice]
            for hint in (f"Throw {throw.words}.", found.hint):
                if hint and hint not in said:
                    said.add(hint)
                    typer.echo(hint, err=True)
        raise HubError(f"{typer.format_filename(device)} shows no throw of {throw.words}.")

    return read
