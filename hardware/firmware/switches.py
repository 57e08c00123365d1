"""Stamps each edge in a hard interrupt, so that no garbage collection or radio can delay the stamp."""

from time import ticks_diff, ticks_us

from machine import Pin
from talk import EdgeLog

# The stubs make ticks opaque. On a Pico they are integers below 2**30, which the line protocol relies on.


class Uptime:
    """`ticks_us` without its wrap, which comes every 18 minutes. Read it at least every 8."""

    def __init__(self) -> None:
        self._ticks = ticks_us()
        self._now: int = self._ticks  # type: ignore[assignment]

    def read(self) -> int:
        ticks = ticks_us()
        self._now, self._ticks = self._now + ticks_diff(ticks, self._ticks), ticks
        return self._now


class Switch:
    """Between a pin and ground. It is pulled up, so the RP2350's erratum E9 (pull-downs) cannot latch it."""

    def __init__(self, switch: int, number: int, edges: EdgeLog) -> None:
        self._closed_kind = switch + 1
        self._edges = edges
        self._pin = Pin(number, Pin.IN, Pin.PULL_UP)
        self._pin.irq(self._moved, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def closed(self) -> bool:
        return not self._pin.value()

    def _moved(self, pin: Pin) -> None:
        """A hard interrupt: it must allocate nothing."""
        self._edges.add(ticks_us(), self._closed_kind - pin.value())  # type: ignore[arg-type]
