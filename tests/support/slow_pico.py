"""A model of an RP2040: the firmware's real protocol code, charged for each step in simulated time."""

import runpy
from collections import deque

from firmware_bridge import Booted, Complete, Edge, Recogniser, Slam, Switch
from firmware_bridge.flash import firmware_folder
from firmware_bridge.lines import Challenge, read_claim

FIRMWARE = runpy.run_path(str(firmware_folder() / "talk.py"))
LINE_US = 1600  # To seal and send a line, as measured in an emulator. The rest are estimates.
BYTE_US = 3
POLL_US = 4000
TURN_US = 400
INTERRUPT_US = 40
_LANDING_US = 1_000_000


def chatter(switch, count, gap_us):
    """Closed for half of the time, from time zero. Each is (microseconds, switch, closed)."""
    return [(step * gap_us, switch, step % 2 == 0) for step in range(count)]


_CLEAN = chatter(Switch.CONTACT, 1, 0)
CHATTERS = {
    "a clean slam": _CLEAN,
    "50 tilt edges at 1 kHz": _CLEAN + chatter(Switch.TILT, 51, 1000),
    "100 tilt edges at 1 kHz": _CLEAN + chatter(Switch.TILT, 101, 1000),
    "500 contact edges at 1 kHz": chatter(Switch.CONTACT, 501, 1000),
    "500 contact edges at 4 kHz": chatter(Switch.CONTACT, 501, 250),
    "both switches at 4 kHz": chatter(Switch.CONTACT, 501, 250) + chatter(Switch.TILT, 501, 250),
}


def known_after(edges):
    """The slam that these edges make, timed from their zero, and the milliseconds until the hub has it."""
    log, due, now = FIRMWARE["EdgeLog"](), deque(sorted(edges)), _LANDING_US - 1
    talk = FIRMWARE["Talk"]("red", b"", log, lambda: (False, True))
    challenge, recogniser = Challenge(), Recogniser()
    recogniser.feed(Booted("", -1.0, False, True))
    talk.hear(challenge.line, now)
    hub = challenge.session(read_claim(talk.say(now).strip()), b"")
    talk.hear(hub.poll(0, True, "off")[1], now)
    hub.read(talk.say(now).strip())

    def spend(microseconds):
        nonlocal now
        now += microseconds
        while due and _LANDING_US + due[0][0] <= now:
            at, switch, closed = due.popleft()
            log.add(_LANDING_US + at, FIRMWARE[switch.name] + closed)
            now += INTERRUPT_US

    while now < 2 * _LANDING_US:
        if hub.owes_poll:
            spend(POLL_US)
            talk.hear(hub.poll(0, False, "off")[1], now)
        spend(TURN_US + 1000 * talk.nap_ms)
        if line := talk.say(now):
            spend(LINE_US + BYTE_US * len(line))
            for event in _events(hub.read(line.strip())):
                for gesture in recogniser.feed(event):
                    if isinstance(gesture, Slam):
                        return gesture, (now - _LANDING_US) / 1000
    raise AssertionError("No slam came within a second.")


def _events(report):
    for edge in report.run:
        yield Edge(edge.switch, edge.closed, edge.at - _LANDING_US / 1e6)
    yield Complete((report.now_us - _LANDING_US) / 1e6)
