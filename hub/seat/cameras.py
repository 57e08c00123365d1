"""A hub's cameras. Each reads on its own thread, and hands over only what it has made of a frame."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from hub.seat.seat import TrayNews
from hub.seat.shown_dice import from_above
from hub.settings import SeatSettings
from vision.aim import Report, inspect_rig, inspect_tray
from vision.cameras import Exposure
from vision.dice import Frame
from vision.reader import Reader
from vision.tray import Tray, WantedThrow
from vision.watcher import DeckWatcher, Observation

AIM_FRAMES = 3
# With nothing wanted, a tray takes a frame this seldom, since decoding them is most of its cost.
IDLE_FRAME_S = 0.5
FIRST_FRAME_S = 5.0  # A camera that has only just been opened may take this long.


class _NewestFrames:
    """Those by which a camera's aim is judged."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=AIM_FRAMES)
        self._any = threading.Event()

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)
        self._any.set()

    def wait(self) -> list[Frame]:
        self._any.wait(FIRST_FRAME_S)
        return list(self._frames)


class DeckCamera:
    """The camera under one seat's deck."""

    def __init__(self, seat: SeatSettings, reader: Reader, tell: Callable[[str, Observation], None]) -> None:
        self.watcher = DeckWatcher(reader)
        self._seat, self._reader, self._tell = seat, reader, tell
        self._frames = _NewestFrames()

    def see(self, exposure: Exposure) -> None:
        self._frames.add(exposure.frame)
        self._tell(self._seat.name, self.watcher.feed(exposure))

    def inspect(self) -> Report:
        return inspect_rig(self._frames.wait(), self._reader, self._seat.cup_mm)


class TrayCamera:
    """The camera over one seat's tray, or over a tray that two seats share."""

    def __init__(self, seats: Sequence[str], reader: Reader, tell: Callable[[str, TrayNews], None]) -> None:
        self.seats = seats
        self._reader, self._tell = reader, tell
        self._tray = Tray(reader)
        self._frames = _NewestFrames()
        self._wanted: Mapping[str, WantedThrow] = {}
        self._busy = threading.Event()

    def want(self, throws: Mapping[str, WantedThrow]) -> None:
        """By seat. Safe to call from another thread."""
        self._wanted = throws
        if throws:
            self._busy.set()
        else:
            self._busy.clear()

    def see(self, exposure: Exposure) -> None:
        self._frames.add(exposure.frame)
        wanted = self._wanted
        report = self._tray.feed(exposure, list(wanted.values()))
        for seat in self.seats:
            news = TrayNews(advice=report.advice, nudged=report.nudged)
            if seat in wanted and (throw := report.throws.get(ask := wanted[seat].id)):
                news = TrayNews(ask, throw.put_as(from_above), throw.hint or news.advice, news.nudged)
            self._tell(seat, news)
        self._busy.wait(IDLE_FRAME_S)

    def inspect(self) -> Report:
        return inspect_tray(self._frames.wait(), self._reader)
