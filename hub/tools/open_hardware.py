"""Cups and cameras, open and watched, for tools that ask a person to move them."""

import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Self

from firmware_bridge import Booted, Bridge, CupEvent, CupSettings, Edge, Gesture, Recogniser, Switch
from hub.seat.cameras import AIM_FRAMES
from hub.seat.switches import CupSwitches
from hub.tools.limits import ToolLimits
from vision.cameras import CameraFeed, CameraSettings, Exposure, open_camera
from vision.dice import Frame
from vision.reader import Reader
from vision.watcher import DeckWatcher, Observation

LOOK_S = 4.0
_GLANCE_S = 0.01


def wait_for(happened: Callable[[], object], seconds: float) -> bool:
    give_up = time.perf_counter() + seconds
    while not happened():
        if time.perf_counter() >= give_up:
            return False
        time.sleep(_GLANCE_S)
    return True


class LiveCup:
    """What a cup's switches have done so far. The cup's thread writes it, and the tool's thread reads it."""

    def __init__(self, settings: CupSettings, tap: Callable[[CupEvent], object]) -> None:
        self.settings = settings
        self.switches = CupSwitches(settings)
        self.closed: dict[Switch, bool] = {}
        self.edges: Counter[Switch] = Counter()
        self.gestures: list[Gesture] = []
        self.unstamped = 0
        self._recogniser = Recogniser(settings.gestures)
        self._tap = tap

    def hear(self, event: CupEvent) -> None:
        self._tap(event)
        match event:
            case Booted(contact=contact, tilt=tilt):
                self.closed = {Switch.CONTACT: contact} | ({} if tilt is None else {Switch.TILT: tilt})
            case Edge(switch, closed, _, slack):
                self.closed = self.closed | {switch: closed}
                self.edges[switch] += 1
                self.unstamped += slack > 0
        self.gestures += self._recogniser.feed(event)
        self.switches.feed(event, time.perf_counter())

    def is_active(self, switch: Switch) -> bool:
        return self.settings.gestures.is_active(switch, self.closed[switch])

    def count(self, kind: type[Gesture]) -> int:
        return sum(isinstance(gesture, kind) for gesture in self.gestures)


class LiveCamera:
    """What a deck's or a tray's camera sees. Its own thread writes that, and the tool's thread reads it."""

    def __init__(self, settings: CameraSettings, reader: Reader) -> None:
        self.settings = settings
        self.frames: deque[Frame] = deque(maxlen=AIM_FRAMES)
        self.frames_seen = self.landings = 0
        self.observed: Observation | None = None
        self.fault: str | None = None
        self._watcher = DeckWatcher(reader)

    def see(self, exposure: Exposure) -> None:
        self.frames.append(exposure.frame)
        if self.settings.view == "below":  # From above, a cup's outside could be taken for its inside.
            before, self.observed = self.observed, self._watcher.feed(exposure)
            self.landings += bool(before and not before.cup and self.observed.cup)
        self.frames_seen += 1

    def lose(self, fault: str | None) -> None:
        self.fault = fault
        if fault:
            self.observed = None

    @property
    def sees_cup(self) -> bool:
        return bool((observed := self.observed) and observed.cup)


class OpenHardware:
    """All that it opens runs together, as under a hub, until it is closed."""

    def __init__(self, limits: ToolLimits) -> None:
        self.limits = limits
        self._opened = ExitStack()
        self._bridge = self._opened.enter_context(Bridge())
        self._cameras: dict[str, LiveCamera] = {}

    @cached_property
    def reader(self) -> Reader:
        return Reader()

    def watch_cup(self, settings: CupSettings, tap: Callable[[CupEvent], object] = lambda _: None) -> LiveCup:
        cup = LiveCup(settings, tap)
        self._bridge.open(settings, cup.hear)
        return cup

    def watch_camera(self, settings: CameraSettings) -> LiveCamera:
        """Two seats that share a tray get the one camera."""
        if settings.half is None or settings.device not in self._cameras:
            live = LiveCamera(settings, self.reader)
            self._opened.enter_context(CameraFeed(partial(open_camera, settings), live.see, live.lose))
            self._cameras[settings.device] = live
        return self._cameras[settings.device]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()
