"""The Pico's pins, for MicroPython's unix port.

A test writes "MICROSECONDS PIN LEVEL" lines, on the host's monotonic clock, to the pipe `edges`.
An edge interrupts as soon as it is due and the firmware next looks at the time, with the heap locked.
"""

# MicroPython has no pathlib.
# ruff: noqa: PTH104, PTH123, PTH208, SIM115

import os
import select
import sys
import time

import micropython

_pins = {}
_script = []
_poller = select.poll()
if "edges" in os.listdir():
    _pipe = open("edges", "r+b")
    _poller.register(_pipe, select.POLLIN)


def _note(name, text):
    with open(name + ".new", "w") as file:
        file.write(text)
    os.rename(name + ".new", name)


class Pin:
    IN, OUT, PULL_UP, IRQ_FALLING, IRQ_RISING = 0, 1, 1, 4, 8

    def __init__(self, number, mode, pull=None):
        self._number, self._level, self._handler = number, int(pull == Pin.PULL_UP), None
        _pins[number] = self

    def irq(self, handler, trigger, hard=False):
        assert hard
        assert trigger == Pin.IRQ_FALLING | Pin.IRQ_RISING
        self._handler = handler

    def value(self, level=None):
        if level is not None and int(level) != self._level:
            self._level = int(level)
            _note(f"pin{self._number}", str(self._level))
        return self._level

    def interrupt(self, at, level):
        self._level, time.frozen_at = level, at
        micropython.heap_lock()
        try:
            self._handler(self)
        finally:
            micropython.heap_unlock()
            time.frozen_at = None


class ADC:
    def __init__(self, number):
        assert number in (26, 27, 28)

    def read_u16(self):
        return 36740  # Half of 3.7 V.


def _interrupt_until(now):
    while _poller.poll(0):
        _script.append([int(word) for word in _pipe.readline().split()])
    while _script and _script[0][0] <= now:
        at, number, level = _script.pop(0)
        _pins[number].interrupt(at, level)


time.before_reading = _interrupt_until


class WDT:
    def __init__(self, timeout):
        assert timeout <= 8388, "more than an RP2040 can count"
        self._feeds = 0

    def feed(self):
        self._feeds += 1
        if self._feeds % 10 == 0:
            _note("feeds", str(self._feeds))


def reset():
    _note("reset", "")
    sys.exit()
