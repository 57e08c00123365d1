"""A walk-up table's queue, on a simulated clock."""

import pytest

from rules.referee.commands import Abandon
from support.midway import Midway


def fight(hall, *names):
    hall.run(until=lambda: hall.tables["saloon"].fighting == ("draw", *names))


def fastest(hall):
    return {it.name: it for it in hall.do(hall.hall.facts.best())["fastest"]}


def test_pairs_practise_and_then_duel_in_the_order_that_they_came(hall, table):
    hall.join("Ann", "Bob", "Cat", "Dan")
    fight(hall, "Cat", "Dan")
    assert [(said.game, *said.data["players"]) for said in table.heard("start")] == [
        ("practice", "Ann", "Bob"),
        ("draw", "Ann", "Bob"),
        ("practice", "Cat", "Dan"),
        ("draw", "Cat", "Dan"),
    ]
    assert len(table.heard("over")) == 3
    assert table.duel.setup["settings"]["bell"]
    assert [(it.seat, it.dice_set) for it in table.duel.players] == [
        ("pi/left", "saloon cup pi/left"),
        ("pi/right", "saloon cup pi/right"),
    ]


def test_each_is_told_how_their_duel_ended(hall, table):
    while not (winners := [name for name, (wins, _) in hall.scores.items() if wins]):  # Both may fall.
        hall.join("Ann", "Bob")
        hall.run(until=lambda: table.told("Ann"))
    winner, loser = ("Ann", "Bob") if winners == ["Ann"] else ("Bob", "Ann")
    assert (table.told(winner), table.told(loser)) == (f"You beat {loser}!", f"You lost to {winner}.")


def test_a_pair_takes_under_a_minute_and_a_half_on_the_whole(hall, table):
    hall.dawdle = 1
    hall.join(*(f"Guest {n}" for n in range(14)))
    assert hall.run(until=lambda: not table.queue, most_s=2000) / 6 < 90


def test_a_lone_visitor_fights_the_referee_who_sets_no_record(hall, table):
    hall.join("Ann")
    assert hall.run(until=lambda: table.duel) == pytest.approx(hall.waits.rival_s, abs=1)
    hall.run(until=lambda: hall.scores)
    assert [player.seat for player in table.duel.players] == ["pi/left", None]
    (draw,) = fastest(hall).values()
    assert list(hall.scores) == [draw.name] == ["Ann"]
    assert 100 < draw.earliest_ms < draw.latest_ms < draw.earliest_ms + 10


def test_rattling_a_free_cup_joins_but_rattling_ones_own_does_not(hall, table):
    red, blue = table.seats
    hall.join("Ann")
    red.set(rattling=True)
    hall.wait(3)
    assert table.queue == ["Ann"]
    blue.set(rattling=True)
    hall.run(until=lambda: table.duel)
    ann, stranger = table.duel.players
    assert (ann.name, ann.seat, stranger.seat) == ("Ann", red.id, blue.id)
    assert len(stranger.name.split()) == 3


def test_the_only_cup_goes_to_whoever_has_no_phone(tmp_path):
    with Midway(tmp_path, {"saloon": {"west": ["red"]}}) as hall:
        table = hall.tables["saloon"]
        hall.join("Ann", "Bob", phone=False)
        hall.join("Cat")
        assert [it.name for it in table.lobby.next] == ["Ann", "Cat"]
        hall.run(until=lambda: table.duel)
    assert [(it.name, it.seat) for it in table.duel.players] == [("Ann", "west/red"), ("Cat", "phone-01/cup")]
    assert table.queue == ["Bob"]


@pytest.mark.parametrize("stage", ["practice", "draw"])
def test_whoever_stays_keeps_their_place_when_the_other_wanders_off(hall, table, stage):
    hall.join("Ann", "Bob", "Cat", "Dan")
    hall.run(until=lambda: table.duel and table.duel.game == stage)
    hall.absent = hall.who("Ann")
    hall.run(until=lambda: table.lobby.off_at)
    warned_s = table.lobby.off_at - table.now
    assert warned_s == pytest.approx(hall.waits.step_up_s, abs=1)
    assert hall.run(until=lambda: table.duel is None) == pytest.approx(warned_s, abs=1)
    assert table.lobby.called_off == "The fight's off. The table waited in vain for Ann."
    assert table.queue == ["Bob", "Cat", "Dan"]
    assert table.told("Bob") == "Ann stopped playing, so you keep your place."
    assert table.told("Ann") == "The table waited for you, and then moved on."


