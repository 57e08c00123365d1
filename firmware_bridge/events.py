"""What a cup tells its hub, and the gestures that we make of it.

Every time is in float seconds on the cup's own clock, except the two hub times of a `Probe`.
"""

from dataclasses import dataclass
from enum import StrEnum


class Switch(StrEnum):
    CONTACT = "contact"
    TILT = "tilt"


@dataclass(frozen=True, slots=True)
class Booted:
    """A new timeline starts: forget the cup's clock and its earlier edges.

    It comes before any other timed event, and says which switches were closed. `tilt` is None
    if the cup has no tilt switch.
    """

    boot: str
    at: float
    contact: bool
    tilt: bool | None


@dataclass(frozen=True, slots=True)
class Edge:
    """A switch made or broke its circuit. An edge that lost its stamp came up to `slack` before `at`."""

    switch: Switch
    closed: bool
    at: float
    slack: float = 0.0


@dataclass(frozen=True, slots=True)
class Complete:
    """Every edge up to this time has been handed over."""

    until: float


@dataclass(frozen=True, slots=True)
class CupProbe:
    """The cup's clock read `cup_time` at some moment between the hub's `sent` and `received`."""

    sent: float
    cup_time: float
    received: float


@dataclass(frozen=True, slots=True)
class Connected:
    """The link is up. Unless the cup has rebooted, the edges of an outage follow."""


@dataclass(frozen=True, slots=True)
class Lost:
    """The link is down, and we keep trying. The reason says what a person can do."""

    reason: str


@dataclass(frozen=True, slots=True)
class Battery:
    volts: float


CupEvent = Booted | Edge | Complete | CupProbe | Connected | Lost | Battery


@dataclass(frozen=True, slots=True)
class Rattle:
    """The cup is being shaken. It repeats while the shaking lasts."""

    at: float


@dataclass(frozen=True, slots=True)
class Upright:
    """The cup has come to rest with its mouth up."""

    at: float


@dataclass(frozen=True, slots=True)
class Slam:
    """The rim came down, mouth first, and stayed. Its first edge lies in [at - slack, at]."""

    at: float
    slack: float = 0.0


@dataclass(frozen=True, slots=True)
class Lift:
    """The rim of a slammed cup came up at this time, and stayed up."""

    at: float


Gesture = Rattle | Upright | Slam | Lift
