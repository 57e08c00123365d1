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
    who: Id  # A digest of the name that he gave. It outlasts a change of name, and does not show the old one.
    name: Name


class Mark(Person):
    """How one person fared in one duel."""

    won: bool
    draw_ms: tuple[float, float] | None = None  # His fastest slam lay between these times after the bell.


class DuelResult(Part):
    """Keyed by the duel's id. It has no marks while an undo has reopened the duel."""

    kind: Literal["result"] = "result"
    event: Id
    day: Id
    marks: tuple[Mark, ...] = Field(max_length=2)


class Alias(Part):
    """Keyed by `who`. With no name, he has his own again."""

    kind: Literal["alias"] = "alias"
    was: Name
    name: Name | None


class Mode(Part):
    """Keyed by table."""

    kind: Literal["mode"] = "mode"
    mode: Literal["keeper", "walk-up", "gone"]


class HallEvent(Part):
    """Only results of the latest event are shown."""

    kind: Literal["event"] = "event"
    id: Id


class Bracket(Part):
    kind: Literal["bracket"] = "bracket"
    id: Id
    steward: Slug  # The process that rules this table sends the matches out.
    entrants: tuple[Person, ...] = Field(max_length=MOST_ENTRANTS)  # Top seed first.


class _OfMatch(Part):
    """Keyed by round and place. It lapses when the bracket puts another pair there."""

    bracket: Id
    pair: tuple[Id, Id]
    winner: Id | None = None


class MatchCall(_OfMatch):
    """A match is sent to a table, which says how it went."""

    kind: Literal["call"] = "call"
    table: Slug | None
    missed: bool = False  # Nobody came.


class Ruling(_OfMatch):
    """The organiser's word, which stands above the table's."""

    kind: Literal["ruling"] = "ruling"


Body = DuelResult | Alias | Mode | HallEvent | Bracket | MatchCall | Ruling


class Fact(Part):
    """Of two facts with one kind and key, that with the greater stamp stands."""

    key: str = Field(max_length=40)
    seq: Count  # Its place among its author's facts.
    stamp: float  # Unix time, or just after the fact that it replaces.
    body: Annotated[Body, Field(discriminator="kind")]


class Facts(Message):
    """Results and the organiser's decisions. Sent when made, and again to any process that lacks them.

    These are all that still stand of one author's facts, from the one following `after` up to `upto`.
    """

    channel = "facts"
    qos = 0

    author: Id  # One run of one process.
    after: Count
    upto: Count
    facts: tuple[Fact, ...]


class TableReport(Part):
    table: Slug
    url: str = Field(pattern=r"^https?://", max_length=300)  # Its stage.
    doing: Literal["free", "calling", "practice", "duel", "busy"]
    cups: Count
    troubles: tuple[Words, ...]
    playing: tuple[Person, ...]
    queue: tuple[Person, ...]


class Heartbeat(Message):
    """Once a second from each referee process: how its tables stand, and which facts it holds."""

    channel = "roll"
    qos = 0

    author: Id
    holds: dict[Id, Count] | None  # How far it has each author's facts. Only its first roll of several says.
    tables: tuple[TableReport, ...]


IN_HALL: tuple[type[Heartbeat | Facts], ...] = (Heartbeat, Facts)
