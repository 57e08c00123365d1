"""Who drew first, as the whole referee calls it."""

import hashlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.referee.commands import Again, Answer, Recast
from rules.store.entries import Planned
from rules.wire.public import Player
from support.table import Saloon, fighter, showdown


@pytest.fixture
def saloon():
    return Saloon()


def test_the_facedown_waits_for_everyone_and_names_who_is_not_ready(saloon):
    saloon.seats[1].set(ready=False)
    _, ed = saloon.start()
    assert (saloon.duel.phase, saloon.duel.waiting_on) == ("readying", ("Ed",))
    ed.set(ready=True)
    saloon.wait()
    assert saloon.duel.phase == "facedown"
    assert ed.order.lamp == "ready"


def test_eager_cups_wait_until_an_undecided_round_has_been_told_and_lose_no_time_by_it():
    saloon = Saloon(patience_s=1)
    gary, ed = saloon.start(showdown(after_round="auto"), keeper=False)
    saloon.outdraw(gary, ed)
    for seat in (gary, ed):
        seat.lift(90, 1)
    saloon.wait(saloon.limits.telling_s - 0.5)
    assert (saloon.duel.phase, saloon.duel.waiting_on) == ("readying", ())
    saloon.wait(1)
    assert saloon.duel.phase == "facedown"


def test_the_first_to_slam_wins_though_their_word_arrives_last(saloon):
    gary, ed = saloon.start()
    saloon.delay["west"] = 0.25
    saloon.outdraw(gary, ed, gap=0.012)
    verdict = saloon.duel.verdict
    assert [call.data["who"] for call in saloon.heard("first")] == ["Gary"]
    assert abs(verdict.gap_ms - 12) <= verdict.uncertainty_ms < 5
    assert verdict.slams[0].arrived_ms > verdict.slams[1].arrived_ms


@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(0, 0.03), st.floats(0, 0.6)), min_size=3, max_size=3))
def test_no_delay_makes_a_wrong_call(draws):
    saloon = Saloon({"a": ["cup"], "b": ["cup"], "c": ["cup"]})
    names = ["Gary", "Ed", "Louis"]
    seats = saloon.start(showdown(*map(fighter, names)))
    began = saloon.now
    saloon.delay = {hub: delay for hub, (_, delay) in zip("abc", draws, strict=True)}
    order = sorted(range(3), key=lambda n: draws[n][0])
    for n in order:
        saloon.wait(max(0, began + draws[n][0] - saloon.now))
        seats[n].slam()
    saloon.wait(1.5)
    verdict = saloon.duel.verdict
    assert names[order[0]] in verdict.leaders
    if draws[order[1]][0] - draws[order[0]][0] > 0.008:
        assert verdict.first == names[order[0]]


@pytest.mark.parametrize(("hubs", "first"), [({"pi": ["red", "blue"]}, "Gary"), (None, None)])
def test_three_milliseconds_are_called_on_one_hub_and_a_dead_heat_on_two(hubs, first):
    saloon = Saloon(hubs)
    saloon.outdraw(*saloon.start(), gap=0.003)
    assert saloon.duel.verdict.first == first
    assert saloon.duel.answers[0].value == {"first": first, "slammed": ["Gary", "Ed"], "false_starts": []}


@pytest.mark.parametrize(("gap", "first"), [(0.04, None), (0.07, "Gary")])
def test_a_touch_that_seems_second_may_have_been_stamped_late(gap, first):
    saloon = Saloon(pages=["east"])
    saloon.outdraw(*saloon.start(), gap=gap)
    assert saloon.duel.verdict.first == first


def test_two_keys_on_one_keyboard_are_not_widened():
    saloon = Saloon({"page": ["left", "right"]}, pages=["page"])
    saloon.outdraw(*saloon.start(), gap=0.005)
    assert saloon.duel.verdict.first == "Gary"


def test_holding_through_the_window_is_waiting_and_no_dice_are_due_before_it_closes(saloon):
    gary, ed = saloon.start()
    gary.slam()
    saloon.wait(2.9)
    assert (saloon.duel.phase, gary.order.due, gary.order.lamp) == ("window", False, "first")
    saloon.wait(0.5)
    assert saloon.heard("drawn")[0].data["held"] == ["Ed"]
    assert (gary.order.due, ed.order.due) == (True, False)


@pytest.mark.parametrize(("gap", "slammed"), [(2.95, ["Gary", "Ed"]), (3.05, ["Gary"])])
def test_the_window_is_judged_by_the_slam_and_not_its_arrival(saloon, gap, slammed):
    gary, ed = saloon.start()
    saloon.delay["east"] = 0.5
    saloon.outdraw(gary, ed, gap)
    saloon.wait(1)
    assert saloon.duel.answers[0].value["slammed"] == slammed


def test_a_silent_hub_stalls_the_call_until_the_keeper_rules(saloon):
    gary, _ = saloon.start()
    saloon.delay["east"] = math.inf
    gary.slam()
    saloon.wait(2.5)
    assert (saloon.duel.phase, saloon.duel.waiting_on) == ("stalled", ("Ed",))
    assert not saloon.heard("first")
    ruling = {"first": "Ed", "slammed": ["Ed", "Gary"], "false_starts": []}
    saloon.command(Answer(ask=saloon.duel.asks[0].id, value=ruling))
    assert (saloon.duel.answers[0].source, saloon.duel.phase) == ("typed", "asking")


def test_a_stalled_call_is_made_when_the_hub_returns(saloon):
    gary, _ = saloon.start()
    saloon.delay["east"] = math.inf
    gary.slam()
    saloon.wait(2.2)
    saloon.delay["east"] = 0.002
    saloon.wait(0.4)
    assert (saloon.duel.phase, saloon.duel.verdict.first) == ("window", "Gary")


