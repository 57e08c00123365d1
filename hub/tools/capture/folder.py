"""A folder of captures. Each throw is a picture and a label of one name, so deleting either withdraws it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from hub.errors import HubError
from hub.tools.capture.labels import Label
from rules.files.reading import read_text
from rules.validation import Strict, validate
from rules.wire.seats import MAX_DICE_IN_CUP
from vision.dice import Deck, Frame
from vision.images import save_image
from vision.throws.picture import WITHIN_RIM

FORMAT = "slamcup-capture"
VERSION = 1
_MARKER = "capture.json"
_MOST_BYTES = 100_000
_RIM_ENDS = 1.1
_GREY = 128


class CapturedThrow(Strict):
    """What the user said of one picture."""

    dice: tuple[Label, ...] = Field(min_length=1, max_length=MAX_DICE_IN_CUP)
    corrected: bool = False
    """The reader offered other tops than these, or none."""
    felt: bool | None = None
    """Whether the cup's switches called it a slam. None for a seat with no cup."""
    cup: tuple[float, float, float] | None = None
    """The middle and the radius of the cup's mouth, in pixels."""
    rig: dict[str, Any] = Field(default_factory=dict)


def cup_alone(frame: Frame, cup: Deck) -> Frame:
    """Paints out all but the inside of the cup, since beyond it the deck looks up at faces.

    The frame keeps its size, and the wall and the rim a flat colour each, as the reader goes by all three.
    """
    rows, columns = np.ogrid[: frame.shape[0], : frame.shape[1]]
    out = np.hypot(rows - cup.y, columns - cup.x) / cup.radius
    painted = np.full_like(frame, _GREY)
    for inner, outer in ((WITHIN_RIM, 1.0), (1.0, _RIM_ENDS)):
        if (ring := (inner < out) & (out <= outer)).any():
            painted[ring] = np.median(frame[ring], axis=0)
    painted[out <= WITHIN_RIM] = frame[out <= WITHIN_RIM]
    return painted


class CaptureFolder:
    """The files of one rig's captures, which any number of runs add to."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, may_be_new: bool = False) -> None:
        marker = self.path / _MARKER
        if marker.exists():
            header = _read(marker)
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise HubError(f"{marker} is not the file that `slamcup capture` wrote. Copy it again.")
            if str(header.get("version")) != str(VERSION):
                raise HubError(f"{self.path} has a format other than version {VERSION}. Upgrade Slamcup.")
        elif not may_be_new:
            raise HubError(f"{self.path} has no {_MARKER}. Give a folder that `slamcup capture` made.")
        elif self.path.is_file() or any(self.path.glob("[!.]*")):
            raise HubError(f"{self.path} holds something else. Give a new folder, or an empty one.")

    def prepare(self) -> None:
        if not (self.path / _MARKER).exists():
            _write(self.path / _MARKER, json.dumps({"format": FORMAT, "version": VERSION}))
        with _writing(self.path / "traces"):
            (self.path / "traces").mkdir(exist_ok=True)

    def next_trace(self) -> Path:
        return self._next("traces").with_suffix(".jsonl")

    def add(self, frame: Frame, cup: Deck, throw: CapturedThrow) -> None:
        stem = self._next("throws")
        save_image(stem.with_suffix(".png"), cup_alone(frame, cup))
        _write(stem.with_suffix(".json"), throw.model_dump_json(indent=1))

    def throws(self) -> Iterator[tuple[Path, CapturedThrow]]:
        """Each picture, with its label."""
        for label in sorted(self.path.glob("throws/[!.]*.json")):
            if (picture := label.with_suffix(".png")).exists():
                yield picture, validate(CapturedThrow, _read(label), str(label))

    def traces(self) -> list[Path]:
        return sorted(self.path.glob("traces/[!.]*.jsonl"))

    def _next(self, kind: str) -> Path:
        taken = (int(path.stem) for path in self.path.glob(f"{kind}/*") if path.stem.isdecimal())
        return self.path / kind / f"{max(taken, default=0) + 1:04}"


def _read(path: Path) -> object:
    try:
        return json.loads(read_text(path, _MOST_BYTES))
    except (ValueError, RecursionError) as fault:
        raise HubError(f"{path} is not JSON ({fault}). Mend it, or copy it again.") from None


def _write(path: Path, text: str) -> None:
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n", encoding="utf-8")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise HubError(f"Cannot write {path}: {fault.strerror}. Choose another place.") from None
