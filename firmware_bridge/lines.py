"""The hub's half of the line protocol. docs/cups.md describes it; the firmware has the other half."""

import hmac
import re
import secrets
from dataclasses import dataclass

VERSION = 1
LONGEST_LINE = 200
_TAG_DIGITS = 16

_NUMBER = rb"(\d{1,18})"
_GREETING = re.compile(rb"0 hello (\d{1,4}) ([a-z0-9_-]{1,24}) ([0-9a-f]{16}) ")
_HELLO = re.compile(rb"hello \d+ \S+ \S+ ([0-9a-f]{8}) %b %b %b ([01]) ([01-])" % ((_NUMBER,) * 3))
_EDGE = re.compile(rb"edge %b ([ct]) ([01]) %b %b" % ((_NUMBER,) * 3))
_TIME = re.compile(rb"time %b %b %b %b" % ((_NUMBER,) * 4))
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
    number: int
    is_contact: bool
    closed: bool
    at_us: int
    slack_us: int


@dataclass(frozen=True, slots=True)
class TimeLine:
    """At `now_us` the cup had stamped this many edges. `poll` is the poll that it answers, or 0."""

    poll: int
    now_us: int
    edges: int
    millivolts: int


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
        return SealedLink(
            hmac.digest(key, b" ".join((self._nonce, claim.nonce, claim.id.encode())), "sha256")
        )


def read_claim(line: bytes) -> ClaimedCup | None:
    found = _GREETING.match(line)
    return ClaimedCup(int(found[1]), found[2].decode(), found[3], line) if found else None


class SealedLink:
    """Seals our lines and opens the cup's, for one connection."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._said = 0
        self._heard = -1

    def poll(self, edges: int, resend: bool, lamp: str) -> tuple[int, bytes]:
        """The next poll's number and line. It acknowledges `edges` edges."""
        self._said += 1
        body = b"%d poll %d %d %b" % (self._said, edges, resend, lamp.encode())
        return self._said, _seal(self._key, b"hub ", body) + b"\n"

    def read(self, line: bytes) -> Hello | EdgeLine | TimeLine | None:
        """None for a line that is garbled, forged, repeated or of a kind that we do not know."""
        body = line.rpartition(b" ")[0]
        if not hmac.compare_digest(line, _seal(self._key, b"cup ", body)):
            return None
        numbered = _NUMBERED.fullmatch(body)
        if not numbered or int(numbered[1]) <= self._heard:
            return None
        self._heard = int(numbered[1])
        return _parse(numbered[2])


def _parse(text: bytes) -> Hello | EdgeLine | TimeLine | None:
    if found := _TIME.fullmatch(text):
        return TimeLine(*map(int, found.groups()))
    if found := _EDGE.fullmatch(text):
        return EdgeLine(int(found[1]), found[2] == b"c", found[3] == b"1", int(found[4]), int(found[5]))
    if found := _HELLO.fullmatch(text):
        tilt = None if found[6] == b"-" else found[6] == b"1"
        return Hello(found[1].decode(), int(found[2]), int(found[3]), int(found[4]), found[5] == b"1", tilt)
    return None
