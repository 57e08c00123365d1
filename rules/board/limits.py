"""How much a client may send."""

import time

MAX_BODY_BYTES = 4_000_000  # A character sheet may hold its portrait.
CHANGES_PER_S = 30  # Requests other than GET, from one address.
MAX_SOCKET_MESSAGE_BYTES = 16_000
SOCKET_MESSAGES_PER_S = 100
MAX_SOCKETS = 1000
MAX_SOCKETS_PER_ADDRESS = 100


class Allowance:
    """Admits so many a second, in bursts of up to two seconds' worth."""

    def __init__(self, per_s: float) -> None:
        self._per_s = per_s
        self._left = 2 * per_s
        self._at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(2 * self._per_s, self._left + (now - self._at) * self._per_s)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
