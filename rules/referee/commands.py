"""What a Keeper, or a player for their own asks, can tell the referee. Who may is up to the web server."""

import json
from typing import Annotated, Literal

from pydantic import Field, JsonValue, field_validator

from rules.errors import RulesError
from rules.validation import Strict
from rules.wire.public import Player
from rules.wire.seats import ShownDice

MAX_SETUP_BYTES = 64_000


class MovedOnError(RulesError):
    """A command named a duel that is no longer the one at the table."""

    def __init__(self) -> None:
        super().__init__("The table has moved on to another fight. Look again.")


class _Command(Strict):
    # The id of the duel that the sender saw at the table, or "" for none. If another is there, it is refused.
    # A roll's id sends the command to that roll, and so does the id of one of its asks.
    duel: str | None = Field(None, max_length=40)


class Start(_Command):
    """Begins a duel, abandoning any that is running. A fighter with no player is played by the referee.

    A single roll begins beside the duel instead.
    """

    do: Literal["start"] = "start"
    game: str = Field(max_length=40)
    setup: dict[str, JsonValue]
    players: tuple[Player, ...] = Field((), max_length=32)
    window_s: float | None = Field(None, ge=0.05, le=30)
    # With no Keeper the referee answers for anyone who dawdles, and calls again a draw that it cannot judge.
    keeper: bool = True

    @field_validator("setup")
    @classmethod
    def _fits_the_journal(cls, setup: dict[str, JsonValue]) -> dict[str, JsonValue]:
        try:
            size = len(json.dumps(setup, ensure_ascii=False).encode())
        except UnicodeEncodeError:
            raise ValueError("a name holds half of a character; type it again") from None
        if size > MAX_SETUP_BYTES:
            raise ValueError(f"it may hold at most {MAX_SETUP_BYTES} bytes")
        return setup


class Answer(_Command):
    """Types dice, confirms doubted ones (give every die's value), makes a choice, or rules on a race."""

    do: Literal["answer"] = "answer"
    ask: str
    value: JsonValue


class ShowDice(_Command):
    """Gives a throw what was read in a picture. Only the server sends it, so it is no part of `Command`."""

    ask: str
    shown: ShownDice


class Roll(_Command):
    """Has the referee roll a throw, or take a choice's defaults."""

    do: Literal["roll"] = "roll"
    ask: str


class Again(_Command):
    """Asks afresh: a re-throw, or a new facedown."""

    do: Literal["again"] = "again"
    ask: str


class Entering(_Command):
    """Somebody is entering this answer, so the wait for it starts again, up to a limit."""

    do: Literal["entering"] = "entering"
    ask: str


class Undo(_Command):
    """Takes back an answer and those of later steps. By default that is the last one that a person gave."""

    do: Literal["undo"] = "undo"
    key: str | None = None
    takes_back: tuple[str, ...] | None = None  # The keys that the sender expects to go, or it is refused.


class Correct(_Command):
    """Changes one answer. Later answers stand wherever the game still asks for them."""

    do: Literal["correct"] = "correct"
    key: str
    value: JsonValue


class Recast(_Command):
    """Moves a fighter to another seat or way of throwing, as when a camera or a switch dies."""

    do: Literal["recast"] = "recast"
    player: Player


class Abandon(_Command):
    do: Literal["abandon"] = "abandon"


AskCommand = Answer | ShowDice | Roll | Again | Entering
DuelCommand = AskCommand | Undo | Correct | Recast
Command = Annotated[
    Start | Answer | Roll | Again | Entering | Undo | Correct | Recast | Abandon, Field(discriminator="do")
]
