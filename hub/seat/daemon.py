"""Runs a hub's seats on the loop. The threads of cups, cameras and MQTT only hand over."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from firmware_bridge import Bridge, Clock, Cup
from hub.errors import HubError
from hub.seat.cameras import DeckCamera, TrayCamera
from hub.seat.group import Output, PollCup, SeatGroup, SetLamp
from hub.seat.requests import InspectCamera, refusal
from hub.settings import SeatSettings, Settings
from rules.ids import fresh_id
from rules.wire.connection import Broker, Connection
from rules.wire.message import BadMessageError, Status, decode
from rules.wire.seats import SAME_NAME, TO_HUB, Pulse, Response, Slam
from rules.wire.topics import Topics
from vision.cameras import Camera, CameraFeed, CameraSettings, open_camera
from vision.errors import VisionError
from vision.reader import Reader

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardware:
    """A Pi's own, unless others are given. Pins and cameras must stamp with `clock`."""

    clock: Clock = time.perf_counter
    pin_factory: Any = None
    open_camera: Callable[[CameraSettings], Camera] = open_camera


class Daemon:
    """Entering it opens the hardware and joins the broker, or raises one error that says what is missing."""

    def __init__(self, settings: Settings, hardware: Hardware | None = None) -> None:
        if not settings.seats:
            raise HubError(
                "This hub has no seats. Write its settings with `slamcup init`, name a file with --settings, "
                "or try it with no Pi: `slamcup hub --simulate`."
            )
        self._settings = settings
        self._hardware = hardware or Hardware()
        self._clock = self._hardware.clock
        self._topics = Topics(settings.table)
        self._boot = fresh_id()
        self._cups: dict[str, Cup] = {}
        self._decks: dict[str, DeckCamera] = {}
        self._trays: dict[str, TrayCamera] = {}
        self._faults: dict[str, tuple[str, ...]] = {}
        self._aims: dict[str, asyncio.Task[None]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._running = self._joined = False
        self._exits = AsyncExitStack()

    async def __aenter__(self) -> Self:
        settings = self._settings
        self._loop = asyncio.get_running_loop()
        reader = await asyncio.to_thread(Reader) if any(seat.camera for seat in settings.seats) else None
        self._group = SeatGroup(settings.seats, self._boot, self._clock())
        self._connection = Connection(
            settings.broker or Broker(),
            [self._topics.to_hub(settings.hub, "+")],
            self._on_mqtt,
            status=(self._topics.from_hub(settings.hub, Status.channel), self._boot),
            on_connect=self._on_connect,
        )
        self._running = True
        try:
            bridge = self._exits.enter_context(Bridge(self._clock, self._hardware.pin_factory))
            for seat in settings.seats:
                if seat.cup:
                    hear_cup = partial(self._hand_over, self._group.hear_cup, seat.name)
                    self._cups[seat.name] = bridge.open(seat.cup, hear_cup)
                if seat.camera and reader and seat.name not in self._trays:
                    self._open_camera(seat, seat.camera, reader)
            await self._exits.enter_async_context(self._connection)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._running = False
        for pending in (self._timer, *self._aims.values()):
            if pending:
                pending.cancel()
        await self._exits.aclose()

    def _open_camera(self, seat: SeatSettings, camera: CameraSettings, reader: Reader) -> None:
        names = [it.name for it in self._settings.seats if it.camera and it.camera.device == camera.device]
        watching: DeckCamera | TrayCamera
        if seat.tray:
            watching = TrayCamera(names, reader, partial(self._hand_over, self._group.see_tray))
            self._trays |= dict.fromkeys(names, watching)
        else:
            watching = DeckCamera(seat, reader, partial(self._hand_over, self._group.see))
            self._decks[seat.name] = watching

        def on_fault(fault: str | None) -> None:
            for name in names if fault else ():
                self._hand_over(self._group.lose_camera, name, fault)

        opener = partial(self._hardware.open_camera, camera)
        self._exits.enter_context(CameraFeed(opener, watching.see, on_fault))

    def _hand_over(self, step: Callable[..., list[Output]], *args: object) -> None:
        self._loop.call_soon_threadsafe(self._step, step, *args)

    def _on_connect(self) -> None:
        if self._joined:
            log.warning("The link to the broker broke, and is up again.")
        self._joined = True
        self._step(self._group.tick)

    def _on_mqtt(self, topic: str, payload: bytes, _received: float) -> None:
        try:
            message = decode(TO_HUB, topic.rpartition("/")[2], payload)
        except BadMessageError as fault:
            log.debug("Ignoring a message: %s", fault)
        else:
            was_refused = self._group.refused
            self._step(self._group.receive, message)
            if self._group.refused and not was_refused:
                advice = "Stop this one, and pair it again or give it another name with --name"
                log.warning(
                    "%s, %s, so the table refuses this one. %s.", SAME_NAME, self._settings.hub, advice
                )

    def _step(self, step: Callable[..., list[Output]], *args: object) -> None:
        if not self._running:
            return
        for output in step(*args, self._clock()):
            self._carry_out(output)
        for tray in self._trays.values():
            tray.want(self._group.wanted(tray.seats))
        if self._timer:
            self._timer.cancel()
        now = self._clock()
        self._timer = self._loop.call_later(self._group.deadline(now) - now, self._step, self._group.tick)

    def _carry_out(self, output: Output) -> None:
        match output:
            case SetLamp(seat, lamp):
                if seat in self._cups:
                    self._cups[seat].lamp(lamp)
            case PollCup(seat):
                self._cups[seat].ask_complete()
            case InspectCamera(seat, request) if seat in self._aims:
                self._carry_out(refusal(request, HubError("That camera is being looked at. Ask again.")))
            case InspectCamera():
                self._aims[output.seat] = asyncio.create_task(self._aim(output))
            case _:
                self._connection.publish(self._topics.from_hub(self._settings.hub, output.channel), output)
        if isinstance(output, Slam) and output.seat in self._decks:
            self._decks[output.seat].watcher.discard_before(output.latest)
        elif isinstance(output, Pulse) and self._joined:  # Until then, cups are still greeting.
            self._log_faults(output)

    async def _aim(self, aim: InspectCamera) -> None:
        camera = self._decks.get(aim.seat) or self._trays[aim.seat]
        try:
            report = await asyncio.to_thread(camera.inspect)
            self._carry_out(Response(id=aim.request, result=report.model_dump(mode="json")))
        except VisionError as fault:
            self._carry_out(refusal(aim.request, fault))
        finally:
            del self._aims[aim.seat]

    def _log_faults(self, pulse: Pulse) -> None:
        for report in pulse.seats:
            if report.faults != self._faults.get(report.seat, ()):
                self._faults[report.seat] = report.faults
                log.warning("Seat %s: %s", report.seat, " ".join(report.faults) or "All is well again.")
