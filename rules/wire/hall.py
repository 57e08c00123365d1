"""What referee processes on one broker tell each other, so that each can show the whole hall."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.wire.message import Message, Part
from rules.wire.seats import Id, Words
from rules.wire.topics import Slug, Topics

HALL = Topics("_hall")  # No table can have this name.
MOST_ENTRANTS = 256

Name = Annotated[str, StringConstraints(min_length=1, max_length=40)]
Count = Annotated[int, Field(ge=0, le=2**53)]


class Person(Part):
    who: Id
    """Stands for the person, whatever they are called later. It does not show their name."""
    name: Name
    """As it is shown."""


class Mark(Person):
    """How one person fared in one duel."""

    won: bool
    """Whether they won."""
    draw_ms: tuple[float, float] | None = None
    """Their fastest slam lay between these times after the bell."""


class DuelResult(Part):
    """Keyed by the duel's id or, so that a match scores once, by an id for its place in its bracket.

    It has no marks while the duel is reopened, or the match is to be played again.
    """

    kind: Literal["result"] = "result"
    """Which kind of fact this is."""
    event: Id
    """The id of the hall's event in which it was played."""
    day: Id
    """The date on which it was played."""
    marks: tuple[Mark, ...] = Field(max_length=2)
    """How each person fared."""


class Alias(Part):
    """What the organiser has decided about one person. Keyed by `who`."""

    kind: Literal["alias"] = "alias"
    """Which kind of fact this is."""
    was: Name
    """The name that they gave."""
    name: Name | None
    """What the organiser has put in its place. With none, they have their own."""
    vacated: bool = False
    """Whoever next gives the old name is somebody else."""
    same_as: Id | None = None
    """The `who` that they have been merged into."""
    releases: Count = 0
    """How often their name has been freed from the phone or kiosk that held it."""
    removals: Count = 0
    """How often they have been taken out of a queue."""


class Mode(Part):
    """Keyed by table."""

    kind: Literal["mode"] = "mode"
    """Which kind of fact this is."""
    mode: Literal["keeper", "walk-up", "gone"]
    """Whether a Keeper runs the table, it runs itself, or it is taken off the list."""
    by_organiser: bool = False
    """The organiser chose it, so starting with `--walk-up` does not change it."""


class HallEvent(Part):
    """Only results of the latest event are shown."""

    kind: Literal["event"] = "event"
    """Which kind of fact this is."""
    id: Id
    """Results name it as their `event`."""


class Bracket(Part):
    kind: Literal["bracket"] = "bracket"
    """Which kind of fact this is."""
    id: Id
    """Its matches name it as their `bracket`."""
    steward: Slug
    """The process that rules this table sends the matches out."""
    entrants: tuple[Person, ...] = Field(max_length=MOST_ENTRANTS)
    """Top seed first."""


class _OfMatch(Part):
    """Keyed by round and place. It lapses when the bracket puts another pair there."""

    bracket: Id
    """The bracket's id."""
    pair: tuple[Id, Id]
    """The `who` of each entrant."""
    winner: Id | None = None
    """The `who` of the winner, once there is one."""
    replays: Count = 0
    """How often the organiser has had it played again. A call counts only with its ruling's number."""


class MatchCall(_OfMatch):
    """A match is sent to a table, which says how it went."""

    kind: Literal["call"] = "call"
    """Which kind of fact this is."""
    table: Slug | None
    """Where it is to be played. Null sends it back to wait."""
    missed: bool = False
    """It has no result, and waits for the organiser."""
    unsure: bool = False
    """It was missed although somebody came, since the table could not tell who."""
    walkover: bool = False
    """Only the winner came."""


class Ruling(_OfMatch):
    """The organiser's word, which stands above the table's."""

    kind: Literal["ruling"] = "ruling"
    """Which kind of fact this is."""


Body = DuelResult | Alias | Mode | HallEvent | Bracket | MatchCall | Ruling


class Fact(Part):
    """Of two facts with one kind and key, that with the greater stamp stands."""

    key: str = Field(max_length=40)
    """What it is about. Each kind of body says what its key is."""
    seq: Count
    """Its place among its author's facts."""
    stamp: float
    """Unix time, or just after the fact that it replaces."""
    body: Annotated[Body, Field(discriminator="kind")]
    """What is so."""


class Facts(Message):
    """Results and the organiser's decisions. Sent when made, and again to any process that lacks them.

    These are all that still stand of one author's facts, from the one following `after` up to `upto`.
    """

    channel = "facts"
    qos = 0

    author: Id
    """The id of the run of a process that made these facts."""
    after: Count
    """They follow the author's fact with this `seq`."""
    upto: Count
    """The `seq` that they reach."""
    facts: tuple[Fact, ...]
    """Those in that span that still stand."""


class TableReport(Part):
    table: Slug
    """Its name."""
    url: str = Field(pattern=r"^https?://", max_length=300)
    """The address of its stage."""
    doing: Literal["free", "calling", "practice", "duel", "busy"]
    """What is going on there."""
    cups: Count
    """How many of its seats have a working cup."""
    troubles: tuple[Words, ...]
    """What the organiser should know, in words."""
    playing: tuple[Person, ...]
    """Who is called or seated there."""
    queue: tuple[Person, ...]
    """Who waits, the next first."""


class Heartbeat(Message):
    """Once a second from each referee process: how its tables stand, and which facts it holds."""

    channel = "roll"
    qos = 0

    author: Id
    """The id of this run of the process."""
    holds: dict[Id, Count] | None
    """How far it has each author's facts. Only the first of each second's messages says."""
    tables: tuple[TableReport, ...]
    """Some or all of those that it rules."""


IN_HALL: tuple[type[Heartbeat | Facts], ...] = (Heartbeat, Facts)
