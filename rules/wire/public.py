"""What a referee tells everyone. None of it concerns covered dice. Times are seconds on its own clock."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.games.asks import Choice, Race, Throw
from rules.games.game import Event, Outcome, Scene
from rules.wire.message import Message, Part, Status
from rules.wire.seats import Condition, ReadDie
from rules.wire.topics import SeatId

MAX_SHOWN = 150  # A long duel's earlier events and answers are in the journal alone.

# readying: some seat is not ready. facedown: armed. window: the first slam is called, and the rest choose.
# stalled: the Keeper is to rule on the draw. asking: throws or choices are open.
Phase = Literal["readying", "facedown", "window", "stalled", "asking", "over"]
Source = Literal["cups", "camera", "confirmed", "typed", "referee", "timeout", "corrected"]


class Player(Part):
    """Who plays a fighter. One with no seat is slammed for by the referee."""

    name: str = Field(max_length=80)
    seat: SeatId | None = None
    # Camera dice are typed if the seat has no working camera, and rolled if there is no seat.
    dice: Literal["camera", "typed", "rolled"] = "camera"
    # The sides of the dice that they own. The referee rolls any throw that needs others.
    owns: tuple[Annotated[int, Field(ge=2, le=100)], ...] = Field((10,), max_length=12)
    follow_ups: Literal["thrown", "rolled"] = "thrown"
    dice_set: str | None = Field(None, max_length=80)  # The name of their set; by default, their own.


class Timing(Part):
    """One slam's evidence. Times are milliseconds from the arming of the facedown."""

    who: str
    seat: str | None  # None where the referee played them.
    timed_by: str
    earliest_ms: float
    latest_ms: float
    link_ms: float  # How much of that width is the bound on its hub's clock.
    arrived_ms: float  # When word of it reached the referee, which decides nothing.


class Verdict(Part):
    first: str | None  # None for a dead heat.
    leaders: tuple[str, ...]  # The first, or all who could not be told apart.
    gap_ms: float | None  # To the next slam, once there is one. The truth is within `uncertainty_ms` of it.
    uncertainty_ms: float | None
    tolerance_ms: float  # Allowed for the switches themselves.
    slams: tuple[Timing, ...]
    false_starts: tuple[str, ...] = ()
    bell_ms: float | None = None


class Asking(Part):
    """An open ask. Exactly one of `throw`, `choice` and `race` is set."""

    id: str
    throw: Throw | None = None
    choice: Choice | None = None
    race: Race | None = None
    seat: str | None = None
    # cup: to be thrown or lifted there. typing: someone enters the answer. confirming: see `guess`.
    by: Literal["cup", "typing", "confirming"]
    guess: tuple[ReadDie, ...] = ()
    picture: str | None = None
    deadline: float | None = None  # When the referee answers for them.
    patience_s: float | None = None  # The whole of the wait that ends then.


class Answered(Part):
    """An answer that stands, and can be undone or corrected by its ask's key."""

    key: str
    throw: Throw | None = None
    choice: Choice | None = None
    race: Race | None = None
    value: Any
    source: Source
    picture: str | None = None  # The id of the settled frame.
    undersides: tuple[int | None, ...] = ()
    verdict: Verdict | None = None


@dataclass(frozen=True, slots=True)
class NumberedEvent(Event):
    """A game's event. No two of a duel's have the same `place` and `number`, whatever is corrected."""

    place: int = 0  # Among the game's events, from 0.
    number: int = 0  # Of the announcement that told it: its own, or the undo or correction that put it there.


class Duel(Part):
    id: str
    game: str
    title: str
    setup: dict[str, Any]
    players: tuple[Player, ...]
    phase: Phase
    scene: Scene
    events: tuple[NumberedEvent, ...]  # The game's latest, as the answers replay now.
    announced: int = 0  # How many announcements it has had, which is the number of the next.
    answers: tuple[Answered, ...]
    # For each answer's key, when the game asked. Undoing one takes it back with all of a higher step.
    steps: dict[str, int] = Field(default_factory=dict)
    undo: tuple[str, ...] = ()  # The keys that a plain undo would take back, the one that it names first.
    disputed: str | None = None  # The key of a race that a late slam has proved wrong, until it is corrected.
    asks: tuple[Asking, ...]
    waiting_on: tuple[str, ...] = ()  # Who is not ready, or whose hub is silent.
    verdict: Verdict | None = None  # Of the race that is running or, failing that, the last one.
    window_ends: float | None = None
    window_s: float
    keeper: bool  # Whether a Keeper runs it.
    bell_rung: bool = False
    outcome: Outcome | None = None


class State(Message):
    """The table's duel. It stays, with its outcome, until the next begins."""

    channel = "state"
    retained = True

    table: str
    now: float
    duel: Duel | None
    fault: str | None = None  # Why the table cannot go on, such as a full disk.


class SeatState(Condition):
    id: str
    online: bool
    bound_ms: float | None  # Width of the bound on its hub's clock. With none, it is not ready.


class Seats(Message):
    channel = "seats"
    retained = True

    seats: tuple[SeatState, ...]


class Announcement(Message):
    """Said once, as it happens: a game's event, or one of the referee's own.

    The referee's kinds are start, ready, armed, bell, false_start, first, dead_heat, drawn (the window has
    closed), stalled, refacedown, disputed (a call is proved wrong), ask, dice, rethrow, doubt, changed,
    mismatch (a die has to be taught), rolled, undo, correction, abandoned and over.
    A correction stands for all the events that it changed.
    """

    channel = "announce"

    id: str
    number: int = 0  # Within its duel, from 0 and with no gaps, through restarts too.
    duel: str
    game: str
    kind: str
    text: str
    data: dict[str, Any] = Field(default_factory=dict)
    why: tuple[str, ...] = ()


Public = Status | State | Seats | Announcement
PUBLIC: tuple[type[Public], ...] = (State, Seats, Announcement, Status)
