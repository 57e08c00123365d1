"""The scenario form for any game: its name, its set-up, and `[answers]`, the dice and choices by key."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from rules.errors import RulesError
from rules.games.asks import PERCENTILE, Ask, BadAnswerError, Choice, Field, Race, Throw
from rules.games.catalogue import find, games
from rules.games.draw import version1
from rules.games.game import Game
from rules.games.guns import read_percentile
from rules.games.kit import plain
from rules.games.replay import Progress, run
from rules.validation import validate

DEEPEST = 12
_FOR_THE_FIRST_RULES = "For the rules of Slamcup 0.1, put rules_version = 1 at the top."


def resolve(document: Mapping[str, Any], source: str) -> Progress:
    """Plays a parsed scenario to its end. Answers that the game never asks for are ignored."""
    setup = dict(document)
    name, table = setup.pop("game", None), setup.pop("answers", {})
    if not isinstance(name, str):
        raise RulesError(f'{source}: name the game in the first line, as in game = "d20".')
    if not isinstance(table, Mapping):
        raise RulesError(f"{source}: put the dice and choices under one [answers] heading.")
    game = find(next((known for known in games() if plain(known) == plain(name)), name))
    # TOML files every line after a heading under it, so a setting added at the end would be ignored.
    for key, value in table.items():
        if key in game.setup_model.model_fields and not isinstance(value, Mapping):
            raise RulesError(f"{source}: {key} is part of the set-up. Move it above [answers].")

    def play(**rules: int) -> Progress:
        played = game(validate(game.setup_model, setup | rules, source, by_key=True))
        return run(played, _WrittenAnswers(played, table, source).answer)

    if "rules_version" in setup or "rules_version" not in game.setup_model.model_fields:
        return play()
    return _by_whose_rules(play, {plain(key): value for key, value in _walk(table)}, source)


def _by_whose_rules(play: Callable[..., Progress], written: Mapping[str, Any], source: str) -> Progress:
    """Plays a file that names no version of the rules, and so may have been written for the first."""
    declared = [value for key, value in written.items() if re.fullmatch(r"r\d+\.declare", key)]
    if any(map(version1.declares_for_all, declared)):
        return play(rules_version=1)
    first = None
    with suppress(RulesError):
        first = play(rules_version=1)
    try:
        now = play()
    except RulesError as fault:
        if first is None:
            raise
        raise RulesError(f"{fault} {_FOR_THE_FIRST_RULES}") from None
    if declared and first and _shots(first) != _shots(now):
        only_now = {plain(ask.key) for ask in now.answered} - {plain(ask.key) for ask in first.answered}
        if not only_now & written.keys():
            raise RulesError(
                f"{source}: the rules have changed in a way that changes this fight. "
                f"{_FOR_THE_FIRST_RULES} For today's, put rules_version = 2."
            )
    return now


def _shots(progress: Progress) -> list[tuple[str, str]]:
    return [(it.data["by"], it.data["at"]) for it in progress.events if it.kind == "shot"]


class _WrittenAnswers:
    """Answers a game from a file's `[answers]`, whatever the letter case of its keys."""

    def __init__(self, game: Game[Any], table: Mapping[str, Any], source: str) -> None:
        self._game = game
        self._source = source
        self._asked: set[str] = set()
        self._written: dict[str, Any] = {}
        for key, value in _walk(table):
            earlier = self._written.setdefault(plain(key), value)
            if earlier is not value and not (isinstance(earlier, Mapping) and isinstance(value, Mapping)):
                raise RulesError(f"{source}: {key} is answered twice. Keep one.")

    def answer(self, request: Ask) -> Any:
        key = plain(request.key)
        written = self._game.scenario_answer(request, self._written.get(key))
        if written is None:
            raise RulesError(f"{self._source}: {self._missing(request)}")
        self._asked.add(key)
        try:
            answer = spell_out(request, written)
            request.check(answer)
        except BadAnswerError as fault:
            raise BadAnswerError(f"{self._source}: {_as_typed(request.key)}: {fault}") from None
        return answer

    def _missing(self, request: Ask) -> str:
        step = plain(request.key).rpartition(".")[0]
        unused = [key for key in self._written if key not in self._asked and key.rpartition(".")[0] == step]
        near = get_close_matches(plain(request.key), unused, n=1, cutoff=0.93)
        return (
            f"no answer for {_as_typed(request.key)} ({request.label}). "
            f"Add it under [answers]: {_wanted(request)}."
            + "".join(f" Is {key} a misspelling?" for key in near)
        )


def _walk(table: Mapping[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Every value and table by its dotted key, since a choice's answer is itself a table."""
    for name, value in table.items():
        yield prefix + name, value
        if isinstance(value, Mapping) and depth < DEEPEST:
            yield from _walk(value, f"{prefix}{name}.", depth + 1)


def spell_out(request: Ask, written: Any) -> Any:
    """The full answer from its short form: a lone die with no brackets, a choice with fields left out."""
    if isinstance(request, Throw):
        return _dice(request, written if isinstance(written, list) else [written])
    if isinstance(request, Race):
        return {"first": None, "false_starts": [], **written} if isinstance(written, Mapping) else written
    if not isinstance(written, Mapping):
        values = written if isinstance(written, list) else [written]
        if not 1 <= len(values) <= len(request.fields):
            raise BadAnswerError(f"Give {_wanted(request)}.")
        written = {field.name: value for field, value in zip(request.fields, values, strict=False)}
    fields = {plain(field.name): field for field in request.fields}
    # A stepper's default may be only a guess at what the dice showed, which a file must not take in silence.
    answer = {field.name: field.default for field in request.fields if field.options or not field.default}
    for name, value in written.items():
        if plain(name) not in fields:
            raise BadAnswerError(f"{name!r} is not asked for here. Give {_wanted(request)}.")
        field = fields[plain(name)]
        answer[field.name] = _option(field, value)
    return answer


def _dice(throw: Throw, written: list[Any]) -> list[Any]:
    """Takes dice as they are printed, such as "00", and a percentile roll as one number."""
    if throw.dice == PERCENTILE and len(written) == 1:
        roll = read_percentile(written[0])
        return percentile_dice(roll) if type(roll) is int and 1 <= roll <= 100 else written
    return [int(it) if isinstance(it, str) and re.fullmatch("[0-9]{1,4}", it) else it for it in written]


def percentile_dice(roll: int) -> list[int]:
    return [roll % 100 - roll % 10, roll % 10]


def _option(field: Field, value: Any) -> Any:
    words = ("yes" if value else "no") if isinstance(value, bool) else plain(str(value))
    return next((option.value for option in field.options if plain(option.value) == words), value)


def _wanted(request: Ask) -> str:
    if isinstance(request, Throw):
        return request.words
    if isinstance(request, Choice):
        if len(request.fields) == 1:
            return _allowed(request.fields[0])
        return "; ".join(f"{field.name} = {_allowed(field)}" for field in request.fields)
    return f"first and slammed, from {', '.join(request.entrants)}"


def _allowed(field: Field) -> str:
    if field.kind != "plain":
        return f"a {field.kind}"
    return " or ".join(f'"{option.value}"' for option in field.options) or f"{field.low} to {field.high}"


def _as_typed(key: str) -> str:
    """The key as TOML needs it, with quotes round any part that is not a bare word."""
    return ".".join(
        part if re.fullmatch(r"[\w-]+", part, re.ASCII) else f'"{part}"' for part in key.split(".")
    )