def test_a_pair_that_never_draws_is_sent_away(hall, table):
    hall.frozen = hall.who("Ann", "Bob")
    hall.join("Ann", "Bob", "Cat")
    hall.run(until=lambda: table.heard("abandoned"), most_s=40)
    assert table.queue == ["Cat"]


def test_a_dead_cup_costs_nobody_their_place(hall, table):
    hall.join("Ann", "Bob")
    hall.run(until=lambda: table.duel)
    table.delay["pi"] = float("inf")
    hall.run(until=lambda: table.heard("abandoned"))
    assert (table.queue, table.told("Ann")) == (
        ["Ann", "Bob"],
        "A cup stopped working, so you keep your place.",
    )


def test_with_no_cups_the_kiosks_visitors_are_passed_and_then_let_go(hall, table):
    hall.join("Ann", "Bob", phone=False)
    table.delay["pi"] = float("inf")
    hall.run(until=lambda: table.lobby.stranded)
    hall.join("Cat", "Dan")
    hall.run(until=lambda: table.fighting == ("practice", "Cat", "Dan"), most_s=10)
    assert table.queue == ["Ann", "Bob"]
    hall.run(until=lambda: not table.queue, most_s=hall.waits.cups_s)
    assert "cups stopped working" in table.told("Ann")


@pytest.mark.parametrize(("phone", "rethrows"), [(False, 2), (True, 0)])
def test_only_a_player_with_no_phone_throws_a_doubted_die_again(hall, table, phone, rethrows):
    hall.doubted = (0,)
    hall.join("Ann", "Bob", phone=phone)
    hall.run(until=lambda: table.duel and table.duel.outcome)
    assert len(table.heard("rethrow")) == rethrows


def test_a_false_start_sets_no_record(hall, table):
    hall.join("Ann", "Bob")
    fight(hall, "Ann", "Bob")
    hall.frozen, hall.dawdle = hall.who("Ann"), 1
    while (
        hall.run(until=lambda: table.duel.outcome or table.duel.phase == "facedown")
        and not table.duel.outcome
    ):
        table.seats[0].slam()
        hall.run(until=lambda: table.duel.phase != "facedown")
    hall.run(until=lambda: hall.scores)
    assert list(fastest(hall)) == ["Bob"]


def test_a_changed_name_restarts_its_duel_or_clears_it_from_the_stage(hall, table):
    hall.join("Rude", "Bob")
    fight(hall, "Rude", "Bob")
    hall.do(hall.organiser.rename(hall.person("Rude"), "Rosa"))
    fight(hall, "Rosa", "Bob")
    hall.run(until=lambda: table.duel.outcome)
    hall.do(hall.organiser.hide(hall.person("Rosa")))
    assert hall.run(until=lambda: table.duel is None) < 1


def test_it_waits_for_the_keepers_own_fight_and_for_the_switch(hall, table):
    hall.join("Ann", "Bob")
    hall.run(until=lambda: table.duel)
    table.start()
    hall.wait(40)
    assert (table.fighting, table.queue) == (("draw", "Gary", "Ed"), ["Ann", "Bob"])
    hall.do(hall.organiser.switch(["saloon"], "keeper"))
    table.command(Abandon())
    hall.wait(10)
    assert table.duel is None


def test_a_table_that_the_organiser_closed_stays_closed_through_a_restart(two_tables):
    two_tables.do(two_tables.organiser.switch(["saloon"], "keeper"))
    two_tables.restart()
    assert [two_tables.decisions.walk_up(table) for table in ("saloon", "corral")] == [False, True]


def test_a_duel_goes_on_after_a_restart(hall, table):
    hall.join("Ann", "Bob", "Cat")
    fight(hall, "Ann", "Bob")
    duel = table.duel.id
    hall.restart()
    hall.run(until=lambda: hall.scores)
    assert (table.duel.id, table.queue) == (duel, ["Cat"])


def test_a_duel_that_begins_while_the_queue_is_saved_is_left_alone(hall, table):
    hall.join("Ann", "Bob")
    table.meanwhile = table.start
    hall.wait(2)
    assert (table.fighting, table.queue) == (("draw", "Gary", "Ed"), ["Ann", "Bob"])
    assert not table.heard("abandoned")


def test_the_referees_own_stall_sends_nobody_away(hall, table):
    hall.join("Ann", "Bob")
    fight(hall, "Ann", "Bob")
    hall.step()
    table.now += 300
    hall.run(until=lambda: table.duel.outcome)
    assert not table.heard("abandoned")
