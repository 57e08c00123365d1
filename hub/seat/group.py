"""A hub's seats as the referee meets them: messages and hardware events in, messages and chores out."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from firmware_bridge import CupEvent, Edge, Lamp
from hub.seat.outbox import Outbox
from hub.seat.requests import InspectCamera, RequestHandler
from hub.seat.seat import News, Seat, TrayNews
from hub.settings import SeatSettings
from rules.wire.seats import (
    Ack,
    Order,
    Probe,
    Pulse,
    Request,
    Response,
    Reveal,
    SeatReport,
    Slam,
    ToHub,
)
from vision.tray import WantedThrow
from vision.watcher import Observation

# While the referee waits on a cup, ask it this often, and for this long.
POLL_EVERY_S = 0.003
POLL_FOR_S = 0.5
# With no probes coming, pulse this often, so that a referee who has missed our status still finds us.
BEACON_S = 0.5

# All of a report but the two figures that are always moving.
_steady_part = attrgetter(*(SeatReport.model_fields.keys() - {"complete", "cup_bound_ms"}))


@dataclass(frozen=True, slots=True)
class SetLamp:
    seat: str
    lamp: Lamp


@dataclass(frozen=True, slots=True)
class PollCup:
    """Ask this seat's cup how far it is complete."""

    seat: str


Output = Pulse | Slam | Reveal | Response | SetLamp | PollCup | InspectCamera


class SeatGroup:
    """All the seats of one hub. Each method that takes `now` returns what to send and to do."""

    def __init__(self, seats: Sequence[SeatSettings], boot: str, now: float) -> None:
        self._boot = boot
        seqs = itertools.count(1)
        self._seats = {settings.name: Seat(settings, boot, seqs, now) for settings in seats}
        self._requests = RequestHandler(self._seats)
        self._outbox = Outbox()
        self._needs: deque[float] = deque(maxlen=8)
        self._polled_at = self._pulsed_at = -math.inf
        self._told: dict[str, SeatReport] = {}
        self.refused = False  # Another hub had this name first, so its orders and requests are not ours.

    def receive(self, message: ToHub, now: float) -> list[Output]:
        match message:
            case Probe():
                self.refused = self._boot in message.refused
                if message.need is not None and message.need not in self._needs:
                    self._needs.append(message.need)
                return self.tick(now, message)
            case _ if self.refused:
                pass
            case Order() if message.seat in self._seats:
                return self._follow(self._seats[message.seat], message, now)
            case Ack() if message.boot == self._boot:
                self._outbox.acknowledge(message.seq)
            case Request():
                return [self._requests.answer(message, now)]
        return []

    def hear_cup(self, name: str, event: CupEvent, now: float) -> list[Output]:
        news = self._seats[name].hear_cup(event, now)
        return [] if isinstance(event, Edge) else self._after(self._seats[name], news, now)

    def see(self, name: str, observed: Observation, now: float) -> list[Output]:
        self._requests.see(name, observed)
        return self._after(self._seats[name], self._seats[name].see(observed, now), now)

    def see_tray(self, name: str, news: TrayNews, now: float) -> list[Output]:
        return self._after(self._seats[name], self._seats[name].see_tray(news, now), now)

    def wanted(self, names: Sequence[str]) -> dict[str, WantedThrow]:
        """What the trays of those seats should look for."""
        return {name: throw for name in names if (throw := self._seats[name].wanted)}

    def lose_camera(self, name: str, fault: str, now: float) -> list[Output]:
        return self._after(self._seats[name], self._seats[name].lose_camera(fault, now), now)

    def tick(self, now: float, probe: Probe | None = None) -> list[Output]:
        for seat in self._seats.values():
            if news := seat.tick(now):
                self._outbox.post(news, now)
        outputs: list[Output] = [*self._outbox.take_due(now), *self._polls(now)]
        if (
            probe
            or now >= self._pulsed_at + BEACON_S
            or any(self._has_news(seat, now) for seat in self._seats.values())
        ):
            outputs.append(self._pulse(now, probe))
        return outputs

    def deadline(self, now: float) -> float:
        """When to `tick`, if nothing else happens first."""
        times = [
            max(need, self._polled_at + POLL_EVERY_S)
            for need in self._needs
            if any(_unheard(seat, need, now) for seat in self._seats.values())
        ]
        return max(now, min(self._outbox.deadline, self._pulsed_at + BEACON_S, *times))

    def _follow(self, seat: Seat, order: Order, now: float) -> list[Output]:
        news = seat.follow(order, now)
        if seat.order is not order:
            return []
        if order.duel:
            self._requests.stop_lessons()
        self._outbox.keep_only(order.seat, order.ask)
        return [*self._after(seat, news, now), SetLamp(order.seat, Lamp(order.lamp))]

    def _after(self, seat: Seat, news: News, now: float) -> list[Output]:
        if news:
            self._outbox.post(news, now)
        outputs: list[Output] = [*self._outbox.take_due(now)]
        return [*outputs, self._pulse(now)] if self._has_news(seat, now) else outputs

    def _polls(self, now: float) -> list[PollCup]:
        polls = [
            PollCup(name)
            for name, seat in self._seats.items()
            if any(need <= now and _unheard(seat, need, now) for need in self._needs)
        ]
        if polls:
            self._polled_at = now
        return polls

    def _has_news(self, seat: Seat, now: float) -> bool:
        told, report = self._told.get(seat.settings.name), seat.report(now)
        if told is None or _steady_part(report) != _steady_part(told):
            return True
        before = -math.inf if told.complete is None else told.complete
        return report.complete is not None and any(before <= need < report.complete for need in self._needs)

    def _pulse(self, now: float, probe: Probe | None = None) -> Pulse:
        self._pulsed_at = now
        self._told = {name: seat.report(now) for name, seat in self._seats.items()}
        return Pulse(
            boot=self._boot,
            clock=now,
            probe=probe.sent if probe else None,
            referee=probe.referee if probe else None,
            seats=tuple(self._told.values()),
        )


def _unheard(seat: Seat, need: float, now: float) -> bool:
    switches = seat.switches
    return (
        switches is not None
        and seat.watching
        and switches.works
        and switches.heard_until <= need
        and now < need + POLL_FOR_S
    )
