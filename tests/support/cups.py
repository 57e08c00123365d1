"""Listening to a real cup in a test, and running the real firmware as one."""

import os
import shutil
import subprocess
import threading
import time
from pathlib import Path
from random import Random

import pytest

from firmware_bridge import Complete, Edge, Lost, Recogniser, Slam, Switch, WirelessSettings
from firmware_bridge.flash import firmware_folder
from hub.sim import motions
from support.broker import free_port
from support.waiting import wait_until

KEY = "00112233445566778899aabbccddeeff"
FAKE_PICO = Path(__file__).parents[1] / "firmware_bridge/fake_pico"


def wireless(cup_id="red", key=KEY, port=None):
    return WirelessSettings(id=cup_id, key=key, listen="127.0.0.1", port=port or free_port())


class Ear:
    """Stands where a seat would: keeps a cup's events, and the gestures that they make."""

    def __init__(self):
        self.heard = []
        self._recogniser = Recogniser()
        self._lock = threading.Lock()

    def __call__(self, event):
        with self._lock:
            self.heard += [event, *self._recogniser.feed(event)]

    def all(self, kind):
        with self._lock:
            return [event for event in self.heard if isinstance(event, kind)]

    def wait(self, kind, count=1):
        wait_until(lambda: len(self.all(kind)) >= count)
        return self.all(kind)[count - 1]

    def wait_complete(self, time):
        wait_until(lambda: any(report.until >= time for report in self.all(Complete)[-1:]))

    def broken_promises(self):
        """The edges that came after the cup had said it was complete past them."""
        complete, late = float("-inf"), []
        for event in self.all(Complete | Edge):
            if isinstance(event, Complete):
                complete = event.until
            elif event.at < complete:
                late.append(event)
        return late


def slam_and_check(cup, ear, seed=0):
    """Slams, and sees every edge arrive once, in order, on the cup's clock."""
    slams, edges = len(ear.all(Slam)), len(ear.all(Edge))
    cup.play(motion := motions.slam(Random(seed)).at(landing := time.perf_counter() + 0.3))
    assert ear.wait(Slam, slams + 1).at == pytest.approx(landing - cup.booted_at, abs=1e-6)
    ear.wait_complete(motion.end - cup.booted_at)
    times = [edge.at + cup.booted_at for edge in ear.all(Edge)[edges:]]
    assert times == pytest.approx([edge.at for edge in motion.edges], abs=1e-6, rel=0)


def told(ear, words):
    return wait_until(lambda: any(words in lost.reason for lost in ear.all(Lost)))


def micropython_env(board="pico", **more):
    return {"MICROPYPATH": f":{FAKE_PICO}", "PATH": os.environ["PATH"], "BOARD": board, **more}


class Firmware:
    """The shipped files under MicroPython's unix port, with only its board's modules.

    Motions are on the host's monotonic clock.
    """

    def __init__(self, micropython, folder, config, terminal=subprocess.DEVNULL, wrap_at=0.0):
        shutil.copytree(firmware_folder(), folder, dirs_exist_ok=True)
        (folder / "cup.json").write_text(config.for_the_cup(), encoding="utf-8")
        os.mkfifo(folder / "edges")
        self._edges = os.open(folder / "edges", os.O_RDWR)
        self._folder = folder
        self._pins = {Switch.CONTACT: config.contact_pin, Switch.TILT: config.tilt_pin}
        self._start = lambda: subprocess.Popen(
            [micropython, "-c", "import board, main"],
            cwd=folder,
            stdin=terminal,
            stdout=terminal,
            env=micropython_env("pico-w" if config.wifi else "pico", WRAP_AT_US=str(round(wrap_at * 1e6))),
        )
        self._process = self._start()

    def play(self, motion):
        lines = (f"{round(e.at * 1e6)} {self._pins[e.switch]} {int(not e.closed)}\n" for e in motion.edges)
        os.write(self._edges, "".join(lines).encode())

    def noted(self, name):
        """What the fake hardware last wrote down, such as a pin's level."""
        return (self._folder / name).read_text() if (self._folder / name).exists() else None

    def reboot(self):
        self._stop()
        self._process = self._start()

    def _stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop()
        os.close(self._edges)
