"""What a referee tells everyone. None of it concerns covered dice. Times are seconds on its own clock."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.games.asks import Choice, Race, Throw
from rules.games.game import Event, Outcome, Scene
from rules.wire.message import Message, Part, Status
from rules.wire.seats import Condition, PicturedDie, ReadDie
from rules.wire.topics import SeatId

MAX_SHOWN = 150  # A long duel's earlier events and answers are in the journal alone.

Phase = Literal["readying", "facedown", "window", "stalled", "asking", "over"]
Source = Literal["cups", "camera", "confirmed", "typed", "referee", "timeout", "corrected"]


class Player(Part):
    """Who plays a fighter. One with no seat is slammed for by the referee."""

    name: str = Field(max_length=80)
    """The fighter's."""
    seat: SeatId | None = None
    """The hub's name, a slash, and the seat's."""
    tray: SeatId | None = None
    """Another seat, whose tray reads their dice: a hub's, say, for a player who slams with a phone."""
    dice: Literal["camera", "typed", "rolled"] = "camera"
    """Where their numbers come from. `camera` means read by the seat: typed if it cannot, and rolled with
    no seat."""
    owns: tuple[Annotated[int, Field(ge=2, le=100)], ...] = Field((10,), max_length=12)
    """The sides of the dice that they own. The referee rolls any throw that needs others."""
    follow_ups: Literal["thrown", "rolled"] = "thrown"
    """Whether they make the throws that follow a race's own, or the referee rolls those."""
    dice_set: str | None = Field(None, max_length=80)
    """The name of their set; by default, their own."""

    @property
    def seats(self) -> list[str]:
        """Where they slam, and where they show their dice."""
        return list(dict.fromkeys(filter(None, (self.seat, self.tray))))

    @property
    def shows_at(self) -> str | None:
        """The seat that reads their dice, if any does."""
        return self.tray or self.seat


class Timing(Part):
    """One slam's evidence. Times are milliseconds from the arming of the facedown."""

    who: str
    """The fighter."""
    seat: str | None
    """Null where the referee played them."""
    timed_by: str
    """What noticed the slam."""
    earliest_ms: float
    """It came no sooner than this."""
    latest_ms: float
    """It came no later than this."""
    link_ms: float
    """How much of that width is the bound on its hub's clock."""
    arrived_ms: float
    """When word of it reached the referee, which decides nothing."""


class Verdict(Part):
    first: str | None
    """Who drew first. Null for a dead heat."""
    leaders: tuple[str, ...]
    """The first, or all who could not be told apart."""
    gap_ms: float | None
    """To the next slam, once there is one. The truth is within `uncertainty_ms` of it."""
    uncertainty_ms: float | None
    """How far the gap may be out, either way."""
    tolerance_ms: float
    """Allowed for the switches themselves."""
    slams: tuple[Timing, ...]
    """Those that are known so far."""
    false_starts: tuple[str, ...] = ()
    """Who slammed before the bell."""
    bell_ms: float | None = None
    """When the bell rang, from the arming. Null with no bell."""


class Asking(Part):
    """An open ask. Exactly one of `throw`, `choice` and `race` is set."""

    id: str
    """Names this asking in a command. It changes when the same thing is asked afresh."""
    throw: Throw | None = None
    """The dice that are wanted."""
    choice: Choice | None = None
    """The decision that is wanted."""
    race: Race | None = None
    """The race that is to be run."""
    seat: str | None = None
    """The seat of whoever is asked."""
    by: Literal["cup", "typing", "confirming"]
    """cup: to be thrown or lifted there. typing: someone enters the answer. confirming: see `guess`."""
    guess: tuple[ReadDie, ...] = ()
    """The seat's reading, while it waits to be confirmed."""
    picture: str | None = None
    """The id of the picture of those dice."""
    pictured: tuple[PicturedDie, ...] = ()
    """The dice in that picture, if it was taken from above."""
    deadline: float | None = None
    """When the referee answers for them."""
    patience_s: float | None = None
    """The whole of the wait that ends then."""


class Answered(Part):
    """An answer that stands, and can be undone or corrected by its ask's key."""

    key: str
    """The ask's."""
    throw: Throw | None = None
    """What was asked, if it was a throw."""
    choice: Choice | None = None
    """What was asked, if it was a choice."""
    race: Race | None = None
    """What was asked, if it was a race."""
    value: Any
    """A list of the dice's values, a value for each field of a choice, or a race's result."""
    source: Source
    """Where it came from. `camera` means read by the seat, and `timeout` that nobody answered in time."""
    picture: str | None = None
    """The id of the settled frame."""
    undersides: tuple[int | None, ...] = ()
    """The faces that a deck's camera saw."""
    pictured: tuple[PicturedDie, ...] = ()
    """The dice in its picture, if that has more of them than counted."""
    verdict: Verdict | None = None
    """The evidence, for a race."""


