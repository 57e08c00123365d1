"""Runs a game on the answers that there are, as far as they take it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.games.asks import Ask, BadAnswerError
from rules.games.game import Event, Game, Outcome


@dataclass(slots=True)
class Progress:
    events: list[Event] = field(default_factory=list)
    answered: list[Ask] = field(default_factory=list)
    open: list[Ask] = field(default_factory=list)
    outcome: Outcome | None = None
    steps: list[tuple[Ask, ...]] = field(default_factory=list)  # Each lot of asks that were open together.


def run(game: Game[Any], answer_to: Callable[[Ask], Any]) -> Progress:
    """Plays until the game ends, or `answer_to` returns None. Its answers are taken on trust."""
    progress = Progress()
    script = game.play()
    answers = None
    while not progress.open:
        try:
            step = script.send(answers)
        except StopIteration as end:
            progress.outcome = end.value
            break
        if isinstance(step, Event):
            progress.events.append(step)
            answers = None
            continue
        progress.steps.append(step)
        answers = tuple(map(answer_to, step))
        for request, answer in zip(step, answers, strict=True):
            (progress.open if answer is None else progress.answered).append(request)
    return progress


def replay(game: Game[Any], answers: Mapping[str, Any]) -> Progress:
    """Plays from answers by key. One that a correction has made unfit is asked for again."""

    def answer_to(request: Ask) -> Any:
        answer = answers.get(request.key)
        if answer is None:
            return None
        try:
            request.check(answer)
        except BadAnswerError:
            return None
        return answer

    return run(game, answer_to)
