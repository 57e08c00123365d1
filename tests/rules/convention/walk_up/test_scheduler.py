"""A walk-up table on a simulated clock, with a real referee."""

import pytest

from rules.convention.names import person, who_is
from rules.convention.walk_up import results, scheduler
from rules.convention.walk_up.queue import QueueState
from rules.referee.commands import Abandon, MovedOnError
from rules.wire.hall import Alias, Bracket, Mode
from support.hall import Midway


@pytest.fixture
def table():
    return Midway()


def fight(table, *names):
    table.run(until=lambda: table.fighting == ("draw", *names))


def finish(table):
    table.run(until=lambda: table.duel.outcome)


def call_match(table, *names):
    table.decide("", Bracket(id="cup", steward="saloon", entrants=tuple(map(person, names))))
    table.decide("1-1", table.decisions.matches["1-1"].call("saloon"))


def test_pairs_practise_and_then_duel_in_the_order_that_they_came(table):
    table.join("Ann", "Bob", "Cat", "Dan")
    fight(table, "Cat", "Dan")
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


def test_a_pair_takes_under_a_minute_and_a_half_on_the_whole(table):
    table.join(*(f"Guest {n}" for n in range(22)))
    assert table.run(until=lambda: not table.queue, most_s=2000) / 10 < 90


def test_a_lone_visitor_fights_the_referee_who_sets_no_record(table):
    table.join("Ann")
    assert table.run(until=lambda: table.duel) == pytest.approx(scheduler.LONE_WAIT_S, abs=1)
    table.run(until=lambda: table.duel.game == "draw" and table.duel.outcome)
    assert [player.seat for player in table.duel.players] == ["pi/left", None]
    ((_, result),) = results.facts_of(table.duel, table.queue_state.matchup, "saloon", table.decisions)
    (mark,) = result.marks
    earliest, latest = mark.draw_ms
    assert mark.name == "Ann"
    assert 200 < earliest < latest < earliest + 10


def test_rattling_a_free_cup_joins_but_rattling_ones_own_does_not(table):
    red, blue = table.seats
    table.join("Ann")
    red.set(rattling=True)
    table.run(until=lambda end=table.now + 3: table.now > end)
    assert table.queue == ["Ann"]
    blue.set(rattling=True)
    table.run(until=lambda: table.duel)
    ann, stranger = table.duel.players
    assert (ann.name, ann.seat, stranger.seat) == ("Ann", red.id, blue.id)
    assert len(stranger.name.split()) == 3


def test_the_only_cup_goes_to_whoever_has_no_phone():
    table = Midway({"west": ["red"]})
    table.join("Ann", "Bob", phones=False)
    table.join("Cat")
    table.run(until=lambda: table.duel)
    assert [(it.name, it.seat) for it in table.duel.players] == [("Ann", "west/red"), ("Cat", "phone-01/cup")]
    assert table.queue == ["Bob"]


@pytest.mark.parametrize("stage", ["practice", "draw"])
def test_whoever_stays_keeps_his_place_when_the_other_wanders_off(table, stage):
    table.join("Ann", "Bob", "Cat", "Dan")
    table.run(until=lambda: table.duel and table.duel.game == stage)
    table.absent.add("Ann")
    assert table.run(until=lambda: table.duel is None) == pytest.approx(scheduler.STEP_UP_S, abs=1)
    assert table.queue == ["Bob", "Cat", "Dan"]


def test_a_pair_that_never_draws_is_sent_away(table):
    table.frozen = {"Ann", "Bob"}
    table.join("Ann", "Bob", "Cat")
    table.run(until=lambda: table.heard("abandoned"), most_s=40)
    assert table.queue == ["Cat"]


def test_a_dead_cup_costs_nobody_his_place(table):
    table.join("Ann", "Bob")
    table.run(until=lambda: table.duel)
    table.delay["pi"] = float("inf")
    table.run(until=lambda: table.heard("abandoned"))
    assert table.queue == ["Ann", "Bob"]


@pytest.mark.parametrize(("phones", "rethrows"), [(False, 2), (True, 0)])
def test_only_a_player_with_no_phone_throws_a_doubted_die_again(table, phones, rethrows):
    table.doubted = (0,)
    table.join("Ann", "Bob", phones=phones)
    table.run(until=lambda: table.duel and table.duel.outcome)
    assert len(table.heard("rethrow")) == rethrows


