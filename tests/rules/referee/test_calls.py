"""A call stands once it is made, a wrong one is owned up to, and no fault repeats a facedown without end."""

import math

import pytest

from rules.referee.commands import Abandon, Again, Answer, Correct, MovedOnError, Recast, Start
from rules.referee.hubs import MAX_HUBS
from rules.referee.live_duel import MAX_MISTRIALS
from rules.wire.message import Status
from rules.wire.public import Player
from rules.wire.seats import SAME_NAME, Slam
from support.table import Saloon, showdown


def gary_is_called(saloon, **options):
    gary, ed = saloon.start(**options)
    saloon.wait(0.5)
    gary.slam()
    saloon.wait()
    assert saloon.duel.phase == "window"
    return gary, ed


def slam_at(seat, stamp):
    seat.slammed = stamp
    return seat._send(Slam, earliest=stamp, latest=stamp, timed_by="touch")


def drawn(saloon):
    return saloon.duel.answers[0].value["first"], saloon.duel.answers[0].value["slammed"]


@pytest.mark.parametrize("outdraws", [False, True])
@pytest.mark.parametrize("restarts", ["page", "hub", "referee"])
def test_a_call_stands_through_a_restart_and_the_other_may_still_outdraw(restarts, outdraws):
    saloon = Saloon(pages=["east"] if restarts == "page" else [])
    _, ed = gary_is_called(saloon, keeper=False)
    call = saloon.duel.verdict
    saloon.restart() if restarts == "referee" else ed.hub.reboot()
    saloon.wait(1.2)
    assert saloon.duel.verdict == call
    if outdraws:
        ed.slam()
    saloon.wait(3)
    assert drawn(saloon) == ("Gary", ["Gary", "Ed"] if outdraws else ["Gary"])
    assert (saloon.heard("refacedown"), len(saloon.heard("first"))) == ([], 1)


def test_a_call_stands_though_the_other_seat_never_returns():
    saloon = Saloon()
    gary_is_called(saloon, keeper=False)
    saloon.delay["east"] = math.inf
    saloon.wait(6)
    assert drawn(saloon) == ("Gary", ["Gary"])


def test_a_call_stands_when_the_other_fighter_changes_seats():
    saloon = Saloon({"west": ["red"], "east": ["blue"], "phone": ["thumb"]})
    gary, _, phone = saloon.start()
    gary.slam()
    saloon.wait()
    saloon.command(Recast(player=Player(name="Ed", seat=phone.id, dice="typed")))
    phone.slam()
    saloon.wait()
    assert drawn(saloon) == ("Gary", ["Gary", "Ed"])


@pytest.mark.parametrize(("earlier", "disputes"), [(0.1, 1), (-0.1, 0)])
def test_a_slam_that_proves_the_call_wrong_after_the_window_is_announced(earlier, disputes):
    saloon = Saloon()
    _, ed = gary_is_called(saloon)
    stamp = ed.hub.clock() - 0.3 - earlier
    saloon.wait(3)
    ed.hub.send(slam_at(ed, stamp))
    saloon.wait()
    saloon.restart()
    race = saloon.duel.answers[0].key
    assert [said.data["who"] for said in saloon.heard("disputed")] == ["Ed"] * disputes
    assert (drawn(saloon)[0], saloon.duel.disputed) == ("Gary", race if disputes else None)
    saloon.command(Correct(key=race, value={"first": "Ed", "slammed": ["Ed", "Gary"], "false_starts": []}))
    assert saloon.duel.disputed is None


def test_a_cup_that_proves_the_call_wrong_within_the_window_means_a_new_facedown():
    saloon = Saloon()
    _, ed = gary_is_called(saloon)
    slam_at(ed, ed.hub.clock() - 0.4)
    saloon.wait()
    assert saloon.heard("refacedown")[0].text.startswith("That call was wrong: Ed's cup")


