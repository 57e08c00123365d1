"""The cup's half of the line protocol. It touches no hardware, so the simulator runs it too.

Times are whole microseconds since boot, because the Pico's floats have only 24 bits.
"""

import os
from array import array
from binascii import b2a_base64, hexlify
from hashlib import sha256

TYPE_CHECKING = False  # MicroPython has no `typing`, and does not evaluate annotations.
if TYPE_CHECKING:
    from typing import Callable  # noqa: UP035 (nor has it collections.abc)

    Levels = Callable[[], tuple[bool, bool | None]]

VERSION = 2
CONTACT, TILT = 0, 2  # An edge's kind is one of these, plus 1 if the switch closed.
KEPT_EDGES = 4096  # A power of two.
STAMP_MASK = (1 << 28) - 1  # With its kind, a stamp then fits an integer that needs no allocation.
AGE_US = 30_000_000  # Edges are kept for one or two of these, so that a stamp's wrap is never in doubt.
EDGES_A_LINE = 96
LONGEST_LINE = 200
SILENCE_US = 2_000_000
HEARTBEAT_US = 50_000
EAGER_GAP_US = 3_000  # The hub decides a slam from our reports, so they come thick after a contact.
EAGER_US = 200_000
NAP_MS = 20  # An edge does not end a nap, but no slam is decided this soon after its first.
# A send blocks once lwIP's 32 segments or 8,000 bytes are in use. This leaves room for a dying connection.
MOST_UNHEARD_BYTES = 2200
SEGMENT_BYTES = 110


def nonce(size: int) -> str:
    return hexlify(os.urandom(size)).decode()


class Key:
    """HMAC-SHA256, which MicroPython lacks."""

    def __init__(self, key: bytes) -> None:
        key += bytes(64 - len(key))
        self._inner = bytes(byte ^ 0x36 for byte in key)
        self._outer = bytes(byte ^ 0x5C for byte in key)

    def mac(self, message: bytes) -> bytes:
        digest: bytes = sha256(self._outer + sha256(self._inner + message).digest()).digest()
        return digest

    def seal(self, speaker: bytes, body: bytes) -> bytes:
        return body + b" " + hexlify(self.mac(speaker + body)[:8])

    def opens(self, line: bytes) -> list[bytes] | None:
        """The words of a line from the hub, or None if this key did not seal it."""
        body = line[:-17]
        if len(line) > 17 and sha256(self.seal(b"hub ", body)).digest() == sha256(line).digest():
            return body.split(b" ")  # Digests were compared, so the time taken gives nothing away.
        return None


class EdgeLog:
    """The newest edges of both switches, in order. They are sent just as the interrupt wrote them.

    Chatter comes faster than a Pico can run Python for each edge, so the main loop never looks at one.
    """

    def __init__(self) -> None:
        self.count = 0
        self.touched = False
        self._words = array("I", bytes(4 * KEPT_EDGES))

    def add(self, stamp: int, kind: int) -> None:
        """Runs in a hard interrupt: it must allocate nothing."""
        self._words[self.count & (KEPT_EDGES - 1)] = (stamp & STAMP_MASK) << 2 | kind
        self.count += 1
        if kind < TILT:
            self.touched = True

    def run(self, first: int, count: int) -> tuple[int, bytes]:
        """As many of the edges from `first` as a line holds: where they end, and their words in base64."""
        slot = first % KEPT_EDGES
        length = min(count - first, EDGES_A_LINE, KEPT_EDGES - slot)
        return first + length, b2a_base64(bytes(self._words[slot : slot + length]))[:-1]

    def time_of(self, number: int, now: int) -> int:
        """An edge can be a little later than `now`."""
        half = STAMP_MASK >> 1
        return now + (((self._words[number % KEPT_EDGES] >> 2) - now + half) & STAMP_MASK) - half


