"""Turns raw edges into gestures. It does no I/O and reads no clock.

Time passes only when the cup says that it is complete: until then an edge may still be on its way.
A *closure* is a run of contact with no opening as long as `bounce_ms`. It becomes a slam once the
contact has been closed for `hold_ms` of it and the cup inverted for `inverted_ms` of it. Both are
sums, so a bouncing rim or a chattering ball delays the slam only by the time that it wastes.
Contacts that chatter are pressed, so a very short opening counts too, up to the closing before it.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from firmware_bridge.events import (
    Booted,
    Complete,
    CupEvent,
    Edge,
    Gesture,
    Lift,
    Rattle,
    Slam,
    Switch,
    Upright,
)
from firmware_bridge.settings import GestureSettings

_CHATTER_S = 0.002  # Too short for the rim to have left the plate and come back.
_Timer = tuple[float, Callable[[], None]]


@dataclass(slots=True)
class _Closure:
    """A closure that may yet prove to be a slam."""

    at: float
    slack: float
    pressed_for: float = 0.0
    inverted_for: float = 0.0
    last_press: float = 0.0


class Recogniser:
    """Follows one cup. Feed it every event; it ignores those that say nothing of the switches."""

    def __init__(self, settings: GestureSettings | None = None) -> None:
        self._settings = settings or GestureSettings()
        self._gestures: list[Gesture] = []
        self._start(Booted("", -math.inf, self._settings.contact_closed_when == "released", None))

    def _start(self, boot: Booted) -> None:
        self._now = boot.at
        self._waiting: list[Edge] = []
        self._has_tilt = boot.tilt is not None
        self._pressed = self._settings.is_active(Switch.CONTACT, boot.contact)
        self._inverted = boot.tilt is None or self._settings.is_active(Switch.TILT, boot.tilt)
        self._contact_since = self._tilt_since = boot.at
        self._closure: _Closure | None = None
        self._held = self._pressed  # Closed, but no slam: nobody saw it begin, or the cup was upright.
        self._slammed = False
        self._upright = False
        self._swings: deque[float] = deque(maxlen=self._settings.rattle_swings)

    @property
    def has_tilt(self) -> bool:
        """Without a tilt switch there is no rattle and no upright, and any lasting closure is a slam."""
        return self._has_tilt

    @property
    def upright(self) -> bool:
        return self._upright

    @property
    def touching(self) -> bool:
        """Whether something is on the rim, slam or not, bounces aside."""
        return self._slammed or self._held or self._closure is not None

    @property
    def complete_until(self) -> float:
        """No slam still to come is timed before this."""
        return self._closure.at - self._closure.slack if self._closure else self._now

    @property
    def deadline(self) -> float | None:
        """When a `Complete` would next decide something, if no edge comes first."""
        times = [edge.at for edge in self._waiting] + [due for due, _ in self._timers()]
        return min(times, default=None)

    def feed(self, event: CupEvent) -> list[Gesture]:
        match event:
            case Booted():
                self._start(event)
            case Edge():
                self._waiting.append(event)
            case Complete(until):
                due = [edge for edge in self._waiting if edge.at <= until]
                self._waiting = [edge for edge in self._waiting if edge.at > until]
                for edge in sorted(due, key=lambda edge: edge.at):
                    self._run_until(edge.at)
                    if edge.switch is Switch.CONTACT:
                        self._contact_moved(edge)
                    elif self._has_tilt:
                        self._tilt_moved(edge)
                self._run_until(until)
        gestures, self._gestures = self._gestures, []
        return gestures

    def _contact_moved(self, edge: Edge) -> None:
        # A repeated level is a pulse too short to be read, so even "open" can be a first edge.
        if not self.touching:
            self._closure = _Closure(edge.at, edge.slack)
        elif self._closure:
            spell = self._now - self._contact_since
            if not self._pressed and spell < _CHATTER_S:
                self._closure.pressed_for += min(spell, self._closure.last_press)
            self._closure.last_press = self._pressed * spell
        self._pressed = self._settings.is_active(Switch.CONTACT, edge.closed)
        self._contact_since = self._now

    def _tilt_moved(self, edge: Edge) -> None:
        inverted = self._settings.is_active(Switch.TILT, edge.closed)
        if inverted == self._inverted:
            return
        if not inverted and self._now - self._tilt_since >= self._settings.swing_ms / 1000:
            self._swung()
        self._inverted, self._tilt_since, self._upright = inverted, self._now, False

    def _swung(self) -> None:
        self._swings.append(self._now)
        enough = len(self._swings) == self._settings.rattle_swings
        if enough and self._now - self._swings[0] <= self._settings.rattle_ms / 1000:
            self._swings.clear()
            self._gestures.append(Rattle(self._now))

    def _run_until(self, until: float) -> None:
        while timers := [timer for timer in self._timers() if timer[0] <= until]:
            due, action = min(timers, key=lambda timer: timer[0])
            self._pass_to(due)
            action()
        self._pass_to(until)

    def _pass_to(self, time: float) -> None:
        if time <= self._now:
            return
        if self._closure:
            self._closure.pressed_for += self._pressed * (time - self._now)
            self._closure.inverted_for += self._inverted * (time - self._now)
        self._now = time

    def _timers(self) -> list[_Timer]:
        """What will happen, and when, if both switches stay as they are."""
        settings = self._settings
        timers = self._closure_timers(self._closure) if self._closure else []
        if not self._pressed and self.touching:
            open_ms = settings.lift_ms if self._slammed else settings.bounce_ms
            timers.append((self._contact_since + open_ms / 1000, self._release))
        if not self._inverted and not self._upright:
            timers.append((self._tilt_since + settings.upright_ms / 1000, self._stand))
        return timers

    def _closure_timers(self, closure: _Closure) -> list[_Timer]:
        to_hold = self._settings.hold_ms / 1000 - closure.pressed_for
        to_invert = self._settings.inverted_ms / 1000 - closure.inverted_for if self._has_tilt else 0.0
        timers: list[_Timer] = [(closure.at + self._settings.settle_ms / 1000, self._give_up)]
        if self._pressed and (self._inverted or to_invert <= 0):
            timers.append((self._now + max(to_hold, to_invert, 0.0), self._slam))
        return timers

    def _slam(self) -> None:
        assert self._closure
        self._gestures.append(Slam(self._closure.at, self._closure.slack))
        self._closure, self._slammed = None, True

    def _give_up(self) -> None:
        """The closure had its time. A steady one is a hand on the rim; a string of blips was noise."""
        assert self._closure
        closure, self._closure = self._closure, None
        pressed_for = self._now - self._contact_since
        if closure.pressed_for >= self._settings.hold_ms / 1000 or self._contact_since <= closure.at:
            self._held = True
        elif self._pressed:
            self._closure = _Closure(self._contact_since, 0.0, pressed_for)

    def _release(self) -> None:
        if self._slammed:
            self._gestures.append(Lift(self._contact_since))
        self._closure, self._held, self._slammed = None, False, False

    def _stand(self) -> None:
        self._upright = True
        self._gestures.append(Upright(self._now))
