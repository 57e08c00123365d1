"""What every game is: a script that yields events and asks, and is sent the answers."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from pydantic import BaseModel

from rules.games.asks import Ask
from rules.validation import validate


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened. An event of kind `result` sums up a round or a game."""

    kind: str
    """What happened, such as `shot`."""
    text: str
    """Plain Western words, fit to be spoken."""
    data: dict[str, Any] = field(default_factory=dict)
    """The particulars, as plain JSON."""
    why: tuple[str, ...] = ()
    """The working behind each number."""


@dataclass(frozen=True, slots=True)
class Stat:
    label: str
    """What is counted."""
    value: str
    """As it is shown."""
    why: tuple[str, ...] = ()
    """The working behind it."""


@dataclass(frozen=True, slots=True)
class Card:
    """A fighter or figure, as any page can show it."""

    name: str
    """The fighter's."""
    subtitle: str = ""
    """A line to go under the name."""
    state: str = ""
    """A word or two on how they are."""
    out: bool = False
    """Whether they are out of the fight."""
    health: tuple[int, int] | None = None
    """Now, and at most."""
    stats: tuple[Stat, ...] = ()
    """What else is worth showing."""
    lasting: dict[str, Any] = field(default_factory=dict)
    """What outlasts the game: wounds, and guns' states."""


@dataclass(frozen=True, slots=True)
class Scene:
    heading: str
    """Where the game has got to."""
    cards: tuple[Card, ...]
    """One for each fighter or figure."""
    stats: tuple[Stat, ...] = ()
    """What concerns them all."""


@dataclass(frozen=True, slots=True)
class Outcome:
    winners: tuple[str, ...]
    """Their names, if there are any."""
    text: str
    """The ending in words."""
    data: dict[str, Any] = field(default_factory=dict)
    """What `slamcup resolve --json` prints."""


Returned = TypeVar("Returned")
Setup = TypeVar("Setup", bound=BaseModel)

# Yield an event, or a tuple of asks that are open together; those are sent their answers in the same order.
Script = Generator[Event | tuple[Ask, ...], Any, Returned]


def ask(request: Ask) -> Script[Any]:
    (answer,) = yield (request,)
    return answer


class Game(ABC, Generic[Setup]):
    """One playing of a game. The same set-up and answers always give the same events."""

    name: ClassVar[str]
    title: ClassVar[str]
    setup_model: ClassVar[type[BaseModel]]
    offered: ClassVar[bool] = True  # Whether people may pick it, in the console or for the demo.
    in_console: ClassVar[bool] = True  # False where the console has a better way to play it.
    from_roster: ClassVar[bool] = False  # Whether its set-up is a `Showdown`, which the roster can fill.

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @classmethod
    def from_journal(cls, setup: Mapping[str, Any]) -> Self:
        """A set-up that was stored with no `rules_version` was played by version 1."""
        if "rules_version" in cls.setup_model.model_fields:
            setup = {"rules_version": 1, **setup}
        return cls(cast(Setup, validate(cls.setup_model, setup, "The set-up")))

    def scenario_answer(self, request: Ask, written: Any) -> Any:
        """What a scenario file means by what it has written for an ask. None is no answer."""
        del request
        return written

    @classmethod
    @abstractmethod
    def example(cls) -> Mapping[str, Any]:
        """A set-up that plays well, for the demo and as the console's starting point."""

    @abstractmethod
    def players(self) -> tuple[str, ...]:
        """The names that may be given a seat. Anyone else's throws fall to the Keeper or the referee."""

    @abstractmethod
    def play(self) -> Script[Outcome]:
        """The game from start to end. Each ask's key is unique, and the same on every replay."""

    @abstractmethod
    def scene(self) -> Scene:
        """How things stand at the point that `play` has reached."""
