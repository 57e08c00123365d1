"""Stamps each edge in a hard interrupt, so that no garbage collection or radio can delay the stamp."""

from array import array
from time import ticks_diff, ticks_us

from machine import Pin

RING = 512  # A power of two.
FLUTTER_US = 200
KEEP_EVERY_US = 1000


class Uptime:
    """Microseconds since boot. `ticks_us` wraps every 18 minutes, so read this at least every 8."""

    def __init__(self):
        self._ticks = ticks_us()
        self._now = 0

    def read(self):
        ticks = ticks_us()
        self._now, self._ticks = self.of(ticks), ticks
        return self._now

    def of(self, ticks):
        return self._now + ticks_diff(ticks, self._ticks)


class Switch:
    """Between a pin and ground. The interrupt moves only the ring's head, and the main loop only its tail."""

    def __init__(self, name, number):
        self._name = name
        self._stamps = array("i", (0 for _ in range(RING)))
        self._levels = bytearray(RING)
        self._head = self._tail = 0
        self._overflowed = False
        self._kept_at = 0
        self._pin = Pin(number, Pin.IN, Pin.PULL_UP)
        self._pin.irq(self._moved, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def closed(self):
        return not self._pin.value()

    def _moved(self, pin):
        """A hard interrupt: it must allocate nothing."""
        stamp = ticks_us()
        after = (self._head + 1) & (RING - 1)
        if after == self._tail:
            self._overflowed = True
        else:
            self._stamps[self._head] = stamp
            self._levels[self._head] = pin.value()
            self._head = after

    def collect(self, uptime, talk):
        """Passes on the edges so far. Of a fast flutter it keeps both ends, and one a millisecond."""
        head, slot = self._head, self._tail
        while slot != head:
            after = (slot + 1) & (RING - 1)
            at = uptime.of(self._stamps[slot])
            flutters = after != head and ticks_diff(self._stamps[after], self._stamps[slot]) < FLUTTER_US
            if not flutters or at - self._kept_at >= KEEP_EVERY_US:
                talk.edge(self._name, not self._levels[slot], at)
                self._kept_at = at
            slot = after
        self._tail = slot
        if self._overflowed:
            self._overflowed = False
            now = uptime.of(ticks_us())
            talk.edge(self._name, self.closed(), now, max(0, now - self._kept_at))
