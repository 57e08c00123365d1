"""The two ways to the hub. Neither waits for data, so the main loop keeps turning."""

import errno
import select
import socket
import sys

REDIAL_US = 250_000
UNANSWERED_US = 2_500_000
REJOIN_US = 15_000_000
MOST_AT_ONCE = 256


class Usb:
    """Standard input and output. Ctrl-C still stops the firmware, which lets it be flashed again."""

    busy = False

    def __init__(self):
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)

    def tend(self, now, talk):
        pass

    def read(self):
        data = b""
        while len(data) < MOST_AT_ONCE and self._poller.poll(0):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                break
            data += byte
        return data

    def write(self, data):
        sys.stdout.buffer.write(data)


class Wifi:
    """Joins the network and calls the hub, and does both again whenever they fail."""

    def __init__(self, ssid, password, hub, port):
        import network  # A plain Pico has none.

        self._login = (ssid, password or None)
        self._hub = (hub, port)
        self._wlan = network.WLAN(network.STA_IF)
        self._wlan.active(True)
        self._socket = None
        self._unsent = b""
        self._join_at = self._dial_at = self._answered_at = 0

    @property
    def busy(self):
        return bool(self._unsent)

    def tend(self, now, talk):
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

    def _dial(self):
        self._wlan.config(pm=self._wlan.PM_NONE)  # Power saving would add up to 200 ms to every line.
        address = socket.getaddrinfo(self._hub[0], self._hub[1], socket.AF_INET, socket.SOCK_STREAM)[0][-1]
        self._socket = socket.socket()
        self._socket.setblocking(False)
        # The unix port has no names for these two.
        self._socket.setsockopt(getattr(socket, "IPPROTO_TCP", 6), getattr(socket, "TCP_NODELAY", 1), 1)
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        self._socket.connect(address)

    def _drop(self):
        if self._socket:
            self._socket.close()
        self._socket, self._unsent = None, b""

    def read(self):
        if not self._socket or not self._poller.poll(0):
            return b""
        try:
            data = self._socket.recv(MOST_AT_ONCE)
        except OSError:
            data = b""
        if not data:
            self._drop()
        return data

    def write(self, data):
        if not self._socket:
            return
        self._unsent += data
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except OSError as fault:
            if fault.errno != errno.EAGAIN:
                self._drop()
