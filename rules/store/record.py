"""A duel as its entries have it. Undo, correction, restart and audit are all this one replay."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from rules.games import catalogue
from rules.games.asks import Ask
from rules.games.game import Game, Scene
from rules.games.replay import Progress, replay
from rules.store.entries import (
    Abandoned,
    Asked,
    Ended,
    Entry,
    Given,
    Moved,
    Planned,
    Revealed,
    Started,
    TakenBack,
    Told,
    Undone,
)
from rules.wire.public import Answered


def subject(answer: Answered) -> Ask:
    ask = answer.throw or answer.choice or answer.race
    assert ask is not None
    return ask


class DuelRecord:
    """Where a duel stands after the entries so far."""

    def __init__(self, duel: str, entries: Sequence[Entry]) -> None:
        started, *rest = entries
        assert isinstance(started, Started)
        self.id = duel
        self.started = started
        self.players = {player.name: player for player in started.players}
        self.given: list[Answered] = []
        self.askings: dict[str, str] = {}  # From key to id.
        self.revealed: dict[str, Revealed] = {}  # By asking.
        self.plans: dict[str, Planned] = {}  # The latest for each fighter.
        self.call: dict[str, Any] | None = None  # The verdict announced in a race that has no answer yet.
        self.disputed: str | None = None  # The key of a race whose answer a late slam has proved wrong.
        self.disputed_by: str | None = None
        self.ended: dict[str, Any] | None = None
        self.abandoned = False
        self.length = 1
        self.told = 0
        self.told_by: list[int] = []  # For each of the game's events, the announcement that told it.
        self._asked_after: dict[str, int] = {}  # How many answers stood when each was asked.
        self._replayed: tuple[Game[Any], Progress] | None = None
        self._scene: Scene | None = None
        for entry in rest:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        self.length += 1
        match entry:
            case Asked():
                self.askings[entry.key] = entry.id
                self._asked_after[entry.key] = len(self.given)
            case Revealed():
                self.revealed[entry.ask] = entry
            case Given():
                self.given.append(entry.answer)
                self.askings.pop(entry.answer.key, None)
                self._change([entry.answer.key])
            case TakenBack():
                self.given = [answer for answer in self.given if answer.key not in entry.keys]
                self.askings = {key: it for key, it in self.askings.items() if key not in entry.unasked}
                self._change(entry.keys)
            case Undone():
                del self.given[max(n for n, answer in enumerate(self.given) if answer.key == entry.key) :]
                kept = len(self.given)
                self.askings = {key: it for key, it in self.askings.items() if self._asked_after[key] <= kept}
                self._change([entry.key])
            case Planned():
                self.plans[entry.who] = entry
            case Moved():
                self.players[entry.player.name] = entry.player
            case Told():
                self._add_told(entry)
            case Ended():
                self.ended = entry.outcome
            case Abandoned():
                self.abandoned = True

    def _change(self, keys: Sequence[str]) -> None:
        self._replayed = self._scene = self.call = None
        if self.disputed in keys:
            self.disputed = self.disputed_by = None

    def _add_told(self, entry: Told) -> None:
        kind, data = entry.announcement.kind, entry.announcement.data
        if entry.event:
            self.told_by.append(self.told)
        elif kind in ("undo", "correction"):
            self.told_by[data["kept"] :] = [self.told] * len(data["events"])
        elif kind in ("first", "dead_heat"):
            self.call = data["verdict"]
        elif kind == "refacedown":
            self.call = None
        elif kind == "disputed":
            self.disputed, self.disputed_by = data["key"], data["who"]
        self.told += 1

    @property
    def answers(self) -> dict[str, Answered]:
        return {answer.key: answer for answer in self.given}

    @property
    def standing(self) -> list[Answered]:
        """The answers that the game still uses, in the order that it asks for them."""
        answers = self.answers
        return [answers[ask.key] for ask in self.progress.answered]

    @property
    def game(self) -> Game[Any]:
        return self._replay()[0]

    @property
    def progress(self) -> Progress:
        return self._replay()[1]

    @property
    def scene(self) -> Scene:
        self._scene = self._scene or self.game.scene()
        return self._scene

    @cached_property
    def _unplayed(self) -> Game[Any]:
        """Looked up only when needed, so that a duel can be read without its game."""
        return catalogue.find(self.started.game).from_journal(self.started.setup)

    def _replay(self) -> tuple[Game[Any], Progress]:
        if self._replayed is None:
            game = type(self._unplayed)(self._unplayed.setup)
            self._replayed = game, replay(game, {answer.key: answer.value for answer in self.given})
        return self._replayed
