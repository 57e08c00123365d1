"""The unix port's clock with the Pico's wrap at 2**30 microseconds, which comes at $WRAP_AT_US."""

import os

import utime

_PERIOD = 1 << 30
_WRAP_AT = int(os.getenv("WRAP_AT_US") or 0)

sleep, sleep_ms, sleep_us = utime.sleep, utime.sleep_ms, utime.sleep_us
frozen_at = None
before_reading = None


def ticks_us():
    now = frozen_at
    if now is None:
        now = utime.ticks_us()
        if before_reading:
            before_reading(now)
    return (now - _WRAP_AT) % _PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2
