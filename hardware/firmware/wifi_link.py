"""The way to the hub over Wi-Fi. Only a Pico W has the modules to load this."""

import errno
import select
import socket
import time

import network
from links import MOST_AT_ONCE, Link
from talk import Talk

REDIAL_US = 250_000
UNANSWERED_US = 2_500_000
REJOIN_US = 15_000_000


class Wifi(Link):
    """Joins the network and calls the hub, and does both again whenever they fail."""

    def __init__(self, ssid: str, password: str, hub: str, port: int) -> None:
        self._login = (ssid, password or None)
        self._hub = (hub, port)
        self._wlan = network.WLAN(network.STA_IF)
        self._wlan.active(True)
        self._socket: socket.socket | None = None
        self._unsent = b""
        self._join_at = self._dial_at = self._answered_at = 0

    def busy(self) -> bool:
        return bool(self._unsent)

    def tend(self, now: int, talk: Talk) -> None:
        if self._socket:
            if talk.polled:
                self._answered_at = now
            if now - self._answered_at > UNANSWERED_US:
                self._drop()
            elif self._unsent:
                self.write(b"")
            return
        talk.hang_up()
        try:
            if self._wlan.isconnected():
                if now >= self._dial_at:
                    self._dial_at, self._answered_at = now + REDIAL_US, now
                    self._dial()
            elif now >= self._join_at:
                self._join_at = now + REJOIN_US
                self._wlan.connect(*self._login)
        except OSError as fault:
            if fault.errno != errno.EINPROGRESS:
                self._drop()

    def _dial(self) -> None:
        self._wlan.config(pm=self._wlan.PM_NONE)  # Power saving would add up to 200 ms to every line.
        address = socket.getaddrinfo(self._hub[0], self._hub[1], socket.AF_INET, socket.SOCK_STREAM)[0][-1]
        self._socket = socket.socket()
        self._socket.setblocking(False)
        # The unix port has no names for these two.
        self._socket.setsockopt(getattr(socket, "IPPROTO_TCP", 6), getattr(socket, "TCP_NODELAY", 1), 1)
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        self._socket.connect(address)

    def _drop(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._unsent = None, b""

    def read(self, wait_ms: int) -> bytes:
        if not self._socket:
            time.sleep_ms(wait_ms)
            return b""
        if not self._poller.poll(wait_ms):
            return b""
        try:
            data = self._socket.recv(MOST_AT_ONCE)
        except OSError:
            data = b""
        if not data:
            self._drop()
        return data

    def write(self, data: bytes) -> None:
        if not self._socket:
            return
        self._unsent += data
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except OSError as fault:
            if fault.errno != errno.EAGAIN:
                self._drop()