def test_with_no_keeper_a_silent_hub_means_a_new_facedown(saloon):
    gary, _ = saloon.start(keeper=False)
    saloon.delay["east"] = math.inf
    gary.slam()
    saloon.wait(2.5)
    assert (saloon.duel.phase, len(saloon.heard("refacedown"))) == ("readying", 1)


def test_a_hub_that_reboots_may_have_lost_a_slam_so_the_draw_is_run_again(saloon):
    gary, ed = saloon.start()
    ed.hub.reboot()
    gary.slam()
    saloon.wait(1)
    assert "restarted" in saloon.heard("refacedown")[0].text
    assert not saloon.heard("first")
    assert saloon.duel.phase == "facedown"


def test_a_slam_from_before_the_arming_is_no_draw(saloon):
    gary, ed = saloon.seats
    ed.set(ready=False)
    saloon.start()
    saloon.delay["west"] = 0.3
    gary.slam()
    saloon.wait(0.05)
    ed.set(ready=True)
    saloon.wait(1)
    assert "before the word" in saloon.heard("refacedown")[0].text
    assert not saloon.heard("first")


def test_a_slam_while_readying_asks_that_cup_again(saloon):
    saloon.seats[1].set(ready=False)
    gary, ed = saloon.start()
    asks = gary.ask, ed.ask
    gary.slam()
    saloon.wait()
    assert (gary.ask != asks[0], ed.ask == asks[1]) == (True, True)


@pytest.mark.parametrize("shift", [-0.5, 5])
def test_a_stamp_that_cannot_be_true_is_never_called(saloon, shift):
    gary, _ = saloon.start()
    saloon.wait(2)
    clock = gary.hub.clock
    gary.hub.clock = lambda: clock() + shift
    gary.slam()
    gary.hub.clock = clock
    saloon.wait()
    assert "clock" in saloon.heard("refacedown")[0].text


def test_a_resent_slam_from_a_cancelled_facedown_is_acknowledged_and_ignored(saloon):
    gary, _ = saloon.start()
    slam = gary.slam()
    saloon.wait()
    saloon.command(Again(ask=saloon.duel.asks[0].id))
    gary.hub.send(slam)
    saloon.wait()
    assert (saloon.duel.phase, gary.hub.acked) == ("facedown", [slam.seq, slam.seq])


def test_a_slam_before_the_bell_is_a_false_start(saloon):
    gary, ed = saloon.start(showdown(settings={"bell": True}))
    gary.slam()
    saloon.wait(1)
    assert saloon.heard("false_start")[0].data == {"who": "Gary"}
    assert not saloon.duel.bell_rung
    assert saloon.duel.verdict is None
    saloon.wait(5.1)
    ed.slam()
    saloon.wait()
    assert saloon.duel.answers[0].value == {"first": "Ed", "slammed": ["Ed"], "false_starts": ["Gary"]}


def test_the_referee_keeps_to_the_plan_that_it_sealed():
    saloon, choices = Saloon(), set()
    for _ in range(12):
        gary, _ = saloon.start(players=[Player(name="Gary", seat="west/red")])
        gary.slam()
        saloon.wait(1)
        drawn = saloon.heard("drawn")[-1].data
        plan = Planned(**drawn["plans"][0])
        digest = hashlib.sha256(plan.model_dump_json().encode()).hexdigest()
        assert saloon.heard("ready")[-1].data["plans"] == {"Ed": digest}
        assert (drawn["first"], "Ed" in drawn["slammed"]) == ("Gary", plan.outdraws)
        choices.add(plan.outdraws)
    assert choices == {True, False}


def test_the_referee_draws_first_against_a_slow_hand(saloon):
    saloon.start(players=[Player(name="Gary", seat="west/red")])
    saloon.wait(6.1)
    assert saloon.heard("first")[0].data["who"] == "Ed"


def test_moving_a_fighter_to_another_seat_runs_the_draw_again():
    saloon = Saloon({"west": ["red"], "east": ["blue"], "phone": ["thumb"]})
    gary, ed, phone = saloon.start()
    saloon.command(Recast(player=Player(name="Ed", seat=phone.id, dice="typed")))
    assert ed.ask is None
    saloon.outdraw(phone, gary)
    assert saloon.duel.verdict.first == "Ed"


def test_with_no_keeper_a_facedown_that_everyone_has_left_is_called_off(saloon):
    saloon.start(keeper=False)
    saloon.wait(51)
    assert saloon.said[-1].text == "Last call. In 10 seconds the fight's off."
    saloon.wait(10)
    assert len(saloon.heard("last_call")) == 1
    assert saloon.duel is None
    assert saloon.heard("abandoned")


def test_a_clock_that_jumps_between_a_slam_and_its_arrival_is_never_believed(saloon):
    gary, ed = saloon.start()
    saloon.wait(1)
    saloon.delay["west"] = 0.6
    gary.slam()
    saloon.delay["west"] = 0.002
    saloon.wait(0.03)
    ed.slam()
    clock = gary.hub.clock
    gary.hub.clock = lambda: clock() - 0.1  # By the new bound, Gary's stamp would come after Ed's.
    saloon.wait(1)
    assert (saloon.heard("first"), "clock" in saloon.heard("refacedown")[0].text) == ([], True)


def test_a_seat_that_has_dropped_its_asking_is_not_waited_for(saloon):
    _, ed = saloon.start()
    ed.order = None
    saloon.wait(0.6)
    assert "lost its place" in saloon.heard("refacedown")[0].text
