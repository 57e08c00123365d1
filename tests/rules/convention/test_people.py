"""Names, the people behind them, and their phones."""

import pytest

from rules.convention import overview
from rules.convention.people import People
from rules.convention.reception import Namesake, Reception
from rules.errors import RulesError
from rules.wire.hall import Alias, DuelResult, Mark
from support.hall import DAY


def score(hall, winner, loser, draw_ms=None, **options):
    """As if they had joined, played and gone."""
    hall.join(winner, loser, **options)
    hall.tables["saloon"].service.state.queue.clear()
    hall.step()
    won = Mark(**dict(hall.person(winner)), won=True, draw_ms=draw_ms)
    marks = won, Mark(**dict(hall.person(loser)), won=False)
    played = DuelResult(event=hall.decisions.event, day=DAY, marks=marks)
    hall.do(hall.hall.facts.write((f"duel-{hall.random.random()}", played)))


def refusal(deed, *given, **options):
    with pytest.raises(RulesError) as refused:
        deed(*given, **options)
    return str(refused.value)


def test_a_name_cannot_be_changed_to_one_that_is_in_use(hall):
    score(hall, "Ann", "Kate")
    hall.join("Queued")
    hall.draw_bracket("Entrant", "Other")
    for name in ("ann", "Queued", "Entrant"):
        assert "Somebody else is called" in refusal(hall.do, hall.organiser.rename(hall.person("Kate"), name))
    hall.do(hall.organiser.rename(hall.person("Kate"), "KATE"))
    assert hall.scores == {"Ann": (1, 1), "KATE": (0, 1)}


def test_an_old_name_leads_to_its_person_unless_it_is_given_up(hall):
    score(hall, "Sam", "Bob")
    first = hall.person("Sam")
    hall.do(hall.organiser.rename(first, "Sam B"))
    assert hall.person("sam") == hall.person("SAM B") == first
    hall.do(hall.organiser.rename(first, "Sam B", vacate=True))
    score(hall, "Sam", "Cat", phone=False)
    assert hall.scores == {"Sam B": (1, 1), "Sam": (1, 1), "Bob": (0, 1), "Cat": (0, 1)}
    assert "Somebody else is called Sam now" in refusal(hall.do, hall.organiser.restore(first))


@pytest.mark.parametrize("phone", [True, False])
def test_a_name_with_a_score_is_kept_for_its_phone_or_kiosk_until_it_is_freed(hall, phone):
    score(hall, "Ann", "Bob", phone=phone)
    hall.restart()
    assert "ask the organiser to free it" in refusal(hall.join, "ann", phone="a new one")
    hall.do(hall.organiser.release(hall.person("Ann")))
    assert {hall.join("Ann", phone="a new one")} == hall.who("Ann")
    hall.tables["saloon"].service.state.queue.clear()
    assert "another phone" in refusal(hall.join, "Ann", phone=phone)


def test_a_visitor_is_asked_before_they_are_taken_for_somebody_of_their_name(hall):
    def namesake(name, device=None):
        return hall.do(Reception(hall.hall).namesake(name, device))

    score(hall, "Sam", "Bob", phone=False)
    score(hall, "Ann", "Cat")
    hall.draw_bracket("Entrant", "Other")
    assert namesake("sam") == namesake("SAM", "a phone") == Namesake("Sam", 1, 1)
    assert namesake("entrant") == Namesake("Entrant", 0, 0)
    assert namesake("Ann", "Ann's phone") is namesake("Sam R") is namesake("") is None


def test_a_person_has_one_spelling_on_every_screen(hall, table):
    score(hall, "Kate", "Bob")
    hall.join("BOB", phone="Bob's phone")
    hall.join("McCoy")
    hall.draw_bracket("kate", "mccoy")
    hall.step()
    assert (table.queue, [it.name for it in table.lobby.match]) == (["Bob", "McCoy"], ["Kate", "McCoy"])


def test_a_made_up_name_is_nobody_elses_and_no_phone_can_take_it(hall, table):
    hall.step()
    table.seats[0].set(rattling=True)
    hall.run(until=lambda: table.queue)
    table.seats[0].set(rattling=False)
    hall.run(until=lambda: hall.scores and table.lobby.between)
    assert "another phone or the kiosk" in refusal(hall.join, *hall.scores)
    hall.random.seed(1)
    first = hall.join("", phone="one")
    hall.random.seed(1)
    assert hall.join("", phone="another") != first


