"""From the close of the window to the result, and changing it afterwards."""

import base64

import pytest

from rules.errors import RulesError
from rules.referee.commands import Abandon, Answer, Correct, Roll, Start, Undo
from rules.store.entries import Told
from rules.wire.public import Player
from rules.wire.seats import Pulse
from support.table import PEACEMAKER, Saloon, fighter, showdown

JPEG = b"\xff\xd8\xff picture"


@pytest.fixture
def saloon():
    return Saloon()


def drawn(saloon, *args, **options):
    gary, ed = saloon.start(*args, **options)
    saloon.outdraw(gary, ed)
    return gary, ed


def gary_kills_ed(saloon):
    gary, ed = drawn(saloon)
    gary.lift(40, 7)
    ed.lift(90, 1)
    saloon.wait()
    last = gary.lift(10)
    saloon.wait()
    return last


def test_a_whole_round_needs_nobody_at_the_console(saloon):
    gary_kills_ed(saloon)
    assert saloon.duel.outcome.winners == ("Gary",)
    assert [answer.source for answer in saloon.duel.answers] == ["cups", "camera", "camera", "camera"]
    assert "one d10, plus two" in saloon.heard("ask")[0].text
    assert [(seat.order.duel, seat.order.lamp) for seat in saloon.seats] == [(None, "off"), (None, "hit")]
    told = [entry.announcement for _, _, entry in saloon.journal if isinstance(entry, Told)]
    assert told == saloon.said


def test_a_waiters_reply_that_never_falls_due_is_dropped(saloon):
    gary, ed = saloon.start()
    saloon.outdraw(gary, ed, gap=3.5)
    ed.lift(0, 1)
    gary.lift(40, 7)
    saloon.wait()
    assert not ed.order.due
    gary.lift(10)
    saloon.wait()
    assert ed.ask is None
    assert [call.data["who"] for call in saloon.heard("dice")] == ["Gary", "Gary"]


def test_a_waiters_reply_falls_due_under_the_same_asking(saloon):
    gary, ed = saloon.start()
    asking = ed.ask
    saloon.outdraw(gary, ed, gap=3.5)
    gary.lift(90, 7)
    saloon.wait()
    assert (ed.ask, ed.order.due) == (asking, True)


def test_a_spoilt_cup_is_thrown_again_only_after_the_window_and_the_order_stands(saloon):
    gary, ed = saloon.start()
    spoilt = gary.ask
    gary.slam()
    gary.set(dice="spoilt", spoilt_by="a die is cocked")
    saloon.wait(1)
    assert not saloon.heard("rethrow")
    ed.slam()
    saloon.wait()
    assert "a die is cocked" in saloon.heard("rethrow")[0].text
    assert (gary.ask != spoilt, gary.order.race, saloon.duel.verdict.first) == (True, False, "Gary")


def test_an_unsure_die_is_never_announced_until_it_is_confirmed(saloon):
    gary, _ = drawn(saloon)
    gary.lift(40, 6, doubted=[1], picture=base64.b64encode(JPEG).decode(), seen={"die": 1})
    saloon.wait()
    asking = saloon.duel.asks[0]
    assert (asking.by, [die.doubt for die in asking.guess]) == ("confirming", [None, "unsure"])
    assert saloon.pictures[asking.picture] == JPEG
    assert not saloon.heard("dice")
    saloon.command(Answer(ask=asking.id, value=[40, 9]))
    assert saloon.heard("dice")[0].text == "Gary shows 49."
    assert [(it.dice_set, it.seen, it.values) for it in saloon.lessons] == [("Gary", {"die": 1}, [40, 9])]


def test_with_no_keeper_and_no_answer_the_referee_rolls_the_unsure_die_alone(saloon):
    gary, ed = drawn(saloon, keeper=False)
    gary.lift(90, 6, doubted=[1])
    ed.lift(90, 1)
    saloon.wait(19)
    assert not saloon.heard("rolled")
    saloon.wait(2)
    assert saloon.heard("rolled")[0].data["values"][0] == 90
    assert saloon.duel.answers[1].source == "timeout"


@pytest.mark.parametrize("values", [(), (45, 7), (40,)])
def test_a_reading_that_does_not_fit_has_to_be_typed(saloon, values):
    gary, _ = drawn(saloon)
    gary.lift(*values)
    saloon.wait()
    assert saloon.duel.asks[0].by == "typing"


def test_a_dead_camera_turns_a_throw_into_typing(saloon):
    gary, _ = drawn(saloon)
    gary.set(sensors=("switch",))
    saloon.wait()
    assert [asking.by for asking in saloon.duel.asks] == ["typing", "cup"]


def test_a_throw_that_the_referee_rolls_is_named_in_good_english(saloon):
    gary, _ = drawn(saloon, each={"dice": "rolled"})
    gary.lift()
    saloon.wait()
    assert saloon.heard("rolled")[0].text.endswith(" for Gary's first shot.")


def test_the_referee_rolls_dice_that_a_fighter_lacks_and_says_so_at_the_start(saloon):
    setup = showdown(fighter("Gary", dex=18, gun=PEACEMAKER | {"damage": "2d6"}), fighter("Ed"))
    gary, ed = drawn(saloon, setup)
    assert "Gary has d10s; the referee rolls any others." in saloon.heard("start")[0].why
    gary.lift(40, 7)
    ed.lift(90, 1)
    saloon.wait()
    assert len(saloon.heard("rolled")[0].data["values"]) == 2
    assert saloon.duel.phase == "over"


