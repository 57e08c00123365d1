"""A cup with a Pico in it, whether its lines come over USB or Wi-Fi."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from firmware_bridge.cup import Clock, Deliver, Lamp
from firmware_bridge.events import Battery, Booted, Complete, Connected, CupProbe, Edge, Lost
from firmware_bridge.lines import (
    KNOWN_VERSIONS,
    Challenge,
    EdgeLine,
    Hello,
    LineBuffer,
    SealedLink,
    TimeReport,
    read_claim,
)
from firmware_bridge.timing import LinkTiming

READ_S = 0.05
WRITE_S = 2.0
_BURST_GAP_S = 0.015
_CALL_AGAIN_S = 0.25
_RESEND_GAP_S = 0.05
_BATTERY_S = 10.0


class Channel(Protocol):
    """A serial port or a socket. Both methods raise OSError once it is gone."""

    def read(self) -> bytes:
        """What has come, as soon as anything has; nothing after READ_S."""

    def write(self, data: bytes) -> None: ...


@dataclass
class _Call:
    """One connection to a cup that has proved who it is."""

    channel: Channel
    session: SealedLink
    wake: threading.Event = field(default_factory=threading.Event)
    polls: deque[tuple[int, float]] = field(default_factory=lambda: deque(maxlen=64))
    resend: bool = True
    resent_at: float = float("-inf")
    battery_at: float = float("-inf")


class PicoCup:
    """Outlives its connections, and remembers how many edges it has had, so that none is lost or doubled."""

    def __init__(self, cup_id: str, key: bytes, deliver: Deliver, clock: Clock, timing: LinkTiming) -> None:
        self.id = cup_id
        self.key = key
        self.closed = False
        self._deliver = deliver
        self._clock = clock
        self._timing = timing
        self._lock = threading.Lock()
        self._call: _Call | None = None
        self._lamp = Lamp.OFF
        self._boot = ""
        self._edges = 0
        self._reason = ""

    @property
    def connected(self) -> bool:
        return self._call is not None

    @property
    def channel(self) -> Channel | None:
        return call.channel if (call := self._call) else None

    def lamp(self, lamp: Lamp) -> None:
        if lamp != self._lamp:
            self._lamp = lamp
            self.ask_complete()

    def ask_complete(self) -> None:
        if call := self._call:
            call.wake.set()

    def close(self) -> None:
        with self._lock:
            self.closed, self._call = True, None

    def missing(self, reason: str) -> None:
        """Says why the cup is not connected, once for each reason."""
        with self._lock:
            if not self.connected and not self.closed and reason != self._reason:
                self._reason = reason
                self._deliver(Lost(reason))

    def talk(self, channel: Channel, lines: LineBuffer, session: SealedLink, hello: Hello) -> None:
        """Returns when this connection is gone, or a newer one has taken its place."""
        call = _Call(channel, session)
        with self._lock:
            if self.closed:
                return
            self._call, self._reason = call, ""
            self._deliver(Connected())
            if hello.boot != self._boot or not hello.oldest_edge <= self._edges <= hello.edges:
                self._boot, self._edges = hello.boot, hello.edges
                self._deliver(Booted(hello.boot, hello.now_us / 1e6, hello.contact, hello.tilt))
        poller = threading.Thread(target=self._keep_polling, args=(call,), name="cup polls", daemon=True)
        poller.start()
        with contextlib.suppress(OSError):
            self._listen(call, lines)
        with self._lock:
            if self._call is call:
                self._call = None
        self.missing(f"Cup {self.id} has stopped answering. Check its lead, or its battery and the Wi-Fi.")
        call.wake.set()
        poller.join()

    def _keep_polling(self, call: _Call) -> None:
        """Every poll is a clock probe, an acknowledgement and the lamp's order, so losing one is harmless."""
        with contextlib.suppress(OSError):  # The reader sees the same fault, or the silence after it.
            while self._call is call:
                call.wake.clear()
                with self._lock:
                    number, line = call.session.poll(self._edges, call.resend, self._lamp)
                    call.resend = False
                    call.polls.append((number, self._clock()))
                call.channel.write(line)
                call.wake.wait(_BURST_GAP_S if number < self._timing.burst else self._timing.probe_s)

    def _listen(self, call: _Call, lines: LineBuffer) -> None:
        heard = time.perf_counter()
        while self._call is call and time.perf_counter() - heard < self._timing.silence_s:
            data = call.channel.read()
            received = self._clock()
            for message in filter(None, map(call.session.read, lines.feed(data))):
                heard = time.perf_counter()
                with self._lock:
                    if self._call is not call:
                        return
                    if isinstance(message, EdgeLine):
                        self._take_edge(message.number, message.edge)
                    elif isinstance(message, TimeReport):
                        self._take_time(call, message, received)
            if call.session.owes_poll:
                call.wake.set()

    def _take_edge(self, number: int, edge: Edge) -> None:
        if number == self._edges:  # Any other is a repeat, or comes after a gap and will come again.
            self._edges += 1
            self._deliver(edge)

    def _take_time(self, call: _Call, report: TimeReport, received: float) -> None:
        for number, edge in enumerate(report.run, report.edges - len(report.run)):
            self._take_edge(number, edge)
        for number, sent in call.polls:
            if number == report.poll:
                self._deliver(CupProbe(sent, report.now_us / 1e6, received))
        if report.edges == self._edges:
            self._deliver(Complete(report.now_us / 1e6))
        elif received - call.resent_at > _RESEND_GAP_S:
            call.resend, call.resent_at = True, received
            call.wake.set()
        if report.millivolts and received - call.battery_at > _BATTERY_S:
            call.battery_at = received
            self._deliver(Battery(report.millivolts / 1000))


def challenge_and_talk(
    channel: Channel, cups: Mapping[str, PicoCup], keep_waiting: Callable[[], bool], timing: LinkTiming
) -> str | None:
    """Challenges whatever is on the channel, and talks to it for as long as it is one of `cups`.

    Returns the id that it gave, ours or not, or None if it gave none.
    """
    challenge, lines = Challenge(), LineBuffer()
    named = None
    give_up, call_again = time.perf_counter() + timing.greeting_s, 0.0
    with contextlib.suppress(OSError):
        while keep_waiting() and (now := time.perf_counter()) < give_up:
            if now >= call_again:
                channel.write(challenge.line)
                call_again = now + _CALL_AGAIN_S
            for claim in filter(None, map(read_claim, lines.feed(channel.read()))):
                named, cup = claim.id, cups.get(claim.id)
                # A key proves that a second caller is the same cup, calling back. On USB it is a namesake.
                if cup is None or cup.closed or (cup.connected and not cup.key):
                    return named
                session = challenge.session(claim, cup.key)
                # Only what the key vouches for is believed, so a stranger cannot have a good cup blamed.
                if claim.version not in KNOWN_VERSIONS and session.vouches_for(claim.line):
                    cup.missing(f"Cup {cup.id} has another release's firmware. Run `slamcup flash` on it.")
                    return named
                if isinstance(hello := session.read(claim.line), Hello):
                    cup.talk(channel, lines, session, hello)
                    return named
                if cup.key:  # Over USB, this is just a garbled greeting, or one left from before.
                    cup.missing(
                        f"A device calls itself {cup.id} but holds another key. "
                        "If it is yours, run `slamcup flash` on it, and put the new key in the settings."
                    )
                    return named
    return named
