"""A cup's raw edges in a file, one JSON object a line, and their playback through the recogniser."""

import dataclasses
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter, ValidationError

from firmware_bridge.errors import BridgeError
from firmware_bridge.events import Booted, Complete, CupEvent, Edge, Gesture
from firmware_bridge.gestures import Recogniser
from firmware_bridge.settings import GestureSettings, first_fault

FORMAT = "slamcup-edges"
VERSION = 1
MOST_BYTES = 50_000_000
_COMPLETE_EVERY_S = 1.0

Raw = Booted | Edge | Complete
_NAMES: dict[type, str] = {Booted: "boot", Edge: "edge", Complete: "complete"}
_READERS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(kind) for kind, name in _NAMES.items()}
_SECONDS: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=-1e9, le=1e9)])


def time_of(event: Raw) -> float:
    return event.until if isinstance(event, Complete) else event.at


@dataclass(frozen=True)
class Recording:
    """Times are seconds from its start. `settings` are those that the cup had then."""

    settings: GestureSettings
    events: list[Raw]
    cut_short: bool = False

    def play(self, settings: GestureSettings | None = None) -> list[Gesture]:
        recogniser = Recogniser(settings or self.settings)
        return [gesture for event in self.events for gesture in recogniser.feed(event)]


class Recorder:
    """Writes each event as it comes, so that a crash loses nothing. It never replaces a file."""

    def __init__(self, path: Path, settings: GestureSettings) -> None:
        try:
            self._file = path.open("x", encoding="utf-8", buffering=1)
        except FileExistsError:
            raise BridgeError(f"{path} exists already. Choose another name, or add --play.") from None
        except OSError as fault:
            raise BridgeError(f"Cannot write {path}: {fault.strerror}. Choose another place.") from None
        self._write({"format": FORMAT, "version": VERSION, "gestures": settings.model_dump()})
        self._shift = self._latest = self._completed = 0.0
        self._unwritten: Complete | None = None

    def add(self, event: CupEvent) -> Raw | None:
        """Returns the event on the recording's clock, which runs on across a reboot, if it is one we keep."""
        if not isinstance(event, Raw):
            return None
        if isinstance(event, Booted):
            self._write_complete()
            self._shift = self._latest - event.at
        time = round(time_of(event) + self._shift, 6)
        self._latest = max(self._latest, time)
        if isinstance(event, Complete):
            event = self._unwritten = Complete(time)
            if time - self._completed >= _COMPLETE_EVERY_S:
                self._write_complete()
        else:
            event = dataclasses.replace(event, at=time)
            self._write_event(event)
        return event

    def _write_complete(self) -> None:
        if self._unwritten:
            self._write_event(self._unwritten)
            self._completed, self._unwritten = self._unwritten.until, None

    def _write_event(self, event: Raw) -> None:
        self._write({"event": _NAMES[type(event)], **dataclasses.asdict(event)})

    def _write(self, line: dict[str, Any]) -> None:
        self._file.write(json.dumps(line) + "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._write_complete()
        self._file.close()


def load(path: Path) -> Recording:
    rows = _read(path).split("\n")
    lines = [(number, line) for number, line in enumerate(rows, 1) if line.strip()]
    settings = _header(path, lines[0][1] if lines else "")
    events: list[Raw] = []
    cut_short = False
    for number, line in lines[1:]:
        try:
            events.append(_event(json.loads(line)))
        except json.JSONDecodeError:
            if number < len(rows):  # Only a last line with no end is a crash's doing.
                raise BridgeError(f"{path}, line {number} is not JSON. Mend or delete that line.") from None
            cut_short = True
        except (ValueError, RecursionError) as fault:
            why = first_fault(fault) if isinstance(fault, ValidationError) else fault
            raise BridgeError(f"{path}, line {number}: {why}. Mend or delete that line.") from None
    if not events or not isinstance(events[0], Booted):
        raise BridgeError(f"{path} does not start with a cup's boot line. Record it again.")
    if not isinstance(events[-1], Complete):
        events.append(Complete(max(map(time_of, events))))
    return Recording(settings, events, cut_short)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:  # A pipe or a device has no size to ask for, and may have no end.
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise BridgeError(f"{path} is over {MOST_BYTES // 10**6} MB. Make a shorter recording.")
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except OSError as fault:
        raise BridgeError(f"Cannot read {path}: {fault.strerror}. Check the name.") from None
    except UnicodeDecodeError:
        raise BridgeError(f"{path} is not UTF-8 text. Give a file that `slamcup record` made.") from None


def _header(path: Path, line: str) -> GestureSettings:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise BridgeError(
            f"{path} is not a recording: its first line must be the one `slamcup record` wrote."
        )
    if str(header.get("version")) != str(VERSION):
        raise BridgeError(
            f"{path} has version {header.get('version')!r}, but we read {VERSION}. Upgrade Slamcup."
        )
    try:
        return GestureSettings.model_validate(header.get("gestures", {}))
    except ValidationError as faults:
        raise BridgeError(f"{path}, first line: {first_fault(faults)}.") from None


def _event(line: object) -> Raw:
    if not isinstance(line, dict) or str(line.get("event")) not in _READERS:
        raise ValueError('"event" must be boot, edge or complete')
    event: Raw = _READERS[line["event"]].validate_python(line)
    _SECONDS.validate_python(time_of(event))
    _SECONDS.validate_python(event.slack if isinstance(event, Edge) else 0)
    return event
