"""Checks the way to the table. It never speaks as a hub, so a running one is not disturbed."""

import asyncio
import secrets
import statistics
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from hub.errors import HubError
from hub.folders import data_folder
from hub.seat.pairing.file import OWN_FILE, PAIRED_FILE, Pairing
from hub.seat.pairing.follow import KnockAnswer, joined, knock, look_elsewhere, with_fingerprint
from hub.server.mosquitto import find_program
from hub.settings import Settings
from hub.tools.doctor.findings import Finding, failure, judged
from hub.tools.limits import ToolLimits
from rules.background import wait_at_most
from rules.wire.connection import Broker, BrokerError, Connection, now
from rules.wire.message import BadMessageError, Status, decode
from rules.wire.public import PUBLIC, Seats, SeatState
from rules.wire.seats import Probe
from rules.wire.topics import Topics

HELD_BACK_MS = 25  # Nagle's algorithm adds 40.
ANSWER_S = 1.0
_BETTER_LINK = (
    "Use a cable, or bring your own access point nearer, and turn Wi-Fi power saving off. "
    "If it began with a system update, try the kernel that you had before."
)


@dataclass
class Visit:
    findings: list[Finding] = field(default_factory=list)
    seats: list[SeatState] = field(default_factory=list)
    """This hub's, as the referee last saw them."""


def bound(check: str, width_ms: float | None, limits: ToolLimits, wireless: bool = True) -> Finding:
    advice = _BETTER_LINK if wireless else "Plug it straight into the hub, and stop other programs."
    if width_ms is None:
        return Finding(check, "mend", "not known, so it cannot race", advice)
    advice = f"Draws closer than that are dead heats. {advice}"
    return judged(check, width_ms <= limits.widest_bound_ms, f"known to within {width_ms:.1f} ms", advice)


def mosquitto(settings: Settings) -> Iterator[Finding]:
    if not settings.broker and not (data_folder() / PAIRED_FILE).exists():
        try:
            yield Finding("mosquitto", "ok", find_program())
        except HubError as fault:
            yield Finding("mosquitto", "note", "`slamcup table` needs it here", str(fault))


async def visit_table(settings: Settings, limits: ToolLimits) -> Visit:
    if settings.broker:
        return await _visit(settings, settings.broker, limits, ours=False)
    stored = (Pairing.load(data_folder() / name) for name in (PAIRED_FILE, OWN_FILE))
    complaints = []
    for pairing in filter(None, stored):
        answer = await knock(here := await with_fingerprint(pairing))
        there = here if answer == "welcome" else await look_elsewhere(pairing, settings.network.interface)
        if there:
            return await _visit(joined(settings, there), there.broker, limits, ours=True)
        complaints.append(_complaint(pairing, answer, is_hub=bool(settings.seats)))
    advice = "Run `slamcup table` here, or `slamcup pair CODE` with the code of a table elsewhere."
    return Visit(
        complaints[:1] or [Finding("broker", "mend" if settings.seats else "note", "none yet", advice)]
    )


def _complaint(pairing: Pairing, answer: KnockAnswer, is_hub: bool) -> Finding:
    table = f"the table {pairing.table} at {pairing.host}:{pairing.port}"
    if answer == "stranger":
        advice = "Start that table, or run `slamcup pair CODE` with the code of this one."
        return Finding("broker", "mend", f"something else answers in place of {table}", advice)
    if answer == "refusal":
        return Finding("broker", "mend", f"{table} refuses this login", "Run `slamcup pair CODE` again.")
    advice = (
        "Start `slamcup table` there. If it runs, check the network and that its firewall opens that port."
    )
    return Finding("broker", "mend" if is_hub else "note", f"{table} does not answer", advice)


async def _visit(settings: Settings, broker: Broker, limits: ToolLimits, ours: bool) -> Visit:
    topics, place = Topics(settings.table), "{}:{}".format(*broker.address)
    news: dict[type, object] = {}
    heard = asyncio.Event()

    def hear(topic: str, payload: bytes, _received: float) -> None:
        with suppress(BadMessageError):
            message = decode(PUBLIC, topic.rpartition("/")[2], payload)
            news[type(message)] = message
        if len(news) == 2:
            heard.set()

    try:
        async with Connection(broker, [topics.public(Status.channel), topics.public(Seats.channel)], hear):
            trip_ms = await _round_trip_ms(broker, limits)
            await wait_at_most(ANSWER_S / 4, heard)
    except BrokerError as fault:
        return Visit([failure("broker", str(fault).replace(broker.url, place))])
    findings = [
        Finding("broker", "ok", f"{place} lets us in"),
        judged("link", trip_ms <= limits.slow_ms, f"a round trip takes {trip_ms:.1f} ms", _BETTER_LINK),
    ]
    if not ours:  # Our own is set up not to hold messages back, and has no topic to try it on.
        findings.append(await _promptness(broker, trip_ms, limits))
    status, seats = news.get(Status), news.get(Seats)
    ruling = isinstance(status, Status) and status.online
    advice = "Start `slamcup table`, and check that it has the same table's name."
    findings.append(
        judged("referee", ruling, f"{'' if ruling else 'not '}at the table {settings.table}", advice)
    )
    every = seats.seats if ruling and isinstance(seats, Seats) else ()
    return Visit(findings, [seat for seat in every if seat.id.startswith(f"{settings.hub}/")])


async def _round_trip_ms(broker: Broker, limits: ToolLimits) -> float:
    """The median time of a TCP handshake, which needs no right to publish."""
    host, port = broker.address
    trips = []
    for _ in range(limits.trips):
        await asyncio.sleep(limits.trip_gap_s)
        began = now()
        with suppress(OSError):  # A lost one counts for as long as it was waited for.
            async with asyncio.timeout(ANSWER_S):
                _, line = await asyncio.open_connection(host, port)
            host = line.get_extra_info("peername")[0]  # Looking a name up is no part of the trip.
            line.close()
        trips.append(now() - began)
    return 1000 * statistics.median(trips)


async def _promptness(broker: Broker, trip_ms: float, limits: ToolLimits) -> Finding:
    """Times a message to a client that has just been answered, which Nagle's algorithm holds back."""
    topic = f"slamcup/doctor/{secrets.token_hex(6)}"
    echoes: asyncio.Queue[float] = asyncio.Queue()
    trips = []
    async with (
        Connection(broker, [topic], lambda _topic, _payload, at: echoes.put_nowait(at)) as listener,
        Connection(broker, [], lambda *_: None) as other,
    ):

        async def trip_from(sender: Connection) -> float:
            probe = Probe(sent=now(), referee="doctor")
            sender.publish(topic, probe)
            async with asyncio.timeout(ANSWER_S):
                return await echoes.get() - probe.sent

        for _ in range(limits.trips):
            try:
                await trip_from(listener)
                trips.append(await trip_from(other))
            except TimeoutError:
                advice = "See that it has `set_tcp_nodelay true`, or calls can come 40 ms late."
                return Finding("delay", "note", "not timed: this login may not use slamcup/doctor/", advice)
    extra_ms = max(0.0, 1000 * statistics.median(trips) - trip_ms)
    advice = "Put `set_tcp_nodelay true` in mosquitto.conf, or turn Nagle's algorithm off in your broker."
    return judged("delay", extra_ms <= HELD_BACK_MS, f"the broker adds {extra_ms:.1f} ms", advice)