@dataclass(frozen=True, slots=True)
class NumberedEvent(Event):
    """A game's event. No two of a duel's have the same `place` and `number`, whatever is corrected."""

    place: int = 0
    """Among the game's events, from 0."""
    number: int = 0
    """Of the announcement that told it: its own, or the undo or correction that put it there."""


class Duel(Part):
    """One playing of a game, as it stands."""

    id: str
    """Names it in announcements, commands and the journal."""
    game: str
    """The game's name, such as `draw`."""
    title: str
    """The game's title."""
    setup: dict[str, Any]
    """What it was started with. Each game has its own keys."""
    players: tuple[Player, ...]
    """Who plays each fighter."""
    phase: Phase
    """readying: some seat is not ready. facedown: armed. window: the first slam is called, and the rest
    choose. stalled: the Keeper is to rule on the draw. asking: throws or choices are open. over: it has its
    outcome."""
    scene: Scene
    """How the fighters stand now."""
    events: tuple[NumberedEvent, ...]
    """The game's latest, as the answers replay now."""
    announced: int = 0
    """How many announcements it has had, which is the number of the next."""
    answers: tuple[Answered, ...]
    """The latest that stand, oldest first."""
    steps: dict[str, int] = Field(default_factory=dict)
    """For each answer's key, when the game asked. Undoing one takes it back with all of a higher step."""
    undo: tuple[str, ...] = ()
    """The keys that a plain undo would take back, the one that it names first."""
    disputed: str | None = None
    """The key of a race that a late slam has proved wrong, until it is corrected."""
    disputed_by: str | None = None
    """Whose slam that was."""
    asks: tuple[Asking, ...]
    """All that is open now."""
    waiting_on: tuple[str, ...] = ()
    """Who is not ready, or whose hub is silent."""
    verdict: Verdict | None = None
    """Of the race that is running or, failing that, the last one."""
    window_ends: float | None = None
    """When the choice window closes, while it is open."""
    window_s: float
    """How long after the first slam the others may still draw."""
    keeper: bool
    """Whether a Keeper runs it."""
    bell_rung: bool = False
    """Whether the running race's bell has rung."""
    false_starts: tuple[str, ...] = ()
    """Who has slammed before that bell."""
    outcome: Outcome | None = None
    """How it ended."""


class State(Message):
    """The table's duel. It stays, with its outcome, until the next begins."""

    channel = "state"
    retained = True

    table: str
    """The table's name."""
    now: float
    """The time on the referee's clock, against which deadlines are read."""
    duel: Duel | None
    """Null before the first, and when one is called off."""
    fault: str | None = None
    """Why the table cannot go on, such as a full disk."""


class RollView(Duel):
    """A single roll, which is played as a small duel with one player."""

    changed: float | None
    """When something last happened in it. Null if that was before the referee started."""
    queued: bool
    """Its seat is busy with the duel, or with an earlier roll."""
    remark: str | None
    """What the referee has just said of the dice, such as why to throw them again."""


class _RollList(Message):
    retained = True

    now: float
    """The time on the referee's clock."""
    rolls: tuple[RollView, ...]
    """In the order asked. One that is cancelled leaves the list."""


class Rolls(_RollList):
    """The single rolls that are open, and the latest that are finished. No hidden roll is among them."""

    channel = "rolls"


class HiddenRolls(_RollList):
    """For the Keeper's pages alone. It has no topic."""

    channel = "hidden-rolls"


class SeatState(Condition):
    id: str
    """Its hub's name, a slash, and its own."""
    online: bool
    """Whether its hub is being heard."""
    bound_ms: float | None
    """Width of the bound on its hub's clock. With none, it is not ready."""


class Seats(Message):
    """Every seat at the table, and how it stands."""

    channel = "seats"
    retained = True

    seats: tuple[SeatState, ...]
    """In the order of their hubs' names."""


class Announcement(Message):
    """Said once, as it happens: a game's event, or one of the referee's own.

    The referee's kinds are start, ready, armed, bell, false_start, first, dead_heat, drawn (the window has
    closed), stalled, refacedown, disputed (a call is proved wrong), ask, dice, rethrow, doubt, changed,
    mismatch (a die has to be taught), rolled, undo, correction, last_call, abandoned and over.
    A correction stands for all the events that it changed.
    """

    channel = "announce"

    id: str
    """The same if it arrives twice."""
    number: int = 0
    """Within its duel, from 0 and with no gaps, through restarts too."""
    duel: str
    """The duel's id."""
    game: str
    """The game's name."""
    kind: str
    """What happened. Ignore a kind that you do not know."""
    text: str
    """Plain words, fit to be spoken."""
    data: dict[str, Any] = Field(default_factory=dict)
    """The particulars. Each kind has its own keys."""
    why: tuple[str, ...] = ()
    """The working behind each number."""


News = State | Seats | Announcement | Rolls
Public = Status | News
PUBLIC: tuple[type[Public], ...] = (State, Seats, Announcement, Rolls, Status)
