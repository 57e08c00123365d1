"""A maker's bench with only its hardware faked, and a maker at a real terminal."""

import io
import json
import os
import re
import select
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import tomlkit

from firmware_bridge import Edge, GpioSettings, Switch, pins
from firmware_bridge import usb as serial_bus
from hub.cli import app
from hub.sim import motions
from hub.sim.motions import Motion
from hub.sim.picos import PtyCup, WifiCup
from hub.sim.switches import MockSwitches
from hub.tools.limits import ToolLimits
from hub.tools.machine import Machine
from support.decks import RED, RIG, WHITE
from support.waiting import wait_until
from vision.cameras import usb
from vision.render import Toss, render

CUP_MM = 2 * RIG.cup_radius_mm
BRISK = ToolLimits(
    steady_s=0,
    watch_s=0.1,
    rested_s=0.05,
    lifted_s=0.05,
    trip_gap_s=0,
    trips=5,
    # So that a busy machine fails no test. Those about slowness put these back.
    least_of_fps=0,
    slow_ms=1000,
    widest_bound_ms=1000,
)


@cache
def view(*tops, **flaws):
    """With no tops, a bare deck."""
    tosses = [Toss("d100", 90 - tops[0], RED), Toss("d10", 9 - tops[1], WHITE)] if tops else []
    return render(replace(RIG, **flaws), tosses, cover="cup" if tops else "bare", cup_at=(0, 0)).frame


class Webcam:
    """Stands in for OpenCV's capture."""

    def __init__(self, device):
        self.device, self.frame, self.streams, self.period, self.opened = device, view(), True, 1 / 30, 0
        self._due = self._sent = 0

    @property
    def keys(self):
        return {"camera": {"device": self.device}, "cup_mm": CUP_MM}

    def isOpened(self):  # noqa: N802
        self.opened += 1
        return True

    def set(self, control, value):
        return True

    def get(self, control):
        return 0

    def grab(self):
        self._due = max(self._due + self.period, time.monotonic())
        time.sleep(max(0, self._due - time.monotonic()))
        return self.streams

    def retrieve(self):
        self._sent += 1
        return True, self.frame

    def linger(self):
        """Until the program has looked at what is on the deck."""
        sent = self._sent
        wait_until(lambda: self._sent > sent + 3)

    def release(self):
        pass


class Cup:
    """`play` takes a motion to its switches. Those in `backwards` are closed where usually open."""

    def __init__(self, play, camera=None, backwards=(), dead=()):
        self._play, self.camera, self._backwards, self.dead = play, camera, backwards, dead

    def move(self, motion):
        edges = [replace(e, closed=e.closed != (e.switch in self._backwards)) for e in motion.edges]
        at = time.monotonic() + 0.01 - motion.start
        self._play(
            replace(motion, edges=tuple(edge for edge in edges if edge.switch not in self.dead)).at(at)
        )
        time.sleep(max(0, at + motion.end + 0.002 - time.monotonic()))

    def hold(self, inverted=False, down=False, frame=None):
        if self.camera:
            self.camera.frame = (view(70, 3) if frame is None else frame) if down else view()
        self.move(Motion((Edge(Switch.TILT, inverted, 0.0), Edge(Switch.CONTACT, down, 0.0)), 0.0, 0.0))

    def slam(self, frame=None, rattle=True):
        if rattle:
            self.move(motions.rattle(Random(1), brisk=True))
        self.move(motions.slam(Random(2)))
        if self.camera:
            self.camera.frame = view(70, 3) if frame is None else frame

    def lift(self):
        if self.camera:
            self.camera.frame = view()
        self.move(motions.lift(Random(3)))


