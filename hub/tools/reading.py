"""What `slamcup read` makes of a picture, a clip or a camera."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import typer

from vision.annotate import annotate, describe
from vision.cameras import CameraSettings, Exposure, open_camera
from vision.cameras.clips import is_clip, read_clip
from vision.dice import Frame, Readout, View
from vision.images import load_picture, save_image
from vision.reader import Reader
from vision.tray import FoundThrow, every_throw
from vision.watcher import DeckWatcher

_CAMERA = re.compile(r"(pi|usb) *: *[0-9]+|/dev/(video|v4l/).*", re.IGNORECASE)


@dataclass(frozen=True)
class ReadLine:
    """One picture's dice, or one throw's."""

    source: str
    readout: Readout
    frame: Frame = field(repr=False)
    facts: dict[str, float]
    """A picture has `ms`. A throw has `at_s` and `nudged`."""
    shrunk_by: float = 1

    def as_json(self) -> str:
        dice = [
            {
                "kind": die.kind,
                "face": die.face,
                "value": die.value,
                "x": round(die.x * self.shrunk_by),
                "y": round(die.y * self.shrunk_by),
                "sure": die.sure,
                "radius": round(die.radius * self.shrunk_by),
                "pose": die.pose,
                "confidence": round(die.confidence, 4),
            }
            for die in self.readout.dice
        ]
        seen = {"view": self.readout.view, "mirrored": self.readout.mirrored, "dice": dice}
        return json.dumps({"file": self.source, **self.facts, **seen})

    def as_words(self) -> str:
        dice = "; ".join("{} ({})".format(*describe(die, self.readout.view)) for die in self.readout.dice)
        when = f" at {self.facts['at_s']:.1f} s" if "at_s" in self.facts else ""
        remark = " (mirrored)" if self.readout.mirrored else " (nudged)" if self.facts.get("nudged") else ""
        return f"{typer.format_filename(self.source)}{when}{remark}: {dice or 'no dice'}"

    def save_annotated(self, folder: Path) -> Path:
        """Overwrites nothing."""
        stem = Path(self.source).stem.replace(":", "")
        paths = (folder / f"{stem}-read{f'-{copy}' if copy > 1 else ''}.png" for copy in count(1))
        path = next(path for path in paths if not path.exists())
        save_image(path, annotate(self.frame, self.readout.dice, self.readout.view))
        return path


def read_source(reader: Reader, source: str, view: View | None) -> Iterator[ReadLine]:
    """A clip or a camera is taken to be above the dice, unless told."""
    if _CAMERA.fullmatch(source):
        yield from _throws(reader, source, live_frames(source), view or "above")
    elif is_clip(Path(source)):
        yield from _throws(reader, source, read_clip(Path(source)), view or "above")
    else:
        picture = load_picture(Path(source))
        began = time.perf_counter()
        readout = reader.read_picture(picture.frame, view)
        ms = round((time.perf_counter() - began) * 1000, 2)
        yield ReadLine(source, readout, picture.frame, {"ms": ms}, picture.shrunk_by)


def live_frames(device: str) -> Iterator[Exposure]:
    """A camera's frames without end, timed from its first."""
    with closing(open_camera(CameraSettings(device=device))) as camera:
        began = camera.read().latest
        while True:
            exposure = camera.read()
            yield replace(exposure, earliest=exposure.earliest - began, latest=exposure.latest - began)


def _throws(reader: Reader, source: str, frames: Iterable[Exposure], view: View) -> Iterator[ReadLine]:
    throw = None
    for throw in (every_throw if view == "above" else _under_cups)(reader, frames):
        facts = {"at_s": round(throw.at, 2), "nudged": throw.nudged}
        yield ReadLine(source, Readout(throw.dice, view), throw.frame, facts)
    if throw is None:
        typer.echo(f"No dice came to rest in {typer.format_filename(source)}.", err=True)


def _under_cups(reader: Reader, frames: Iterable[Exposure]) -> Iterator[FoundThrow]:
    """The first dice to settle under each cup."""
    told = False
    for observed in map(DeckWatcher(reader).feed, frames):
        told = told and observed.cup
        if (settled := observed.settled) and settled.dice and not told:
            told = True
            yield FoundThrow(settled.since, settled.dice, False, settled.frame)