def test_a_false_start_sets_no_record(table):
    table.join("Ann", "Bob")
    fight(table, "Ann", "Bob")
    table.frozen.add("Ann")
    for _ in range(3):
        table.run(until=lambda: table.duel.outcome or table.duel.phase == "facedown")
        if not table.duel.outcome:
            table.seats[0].slam()
            table.run(until=lambda: table.duel.phase != "facedown")
    finish(table)
    ((_, result),) = results.facts_of(table.duel, table.queue_state.matchup, "saloon", table.decisions)
    assert [mark.draw_ms is None for mark in result.marks] == [True, False]


def test_a_changed_name_restarts_its_duel_or_clears_it_from_the_stage(table):
    table.join("Rude", "Bob")
    fight(table, "Rude", "Bob")
    table.decide(who_is("Rude"), Alias(was="Rude", name="bob"))
    fight(table, "bob", "Bob II")
    finish(table)
    table.decide(who_is("Rude"), Alias(was="Rude", name="Rosa"))
    assert table.run(until=lambda: table.duel is None) < 1


def test_it_waits_for_the_keepers_own_fight_and_for_the_switch(table):
    table.join("Ann", "Bob")
    table.run(until=lambda: table.duel)
    table.absent = {"Gary"}
    table.start()
    table.run(until=lambda end=table.now + 100: table.now > end)
    assert (table.fighting, table.queue) == (("draw", "Gary", "Ed"), ["Ann", "Bob"])
    table.decide("saloon", Mode(mode="keeper"))
    table.command(Abandon())
    table.run(until=lambda end=table.now + 30: table.now > end)
    assert table.duel is None


def test_a_duel_goes_on_after_a_restart(table):
    table.join("Ann", "Bob", "Cat")
    fight(table, "Ann", "Bob")
    duel = table.duel.id
    table.restart()
    table.queue_state = QueueState.model_validate_json(table.queue_state.model_dump_json())
    table.scheduler = scheduler.Scheduler("saloon", table.queue_state, table.random)
    finish(table)
    assert (table.duel.id, table.queue) == (duel, ["Cat"])


def test_a_match_goes_before_the_queue_with_like_fighters(table):
    table.join("Cat", "Dan")
    call_match(table, "Ann", "Bob")
    table.seats[0].set(rattling=True)
    assert table.run(until=lambda: table.fighting == ("draw", "Ann", "Bob")) < 1
    one, other = table.duel.setup["fighters"]
    assert one | {"name": "Bob"} == other
    finish(table)
    table.decide(*results.facts_of(table.duel, table.queue_state.matchup, "saloon", table.decisions)[1])
    assert (table.decisions.matches["1-1"].winner.name,) == table.duel.outcome.winners


@pytest.mark.parametrize(("absent", "winner"), [({"Ann"}, person("Bob")), ({"Ann", "Bob"}, None)])
def test_a_match_is_a_walkover_for_whoever_came(table, absent, winner):
    table.absent = absent
    call_match(table, "Ann", "Bob")
    table.run(until=lambda: table.heard("abandoned"))
    match = table.decisions.matches["1-1"]
    assert (match.winner, match.missed, table.queue) == (winner, winner is None, [])


def test_overruling_a_match_frees_its_table(table):
    call_match(table, "Ann", "Bob")
    fight(table, "Ann", "Bob")
    table.decide("1-1", table.decisions.matches["1-1"].ruling(who_is("Bob")))
    assert table.run(until=lambda: table.duel is None) < 1


def test_a_duel_that_begins_while_the_queue_is_saved_is_left_alone_and_the_pair_keep_their_places(table):
    table.join("Ann", "Bob")
    start = table.decide_next()
    table.start()
    with pytest.raises(MovedOnError):
        table.command(start)
    assert table.decide_next() is None
    assert (table.fighting, table.queue) == (("draw", "Gary", "Ed"), ["Ann", "Bob"])


def test_the_referees_own_stall_sends_nobody_away(table):
    table.join("Ann", "Bob")
    fight(table, "Ann", "Bob")
    table.decide_next()
    table.now += 300
    finish(table)
    assert not table.heard("abandoned")
