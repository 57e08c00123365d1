"""Games played through the referee."""

from random import Random

import pytest

from rules.games.catalogue import find, start
from rules.referee.commands import Answer, Recast, Undo
from rules.wire.public import Player
from support.games import any_answer
from support.showdowns import ed, gary, louis
from support.table import Saloon


@pytest.mark.parametrize("name", ["d20", "solo", "coffins"])
def test_a_game_is_thrown_undone_and_resumed_at_a_table(name):
    saloon, rng, setup = Saloon(), Random(4), find(name).example()
    seats = {seat.id: seat for seat in saloon.seats}
    seated = zip(start(name, setup).players(), seats, strict=False)
    saloon.start(setup, [Player(name=who, seat=seat, owns=(6, 8, 20)) for who, seat in seated], game=name)

    while saloon.duel.outcome is None:
        asking = saloon.duel.asks[0]
        if asking.choice:
            saloon.command(Answer(ask=asking.id, value=asking.choice.defaults))
        else:
            seats[asking.seat].lift(*any_answer(asking.throw, rng))
            saloon.wait()
    ended = saloon.duel
    assert {answer.source for answer in ended.answers if answer.throw} == {"camera"}
    assert [told.text for told in saloon.heard("result")] == [ended.outcome.text]

    saloon.command(Undo())
    saloon.restart()
    (asking,) = saloon.duel.asks
    saloon.command(Answer(ask=asking.id, value=ended.answers[-1].value))
    assert [it.text for it in saloon.duel.events] == [it.text for it in ended.events]
    assert saloon.duel.outcome == ended.outcome


def test_a_fighter_who_joins_is_given_a_seat_and_declares_there_after_a_restart():
    saloon = Saloon()
    saloon.start({"fighters": [gary(doing="nothing"), ed(doing="nothing")]}, [], game="draw")

    def answer(**value):
        saloon.command(Answer(ask=saloon.duel.asks[0].id, value=value))

    answer(next="join")
    answer(fighter=louis(), reason="from the saloon")
    saloon.command(Recast(player=Player(name="Louis", seat=saloon.seats[0].id)))
    answer(next="facedown")
    answer(distance_yards=10)
    saloon.restart()
    assert [it.choice.who for it in saloon.duel.asks] == ["Gary", "Ed", "Louis"]
    assert saloon.duel.asks[2].seat == saloon.seats[0].id
    assert [it.text for it in saloon.heard("change")] == ["Louis joins the fight: from the saloon."]
