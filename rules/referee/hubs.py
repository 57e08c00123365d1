"""The referee's side of each link: probes, the clock bound, the seats' reports and their orders."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter

from pydantic import JsonValue

from rules.games.asks import Die
from rules.referee.verdict import Moment
from rules.wire.clock import ClockBound, Interval
from rules.wire.public import Seats, SeatState
from rules.wire.seats import (
    MAX_FAULTS,
    MAX_NAMESAKES,
    MAX_SECONDS,
    MAX_WORDS,
    SAME_NAME,
    Condition,
    Lamp,
    Order,
    Probe,
    Pulse,
    SeatReport,
    ToHub,
)

PROBE_EVERY_S = 0.25
BURST, BURST_EVERY_S = 8, 0.015
RESEND_ORDER_S = 0.2
OFFLINE_AFTER_S = 1.5
REPLACED_AFTER_S = 0.5  # How long a hub may be silent before another of its name is taken for its restart.
FORGET_AFTER_S = 600.0
MAX_HUBS = 32
MOST_CONCEALED = 256
# What a seat's report says of its ask, as an idle seat would say it.
_AS_IF_IDLE = {
    name: Condition.model_fields[name].default
    for name in ("ready", "waiting_for", "cup_down", "dice", "spoilt_by", "advice")
}
CLOCK_GRAIN_S = 0.001  # Browsers round their clocks this coarsely.


@dataclass(frozen=True, slots=True)
class Duty:
    """An order, less its address and serial."""

    duel: str | None = None
    ask: str | None = None
    race: bool = False
    dice: tuple[Die, ...] = ()
    due: bool = False
    dice_set: JsonValue = None
    lamp: Lamp = "off"

    def beside(self, duel: "Duty | None") -> "Duty":
        """A roll's duty at a seat leaves the duel's lamp as it is."""
        return replace(self, lamp=duel.lamp) if duel else self


IDLE = Duty()


@dataclass(slots=True)
class _Sent:
    duty: Duty
    order: Order
    at: float


@dataclass(slots=True)
class _Namesake:
    """Another boot under a hub's name: either its restart or a second hub."""

    met: float
    heard: float
    clashes: bool = False  # Both have answered a probe sent since it was met.


@dataclass
class Hub:
    """All that the referee knows of one hub or page."""

    name: str
    input_delay: float | None  # Only a page has one: its keys and touches are stamped late.
    heard: float
    boot: str = ""
    online: bool = False
    bound: ClockBound = field(default_factory=ClockBound)
    reports: dict[str, SeatReport] = field(default_factory=dict)
    orders: dict[str, _Sent] = field(default_factory=dict)
    need: float | None = None
    next_probe: float = 0.0
    burst: int = 0  # Probes still to be sent in quick succession. One that is known to be away gets none.
    jumps: int = 0  # How often its clock has left its bound.
    condition: object = None
    pulsed: float = -math.inf  # On its own clock.
    echoed: float = -math.inf  # The newest probe that it has answered.
    refusal: str | None = None
    refused: float = -math.inf
    namesakes: dict[str, _Namesake] = field(default_factory=dict)  # By boot id.

    @property
    def is_page(self) -> bool:
        return self.input_delay is not None

    @property
    def clock(self) -> str:
        return f"{self.name}/{self.boot}/{self.jumps}"

    def moment(self, earliest: float, latest: float) -> Moment:
        return Moment.through(self.clock, self.bound, Interval(earliest, latest), self.input_delay or 0.0)

    def hurry(self, past: Moment | None, tolerance: float) -> None:
        """Asks for a pulse as soon as its seats are complete past that moment."""
        need = None
        if past is not None and self.bound.known:
            shared = past.clock == self.clock
            stamped = past.here.latest + (self.input_delay or 0.0)
            need = past.there.latest if shared else self.bound.to_theirs(stamped)
            need = min(max(need + tolerance + CLOCK_GRAIN_S, -MAX_SECONDS), MAX_SECONDS)
        if need is not None and (self.need is None or abs(need - self.need) > 0.005):
            self.next_probe = 0.0
        self.need = need


