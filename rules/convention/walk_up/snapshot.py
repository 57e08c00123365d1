"""All that the scheduler goes by: how the table stands, and how long it has stood so."""

from collections.abc import Set
from dataclasses import dataclass

from rules.convention.decisions import Decisions
from rules.wire.public import Duel, Seats, SeatState


@dataclass(frozen=True, slots=True)
class TableSnapshot:
    """One table, and the hall around it, at one moment."""

    now: float
    away_s: float  # How long in all the referee could not listen, which counts against nobody.
    day: str
    duel: Duel | None
    seats: Seats
    decisions: Decisions
    playing_elsewhere: Set[str]  # Who is in a duel at another table. Known only while a match is called here.

    @property
    def cups(self) -> list[SeatState]:
        return working_cups(self.seats)

    @property
    def duel_running(self) -> bool:
        return self.duel is not None and self.duel.outcome is None


def working_cups(seats: Seats) -> list[SeatState]:
    return [it for it in seats.seats if it.online and it.link != "touch" and it.sensors and it.times_slams]


class Countdown:
    """Times a wait, which starts again whenever what is waited for changes."""

    def __init__(self) -> None:
        self.ends: float | None = None  # On the referee's clock.
        self._waiting_for: object = None
        self._since = 0.0  # On a clock that stands still while the referee is away.

    def ran_out(self, waiting_for: object, seconds: float, snapshot: TableSnapshot) -> bool:
        if waiting_for != self._waiting_for:
            self._waiting_for, self._since = waiting_for, snapshot.now - snapshot.away_s
        self.ends = self._since + snapshot.away_s + seconds
        return snapshot.now >= self.ends

    def stop(self) -> None:
        self.ends = self._waiting_for = None