def test_rolled_dice_are_not_rolled_until_the_lift(saloon):
    gary, _ = drawn(saloon, each={"dice": "rolled"})
    assert (saloon.heard("rolled"), gary.order.dice) == ([], ())
    gary.lift()
    saloon.wait()
    assert [call.data["who"] for call in saloon.heard("rolled")] == ["Gary"]


def test_an_impales_two_throws_come_to_the_seat_in_turn(saloon):
    gary, ed = drawn(saloon)
    gary.lift(0, 7)
    ed.lift(90, 1)
    for damage in (3, 4):
        saloon.wait()
        gary.lift(damage)
    saloon.wait()
    assert saloon.duel.outcome.data["shots"][0]["damage"] == 11


def test_a_correction_speaks_only_the_corrected_result(saloon):
    gary_kills_ed(saloon)
    saloon.said.clear()
    saloon.command(Correct(key=saloon.duel.answers[1].key, value=[90, 7]))
    assert [call.kind for call in saloon.said] == ["correction"]
    assert saloon.duel.events[-1].text in saloon.said[0].text
    assert saloon.duel.outcome.data["fighters"]["Ed"]["hp"] == 12
    assert len(saloon.duel.answers) == 3
    saloon.command(Correct(key=saloon.duel.answers[1].key, value=[40, 7]))
    assert saloon.duel.outcome.data["fighters"]["Ed"]["hp"] == 0


def test_a_resend_cannot_revive_an_undone_throw(saloon):
    damage = gary_kills_ed(saloon)
    saloon.command(Undo())
    saloon.seats[0].hub.send(damage)
    saloon.wait()
    assert (saloon.duel.phase, saloon.duel.outcome) == ("asking", None)
    assert saloon.duel.asks[0].id != damage.ask


def test_an_undo_leaves_another_players_cup_alone(saloon):
    gary, ed = drawn(saloon)
    covered = ed.ask
    gary.lift(40, 7)
    saloon.wait()
    saloon.command(Undo())
    assert ed.ask == covered


def test_undoing_the_draw_calls_a_new_facedown(saloon):
    gary_kills_ed(saloon)
    saloon.command(Undo(key=saloon.duel.answers[0].key))
    assert (saloon.duel.phase, saloon.duel.answers) == ("facedown", ())
    assert [call.kind for call in saloon.said[-3:]] == ["undo", "ready", "armed"]


def test_a_restarted_referee_takes_up_covered_dice_and_repeats_nothing(saloon):
    gary, ed = drawn(saloon)
    first = gary.lift(90, 7)
    saloon.wait()
    saloon.restart()
    gary.hub.send(first)
    ed.lift(90, 1)
    saloon.wait()
    assert saloon.duel.phase == "over"
    assert [len(saloon.heard(kind)) for kind in ("first", "dice", "result")] == [1, 2, 1]
    assert len({call.id for call in saloon.said}) == len(saloon.said)


def test_a_restart_before_the_call_runs_the_draw_again(saloon):
    saloon.start()
    saloon.restart()
    assert (saloon.duel.phase, saloon.duel.verdict) == ("facedown", None)
    assert saloon.heard("refacedown")


def test_a_duel_that_other_rules_played_is_not_taken_up(saloon):
    gary_kills_ed(saloon)
    saloon.heard("wound")[0].data["hp"] = 5
    with pytest.raises(RulesError, match="other rules"):
        saloon.restart()


def test_a_repeat_of_an_old_pulse_does_not_spoil_dice_that_have_settled(saloon):
    gary, ed = saloon.start()
    gary.slam()
    gary.condition["dice"] = "spoilt"
    old = Pulse(boot=gary.hub.boot, clock=gary.hub.clock(), seats=[gary.report()])
    gary.set(dice="settled")
    saloon.outdraw(gary, ed)
    gary.hub.send(old)
    saloon.wait()
    assert not saloon.heard("rethrow")


def test_a_lift_that_is_not_due_is_left_with_the_hub_to_send_again(saloon):
    gary, ed = saloon.start()
    saloon.outdraw(gary, ed, gap=3.5)
    early = ed.lift(90, 1)
    gary.lift(90, 7)
    saloon.wait()
    assert early.seq not in ed.hub.acked
    ed.hub.send(early)
    saloon.wait()
    assert saloon.duel.phase == "over"


def test_a_refused_command_changes_nothing(saloon):
    drawn(saloon)
    asking, written = saloon.duel.asks[0].id, len(saloon.journal)
    twice = [Player(name="Gary", seat="west/red"), Player(name="Ed", seat="west/red")]
    for command, complaint in [
        (Answer(ask=asking, value=[45, 1]), "0 to 90 in tens"),
        (Roll(ask="stale"), "no longer asked"),
        (Correct(key="nothing", value=[1]), "no such answer"),
        (Start(game="poker", setup={}), "no game called"),
        (Start(game="draw", setup=showdown(), players=[Player(name="Nobody")]), "cannot be given a seat"),
        (Start(game="draw", setup=showdown(), players=twice), "each seat one fighter"),
    ]:
        with pytest.raises(RulesError, match=complaint):
            saloon.command(command)
    saloon.wait()
    assert len(saloon.journal) == written


def test_an_abandoned_duel_frees_its_seats_and_stays_abandoned(saloon):
    gary, _ = drawn(saloon)
    saloon.command(Abandon())
    saloon.restart()
    assert (saloon.duel, gary.order.duel, gary.ask) == (None, None, None)
