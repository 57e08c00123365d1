"""Plays any game on made-up answers, and checks what the referee and the pages rely on."""

import json
import random
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from rules.errors import RulesError
from rules.games.asks import Ask, BadAnswerError, Choice, Field, Race, Throw
from rules.games.game import Event, Game, Outcome
from rules.games.kit import CUP_HOLDS
from rules.games.replay import Progress, replay, run
from rules.validation import validate

MOST_ASKS = 20_000
KEEPING_DEFAULTS = (1, 0.9, 0.6, 0)  # Wholly random choices give up early, so some games follow the defaults.

Watch = Callable[[Game[Any], Ask], object]


class ContractError(RulesError):
    """A game does something that undo, a restart or a page would not survive."""


@dataclass
class Played:
    """A game as far as its answers took it."""

    game: Game[Any]
    setup: Mapping[str, Any]
    answers: dict[str, Any]
    progress: Progress

    def events(self, *kinds: str) -> list[Event]:
        return [event for event in self.progress.events if event.kind in kinds]

    def last(self, kind: str) -> Event:
        return self.events(kind)[-1]

    @property
    def open(self) -> dict[str, Ask]:
        return {request.key: request for request in self.progress.open}

    @property
    def outcome(self) -> Outcome | None:
        return self.progress.outcome


def check_game(game: type[Game[Any]], setup: Mapping[str, Any] | None = None, plays: int = 100) -> None:
    """Plays the set-up, or else the example. Raises `ContractError`, or the game's own fault."""
    for seed in range(plays):
        keep_defaults = KEEPING_DEFAULTS[seed % len(KEEPING_DEFAULTS)]
        answer_to = partial(any_answer, rng=random.Random(seed), keep_defaults=keep_defaults)
        check_contract(play_by(game, game.example() if setup is None else setup, answer_to))


def play_by(
    game: type[Game[Any]],
    setup: Mapping[str, Any],
    answer_to: Callable[[Ask], Any],
    watch: Watch | None = None,
) -> Played:
    """Until it ends, or `answer_to` gives None. `watch` is called before each answer."""
    playing = game(validate(game.setup_model, setup, "The set-up"))
    answers: dict[str, Any] = {}

    def record(request: Ask) -> Any:
        _require(request.key not in answers, f"The key {request.key} is asked twice.")
        _require(len(answers) < MOST_ASKS, "The game does not end.")
        if watch:
            watch(playing, request)
        answer = answer_to(request)
        if answer is not None:
            request.check(answer)
            answers[request.key] = answer
        return answer

    return Played(playing, setup, answers, run(playing, record))


def any_answer(request: Ask, rng: random.Random, keep_defaults: float = 0) -> Any:
    """A legal one. `keep_defaults` is the chance that a choice is left as it is."""
    if isinstance(request, Throw):
        return [rng.choice(die.faces) for die in request.dice]
    if isinstance(request, Race):
        named = rng.sample(request.entrants, rng.randint(1, len(request.entrants)))
        early = rng.randint(0, len(named)) if request.bell else 0
        slammed = named[early:]
        first = rng.choice([*slammed[:1], None]) if len(slammed) != 1 else slammed[0]
        return {"first": first, "slammed": slammed, "false_starts": named[:early]}
    if rng.random() < keep_defaults:
        return request.defaults
    answer = {field.name: _any_value(field, rng) for field in request.fields}
    try:
        request.check(answer)
    except BadAnswerError:  # The fields do not fit together.
        return request.defaults
    return answer


def _any_value(field: Field, rng: random.Random) -> Any:
    if field.kind != "plain":
        return field.default
    return rng.choice([option.value for option in field.options] or range(field.low, field.high + 1))


def check_contract(played: Played) -> None:
    progress, game = played.progress, played.game
    if not isinstance(progress.outcome, Outcome):
        raise ContractError("The game ends with no outcome. End it with `finish`.")
    last = progress.events[-1].kind if progress.events else None
    _require(last == "result", "The last event is not a result. End the game with `finish`.")
    for request in progress.answered:
        _check_ask(request, played)
    again = type(game)(validate(game.setup_model, played.setup, "The set-up"))
    alike = (
        replay(again, json.loads(json.dumps(played.answers))) == progress and again.scene() == game.scene()
    )
    _require(alike, "The same answers give another game. Use no clock, random numbers or shared state.")
    for data in [*(event.data for event in progress.events), progress.outcome.data]:
        _require(_as_json(data) == data, f"This data is not plain JSON: {data!r:.200}")
    _require(_as_json(asdict(again.scene())) is not None, "The scene is not plain JSON.")


def _check_ask(request: Ask, played: Played) -> None:
    if isinstance(request, Choice):
        request.check(request.defaults)
    for asked in request.throws if isinstance(request, Race) else (request,):
        known = asked.who is None or asked.who in played.game.players()
        _require(known, f"{asked.key} asks {asked.who}, who is not one of the players.")
        fits = isinstance(asked, Choice) or 1 <= len(asked.dice) <= CUP_HOLDS
        _require(fits, f"{asked.key} must have 1 to {CUP_HOLDS} dice.")


def _as_json(data: Any) -> Any:
    try:
        return json.loads(json.dumps(data))
    except (TypeError, ValueError):
        return None


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ContractError(fault)
