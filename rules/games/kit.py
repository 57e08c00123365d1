"""Small parts that games share: set-up fields, common asks and wording."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

import pydantic
from pydantic.json_schema import SkipJsonSchema

from rules.games.asks import Choice, Die, Field, Option, Throw
from rules.games.game import Event, Outcome, Script, ask
from rules.validation import Strict

CUP_HOLDS = 8
PERCENTILE_WORDS = "the tens die and the units die"
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", text):
        raise ValueError("a name cannot hold line breaks or control characters")
    return text


PRINTABLE = pydantic.AfterValidator(_printable)
Name = Annotated[
    str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=40), PRINTABLE
]
Text = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, max_length=40), PRINTABLE]


# A game whose rules have changed keeps this in its set-up, so that a stored game replays as it was played.
RulesVersion = SkipJsonSchema[Literal[1, 2]]


def plain(words: str) -> str:
    """The form in which typed words are compared: "White_Hats" is "white hats"."""
    return " ".join(words.casefold().replace("_", " ").replace("-", " ").split())


def fold(name: str) -> str:
    """The form in which names are compared: "Gang." is "gang", and an accent is one however it is stored."""
    return plain(unicodedata.normalize("NFKC", name)).rstrip(".")


# Marks a Literal of lower-case words that may be typed in any case.
AnyCase = pydantic.BeforeValidator(lambda value: plain(value) if isinstance(value, str) else value)


def setting(default: Any, title: str, description: str, **bounds: Any) -> Any:
    """A set-up field, with all that the console needs for its form. A default of `...` makes it required."""
    return pydantic.Field(default, title=title, description=description, validate_default=True, **bounds)


class Combatant(Strict):
    name: Name = setting("Stranger", "Name", "No two may have the same name.")
    side: Text = setting("", "Side", "Those on one side never shoot each other. Blank for a loner.")

    @property
    def team(self) -> tuple[str, str]:
        return (fold(self.side), "" if self.side else self.name)


def check_names(names: Iterable[str], reserved: Iterable[str] = ()) -> None:
    """Names serve in keys and on buttons, so each must differ from the rest and from the other buttons."""
    taken = set(map(plain, reserved))
    for name in names:
        if plain(name) in taken:
            raise ValueError(f"the name {name!r} is taken; choose another")
        taken.add(plain(name))


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def verb(names: Sequence[str], stem: str) -> str:
    return f"{listed(names)} {stem}{'s' if len(names) == 1 else ''}"


def spelt(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)


def dice_words(number: int, sides: int) -> str:
    return f"{spelt(number)} d{sides}{'s' if number > 1 else ''}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def buttons(name: str, label: str, options: Mapping[str, str], default: str | None = None) -> Field:
    """`options` gives each value's label. Unless told otherwise, the first is the default."""
    shown = tuple(Option(value, words) for value, words in options.items())
    return Field(name, label, default or shown[0].value, shown)


def choose(
    key: str, who: str | None, label: str, options: Mapping[str, str], default: str | None = None
) -> Script[str]:
    """One tap, or none where there is only one option."""
    if len(options) == 1:
        return next(iter(options))
    answer = yield from ask(Choice(key, who, label, (buttons("choice", label, options, default),)))
    return str(answer["choice"])


def one_die(key: str, who: str | None, label: str, sides: int) -> Throw:
    return Throw(key, who, label, dice_words(1, sides), (Die(sides),))


def roll(key: str, who: str | None, label: str, sides: int) -> Script[int]:
    (value,) = yield from ask(one_die(key, who, label, sides))
    return int(value)


def cupfuls(key: str, who: str | None, label: str, count: int, sides: int) -> tuple[Throw, ...]:
    """A pool of like dice as throws that fit a cup, keyed `key`, `key2`, `key3`."""
    sizes = [min(CUP_HOLDS, count - thrown) for thrown in range(0, count, CUP_HOLDS)]
    return tuple(
        Throw(numbered(key, nth), who, label, dice_words(size, sides), (Die(sides),) * size)
        for nth, size in enumerate(sizes, 1)
    )


def numbered(key: str, nth: int) -> str:
    return key if nth == 1 else f"{key}{nth}"


def finish(winners: Sequence[str], text: str, **data: Any) -> Script[Outcome]:
    """Ends a game with its `result` event."""
    data = {"winners": list(winners), **data}
    yield Event("result", text, data)
    return Outcome(tuple(winners), text, data)
