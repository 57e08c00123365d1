"""What a way to the hub must do, and the way over USB."""

import select
import sys

from talk import Talk

MOST_AT_ONCE = 256


class Link:
    """Carries lines to and from the hub. Only `read` waits, and it sleeps while it does."""

    def read(self, wait_ms: int) -> bytes:
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def busy(self) -> bool:
        return False

    def tend(self, now: int, talk: Talk) -> None:
        pass


class Usb(Link):
    """Standard input and output. Ctrl-C still stops the firmware, which lets it be flashed again."""

    def __init__(self) -> None:
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)

    def read(self, wait_ms: int) -> bytes:
        data = b""
        while len(data) < MOST_AT_ONCE and self._poller.poll(0 if data else wait_ms):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                break
            data += byte
        return data

    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
