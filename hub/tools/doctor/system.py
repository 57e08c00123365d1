"""Checks the computer. It needs none of the libraries that it checks."""

import importlib
import importlib.metadata
import os
import platform
import shutil
import sys
import time
from collections.abc import Iterator

from hub.folders import data_folder, nearest_existing
from hub.tools.doctor.findings import Finding, judged
from hub.tools.machine import Machine

_LIBRARIES = ("numpy", "cv2", "onnxruntime")
_LEAST_FREE_BYTES = 100e6
_WRITTEN_IN = 2026
_UNDER_VOLTAGE, _THROTTLED = 0x10001, 0x40004  # Now, or since it booted.


def computer(machine: Machine) -> Iterator[Finding]:
    board = machine.pi_model() or platform.machine()
    version = importlib.metadata.version("slamcup")
    found = f"Slamcup {version}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
    advice = "Install the 64-bit system: the reader's libraries are not built for this one."
    yield judged("system", sys.maxsize > 2**32, f"{found}, {board}", advice)


def libraries() -> Finding:
    versions = []
    for name in _LIBRARIES:
        try:
            versions.append(f"{name} {importlib.import_module(name).__version__}")
        except Exception as fault:  # noqa: BLE001  A library built for another numpy can raise anything.
            advice = (
                "Install Slamcup again, in an environment of its own. On Bookworm with a Pi camera, it "
                "needs 'numpy<2' and 'opencv-python-headless<4.12'."
            )
            return Finding("libraries", "mend", f"{name} does not load: {fault}", advice)
    return Finding("libraries", "ok", ", ".join(versions))


def storage() -> Iterator[Finding]:
    folder = data_folder().absolute()
    nearest = nearest_existing(folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        advice = "Run this as its owner, or set SLAMCUP_DATA to a folder of your own."
        yield Finding("data", "mend", f"cannot write in {nearest}", advice)
        return
    free = shutil.disk_usage(nearest).free
    advice = "Free some space: a table stops when it cannot write its journal."
    yield judged("data", free >= _LEAST_FREE_BYTES, f"{folder}, with {free / 1e9:.1f} GB free", advice)


def power(machine: Machine) -> Iterator[Finding]:
    if not (machine.pi_model() and (said := machine.output_of("vcgencmd", "get_throttled"))):
        return
    flags = int(said.rpartition("=")[2], 16)
    if flags & _UNDER_VOLTAGE:
        advice = "Use the official supply, and give the decks' LEDs one of their own."
        yield Finding("power", "mend", "the voltage has dipped since this Pi booted", advice)
    elif flags & _THROTTLED:
        yield Finding("power", "note", "this Pi has slowed down to keep cool", "Fit a fan, or give it air.")
    else:
        yield Finding("power", "ok", "no dip in voltage and no overheating")


def wifi(machine: Machine) -> Iterator[Finding]:
    for interface in machine.wifi_interfaces():
        said = machine.output_of("iw", "dev", interface, "get", "power_save")
        if said.endswith("on"):
            advice = (
                f"It delays calls by 100 ms or more. Run `sudo iw dev {interface} set power_save off`; "
                "the Pi's installer turns it off for good."
            )
            yield Finding(
                "wi-fi", "mend" if machine.pi_model() else "note", f"{interface} saves power", advice
            )
        elif said:
            yield Finding("wi-fi", "ok", f"power saving is off on {interface}")


def clocks() -> Iterator[Finding]:
    tick_ms = 1000 * time.get_clock_info("perf_counter").resolution
    if tick_ms > 1:
        advice = "Cups on this machine are timed by it. Run the hub on a Pi."
        yield Finding("clock", "note", f"the clock ticks only every {tick_ms:.0f} ms", advice)
    else:
        yield Finding("clock", "ok", "monotonic, and finer than a millisecond")
    if (year := time.gmtime(time.time()).tm_year) < _WRITTEN_IN:
        advice = "The history shows it, and an outside broker's TLS needs it. Set it with `date -s`."
        yield Finding("date", "note", f"this machine thinks that it is {year}", advice)
