"""All that the scheduler goes by: how long it waits for things, and how the table stands."""

from collections.abc import Set
from dataclasses import dataclass

from rules.convention.decisions import Decisions
from rules.wire.public import Duel, Seats, SeatState


@dataclass(slots=True)
class Waits:
    """How long the hall waits for things, in seconds."""

    rival_s: float = 15.0  # For a lone visitor's rival, before the referee steps in.
    entrants_s: float = 60.0  # For a match's players to cross the hall.
    step_up_s: float = 30.0  # To reach the table and rattle.
    idle_s: float = 20.0  # To rattle again, or to slam.
    cups_s: float = 60.0  # For failed cups to come back, before those with no phone lose their places.
    second_look_s: float = 3.0  # Before a doubted die with no phone behind it is thrown again.
    after_practice_s: float = 4.0  # The stage needs this long to tell how it ended.
    after_duel_s: float = 12.0
    between_pairs_s: float = 4.0  # So that the queue and the QR code are seen.
    heartbeat_s: float = 1.0
    silence_s: float = 4.0  # Before another process is taken to be down.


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
