"""Plays any game: by a script of answers, by its defaults, or by whatever legal answers Hypothesis finds."""

import json
import random
from dataclasses import asdict, dataclass

from hypothesis import strategies as st

from rules.files.answers import spell_out
from rules.games.asks import BadAnswerError, Choice, Race, Throw
from rules.games.catalogue import start
from rules.games.game import Game
from rules.games.kit import CUP_HOLDS
from rules.games.replay import Progress, replay, run

MOST_ASKS = 20_000


@dataclass
class Played:
    game: Game
    setup: dict
    answers: dict
    progress: Progress

    def events(self, *kinds):
        return [event for event in self.progress.events if event.kind in kinds]

    def last(self, kind):
        return self.events(kind)[-1]

    @property
    def open(self):
        return {request.key: request for request in self.progress.open}

    @property
    def outcome(self):
        return self.progress.outcome


def _play(name, setup, answer_to, watch=None):
    game = start(name, setup)
    answers = {}

    def record(request):
        assert request.key not in answers, f"{request.key} was asked twice"
        assert len(answers) < MOST_ASKS, "the game does not end"
        if watch:
            watch(game, request)
        answer = answer_to(request)
        if answer is not None:
            request.check(answer)
            answers[request.key] = answer
        return answer

    return Played(game, setup, answers, run(game, record))


def play(name, setup, script):
    """Plays as far as `script` goes: answers by key, in a scenario file's short forms. All must be used."""
    played = _play(name, setup, lambda ask: spell_out(ask, script[ask.key]) if ask.key in script else None)
    assert set(script) == set(played.answers), f"open: {list(played.open)}"
    return played


def any_answer(request, rng, keep_defaults=0.0):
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


def _any_value(field, rng):
    if field.kind != "plain":
        return field.default
    return rng.choice([option.value for option in field.options] or range(field.low, field.high + 1))


def play_defaults(name, setup, seed, watch=None):
    """As the demo plays: fair dice, and every choice left at its default."""
    rng = random.Random(seed)
    return _play(name, setup, lambda request: any_answer(request, rng, keep_defaults=1), watch)


def play_stubbornly(name, setup, face=0, option=0):
    """Every die shows the same face and every choice takes the same place in its list, for ever."""

    def answer_to(request):
        if isinstance(request, Throw):
            return [die.faces[face] for die in request.dice]
        return {f.name: f.options[option].value if f.options else f.low for f in request.fields}

    return _play(name, setup, answer_to)


@st.composite
def playthroughs(draw, name, setups, watch=None):
    """Whole games. `watch(game, ask)` is called before each answer, to check the game as it then stands."""
    setup = draw(setups)
    rng = random.Random(draw(st.integers(0, 2**32)))
    # Wholly random choices give up early, so some games mostly follow the defaults.
    keep_defaults = draw(st.sampled_from([0, 0.6, 0.9]))
    return _play(name, setup, lambda request: any_answer(request, rng, keep_defaults), watch)


def check_contract(played):
    """What the referee and the pages rely on, whatever the game."""
    progress = played.progress
    assert progress.outcome is not None
    assert progress.events[-1].kind == "result"
    for request in progress.answered:
        if isinstance(request, Choice):
            request.check(request.defaults)
        for throw in request.throws if isinstance(request, Race) else [request]:
            assert throw.who is None or throw.who in played.game.players()
            assert isinstance(throw, Choice) or 1 <= len(throw.dice) <= CUP_HOLDS

    again = start(played.game.name, played.setup)
    assert replay(again, json.loads(json.dumps(played.answers))) == progress
    assert again.scene() == played.game.scene()
    for data in [*(event.data for event in progress.events), progress.outcome.data]:
        assert json.loads(json.dumps(data)) == data
    json.dumps(asdict(again.scene()))
