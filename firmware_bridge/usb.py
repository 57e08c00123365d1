"""Finds cups on USB by their greeting, and finds them again after they are unplugged."""

import contextlib
import errno
import threading
import time

import serial
from serial.tools.list_ports import comports

from firmware_bridge.errors import BridgeError
from firmware_bridge.pico import READ_S, WRITE_S, PicoCup, challenge_and_talk
from firmware_bridge.timing import USUAL_TIMING, LinkTiming

_SILENT = "{port} does not greet us: run `slamcup flash` on it."
_MICROPYTHON_PICO = (0x2E8A, 0x0005)
_BAUD = 115_200  # USB ignores it, but closing a port at 1200 would start the Pico's bootloader.


def pico_ports() -> list[str]:
    """Only these are greeted unasked, since opening a port can reset someone's printer."""
    return sorted(port.device for port in comports() if (port.vid, port.pid) == _MICROPYTHON_PICO)


class SerialChannel:
    """A Pico's port, which no other program can open meanwhile."""

    def __init__(self, port: str) -> None:
        self.name = port
        self._port = serial.Serial(port, _BAUD, timeout=READ_S, write_timeout=WRITE_S, exclusive=True)

    def read(self) -> bytes:
        first = self._port.read(1)
        return first + self._port.read(self._port.in_waiting)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._port.close()


def greet(port: str) -> str:
    """The id of the cup on this port."""
    with contextlib.closing(open_port(port)) as channel:
        if named := challenge_and_talk(channel, {}, lambda: True, USUAL_TIMING):
            return named
    raise BridgeError(_SILENT.format(port=port))


def open_port(port: str) -> SerialChannel:
    try:
        return SerialChannel(port)
    except Exception as fault:  # A dying port can raise termios.error, which is no OSError.
        raise BridgeError(_cannot_open(port, fault)) from fault


class UsbFinder:
    """Serves all of a hub's USB cups, so that no two of them compete for a port."""

    def __init__(self, timing: LinkTiming) -> None:
        self._timing = timing
        self._cups: dict[str, PicoCup] = {}
        self._named_ports: dict[str, str | None] = {}
        self._visits: dict[str, threading.Thread] = {}
        self._trouble: dict[str, str] = {}
        self._closing = threading.Event()
        self._scanner = threading.Thread(target=self._keep_scanning, name="usb scan", daemon=True)

    def expect(self, cup: PicoCup, port: str | None) -> None:
        if cup.id in self._cups and not self._cups[cup.id].closed:
            raise BridgeError(f"Two seats name the USB cup {cup.id}. Give each cup an id of its own.")
        self._named_ports[cup.id] = port
        self._cups[cup.id] = cup
        if not self._scanner.is_alive():
            self._scanner.start()

    def close(self) -> None:
        self._closing.set()
        self._scanner.join()
        for visit in self._visits.values():
            visit.join()

    def _keep_scanning(self) -> None:
        while not self._closing.is_set():
            for cup in list(self._cups.values()):
                if not cup.connected and not cup.closed:
                    self._look_for(cup)
            self._closing.wait(self._timing.scan_s)

    def _look_for(self, cup: PicoCup) -> None:
        named = self._named_ports[cup.id]
        ports = [named] if named else pico_ports()
        known = self._trouble | {
            channel.name: f"{channel.name} is cup {other.id}."
            for other in list(self._cups.values())
            if isinstance(channel := other.channel, SerialChannel)
        }
        trouble = [known[port] for port in ports if port in known]
        if len(trouble) == len(ports):
            advice = " ".join(trouble) or "No Pico is on USB. Plug it in with a lead that carries data."
            cup.missing(f"Cannot find cup {cup.id}. {advice}")
        for port in ports:
            if port not in self._visits or not self._visits[port].is_alive():
                self._visits[port] = threading.Thread(
                    target=self._visit, args=(port,), name=port, daemon=True
                )
                self._visits[port].start()

    def _visit(self, port: str) -> None:
        try:
            channel = open_port(port)
        except BridgeError as fault:
            self._trouble[port] = str(fault)
            return
        began = time.perf_counter()
        with contextlib.closing(channel):
            named = challenge_and_talk(channel, self._cups, lambda: not self._closing.is_set(), self._timing)
        if named in self._cups:
            if not self._cups[named].connected:
                self._trouble.pop(port, None)
                return
            self._trouble[port] = f"{port} is a second cup called {named}: run `slamcup flash` on it."
        elif named:
            self._trouble[port] = f"The cup on {port} is {named}: use that id, or run `slamcup flash` on it."
        else:
            self._trouble[port] = _SILENT.format(port=port)
        self._closing.wait(began + self._timing.stranger_s - time.perf_counter())


def _cannot_open(port: str, fault: Exception) -> str:
    match getattr(fault, "errno", None):
        case errno.ENOENT:
            return f"There is no {port}: plug the cup in, or take `port` out of the settings."
        case errno.EACCES:
            return f"You may not open {port}: run `sudo usermod -aG dialout $USER`, then log in again."
        case errno.EAGAIN | errno.EBUSY:
            return f"Another program holds {port}: stop it."
    return f"Cannot open {port} ({fault}): check that it is the cup's serial port, and plug it in again."