def test_a_new_event_frees_every_name_and_empties_the_queue(hall, table):
    score(hall, "Ann", "Bob")
    hall.join("Cat")
    hall.do(hall.organiser.begin_event())
    hall.join("Ann", phone="a new one")
    assert (table.queue, table.told("Cat")) == (["Ann"], "A new event has begun, with a new queue.")


def test_merged_people_share_a_score_until_they_are_separated(hall):
    score(hall, "Kate", "Bob", (300, 302))
    score(hall, "Katy", "Cat", (200, 202))
    katy = hall.person("Katy")
    assert "Nobody else is called Kat" in refusal(hall.do, hall.organiser.merge(katy, "Kat"))
    hall.do(hall.organiser.merge(katy, "kate"))
    score(hall, "Katy", "Bob")
    assert hall.scores == {"Kate": (3, 3), "Cat": (0, 1), "Bob": (0, 2)}
    fastest = hall.do(overview.records(hall.hall.facts)).fastest
    assert [(it.name, it.latest_ms) for it in fastest] == [("Kate", 202)]
    hall.do(hall.organiser.restore(katy))
    assert (hall.scores["Kate"], hall.scores["Katy"]) == ((2, 2), (1, 1))


def test_a_misspelt_entrant_is_merged_with_the_player_and_stays_in_the_bracket(hall, table):
    score(hall, "Kate", "Bob")
    hall.draw_bracket("Cate", "Bob")
    assert "Take one of them out" in refusal(hall.do, hall.organiser.merge(hall.person("Cate"), "Bob"))
    hall.do(hall.organiser.merge(hall.person("Cate"), "Kate"))
    hall.step()
    hall.join("Kate")
    assert [(it.name, it.checked_in) for it in table.lobby.match] == [("Kate", True), ("Bob", False)]
    assert hall.scores["Kate"] == (1, 1)


def test_a_pair_merged_each_way_on_two_machines_is_one_person():
    people = People(
        {"a": Alias(was="A", name=None, same_as="b"), "b": Alias(was="B", name=None, same_as="a")}
    )
    assert (people.merged, people.name_of("b", "B")) == ({"a": {"a", "b"}}, "A")


def test_a_second_tap_changes_nothing_and_an_empty_kiosk_queues_nobody(hall, table):
    assert hall.join("", phone="one") == hall.join("", phone="one")
    assert hall.join("Ann", phone=False) == hall.join("ann", phone=False)
    assert refusal(hall.join, " ", phone=False) == "Type your name first."
    assert len(table.queue) == 2


def test_a_phone_has_one_place_in_the_hall(two_tables):
    hall, saloon, corral = two_tables, *two_tables.tables.values()
    hall.join("Ann")
    assert "Somebody at saloon has that name" in refusal(hall.join, "Ann", phone="another", at="corral")
    hall.join("Annie", phone="Ann's phone", at="corral")
    assert (saloon.queue, corral.queue) == ([], ["Annie"])
    hall.run(until=lambda: corral.duel)
    assert "You are playing at corral" in refusal(hall.join, "Ann")


def test_the_organiser_takes_somebody_out_of_the_queue_who_may_join_again(hall, table):
    hall.join("Ann")
    hall.do(hall.organiser.remove_from_queue(hall.person("Ann")))
    hall.step()
    assert (table.queue, table.told("Ann")) == ([], "The organiser took you out of the queue.")
    hall.join("Ann")
    hall.step()
    assert table.queue == ["Ann"]


def test_a_queue_is_limited(hall):
    hall.join(*(f"Guest {n}" for n in range(20)), phone=False)
    assert "20 places" in refusal(hall.join, "Ann", phone=False)
    hall.join(*(f"Caller {n}" for n in range(20)))
    assert "full at 40" in refusal(hall.join, "Ann")


def test_entrants_are_read_as_people_type_them(hall):
    rude = hall.person("Rude")
    hall.do(hall.organiser.rename(rude, "Rosa"))
    hall.draw_bracket(" 1. Ann  Lee\r", "", "- ROSA", " ")
    assert [it.who for it in hall.decisions.bracket.entrants] == [hall.person("ann lee").who, rude.who]
    assert "Line 2: A name can have at most" in refusal(hall.draw_bracket, "Ann", "x" * 99)
    assert "Rosa is entered twice" in refusal(hall.draw_bracket, "Rude", "Rosa")
