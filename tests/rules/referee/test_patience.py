"""With no Keeper the referee answers for those who dawdle, but never for its own absence."""

import pytest

from rules.referee.commands import Entering
from rules.wire.public import Player
from support.table import Saloon, showdown


@pytest.fixture
def saloon():
    return Saloon()


def sources(saloon):
    return [answer.source for answer in saloon.duel.answers[1:]]


def test_dice_that_were_shown_during_a_stall_count(saloon):
    gary, ed = saloon.start(keeper=False)
    saloon.outdraw(gary, ed)
    left = saloon.duel.asks[0].deadline - saloon.now
    saloon.stall(500)
    assert saloon.duel.asks[0].deadline - saloon.now == pytest.approx(left, abs=0.4)
    assert saloon.table.away_s(saloon.now) == pytest.approx(500, abs=0.4)
    gary.lift(90, 1)
    ed.lift(90, 2)
    saloon.wait()
    assert sources(saloon) == ["camera", "camera"]


def test_time_without_a_broker_is_not_counted(saloon):
    saloon.outdraw(*saloon.start(keeper=False))
    saloon.listening = False
    saloon.wait(70)
    saloon.listening = True
    saloon.wait(55)
    assert sources(saloon) == []
    saloon.wait(6)
    assert sources(saloon)[:2] == ["timeout", "timeout"]


def test_a_stall_neither_calls_off_a_facedown_nor_lets_the_referees_fighter_draw(saloon):
    gary, _ = saloon.start(
        showdown(settings={"bell": True}), [Player(name="Gary", seat="west/red")], keeper=False
    )
    saloon.stall(500)
    assert (saloon.duel.phase, saloon.duel.bell_rung) == ("facedown", False)
    while not saloon.duel.bell_rung:
        saloon.wait(0.1)
    gary.slam()
    saloon.wait()
    assert saloon.duel.verdict.first == "Gary"


def test_a_window_that_nobody_was_told_of_stays_open(saloon):
    gary, ed = saloon.start(keeper=False)
    gary.slam()
    saloon.stall(30)
    saloon.wait(1)
    ed.slam()
    saloon.wait()
    assert saloon.duel.answers[0].value == {"first": "Gary", "slammed": ["Gary", "Ed"], "false_starts": []}


@pytest.mark.parametrize(("dice", "seconds"), [("typed", 60), ("camera", 60), ("rolled", 20)])
def test_the_time_left_is_shown_and_real_dice_get_longer(saloon, dice, seconds):
    saloon.outdraw(*saloon.start(keeper=False, each={"dice": dice}))
    asking = saloon.duel.asks[0]
    assert asking.patience_s == seconds
    saloon.wait(asking.deadline - saloon.now - 0.1)
    assert sources(saloon) == []
    saloon.wait(0.2)
    assert saloon.heard("rolled")[0].text.startswith("Time's up, so the referee rolls")


def test_somebody_who_is_entering_dice_is_not_timed_out(saloon):
    saloon.outdraw(*saloon.start(keeper=False, each={"dice": "typed"}))
    garys = saloon.duel.asks[0].id
    for _ in range(3):
        saloon.wait(50)
        saloon.command(Entering(ask=garys))
    assert [(it.id, round(it.deadline - saloon.now)) for it in saloon.duel.asks] == [(garys, 60)]
    assert [said.data["who"] for said in saloon.heard("rolled")] == ["Ed"]


def test_entering_cannot_hold_a_table_for_ever(saloon):
    saloon.outdraw(*saloon.start(keeper=False, each={"dice": "typed"}))
    garys = saloon.duel.asks[0].id
    for _ in range(6):
        saloon.command(Entering(ask=garys))
        saloon.wait(29.9)
    assert [said.data["who"] for said in saloon.heard("rolled")] == ["Ed"]
    saloon.wait(1)
    assert [said.data["who"] for said in saloon.heard("rolled")] == ["Ed", "Gary"]
