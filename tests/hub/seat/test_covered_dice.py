"""Dice under the cup: what stays on the hub, and when it may leave."""

import base64

import pytest

from firmware_bridge import Switch
from hub.sim import motions
from rules.games.asks import Die
from support.seat import Bench, dice


def shown(bench):
    return [[die.value for die in reveal.dice] for reveal in bench.reveals]


def test_dice_are_revealed_once_they_are_both_due_and_lifted():
    bench = Bench().arm()
    bench.slam(dice(47))
    bench.order(race=False, due=True)
    assert (bench.report.dice, bench.report.cup_down, shown(bench)) == ("settled", True, [])
    bench.lift()
    assert shown(bench) == [[40, 7]]
    assert [die.underside for die in bench.reveals[0].dice] == [50, 2]
    assert base64.b64decode(bench.reveals[0].picture).startswith(b"\xff\xd8")


def test_an_early_lift_shows_nothing_until_the_throw_is_due():
    bench = Bench().arm()
    bench.slam(dice(47))
    bench.lift()
    assert shown(bench) == []
    bench.order(race=False, due=True)
    assert shown(bench) == [[40, 7]]


def test_nothing_that_leaves_the_hub_depends_on_covered_dice():
    def everything_sent(roll):
        bench = Bench().arm()
        bench.slam(dice(roll))
        bench.lift()
        bench.order(ask=None, race=False, due=True)
        bench.run(0.5)
        return bench.sent

    assert everything_sent(47) == everything_sent(3)


def test_a_waiter_keeps_his_ask_and_replies_after_the_window():
    bench = Bench().arm()
    bench.order(race=False)
    bench.run(1)
    bench.slam(dice(12))
    bench.order(due=True)
    bench.lift()
    assert shown(bench) == [[10, 2]]


def test_a_lift_needs_open_contacts():
    bench = Bench().arm(due=True)
    bench.slam()
    bench.show("bare")  # Slid off the deck, with the dice still under it.
    bench.run(1)
    assert shown(bench) == []


def test_a_lift_needs_the_cup_seen_gone():
    bench = Bench().arm(due=True)
    bench.slam()
    bench.do(motions.lift)
    bench.show("bare")
    bench.show("cup", bench.now + 0.05, dice())
    bench.run(1)
    assert shown(bench) == []


def test_a_dead_switch_is_no_lift_when_the_camera_dies_too():
    bench = Bench().arm(due=True)
    bench.dead.add(Switch.CONTACT)
    bench.slam()
    bench.lose_camera()
    bench.run(1)
    assert shown(bench) == []


def test_a_reading_outlives_its_camera():
    bench = Bench().arm(due=True)
    bench.slam(dice(47))
    bench.lose_camera()
    bench.lift()
    assert shown(bench) == [[40, 7]]


def test_with_no_camera_the_lift_asks_for_typed_dice():
    bench = Bench(camera=False).arm(due=True)
    bench.slam()
    assert shown(bench) == []
    bench.lift()
    assert shown(bench) == [[]]


def test_dice_that_no_deck_reads_are_left_to_be_typed():
    bench = Bench().arm(due=True)
    bench.order(dice=(Die(3),))
    bench.slam()
    bench.lift()
    assert shown(bench) == [[]]
    assert "d3" in bench.report.faults[0]


def test_the_first_reading_stands_and_a_change_is_flagged():
    bench = Bench().arm(due=True)
    bench.slam(dice(47))
    bench.show("cup", holding=dice(12, seed=1))
    bench.run(0.5)
    bench.lift()
    assert shown(bench) == [[40, 7]]
    assert bench.reveals[0].changed


@pytest.mark.parametrize(
    ("fault", "wait", "why"),
    [
        ({"pose": "cocked"}, 0.8, "a die is cocked"),
        ({"spare": 1}, 0.8, "there is a die too many"),
        ({}, 0.07, "the dice had not come to rest"),
    ],
)
def test_a_spoilt_cup_reveals_nothing_and_is_thrown_again(fault, wait, why):
    bench = Bench().arm(due=True)
    bench.slam(dice(47, **fault), wait=wait)
    bench.lift()
    assert (bench.report.dice, bench.report.spoilt_by, shown(bench)) == ("spoilt", why, [])

    bench.arm(ask="again", race=False, due=True)
    bench.slam(dice(12, seed=1))
    bench.lift()
    assert shown(bench) == [[10, 2]]


def test_old_dice_covered_again_without_a_rattle_are_no_throw():
    bench = Bench().arm(due=True)
    bench.slam(dice(47))
    bench.lift()
    bench.ask("second", race=False, due=True)
    bench.slam(dice(47))
    bench.lift()
    assert (len(bench.slams), shown(bench)) == (1, [[40, 7]])
    assert bench.report.waiting_for == "rattle the cup"


@pytest.mark.parametrize(("seed", "state"), [(0, "spoilt"), (1, "settled")])
def test_old_dice_are_known_by_where_they_lie(seed, state):
    bench = Bench().arm(due=True)
    bench.slam(dice(47))
    bench.lift()
    bench.arm(ask="second", race=False, due=True)
    bench.slam(dice(47, seed))
    assert bench.report.dice == state
