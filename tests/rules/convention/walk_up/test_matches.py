"""A bracket's matches at walk-up tables, on a simulated clock."""

import pytest

from rules.errors import RulesError
from support.midway import Midway


def final(hall):
    return hall.decisions.rounds[-1][0]


def call(hall, *names):
    hall.draw_bracket(*names)
    hall.run(until=lambda: hall.decisions.called)
    hall.step()


def settled(hall):
    hall.run(until=lambda: not final(hall).due)
    hall.step()
    return final(hall)


def test_a_match_goes_before_the_queue_with_like_fighters_and_named_cups(hall, table):
    call(hall, "Ann", "Bob")
    hall.join("Cat", "Dan", "Bob")
    assert table.lobby.reserved == {hall.person("Ann").who: "pi/left", hall.person("Bob").who: "pi/right"}
    assert hall.run(until=lambda: table.duel) < 5
    assert [(it.name, it.seat) for it in table.duel.players] == [("Ann", "pi/left"), ("Bob", "pi/right")]
    one, other = table.duel.setup["fighters"]
    assert one | {"name": "Bob"} == other
    assert (settled(hall).winner.name,) == table.duel.outcome.winners


@pytest.mark.parametrize("checked_in", [(), ("Ann",), ("Ann", "Bob")])
@pytest.mark.parametrize("hands", ["wrong_cup", "both_cups"])
def test_the_only_entrant_picks_up_the_others_cup_and_the_organiser_decides(hall, table, hands, checked_in):
    hall.absent = hall.who("Bob")
    setattr(hall, hands, hall.who("Ann"))
    call(hall, "Ann", "Bob")
    for name in checked_in:  # Bob may have checked in from the bar.
        hall.join(name)
    match = settled(hall)
    assert (match.winner, match.unsure, hall.scores) == (None, True, {})
    hall.restart()
    hall.run(until=lambda: table.told("Ann"))
    assert (final(hall), table.told("Ann")) == (
        match,
        "Your match with Bob has no result. Go and see the organiser.",
    )
    hall.do(hall.organiser.rule(match.key, match.pair, match.pair[0]))
    hall.step()
    assert (table.told("Bob"), table.lobby.champion.name) == ("The organiser has sent Ann through.", "Ann")


def test_one_rattled_cup_is_no_walkover_even_if_it_is_the_right_one(hall):
    hall.absent = hall.who("Bob")
    call(hall, "Ann", "Bob")
    assert (settled(hall).winner, final(hall).unsure) == (None, True)


def test_a_match_that_nobody_comes_to_waits_for_the_organiser(hall):
    hall.absent = hall.who("Ann", "Bob")
    hall.join("Ann")  # A place in the queue does not show that they are still here.
    call(hall, "Ann", "Bob")
    assert (settled(hall).winner, final(hall).missed, final(hall).unsure) == (None, True, False)


@pytest.mark.parametrize("phone", [True, False])
def test_whoever_checks_in_alone_goes_through_is_told_and_plays_nobody_else(hall, table, phone):
    hall.absent = hall.who("Bob")
    call(hall, "Ann", "Bob")
    hall.join("Ann", phone=phone)
    hall.restart()
    assert (settled(hall).winner.name, final(hall).walkover) == ("Ann", True)
    assert table.told("Ann") == "Bob did not play, so you go through."
    assert table.told("Bob") == "You missed your match, so Ann goes through."
    hall.wait(hall.waits.rival_s + 5)
    assert (table.duel, table.queue, hall.scores) == (None, [], {})


def test_on_phones_whoever_stays_goes_through_but_cups_prove_nothing(tmp_path):
    for hubs, winner in (({"idle": []}, "Ann"), ({"pi": ["left", "right"]}, None)):
        with Midway(tmp_path / str(winner), {"saloon": hubs}, dawdle=0.3) as hall:
            hall.absent = hall.who("Bob")
            call(hall, "Ann", "Bob")
            hall.join("Ann", "Bob")
            assert settled(hall).winner == (winner and hall.person(winner))


