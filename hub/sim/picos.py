"""Simulated Pico cups. The shipped firmware's own protocol code talks for them, on a real pty or socket."""

import bisect
import contextlib
import os
import runpy
import select
import socket
import threading
import time
from abc import ABC, abstractmethod
from typing import Any, Self

from firmware_bridge import Clock, Edge, Lamp, Switch, WirelessSettings
from firmware_bridge.flash import firmware_folder
from hub.sim.motions import Motion

_BUSY_S = 0.001
_REDIAL_S = 0.05


class _Pico(ABC):
    """Motions are played on `clock`. The cup's own clock is that one, counted from its last boot."""

    def __init__(self, cup_id: str, key: bytes, clock: Clock, tilt: bool) -> None:
        self.millivolts = 0
        self._firmware = runpy.run_path(str(firmware_folder() / "talk.py"))
        self._id, self._key, self._clock = cup_id, key, clock
        self._closed = {Switch.CONTACT: False, Switch.TILT: False if tilt else None}
        self._script: list[Edge] = []
        self._busy_until = clock()
        self._lock = threading.Lock()
        self._running = True
        self.reboot()
        self._thread = threading.Thread(target=self._run, name=f"simulated cup {cup_id}", daemon=True)
        self._thread.start()

    @property
    def lamp(self) -> Lamp:
        return Lamp(self._talk.lamp)

    def play(self, motion: Motion) -> None:
        """Returns at once. The motion should still lie ahead."""
        with self._lock:
            for edge in motion.edges:
                if self._closed[edge.switch] is not None:
                    bisect.insort(self._script, edge, key=lambda edge: edge.at)
            self._busy_until = max(self._busy_until, motion.end + 0.2)

    def reboot(self) -> None:
        with self._lock:
            self.booted_at = self._clock()
            self._edges: Any = self._firmware["EdgeLog"]()
            self._talk: Any = self._firmware["Talk"](self._id, self._key, self._edges, self._closed.values)

    def close(self) -> None:
        self._running = False
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _run(self) -> None: ...

    @property
    def _pause(self) -> float:
        return _BUSY_S if self._clock() < self._busy_until else float(self._talk.nap_ms / 1000)

    def _turn(self, heard: bytes) -> bytes:
        """One turn of the firmware's main loop."""
        with self._lock:
            now = self._clock()
            while self._script and self._script[0].at <= now:
                edge = self._script.pop(0)
                self._closed[edge.switch] = edge.closed
                self._edges.add(self._uptime_us(edge.at), self._firmware[edge.switch.name] + edge.closed)
            self._talk.hear(heard, self._uptime_us(now))
            return bytes(self._talk.say(self._uptime_us(now), self.millivolts))

    def _uptime_us(self, moment: float) -> int:
        return max(0, round((moment - self.booted_at) * 1e6))


class PtyCup(_Pico):
    """A USB cup: give its `port` to the settings. Windows has no ptys."""

    def __init__(self, cup_id: str, clock: Clock = time.perf_counter, tilt: bool = True) -> None:
        import tty

        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.port = os.ttyname(self._theirs)
        super().__init__(cup_id, b"", clock, tilt)

    def _run(self) -> None:
        while self._running:
            ready = select.select([self._ours], [], [], self._pause)[0]
            with contextlib.suppress(BlockingIOError):  # As on USB, what nobody reads is lost.
                if said := self._turn(os.read(self._ours, 4096) if ready else b""):
                    os.write(self._ours, said)
        os.close(self._ours)
        os.close(self._theirs)


class WifiCup(_Pico):
    """A wireless cup that calls a hub on loopback. Set `in_range` to take it off the air and back."""

    def __init__(
        self, settings: WirelessSettings, clock: Clock = time.perf_counter, tilt: bool = True
    ) -> None:
        self.in_range = True
        self._port = settings.port
        super().__init__(settings.id, bytes.fromhex(settings.key.get_secret_value()), clock, tilt)

    def _run(self) -> None:
        while self._running:
            if self.in_range:
                with (
                    contextlib.suppress(OSError),
                    socket.create_connection(("127.0.0.1", self._port)) as line,
                ):
                    self._converse(line)
            self._talk.hang_up()
            time.sleep(_REDIAL_S)

    def _converse(self, line: socket.socket) -> None:
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        booted_at = self.booted_at
        while self._running and self.in_range and booted_at == self.booted_at:
            heard = b""
            if select.select([line], [], [], self._pause)[0] and not (heard := line.recv(4096)):
                return
            line.sendall(self._turn(heard))
