"""Plays a cup's motions into gpiozero's mock pins."""

import bisect
import threading
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from firmware_bridge import Clock, Edge, GpioSettings, Switch
from hub.sim.motions import Motion

_PI_5 = "c04170"


class _ScriptedPin(MockPin):  # type: ignore[misc]
    """Like a real pin, its level changes on time even if the news of the edge comes late."""

    def __init__(self, factory: Any, info: Any) -> None:
        self.switches: MockSwitches | None = None
        super().__init__(factory, info)

    def _get_state(self) -> bool:
        level = self.switches.level_of(self) if self.switches else None
        return bool(self._state) if level is None else level

    def announce(self, edge: Edge) -> None:
        self._state = not edge.closed
        if when_changed := self.when_changed:
            when_changed(edge.at, self._state)


class MockSwitches:
    """One hub's header. Give `pin_factory` to its Bridge, and the same `clock`."""

    def __init__(self, clock: Clock) -> None:
        self.pin_factory = MockFactory(_PI_5, pin_class=_ScriptedPin)
        self._clock = clock
        self._script: list[tuple[Edge, _ScriptedPin]] = []
        self._changed = threading.Condition()
        self._player: threading.Thread | None = None

    def play(self, cup: GpioSettings, motion: Motion) -> None:
        """Returns at once. The motion's times are on the hub's clock, and should still lie ahead."""
        numbers = {Switch.CONTACT: cup.contact_pin, Switch.TILT: cup.tilt_pin}
        pins = {switch: self.pin_factory.pin(number) for switch, number in numbers.items() if number}
        with self._changed:
            for pin in pins.values():
                pin.switches = self
            for edge in motion.edges:
                if edge.switch in pins:
                    bisect.insort(self._script, (edge, pins[edge.switch]), key=lambda step: step[0].at)
            self._changed.notify()
            if self._player is None:
                self._player = threading.Thread(target=self._keep_playing, name="mock pins", daemon=True)
                self._player.start()

    def level_of(self, pin: _ScriptedPin) -> bool | None:
        """The level left by edges that are due but not yet announced, if there are any."""
        with self._changed:
            due = bisect.bisect_right(self._script, self._clock(), key=lambda step: step[0].at)
            return next((not edge.closed for edge, on in reversed(self._script[:due]) if on is pin), None)

    def _keep_playing(self) -> None:
        while step := self._next_due():
            step[1].announce(step[0])
            with self._changed:
                self._script.remove(step)

    def _next_due(self) -> tuple[Edge, _ScriptedPin] | None:
        with self._changed:
            while self._script and (wait := self._script[0][0].at - self._clock()) > 0:
                self._changed.wait(wait)
            if self._script:
                return self._script[0]
            self._player = None
            return None