@pytest.mark.parametrize("stamp", [0, 1.8e9])
@pytest.mark.parametrize(("gap", "first"), [(0.7, "Ed"), (-0.01, None), (-0.7, "Gary")])
def test_a_browsers_bad_stamp_gives_way_to_what_the_referee_knows(stamp, gap, first):
    saloon = Saloon(pages=["east"])
    gary, ed = saloon.start()
    saloon.wait(1)
    slams = [lambda: slam_at(ed, stamp), gary.slam][:: 1 if gap > 0 else -1]
    for slam in slams:
        slam()
        saloon.wait(abs(gap))
    saloon.wait()
    assert (drawn(saloon)[0], len(drawn(saloon)[1]), saloon.heard("refacedown")) == (first, 2, [])


def spoil_facedowns(saloon, seat):
    for _ in range(3 * MAX_MISTRIALS):
        if seat.ask:
            slam_at(seat, 0)
        saloon.wait(0.5)


def test_a_fault_that_spoils_every_facedown_is_left_to_the_keeper():
    saloon = Saloon()
    gary, ed = saloon.start()
    spoil_facedowns(saloon, ed)
    assert (saloon.duel.phase, len(saloon.heard("refacedown"))) == ("stalled", MAX_MISTRIALS - 1)
    saloon.command(Again(ask=saloon.duel.asks[0].id))
    spoil_facedowns(saloon, ed)
    saloon.command(
        Answer(ask=saloon.duel.asks[0].id, value={"first": "Ed", "slammed": ["Ed"], "false_starts": []})
    )
    assert (saloon.duel.phase, gary.order.race) == ("asking", False)


def test_with_no_keeper_such_a_fault_calls_the_fight_off():
    saloon = Saloon()
    spoil_facedowns(saloon, saloon.start(keeper=False)[1])
    assert saloon.duel is None
    assert "clock at Ed's seat" in saloon.heard("abandoned")[0].text


def test_a_cup_that_lands_too_soon_again_and_again_ends_the_fight_too():
    saloon = Saloon()
    saloon.seats[1].set(ready=False)
    gary, _ = saloon.start(keeper=False)
    for _ in range(50):
        if gary.ask:
            gary.slam()
        saloon.wait(0.05)
    assert "keeps landing" in saloon.heard("abandoned")[0].text


def test_a_second_hub_of_one_name_is_refused_until_the_first_leaves():
    saloon = Saloon()
    gary, ed = saloon.start()
    clone = saloon.add_hub("east", ["blue"])
    saloon.wait(8)
    assert (saloon.faults, clone.refused, ed.hub.refused) == ({"east/blue": (SAME_NAME,)}, True, False)
    clone.seats["blue"].order = ed.order
    clone.seats["blue"].slam()
    clone.send(Status(online=False, boot=clone.boot))
    saloon.wait(0.1)
    saloon.outdraw(gary, ed)
    assert (drawn(saloon), saloon.heard("refacedown")) == (("Gary", ["Gary", "Ed"]), [])
    saloon.plugged_in.remove(ed.hub)
    saloon.wait(8)
    assert (saloon.faults, clone.refused) == ({}, False)
    assert all(seat.online for seat in saloon.shown.seats)


def test_a_hub_that_restarts_is_no_clash():
    saloon = Saloon()
    saloon.seats[1].hub.reboot()
    for _ in range(10):
        saloon.wait(0.1)
        assert (saloon.faults, saloon.seats[1].hub.refused) == ({}, False)
    assert saloon.seats[1].order


def test_a_hub_that_found_no_room_is_seated_when_another_leaves():
    saloon = Saloon({f"pi{n}": ["cup"] for n in range(MAX_HUBS)})
    saloon.add_hub("late", ["cup"])
    saloon.wait(0.3)
    assert "late/cup" not in [seat.id for seat in saloon.shown.seats]
    saloon.plugged_in.remove(saloon.hubs["pi0"])
    saloon.wait(2.5)
    assert "late/cup" in [seat.id for seat in saloon.shown.seats if seat.online]


def test_a_command_for_another_duel_changes_nothing():
    saloon = Saloon()
    saloon.start(duel="")
    running = saloon.duel.id
    for stale in (Start(game="draw", setup=showdown(), duel=""), Abandon(duel="earlier")):
        with pytest.raises(MovedOnError):
            saloon.command(stale)
    assert saloon.table.duel == running
    saloon.command(Abandon(duel=running))
    assert saloon.duel is None
