"""The announcer's lines: which fit an announcement, and the words that they make."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from rules.announcer.sounds import Sound
from rules.files.reading import load_toml
from rules.games import catalogue
from rules.games.kit import listed
from rules.validation import Strict, validate
from rules.wire.public import Announcement

SHIPPED = Path(__file__).with_name("lines.toml")
BLANK = re.compile(r"\{(\w+)\}")

# now: cuts in. main: waits its turn. aside: spoken only if nothing is waiting. quiet: a caption alone.
Pace = Literal["now", "main", "aside", "quiet"]
Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[A-Za-z0-9_-]+$")]


class Line(Strict):
    """One `[[line]]` of a file of lines."""

    on: Word
    game: Word | None = None
    when: dict[str, str | int | bool] = Field(default_factory=dict)
    say: tuple[str, ...] = ()
    pace: Pace | None = None
    sound: Sound | None = None

    def sayable(self, blanks: Mapping[str, str]) -> list[str]:
        """Those of its sayings whose every blank can be filled."""
        return [saying for saying in self.say if blanks.keys() >= set(BLANK.findall(saying))]


class _File(Strict):
    line: tuple[Line, ...] = ()


def fitting(lines: Iterable[Line], told: Announcement) -> list[Line]:
    """Of lines that are `on` its kind. A game with none of its own takes those of the game it is built on."""
    apt = [line for line in lines if all(told.data.get(key) == it for key, it in line.when.items())]
    named = {line.game for line in apt if line.game}
    game = next((it for it in catalogue.lineage(told.game) if it in named), None) if named else None
    return [line for line in apt if line.game in (None, game)]


def load(own: Path | None) -> tuple[Line, ...]:
    """The user's lines come before the shipped ones, and so win."""
    return (*(_read(own) if own else ()), *_read(SHIPPED))


def _read(path: Path) -> tuple[Line, ...]:
    return validate(_File, load_toml(path.expanduser()), str(path), by_key=True).line


def blanks_of(told: Announcement) -> dict[str, str]:
    words = {key: _words(value) for key, value in told.data.items()}
    return {key: text for key, text in words.items() if text} | {"text": told.text}


def _words(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str | int) for item in value):
        return listed([str(item) for item in value])
    return str(value) if type(value) in (str, int) else ""


def filled(saying: str, blanks: Mapping[str, str]) -> str:
    """In one pass, so that braces in a name stay as they are."""
    return BLANK.sub(lambda blank: blanks[blank[1]], saying)


def pronounced(text: str, say_as: Mapping[str, str]) -> str:
    spellings = {name.casefold(): sound for name, sound in say_as.items() if name}
    if spellings:
        longest_first = sorted(filter(None, say_as), key=len, reverse=True)
        known = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)
        text = known.sub(lambda name: spellings.get(name[0].casefold(), name[0]), text)
    # Speech engines take <…> as markup and [[…]] as commands.
    return re.sub(r"[<>\[\]]", " ", text)
