"""The cup's half of the line protocol. It touches no hardware, so the simulator runs it too.

Times are whole microseconds since boot, because the Pico's floats have only 24 bits.
"""

import os
from array import array
from binascii import hexlify
from hashlib import sha256

VERSION = 1
KEPT_EDGES = 2048
LONGEST_LINE = 200
SILENCE_US = 2_000_000
HEARTBEAT_US = 50_000
EAGER_GAP_US = 3_000  # The hub decides a slam from our reports, so they come thick after a contact.
EAGER_US = 200_000
EDGES_AT_ONCE = 16


def nonce(size):
    return hexlify(os.urandom(size)).decode()


class Key:
    """HMAC-SHA256, which MicroPython lacks."""

    def __init__(self, key):
        key += bytes(64 - len(key))
        self._inner = bytes(byte ^ 0x36 for byte in key)
        self._outer = bytes(byte ^ 0x5C for byte in key)

    def mac(self, message):
        return sha256(self._outer + sha256(self._inner + message).digest()).digest()

    def seal(self, speaker, body):
        return body + b" " + hexlify(self.mac(speaker + body)[:8])

    def opens(self, line):
        """The words of a line from the hub, or None if this key did not seal it."""
        body = line[:-17]
        if len(line) > 17 and sha256(self.seal(b"hub ", body)).digest() == sha256(line).digest():
            return body.split(b" ")  # Digests were compared, so the time taken gives nothing away.
        return None


class Talk:
    """Keeps the newest edges whether or not a hub is listening, and sends them from where it asks."""

    def __init__(self, cup_id, key, contact, tilt):
        self.lamp = "off"
        self._id = cup_id
        self._pairing = Key(key)
        self._open = Key(b"")
        self._boot = nonce(4)
        self._levels = {"c": contact, "t": tilt}
        self._times = array("q", (0 for _ in range(KEPT_EDGES)))
        self._slacks = array("i", (0 for _ in range(KEPT_EDGES)))
        self._kinds = bytearray(KEPT_EDGES)
        self._count = 0
        self._eager_until = 0
        self._partial = b""
        self.hang_up()

    def hang_up(self):
        self.lamp = "off"
        self._session = None
        self._challenge = None
        self._greet = False
        self._next_edge = None  # Unknown until the hub's first poll.
        self._poll = 0

    @property
    def polled(self):
        """Whether a hub that holds our key is on the line."""
        return self._next_edge is not None

    def edge(self, switch, closed, at, slack=0):
        slot = self._count % KEPT_EDGES
        self._times[slot], self._slacks[slot] = at, slack
        self._kinds[slot] = 2 * (switch == "t") + closed
        self._levels[switch] = closed
        self._count += 1
        if switch == "c":
            self._eager_until = at + EAGER_US

    def hear(self, data, now):
        lines = (self._partial + data).split(b"\n")
        self._partial = lines.pop()[: LONGEST_LINE + 1]
        for line in lines:
            if line.startswith(b"0 call "):
                self._hear_call(self._open.opens(line), now)
            elif self._session:
                self._hear_poll(self._session.opens(line), now)

    def _hear_call(self, words, now):
        if not words or len(words) < 4:
            return
        if words[3] != self._challenge:  # The hub repeats its call until it hears our greeting.
            self.hang_up()
            self._challenge, self._nonce = words[3], nonce(8)
            self._session = Key(self._pairing.mac(words[3] + f" {self._nonce} {self._id}".encode()))
            self._said = self._heard = self._reported = 0
            self._heard_at = now
        self._greet = not self.polled

    def _hear_poll(self, words, now):
        if not words or len(words) != 5 or words[1] != b"poll" or int(words[0]) <= self._heard:
            return
        self._poll = self._heard = int(words[0])
        self._heard_at = now
        self.lamp = words[4].decode()
        if words[3] == b"1" or not self.polled:
            self._next_edge = min(int(words[2]), self._count)

    def say(self, now, millivolts=0):
        """What to send. Read `now` after the bytes that were heard, and before collecting edges."""
        if not self._session:
            return b""
        oldest = max(0, self._count - KEPT_EDGES)
        if now - self._heard_at > SILENCE_US or (self.polled and self._next_edge < oldest):
            self.hang_up()  # Our next greeting tells the hub if it has missed edges for good.
            return b""
        if self._greet:
            self._greet = False
            return self._hello(now, oldest)
        if not self.polled:
            return b""
        last = min(self._count, self._next_edge + EDGES_AT_ONCE)
        lines = [self._edge_line(number) for number in range(self._next_edge, last)]
        self._next_edge = last
        gap = EAGER_GAP_US if now < self._eager_until else HEARTBEAT_US
        if last == self._count and (self._poll or now - self._reported >= gap):
            lines.append(self._line(f"time {self._poll} {now} {self._count} {millivolts}"))
            self._poll, self._reported = 0, now
        return b"".join(lines)

    def _hello(self, now, oldest):
        contact, tilt = (("-" if level is None else int(level)) for level in map(self._levels.get, "ct"))
        state = f"{self._boot} {oldest} {self._count} {now} {contact} {tilt}"
        body = f"0 hello {VERSION} {self._id} {self._nonce} {state}"
        return b"\n" + self._session.seal(b"cup ", body.encode()) + b"\n"

    def _edge_line(self, number):
        slot = number % KEPT_EDGES
        switch, closed = "ct"[self._kinds[slot] >> 1], self._kinds[slot] & 1
        return self._line(f"edge {number} {switch} {closed} {self._times[slot]} {self._slacks[slot]}")

    def _line(self, text):
        self._said += 1
        return self._session.seal(b"cup ", f"{self._said} {text}".encode()) + b"\n"