class Hubs:
    """The hubs and pages of one table."""

    def __init__(self, referee: str, refusal_shown_s: float) -> None:
        self._referee = referee
        self._refusal_shown_s = refusal_shown_s
        self._hubs: dict[str, Hub] = {}
        self._waiting: dict[str, None] = {}  # Hubs that found no room, in the order that they came.
        self._serial = 0
        self._concealed: deque[str] = deque(maxlen=MOST_CONCEALED)
        self.changes = 0  # Counts changes to the seats' askings, and to all in `public` but the bounds.

    def __iter__(self) -> Iterator[Hub]:
        return iter(self._hubs.values())

    def meet(self, name: str, now: float, input_delay: float | None) -> Hub | None:
        if name not in self._hubs and len(self._hubs) >= MAX_HUBS:
            gone = [hub for hub in self if not hub.online and (hub.boot or now - hub.heard > OFFLINE_AFTER_S)]
            if not gone:
                if input_delay is None and len(self._waiting) < MAX_HUBS:
                    self._waiting[name] = None
                return None
            del self._hubs[min(gone, key=lambda hub: hub.heard).name]
        hub = self._hubs[name] = self._hubs.get(name) or Hub(name, input_delay, heard=now)
        hub.input_delay = input_delay
        self._waiting.pop(name, None)
        return hub

    def of(self, seat: str) -> Hub | None:
        return self._hubs.get(seat.partition("/")[0])

    def report(self, seat: str) -> SeatReport | None:
        hub, _, name = seat.partition("/")
        return self._hubs[hub].reports.get(name) if hub in self._hubs else None

    def pulse(self, hub: Hub, pulse: Pulse, received: float) -> None:
        if pulse.boot != hub.boot:
            if self._is_second(hub, pulse, received):
                return
            hub.namesakes.pop(pulse.boot, None)
            hub.boot, hub.pulsed = pulse.boot, -math.inf
            hub.bound.reset()
            self.greet(hub)
        ours = pulse.referee == self._referee
        if ours and pulse.probe is not None and hub.echoed < pulse.probe <= received:
            hub.echoed = pulse.probe
            jump = hub.bound.add(pulse.probe, pulse.clock, received)
            hub.jumps += jump > CLOCK_GRAIN_S + (hub.input_delay or 0.0)
        elif pulse.clock < hub.pulsed:
            return  # A repeat, which would put old news in place of new.
        hub.reports = {report.seat: report for report in pulse.seats}
        hub.pulsed, hub.heard = pulse.clock, received
        condition = hub.bound.known, [_condition(report) for report in pulse.seats]
        if not hub.online or condition != hub.condition:
            self.changes += 1
            hub.orders = {seat: sent for seat, sent in hub.orders.items() if seat in hub.reports}
        hub.condition, hub.online = condition, True

    def _is_second(self, hub: Hub, pulse: Pulse, received: float) -> bool:
        """Whether the hub that we know by this name may still be there. A later page always takes over."""
        if hub.is_page or not hub.online:
            return False
        if pulse.boot not in hub.namesakes:
            if len(hub.namesakes) >= MAX_NAMESAKES:
                return True
            hub.namesakes[pulse.boot] = _Namesake(received, received)
            self.greet(hub)
        namesake = hub.namesakes[pulse.boot]
        namesake.heard = received
        if pulse.referee == self._referee and min(pulse.probe or -math.inf, hub.echoed) >= namesake.met:
            namesake.clashes = True
        if namesake.clashes:
            self.refuse(hub, SAME_NAME, received)
        return namesake.clashes or received - hub.heard < REPLACED_AFTER_S

    def postpone(self, seconds: float, now: float) -> None:
        for hub in self._hubs.values():
            hub.heard = min(now, hub.heard + seconds)

    def refuse(self, hub: Hub, reason: str, now: float) -> bool:
        """Shows a fault at each of its seats for a while. Returns whether that is news."""
        hub.refused = now
        if hub.refusal:
            return False
        hub.refusal = reason[:MAX_WORDS]
        self.changes += 1
        return True

    def conceal(self, ask: str) -> None:
        """A seat that holds this ask is shown to the public as idle."""
        if ask not in self._concealed:
            self._concealed.append(ask)

    def greet(self, hub: Hub) -> None:
        hub.burst, hub.next_probe = BURST, 0.0

    def lose(self, hub: Hub) -> None:
        self.changes += hub.online
        hub.online = False

    def probes(self, now: float) -> list[tuple[str, ToHub]]:
        """Also notices silence, since a will can take several seconds to come."""
        probes: list[tuple[str, ToHub]] = []
        if self._waiting and any(not hub.online and now - hub.heard > OFFLINE_AFTER_S for hub in self):
            self.meet(next(iter(self._waiting)), now, None)
        for hub in list(self._hubs.values()):
            if now - hub.heard > OFFLINE_AFTER_S:
                self.lose(hub)
            if hub.refusal and now - hub.refused > self._refusal_shown_s:
                hub.refusal = None
                self.changes += 1
            if now - hub.heard > FORGET_AFTER_S:
                del self._hubs[hub.name]
                self.changes += 1
            elif now >= hub.next_probe:
                hub.burst = max(0, hub.burst - 1)
                hub.next_probe = now + (BURST_EVERY_S if hub.burst else PROBE_EVERY_S)
                hub.namesakes = {
                    boot: it for boot, it in hub.namesakes.items() if now - it.heard < OFFLINE_AFTER_S
                }
                refused = tuple(boot for boot, it in hub.namesakes.items() if it.clashes)
                probe = Probe(sent=now, referee=self._referee, need=hub.need, refused=refused)
                probes.append((hub.name, probe))
        return probes

    @property
    def deadline(self) -> float:
        return min([math.inf, *[hub.next_probe for hub in self._hubs.values()]])

    def orders(self, duties: dict[str, Duty], now: float) -> list[tuple[str, ToHub]]:
        """Whatever has changed, and whatever a seat's report shows that it has missed."""
        orders: list[tuple[str, ToHub]] = []
        for hub in self._hubs.values():
            for seat, report in hub.reports.items():
                duty, sent = duties.get(f"{hub.name}/{seat}", IDLE), hub.orders.get(seat)
                if sent is None or (sent.duty is not duty and sent.duty != duty):
                    sent = _Sent(duty, self._order(seat, duty), now)
                elif hub.online and now - sent.at > RESEND_ORDER_S and not self._holds(report, sent.order):
                    sent = replace(sent, at=now)
                else:
                    continue
                hub.orders[seat] = sent
                orders.append((hub.name, sent.order))
        return orders

    def public(self) -> Seats:
        hubs = sorted(self._hubs.values(), key=lambda hub: hub.name)
        return Seats(seats=tuple(self._public(hub, it) for hub in hubs for it in hub.reports.values()))

    def _public(self, hub: Hub, report: SeatReport) -> SeatState:
        state = vars(report) | {
            "id": f"{hub.name}/{report.seat}",
            "online": hub.online,
            "bound_ms": round(hub.bound.width * 1000, 1) if hub.bound.known else None,
            "ready": report.ready and hub.online and hub.bound.known,
            "faults": (hub.refusal, *report.faults)[:MAX_FAULTS] if hub.refusal else report.faults,
        }
        return SeatState.model_validate(state | _AS_IF_IDLE if report.ask in self._concealed else state)

    def _holds(self, report: SeatReport, order: Order) -> bool:
        return report.referee == self._referee and report.serial >= order.serial

    def _order(self, seat: str, duty: Duty) -> Order:
        self._serial += 1
        terms = {name: getattr(duty, name) for name in Duty.__slots__}
        return Order(referee=self._referee, serial=self._serial, seat=seat, **terms)


_condition = attrgetter("seat", "ask", *(Condition.model_fields.keys() - {"battery", "cup_bound_ms"}))
