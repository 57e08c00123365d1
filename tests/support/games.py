"""Plays any game by name: by a script of answers, by its defaults, or by what Hypothesis finds."""

import random

from hypothesis import strategies as st

from rules.files.answers import spell_out
from rules.games.asks import Throw
from rules.games.catalogue import find
from rules.homebrew.contract import any_answer, check_contract, play_by

__all__ = ["any_answer", "check_contract", "play", "play_defaults", "play_stubbornly", "playthroughs"]


def _play(name, setup, answer_to, watch=None):
    return play_by(find(name), setup, answer_to, watch)


def play(name, setup, script):
    """Plays as far as `script` goes: answers by key, in a scenario file's short forms. All must be used."""
    played = _play(name, setup, lambda ask: spell_out(ask, script[ask.key]) if ask.key in script else None)
    assert set(script) == set(played.answers), f"open: {list(played.open)}"
    return played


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
