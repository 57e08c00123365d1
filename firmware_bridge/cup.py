"""The one interface to a cup, however it is linked."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol

from firmware_bridge.events import CupEvent

Clock = Callable[[], float]
"""The hub's monotonic clock, in seconds."""

Deliver = Callable[[CupEvent], None]
"""Called from a cup's threads, one event at a time and in order. It should only enqueue."""


class Lamp(StrEnum):
    OFF = "off"
    READY = "ready"
    FIRST = "first"
    HIT = "hit"


class Cup(Protocol):
    """No method blocks, except `close`, and any thread may call them."""

    def lamp(self, lamp: Lamp) -> None:
        """Shows this until told otherwise, across outages too."""

    def ask_complete(self) -> None:
        """Asks for a `Complete` that reaches past this moment."""

    def close(self) -> None: ...
