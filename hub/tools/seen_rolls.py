"""The dice for `slamcup roll`, from a picture or from a camera above the table."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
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
from vision.throws import TooFewDiceError, TopReading, match_from_above
from vision.tray import Tray, WantedThrow, every_throw


def from_picture(path: Path) -> Callable[[Throw], list[ReadDie]]:
    """It may be a deck's, whose dice are then taken for standard ones."""

    def read(throw: Throw) -> list[ReadDie]:
        asked, frame = asked_dice(throw.dice), load_picture(path).frame
        wanted = ["d100" if die.role == "tens" else die.kind for die in asked]
        dice = [die for die in Reader().read_picture(frame, wanted=wanted).dice if die.value is not None]
        return _as_read(match_from_above(dice, frame, asked, DiceSet()))

    return read


def from_camera(device: str) -> Callable[[Throw], list[ReadDie]]:
    """Dice that lie there already do not count, unless it is a clip that shows no other throw."""
    reader, clip = Reader(), Path(device) if is_clip(Path(device)) else None
    frames, tray = read_clip(clip) if clip else live_frames(device), Tray(reader)
    turns = count()

    def read(throw: Throw) -> list[ReadDie]:
        asked, said, turn = asked_dice(throw.dice), set(), next(turns)
        for exposure in frames:
            found = tray.feed(exposure, [WantedThrow(throw.key, asked)]).throws[throw.key]
            if found.reading:
                return _as_read(found.reading)
            for hint in () if clip else (f"Throw {throw.words}.", found.hint):
                if hint and hint not in said:
                    said.add(hint)
                    typer.echo(hint, err=True)
        if clip and turn == 0 and (first := next(every_throw(reader, read_clip(clip)), None)):
            with suppress(TooFewDiceError):
                return _as_read(match_from_above(first.dice, first.frame, asked, DiceSet()))
        raise HubError(f"{typer.format_filename(device)} shows no throw of {throw.words}.")

    return read


def _as_read(reading: TopReading) -> list[ReadDie]:
    return [read_die(die, None) for die in reading.dice]
