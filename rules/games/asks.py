"""What a game can ask for: a throw, a choice or a race. Answers are plain JSON, as the journal keeps them."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypedDict

import pydantic
from pydantic.json_schema import SkipJsonSchema

from rules.errors import RulesError

Role = Literal["plain", "tens", "units", "draw"]


class BadAnswerError(RulesError):
    """An answer does not fit what was asked."""


@dataclass(frozen=True, slots=True)
class Die:
    """A plain or draw die counts 1 to `sides`, so a d10's 0 is 10. Tens run 0 to 90, and units 0 to 9."""

    sides: int
    """How many it has."""
    role: Role = "plain"
    """How it is counted."""

    @property
    def faces(self) -> range:
        if self.role == "tens":
            return range(0, 100, 10)
        return range(10) if self.role == "units" else range(1, self.sides + 1)


PERCENTILE = (Die(10, "tens"), Die(10, "units"))


def percentile(values: list[int]) -> int:
    return sum(values) or 100


@dataclass(frozen=True, slots=True)
class Throw:
    """Answered by a list with one value for each die. With no `who`, the Keeper or the referee throws."""

    key: str
    """Unique within the duel."""
    who: str | None
    """The fighter who throws."""
    label: str
    """What it is for: "damage to Ed"."""
    words: str
    """What goes in the cup: "one d10, plus two"."""
    dice: tuple[Die, ...]
    """The dice to throw."""

    def check(self, answer: Any) -> None:
        if not isinstance(answer, list) or len(answer) != len(self.dice):
            raise BadAnswerError(f"Give {len(self.dice)} numbers for {self.label}, one for each die.")
        for die, value in zip(self.dice, answer, strict=True):
            if type(value) is not int or value not in die.faces:
                steps = " in tens" if die.role == "tens" else ""
                span = f"{die.faces[0]} to {die.faces[-1]}{steps}"
                raise BadAnswerError(f"{value!r} cannot be thrown for {self.label}: that die runs {span}.")


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    """What the answer holds."""
    label: str
    """What a person is shown."""
    hides: tuple[str, ...] = ()
    """The names of the fields that do not apply while this is chosen. An answer still gives them."""


@dataclass(frozen=True, slots=True)
class Field:
    """One part of a choice.

    A `plain` field is one of `options` or, where there are none, a whole number from `low` to `high`. A
    `text` is a line of up to `high` characters. A `fighter` or `gun` is a record as in a set-up, or "";
    its `options` only suggest the sides that there are to join, or the guns that are to hand.
    """

    name: str
    """Its key in the answer."""
    label: str
    """What a person is shown."""
    default: str | int
    """What is taken if nobody chooses."""
    options: tuple[Option, ...] = ()
    """What may be chosen."""
    low: int = 0
    """The least that a number may be."""
    high: int = 0
    """The most that a number, or a text's length, may be."""
    kind: Literal["plain", "text", "fighter", "gun"] = "plain"
    """What sort of value it takes."""

    def check(self, value: Any) -> None:
        if self.kind == "text":
            if not isinstance(value, str) or len(value) > self.high or not value.isprintable():
                raise BadAnswerError(f"{self.label} must be one line of at most {self.high} characters.")
        elif self.kind != "plain":
            if value != "" and not isinstance(value, Mapping):
                raise BadAnswerError(f"{self.label} must be a whole {self.kind}, as a set-up gives one.")
        elif self.options:
            if not any(value == option.value for option in self.options):
                allowed = ", ".join(option.value for option in self.options)
                raise BadAnswerError(f"{self.label} must be one of {allowed}, not {value!r}.")
        elif type(value) is not int or not self.low <= value <= self.high:
            raise BadAnswerError(f"{self.label} must be from {self.low} to {self.high}, not {value!r}.")


@dataclass(frozen=True, slots=True)
class Choice:
    """Answered by a value for each field, by name. The defaults must lead to the game's end."""

    key: str
    """Unique within the duel."""
    who: str | None
    """The fighter who chooses. Null for the Keeper."""
    label: str
    """The question."""
    fields: tuple[Field, ...]
    """The parts of the answer."""
    # Raises BadAnswerError if the fields do not fit together. It is neither sent nor stored.
    check_whole: Annotated[
        SkipJsonSchema[Callable[[Mapping[str, Any]], object] | None], pydantic.Field(exclude=True)
    ] = dataclasses.field(default=None, compare=False, repr=False)
    optional: bool = False
    """Nobody is asked: its defaults are taken at once, and a correction takes it up later."""

    @property
    def defaults(self) -> dict[str, str | int]:
        return {field.name: field.default for field in self.fields}

    def check(self, answer: Any) -> None:
        names = [field.name for field in self.fields]
        if not isinstance(answer, Mapping) or set(answer) != set(names):
            raise BadAnswerError(f"Give a value for each of: {', '.join(names)}.")
        for field in self.fields:
            field.check(answer[field.name])
        if self.check_whole:
            self.check_whole(answer)


class RaceResult(TypedDict):
    """Whoever is in neither list held their cup."""

    first: str | None  # None for a dead heat.
    slammed: list[str]  # In time, earliest first as near as we know.
    false_starts: list[str]  # Before the bell.


@dataclass(frozen=True, slots=True)
class Race:
    """Who slams first. Each entrant's cup holds a throw, which stays covered until the game asks for it."""

    key: str
    """Unique within the duel."""
    label: str
    """What a person is shown."""
    throws: tuple[Throw, ...]
    """What each entrant's cup holds."""
    bell: bool = False
    """Whether they must wait for a bell."""

    @property
    def entrants(self) -> list[str]:
        return [throw.who for throw in self.throws if throw.who is not None]

    def check(self, answer: Any) -> None:
        if not isinstance(answer, Mapping) or set(answer) != set(RaceResult.__annotations__):
            raise BadAnswerError("Give first, slammed and false_starts for the draw.")
        if not isinstance(answer["slammed"], list) or not isinstance(answer["false_starts"], list):
            raise BadAnswerError("Give slammed and false_starts as lists of names.")
        named = answer["slammed"] + answer["false_starts"]
        if any(name not in self.entrants for name in named) or len(set(named)) < len(named):
            raise BadAnswerError(f"Name each of {', '.join(self.entrants)} at most once.")
        if not named:
            raise BadAnswerError("Somebody has to slam.")
        if answer["first"] is not None and answer["first"] not in answer["slammed"]:
            raise BadAnswerError("The first to draw must be one of those who slammed.")


Ask = Throw | Choice | Race