def test_a_phone_takes_its_seat_in_mid_match_and_a_slip_can_be_mended(hall, table):
    call(hall, "Ann", "Bob")
    hall.join("Bob", "Ann", phone="Ann's phone")
    assert [it.checked_in for it in table.lobby.match] == [True, False]
    with pytest.raises(RulesError, match="Another phone has checked in"):
        hall.join("Ann", phone="a stranger's")
    hall.run(until=lambda: table.duel)
    hall.join("Bob")
    assert [table.service.state.seat_of(f"{name}'s phone") for name in ("Ann", "Bob")] == [
        "pi/left",
        "pi/right",
    ]


def test_a_phone_is_believed_as_an_entrant_only_by_an_earlier_turn_or_their_code(hall, table):
    hall.absent = hall.who("Ann", "Bob", "Cat", "Dan")
    hall.join("Ann")
    call(hall, "Ann", "Cat", "Dan", "Bob")
    anns_code, bobs_code = (hall.decisions.check_in_codes[it] for it in hall.decisions.called["saloon"].pair)
    # Cat is not called yet, and a place in the queue would make a phone theirs.
    for name, code in (("Bob", ""), ("Bob", anns_code), ("Cat", ""), ("Ann", "")):
        with pytest.raises(RulesError, match="check-in code"):
            hall.join(name, phone="a stranger's", code=code)
    assert [it.checked_in for it in table.lobby.match] == [False, False]
    hall.join("Ann", code="")
    hall.join("Bob", code=f"{bobs_code[:3]} {bobs_code[3:]}")
    hall.restart()
    hall.join("Bob", code="")
    assert [it.checked_in for it in table.lobby.match] == [True, True]


def test_a_replayed_match_scores_once_and_a_restart_does_not_bring_the_old_winner_back(hall, table):
    call(hall, "Ann", "Bob")
    match = settled(hall)
    hall.absent = hall.who("Ann", "Bob")
    hall.do(hall.organiser.replay(match.key, match.pair))
    hall.run(until=lambda: table.lobby.between and table.lobby.match)
    hall.restart()
    hall.wait(2)
    assert (final(hall).due, hall.scores) == (True, {})
    hall.absent = set()
    winner = settled(hall).winner.name
    assert hall.scores == {"Ann": (winner == "Ann", 1), "Bob": (winner == "Bob", 1)}


def test_overruling_a_match_frees_its_table(hall, table):
    call(hall, "Ann", "Bob")
    hall.run(until=lambda: table.duel)
    hall.do(hall.organiser.rule("1-1", final(hall).pair, hall.person("Bob").who))
    assert hall.run(until=lambda: table.duel is None) < 1


def test_an_entrant_queued_elsewhere_is_told_and_is_not_called_up_there(two_tables):
    hall, saloon, corral = two_tables, *two_tables.tables.values()
    hall.absent = hall.who("Ann", "Bob")
    ann = hall.join("Ann", at="corral")
    call(hall, "Ann", "Bob")
    hall.wait(hall.waits.rival_s + 5)
    assert (corral.lobby.called_to[ann], corral.queue, corral.duel) == ("saloon", ["Ann"], None)
    with pytest.raises(RulesError, match="Your match is called at saloon"):
        hall.join("Bob", at="corral")
    hall.join("Ann", at="saloon")
    assert (corral.queue, saloon.lobby.match[0].checked_in) == ([], True)
    with pytest.raises(RulesError, match="You are playing at saloon"):
        hall.join("Annie", phone="Ann's phone", at="corral")


def test_a_match_is_not_called_while_an_entrant_is_in_another_duel(two_tables):
    hall, corral = two_tables, two_tables.tables["corral"]
    hall.join("Ann", "Cat", at="corral")
    hall.run(until=lambda: corral.duel)
    call(hall, "Ann", "Bob")
    assert corral.told("Ann")
