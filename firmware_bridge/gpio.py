"""A cup whose switches are wired to the hub's own pins."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from gpiozero import LED, Factory, InputDevice

from firmware_bridge.cup import Clock, Deliver, Lamp
from firmware_bridge.errors import BridgeError
from firmware_bridge.events import Booted, Complete, Connected, Edge, Switch
from firmware_bridge.settings import GpioSettings
from firmware_bridge.timing import LinkTiming

DELIVERY_S = 0.002  # lgpio holds an edge for about 0.5 ms, and then its thread has to wake.
HOP_S = 0.025  # The longest that a landing cup bounces clear of the plate.
EAGER_S = 0.2  # After the contact moves, report without pause for this long.
_STALE_S = 60.0  # A stamp this old is from another clock.
_BLINK_S = {Lamp.FIRST: 0.06, Lamp.HIT: 0.4}


class _Wire:
    """One switch, between a pulled-up pin and ground."""

    def __init__(self, switch: Switch, pin: Any, moved: Callable[["_Wire", bool, float], None]) -> None:
        self.switch = switch
        self._pin = pin
        self._moved = moved
        self.closed = False  # As far as the edges handed over say.
        self.last_edge = float("-inf")
        self.unexplained_since: float | None = None

    def listen(self) -> None:
        # No bounce_time: it would drop short closures and stamp the last bounce instead of the first.
        self._pin.edges = "both"
        self._pin.when_changed = self._changed  # gpiozero holds this weakly, so the cup keeps the wire.

    def read(self) -> bool:
        return not self._pin.state

    def _changed(self, stamp: float, level: int) -> None:
        self._moved(self, not level, stamp)


class GpioCup:
    """Hands over edges with the kernel's stamps, which are on the hub's clock already."""

    def __init__(
        self, settings: GpioSettings, deliver: Deliver, clock: Clock, pins: Factory, timing: LinkTiming
    ) -> None:
        self._timing = timing
        self._deliver = deliver
        self._clock = clock
        self._lock = threading.Lock()
        self._wake = threading.Event()
        self._closed = False
        self._gestures = settings.gestures
        self._showing = Lamp.OFF
        self._lamp_lock = threading.Lock()
        with contextlib.ExitStack() as devices, self._lock:

            def claim(kind: type, number: int, **options: bool) -> Any:
                return devices.enter_context(_claim(kind, number, pins, options))

            numbers = {Switch.CONTACT: settings.contact_pin, Switch.TILT: settings.tilt_pin}
            self._wires = [
                _Wire(switch, claim(InputDevice, number, pull_up=True).pin, self._moved)
                for switch, number in numbers.items()
                if number is not None
            ]
            self._led = None if settings.lamp_pin is None else claim(LED, settings.lamp_pin)
            self._complete = clock()
            self._hurry_until = self._complete  # We report without pause until we are complete past this.
            for wire in self._wires:
                wire.listen()
                wire.closed = wire.read()
            levels = {wire.switch: wire.closed for wire in self._wires}
            deliver(Connected())
            deliver(
                Booted(secrets.token_hex(4), self._complete, levels[Switch.CONTACT], levels.get(Switch.TILT))
            )
            self._devices = devices.pop_all()
        self._reporter = threading.Thread(target=self._keep_reporting, name="gpio cup", daemon=True)
        self._reporter.start()

    def lamp(self, lamp: Lamp) -> None:
        with self._lamp_lock:
            if self._led is None or self._closed or lamp == self._showing:
                return
            self._showing = lamp
            if lamp in _BLINK_S:
                self._led.blink(_BLINK_S[lamp], _BLINK_S[lamp])
            else:
                self._led.value = lamp == Lamp.READY

    def ask_complete(self) -> None:
        self._hurry_until = max(self._hurry_until, self._clock())
        self._wake.set()

    def close(self) -> None:
        with self._lock, self._lamp_lock:
            self._closed = True
        self._wake.set()
        self._reporter.join()
        self._devices.close()

    def _moved(self, wire: _Wire, closed: bool, stamp: float) -> None:
        """Runs on the one thread that serves every pin, which an exception would end for good."""
        with self._lock:
            if self._closed:
                return
            now = self._clock()
            if now - _STALE_S < stamp <= now + DELIVERY_S:
                self._hand_over(wire, Edge(wire.switch, closed, stamp))
            else:  # Old kernels stamp with the time of day.
                self._hand_over(wire, Edge(wire.switch, closed, now, slack=now - self._complete))

    def _hand_over(self, wire: _Wire, edge: Edge) -> None:
        wire.closed, wire.last_edge, wire.unexplained_since = edge.closed, edge.at, None
        self._deliver(edge)
        if wire.switch is Switch.CONTACT:
            self._hurry_until = max(self._hurry_until, edge.at + EAGER_S)
            self._wake.set()

    def _keep_reporting(self) -> None:
        while not self._closed:
            self._wake.clear()
            if self._report() and self._complete > self._hurry_until:
                self._wake.wait(self._timing.gpio_heartbeat_s)

    def _report(self) -> bool:
        """Claims completeness only if the pins themselves show no edge still on its way.

        The pause gives the edges' thread its turn, however long the whole process was held up. A rim
        that reads free may be in mid-hop with its first touch undelivered, so then we claim less.
        That delays no call, since a rival's slam takes longer than a hop to be confirmed.
        """
        moment = self._clock()
        before = [wire.read() for wire in self._wires]
        time.sleep(DELIVERY_S)
        with self._lock:
            if not self._gestures.is_active(Switch.CONTACT, self._wires[0].closed):
                moment -= HOP_S
            vouched = [self._vouch(*pair, moment) for pair in zip(self._wires, before, strict=True)]
            if all(vouched) and moment > self._complete:
                self._complete = moment
                self._deliver(Complete(moment))
            return all(vouched)

    def _vouch(self, wire: _Wire, before: bool, moment: float) -> bool:
        """Whether all its edges before `moment` have been delivered. One that never comes is made up."""
        if wire.last_edge >= moment:  # A pin's edges come in order, so the earlier ones are all here.
            return True
        level = wire.read()
        if level == wire.closed:
            wire.unexplained_since = None
            return before == level
        if wire.unexplained_since is None:
            wire.unexplained_since = self._clock()
        elif moment - wire.unexplained_since > self._timing.lost_edge_s:
            seen = wire.unexplained_since
            self._hand_over(wire, Edge(wire.switch, level, seen, slack=seen - self._complete))
        return False


def _claim(kind: type, number: int, pins: Factory, options: dict[str, bool]) -> Any:
    try:
        return kind(number, pin_factory=pins, **options)
    except Exception as fault:  # lgpio's errors share no narrower base with gpiozero's.
        raise BridgeError(
            f"Cannot use GPIO{number} ({fault}). Stop the program or turn off the interface that holds "
            "it, or move that wire to a free pin and change the settings."
        ) from fault
