"""A cup's switches, as seen on the hub's clock."""

import math

from firmware_bridge import (
    Battery,
    Booted,
    Complete,
    Connected,
    CupEvent,
    CupProbe,
    CupSettings,
    Edge,
    Lost,
    Rattle,
    Recogniser,
    Slam,
    Switch,
    Upright,
)
from rules.wire.clock import ClockBound, Interval

# No swing of a rattle keeps the ball at one end for this long.
STEADY_S = 0.15
# A ball switch can go on reading upright for this long after its cup has landed.
BALL_LAG_S = 0.1
LIPO_VOLTS = (3.3, 4.2)


class CupSwitches:
    """Turns one cup's edges into slams, rattles and how far it is complete, on the hub's clock."""

    def __init__(self, settings: CupSettings) -> None:
        self._recogniser = Recogniser(settings.gestures)
        self._steady_s = max(STEADY_S, settings.gestures.upright_ms / 1000)
        self._bound = None if settings.link == "gpio" else ClockBound()
        self._booted = False
        self._cup_until = self._cup_tilted_at = -math.inf  # On the cup's clock.
        self.fault: str | None = "The cup has not answered yet."
        self.battery: float | None = None
        self.heard_until = -math.inf  # Every edge before this has come.
        self.complete = -math.inf  # No slam still to come is timed before this.
        self.rattled_at = self.upright_at = -math.inf

    @property
    def works(self) -> bool:
        return self._booted and self.fault is None and (self._bound is None or self._bound.known)

    @property
    def bound_ms(self) -> float | None:
        return round(self._bound.width * 1000, 2) if self._bound and self._bound.known else None

    @property
    def has_tilt(self) -> bool:
        return self._recogniser.has_tilt

    @property
    def touching(self) -> bool:
        return self._recogniser.touching

    @property
    def upright(self) -> bool:
        return self._recogniser.upright

    @property
    def could_be_down(self) -> bool:
        """Whether the tilt switch, if there is one, has come to rest with the mouth down."""
        steady = self._cup_until - self._cup_tilted_at >= self._steady_s
        return not self.has_tilt or (steady and not self.upright)

    @property
    def in_the_air_until(self) -> float:
        """The cup had not landed by this time, going by its switches alone.

        A finger on the rim would hide a landing from the contact, and then only the tilt can tell.
        """
        held = self.touching and self._recogniser.complete_until >= self._cup_until
        if not held:
            return self.complete
        return (self.complete if self.upright else self.rattled_at) - BALL_LAG_S

    def feed(self, event: CupEvent, now: float) -> list[Interval]:
        """Returns the closures that this event proves to be slams."""
        self._note(event)
        closures = []
        for gesture in self._recogniser.feed(event):
            match gesture:
                case Slam(at, slack):
                    closures.append(Interval(self._to_hub(at - slack, now)[0], self._to_hub(at, now)[1]))
                case Rattle(at):
                    self.rattled_at = self._to_hub(at, now).earliest
                case Upright():
                    self.upright_at = now
        if isinstance(event, Complete):
            self._cup_until = max(self._cup_until, event.until)
            self.heard_until = self._to_hub(self._cup_until, now).earliest
            self.complete = self._to_hub(self._recogniser.complete_until, now).earliest
        return closures

    def _note(self, event: CupEvent) -> None:
        match event:
            case Edge(Switch.TILT, _, at):
                self._cup_tilted_at = at
            case Booted():
                self._booted, self.fault = True, None
                self._cup_until = self._cup_tilted_at = event.at
                if self._bound:
                    self._bound.reset()
            case CupProbe(sent, cup_time, received) if self._bound:
                self._bound.add(sent, cup_time, received)
            case Connected():
                self.fault = None
            case Lost(reason):
                self.fault = reason
            case Battery(volts):
                empty, full = LIPO_VOLTS
                self.battery = round(min(max((volts - empty) / (full - empty), 0), 1), 1)

    def _to_hub(self, cup_time: float, now: float) -> Interval:
        if self._bound is None:
            return Interval(cup_time, cup_time)
        return self._bound.to_ours(cup_time) if self._bound.known else Interval(-math.inf, now)
