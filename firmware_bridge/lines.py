"""The hub's half of the line protocol. hardware/firmware has the other half, and describes it."""

import base64
import hmac
import re
import secrets
import struct
from dataclasses import dataclass

from firmware_bridge.events import Edge, Switch

VERSION = 2
KNOWN_VERSIONS = (1, VERSION)
LONGEST_LINE = 700
_STAMP_PERIOD = 1 << 28
_ACKNOWLEDGE_BYTES = 250  # Well inside what a cup sends before it waits for us.
_TAG_DIGITS = 16

_NUMBER = rb"(\d{1,18})"
_GREETING = re.compile(rb"0 hello (\d{1,4}) ([a-z0-9_-]{1,24}) ([0-9a-f]{16}) ")
_HELLO = re.compile(rb"hello \d+ \S+ \S+ ([0-9a-f]{8}) %b %b %b ([01]) ([01-])" % ((_NUMBER,) * 3))
_EDGE = re.compile(rb"edge %b ([ct]) ([01]) %b %b" % ((_NUMBER,) * 3))
_TIME = re.compile(rb"time %b %b %b %b(?: ([A-Za-z0-9+/=]+))?" % ((_NUMBER,) * 4))
_NUMBERED = re.compile(_NUMBER + rb" (.*)")


@dataclass(frozen=True, slots=True)
class ClaimedCup:
    """Who a greeting says that it is from. Nothing is proved yet."""

    version: int
    id: str
    nonce: bytes
    line: bytes


@dataclass(frozen=True, slots=True)
class Hello:
    boot: str
    oldest_edge: int
    edges: int
    now_us: int
    contact: bool
    tilt: bool | None


@dataclass(frozen=True, slots=True)
class EdgeLine:
    """Version 1 sends each edge on a line of its own. Version 2 packs them into its reports."""

    number: int
    edge: Edge


@dataclass(frozen=True, slots=True)
class TimeReport:
    """At `now_us` the cup had stamped no more than `edges` edges, of which `run` holds the last.

    `poll` is the poll that it answers, or 0.
    """

    poll: int
    now_us: int
    edges: int
    millivolts: int
    run: tuple[Edge, ...] = ()


class LineBuffer:
    """Cuts a byte stream into lines, and never holds more than one."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes]:
        *lines, partial = (self._partial + data).split(b"\n")
        self._partial = partial[: LONGEST_LINE + 1]  # Enough to know that it is too long.
        return [line.strip() for line in lines if len(line) <= LONGEST_LINE]


def _seal(key: bytes, speaker: bytes, body: bytes) -> bytes:
    return body + b" " + hmac.new(key, speaker + body, "sha256").hexdigest()[:_TAG_DIGITS].encode()


class Challenge:
    """Opens one connection. Its nonce makes every line of any other connection worthless."""

    def __init__(self) -> None:
        self._nonce = secrets.token_hex(8).encode()
        # The first newline ends whatever half line the cup may be holding.
        self.line = b"\n" + _seal(b"", b"hub ", b"0 call %d %b" % (VERSION, self._nonce)) + b"\n"

    def session(self, claim: ClaimedCup, key: bytes) -> "SealedLink":
        both_ends = b" ".join((self._nonce, claim.nonce, claim.id.encode()))
        return SealedLink(hmac.digest(key, both_ends, "sha256"), claim.version)


def read_claim(line: bytes) -> ClaimedCup | None:
    found = _GREETING.match(line)
    return ClaimedCup(int(found[1]), found[2].decode(), found[3], line) if found else None


class SealedLink:
    """Seals our lines and opens the cup's, for one connection."""

    def __init__(self, key: bytes, version: int) -> None:
        self._key = key
        self._is_acknowledged = version > 1
        self._unacknowledged = 0
        self._said = 0
        self._heard = -1

    @property
    def owes_poll(self) -> bool:
        """Whether the cup will soon stop sending unless we tell it what we have heard."""
        return self._is_acknowledged and self._unacknowledged >= _ACKNOWLEDGE_BYTES

    def poll(self, edges: int, resend: bool, lamp: str) -> tuple[int, bytes]:
        """The next poll's number and line. It acknowledges `edges` edges."""
        self._said += 1
        body = b"%d poll %d %d %b" % (self._said, edges, resend, lamp.encode())
        if self._is_acknowledged:
            body, self._unacknowledged = b"%b %d" % (body, self._heard), 0
        return self._said, _seal(self._key, b"hub ", body) + b"\n"

    def vouches_for(self, line: bytes) -> bool:
        """Whether the cup sealed this line, for this connection."""
        return hmac.compare_digest(line, _seal(self._key, b"cup ", line.rpartition(b" ")[0]))

    def read(self, line: bytes) -> Hello | EdgeLine | TimeReport | None:
        """None for a line that is garbled, forged, repeated or of a kind that we do not know."""
        if not self.vouches_for(line):
            return None
        numbered = _NUMBERED.fullmatch(line.rpartition(b" ")[0])
        if not numbered or int(numbered[1]) <= self._heard:
            return None
        self._heard = int(numbered[1])
        self._unacknowledged += len(line)
        return _parse(numbered[2])


def _parse(text: bytes) -> Hello | EdgeLine | TimeReport | None:
    if found := _TIME.fullmatch(text):
        poll, now_us, edges, millivolts = map(int, found.groups()[:4])
        try:
            return TimeReport(poll, now_us, edges, millivolts, _unpack(found[5] or b"", now_us))
        except (ValueError, struct.error):
            return None
    if found := _EDGE.fullmatch(text):
        switch = Switch.CONTACT if found[2] == b"c" else Switch.TILT
        return EdgeLine(
            int(found[1]), Edge(switch, found[3] == b"1", int(found[4]) / 1e6, int(found[5]) / 1e6)
        )
    if found := _HELLO.fullmatch(text):
        tilt = None if found[6] == b"-" else found[6] == b"1"
        return Hello(found[1].decode(), int(found[2]), int(found[3]), int(found[4]), found[5] == b"1", tilt)
    return None


def _unpack(run: bytes, now_us: int) -> tuple[Edge, ...]:
    """A word holds only the low bits of its time, which is the nearest to `now_us` that has them."""
    words = [word for (word,) in struct.iter_unpack("<I", base64.b64decode(run, validate=True))]
    earliest = now_us - _STAMP_PERIOD // 2
    return tuple(
        Edge(
            Switch.TILT if word & 2 else Switch.CONTACT,
            closed=bool(word & 1),
            at=(earliest + ((word >> 2) - earliest) % _STAMP_PERIOD) / 1e6,
        )
        for word in words
    )