class Workshop:
    """Starts as a laptop with nothing plugged in."""

    def __init__(self, folder):
        self.folder, self.data, self.root = folder, folder / "data", folder / "root"
        self.settings = self.data / "slamcup.toml"
        self.header, self._ports, self._cameras, self._exits = None, [], {}, ExitStack()
        for path in (self.data, self.root / "dev", self.root / "bin"):
            path.mkdir(parents=True)

    def __enter__(self):
        for patched in (
            patch.dict(os.environ, SLAMCUP_DATA=str(self.data), COLUMNS="110"),
            patch.dict(os.environ, PATH=f"{self.root / 'bin'}{os.pathsep}{os.environ['PATH']}"),
            patch.object(pins, "open_header", partial(pins.open_header, devices=self.root / "dev")),
            patch.object(serial_bus, "comports", lambda: self._ports),
            patch.object(usb, "BY_PATH", self.root / "dev"),
            patch.object(cv2, "VideoCapture", lambda device, _: self._cameras[device]),
        ):
            self._exits.enter_context(patched)
        self._exits.callback(usb.socket_of.cache_clear)
        return self

    def __exit__(self, *_):
        self._exits.close()

    def slamcup(self, *args):
        return _slamcup(*args, limits=replace(BRISK, machine=Machine(self.root)))

    def doctor(self, *args, **limits):
        return _doctor(*args, machine=Machine(self.root), **limits)

    def at_the_terminal(self, *args, **limits):
        return at_the_terminal(*args, machine=Machine(self.root), **limits)

    def put(self, name, text=""):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)
        return self.root / name

    def install(self, program, says):
        self.put(f"bin/{program}", f"#!/bin/sh\necho '{says}'\n").chmod(0o755)

    def write_seats(self, **seats):
        self.settings.write_text(tomlkit.dumps({"seat": [{"name": name} | it for name, it in seats.items()]}))

    def be_a_pi(self):
        self.put("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")

    def camera(self):
        device = f"{self.root}/dev/platform-usb-0:{len(self._cameras) + 1}:1.0-video-index0"
        for end in (ends := os.openpty()):  # For a device node of its own.
            self._exits.callback(os.close, end)
        Path(device).symlink_to(os.ttyname(ends[1]))
        self._cameras[device] = Webcam(device)
        return self._cameras[device]

    def wired(self, contact, tilt=None, **how):
        if self.header is None:
            self.be_a_pi()
            self.header = MockSwitches(time.monotonic)
            self.header.pin_factory.close = lambda: None  # The wires outlive a program.
            self._exits.enter_context(patch.object(pins, "open_header", lambda _: self.header.pin_factory))
        for pin in map(self.header.pin_factory.pin, filter(None, (contact, tilt))):
            pin.pull = "up"
            pin._set_pull = lambda _: None  # The mock would take a fresh pull-up for an open switch.
        wiring = GpioSettings(contact_pin=contact, tilt_pin=tilt)
        return Cup(lambda motion: self.header.play(wiring, motion), **how)

    def pico(self, cup_id, tilt=True, **how):
        pico = self._exits.enter_context(PtyCup(cup_id, tilt=tilt))
        self._ports.append(SimpleNamespace(device=pico.port, vid=0x2E8A, pid=0x0005))
        return Cup(pico.play, **how)

    def wireless(self, settings, millivolts=0, **how):
        pico = self._exits.enter_context(WifiCup(settings))
        pico.millivolts = millivolts
        return Cup(pico.play, **how)


def _slamcup(*args, limits):
    """Runs it in this process, where the hardware is, and returns its exit status."""
    with patch.object(sys, "argv", ["slamcup", *map(str, args)]):
        try:
            app.main(limits)
        except SystemExit as stop:
            return stop.code
    raise AssertionError("it did not exit")


class Terminal:
    def __init__(self, keyboard, limits):
        self.limits = limits
        self._keyboard, self._read_to = keyboard, 0
        self.screen, self.status, self.over = "", None, False

    def _read(self, seconds):
        if not select.select([self._keyboard], [], [], seconds)[0]:
            return False
        self.screen += os.read(self._keyboard, 65536).decode()
        return True

    @property
    def words(self):
        return " ".join(re.sub(r"\x1b\[\d+m", "", self.screen).split())

    def see(self, words):
        give_up = time.monotonic() + 30
        while (at := self.words.find(words, self._read_to)) < 0:
            over = self.over
            assert self._read(0.02) or (not over and time.monotonic() < give_up), f"{words!r}: {self.screen}"
        self._read_to = at + len(words)

    def answer(self, question, typed=""):
        self.see(question)
        self.type(f"{typed}\n")

    def answer_unseen(self, question, typed):
        import termios

        self.see(question)
        wait_until(lambda: not termios.tcgetattr(self._keyboard)[3] & termios.ECHO)
        self.type(f"{typed}\n")

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def finish(self):
        give_up = time.monotonic() + 30
        while self._read(0.02) or not self.over:
            assert time.monotonic() < give_up, self.screen
        self._read(0)
        return self.status


@contextmanager
def at_the_terminal(*args, **limits):
    keyboard, line = os.openpty()
    terminal = Terminal(keyboard, replace(BRISK, **limits))

    def run():
        try:
            terminal.status = _slamcup(*args, limits=terminal.limits)
        finally:
            terminal.over = True

    with (
        os.fdopen(line, encoding="utf-8") as keys,
        os.fdopen(line, "w", 1, encoding="utf-8", closefd=False) as screen,
        patch.multiple(sys, stdin=keys, stdout=screen, stderr=screen),
        patch("os.open", _without_dev_tty(os.open)),
    ):
        threading.Thread(target=run, daemon=True).start()
        try:
            yield terminal
        finally:
            terminal.type("\x04")
            terminal.finish()
    os.close(keyboard)
    print(terminal.screen)


def _without_dev_tty(real_open):
    """A hidden answer is read from /dev/tty if there is one, which would be the developer's own."""

    def opened(path, *args, **options):
        if path == "/dev/tty":
            raise FileNotFoundError(path)
        return real_open(path, *args, **options)

    return opened


def _doctor(*args, **limits):
    """What it finds, by check, or by seat and check. Each is "status: found. advice"."""
    with redirect_stdout(io.StringIO()) as printed:
        status = _slamcup("doctor", "--json", *args, limits=replace(BRISK, **limits))
    report = json.loads(printed.getvalue())
    said = {}
    for each in report["findings"]:
        name = f"{each['seat'] or ''} {each['check']}".strip()
        said[name] = f"{said.get(name, '')} {each['status']}: {each['found']}. {each['advice']}".strip()
    assert status == (not report["passed"]) == any("mend:" in text for text in said.values())
    assert all(each["advice"] for each in report["findings"] if each["status"] == "mend")
    return said