class Talk:
    """Answers a hub that holds our key, and sends it the edges from where it asks."""

    def __init__(self, cup_id: str, key: bytes, edges: EdgeLog, levels: "Levels") -> None:
        self.nap_ms = NAP_MS  # How long the main loop may sleep before it next calls `say`.
        self._id = cup_id
        self._edges = edges
        self._levels = levels
        self._pairing = Key(key)
        self._open = Key(b"")
        self._boot = nonce(4)
        self._eager_until = 0
        self._too_old = self._ageing = self._age_at = 0
        self._partial = b""
        self.hang_up()

    def hang_up(self) -> None:
        self.lamp = "off"
        self.polled = False  # Whether a hub that holds our key is on the line.
        self._session: Key | None = None
        self._challenge = b""
        self._greet = False
        self._next_edge = self._poll = 0
        self._unheard: list[int] = []  # The size of each line that the hub has not acknowledged.

    def hear(self, data: bytes, now: int) -> None:
        lines = (self._partial + data).split(b"\n")
        self._partial = lines.pop()[: LONGEST_LINE + 1]
        for line in lines:
            if line.startswith(b"0 call "):
                self._hear_call(self._open.opens(line), now)
            elif self._session:
                self._hear_poll(self._session.opens(line), now)

    def _hear_call(self, words: list[bytes] | None, now: int) -> None:
        if not words or len(words) < 4 or not words[3]:
            return
        if words[3] != self._challenge:  # The hub repeats its call until it hears our greeting.
            self.hang_up()
            self._challenge, self._nonce = words[3], nonce(8)
            self._session = Key(self._pairing.mac(words[3] + f" {self._nonce} {self._id}".encode()))
            self._said = self._heard = self._reported = 0
            self._heard_at = now
        self._greet = not self.polled

    def _hear_poll(self, words: list[bytes] | None, now: int) -> None:
        if not words or len(words) != 6 or words[1] != b"poll" or int(words[0]) <= self._heard:
            return
        self._poll = self._heard = int(words[0])
        self._heard_at = now
        self.lamp = words[4].decode()
        self._unheard = self._unheard[len(self._unheard) - (self._said - int(words[5])) :]
        if words[3] == b"1" or not self.polled:
            self._next_edge, self.polled = min(int(words[2]), self._edges.count), True

    def say(self, now: int, millivolts: int = 0) -> bytes:
        """At most one line to send. Read `now` after the bytes that were heard."""
        if self._edges.touched:
            self._edges.touched, self._eager_until = False, now + EAGER_US
        if now >= self._age_at:
            self._too_old, self._ageing, self._age_at = self._ageing, self._edges.count, now + AGE_US
        eager = now < self._eager_until
        self.nap_ms = 1 if eager else NAP_MS
        if not self._session:
            return b""
        if now - self._heard_at > SILENCE_US:
            self.hang_up()
        elif self._greet:
            self._greet = False
            return self._hello(self._session, now)
        elif self.polled and sum(self._unheard) < MOST_UNHEARD_BYTES:
            behind = self._edges.count - self._next_edge >= EDGES_A_LINE
            if self._poll or behind or now - self._reported >= (EAGER_GAP_US if eager else HEARTBEAT_US):
                return self._report(self._session, now, millivolts)
        return b""

    def _oldest(self) -> int:
        return max(self._too_old, self._edges.count - KEPT_EDGES)

    def _hello(self, session: Key, now: int) -> bytes:
        # The levels are read last, so an edge that comes meanwhile is repeated rather than lost.
        oldest, count = self._oldest(), self._edges.count
        contact, tilt = self._levels()
        state = f"{self._boot} {oldest} {count} {now} {int(contact)} {'-' if tilt is None else int(tilt)}"
        body = f"0 hello {VERSION} {self._id} {self._nonce} {state}"
        return b"\n" + session.seal(b"cup ", body.encode()) + b"\n"

    def _report(self, session: Key, now: int, millivolts: int) -> bytes:
        count = self._edges.count
        last, run = self._edges.run(self._next_edge, count)
        if last < count:  # More are waiting, so this line is complete only up to the first of those.
            poll, until, self.nap_ms = 0, min(now, self._edges.time_of(last, now)), 0
        else:
            poll, until, self._poll, self._reported = self._poll, now, 0, now
        if self._next_edge < self._oldest():  # Checked last, since the interrupt may have overwritten them.
            self.hang_up()  # Our next greeting tells the hub that it has missed edges for good.
            return b""
        self._next_edge = last
        self._said += 1
        body = f"{self._said} time {poll} {until} {last} {millivolts}".encode()
        line = session.seal(b"cup ", body + b" " + run if run else body) + b"\n"
        self._unheard.append(len(line) + SEGMENT_BYTES)
        return line
