"""A showdown at a live table: what is asked and when, and what follows a round."""

import pytest

from rules.errors import RulesError
from rules.games.catalogue import find, start
from rules.games.replay import replay
from support.games import check_contract, play, play_defaults
from support.showdowns import AUTOMATIC, DOUBLE, SIX_GUN, ed, gary, louis, post, race, rolled


def fight(script, *fighters, **top):
    return play("draw", {"fighters": list(fighters or (gary(), ed())), **top}, script)


def both_miss(number, first=None):
    return {
        f"r{number}.draw": race("Gary", "Ed", first=first),
        f"r{number}.f1.shot1.attack": rolled(88),
        f"r{number}.f2.shot1.attack": rolled(88),
    }


def test_the_slammers_cups_are_asked_for_together_as_the_race_gave_them():
    three = (gary(fan=2), ed(), louis())
    cups = fight({}, *three).open["r1.draw"].throws
    assert [die.role for die in cups[0].dice] == ["draw", "plain", "plain"]
    assert tuple(fight({"r1.draw": race("Ed", "Gary")}, *three).progress.open) == cups[:2]


@pytest.mark.parametrize(("damage", "asked"), [(1, ["r1.f2.shot1.attack"]), (9, [])])
def test_a_waiters_cup_is_asked_for_only_when_due_and_never_if_they_are_out(damage, asked):
    script = {"r1.draw": race("Gary", first="Gary"), "r1.f1.shot1.attack": rolled(50)}
    assert list(fight(script).open) == ["r1.f1.shot1.damage1"]
    assert list(fight(script | {"r1.f1.shot1.damage1": damage}).open) == asked


def test_simultaneous_damage_is_asked_for_together_and_by_name():
    script = both_miss(1) | {"r1.f1.shot1.attack": rolled(21), "r1.f2.shot1.attack": rolled(4)}
    assert [(throw.who, throw.label, throw.words) for throw in fight(script).progress.open] == [
        ("Gary", "damage to Ed", "one d10, plus two"),
        ("Ed", "damage to Gary (1 of 2)", "one d10, plus two"),
        ("Ed", "damage to Gary (2 of 2)", "one d10, plus two"),
    ]


def test_a_hit_corrected_to_a_miss_leaves_its_damage_unused():
    setup = {"fighters": [gary(gun=DOUBLE, shots=2), post()], "after_round": "stop"}
    answers = {"r1.draw": race("Gary"), "r1.f1.shot1.damage1": [8], "r1.f1.shot2.damage1": [1]}
    answers |= {"r1.f1.shot1.attack": rolled(88), "r1.f1.shot2.attack": rolled(50)}
    shots = replay(start("draw", setup), answers).outcome.data["shots"]
    assert [shot["damage"] for shot in shots] == [0, 1]


@pytest.mark.parametrize(("pointed", "asked"), [("hold", "r1.next"), ("f3", "r1.f1.shot2.attack")])
def test_the_keeper_may_point_a_held_shot_elsewhere(pointed, asked):
    script = {"r1.draw": race("Gary"), "r1.f1.shot1.attack": rolled(50), "r1.f1.shot1.damage1": 8}
    three = (gary(gun=DOUBLE, shots=2), post(hp=8), post("Louis"))
    played = fight(script | {"r1.f1.shot2.target": pointed}, *three, settings={"repoint_held_shots": True})
    assert list(played.open) == [asked]


def test_the_result_comes_before_the_keeper_is_asked_and_their_default_ends_the_fight():
    assert fight(both_miss(1)).last("result").data["final"] is False
    played = fight(both_miss(1) | {"r1.next": {}})
    assert (played.outcome.winners, played.last("result").data["final"]) == ((), True)


def test_hit_points_and_cartridges_carry_over_and_the_half_chance_lapses():
    script = both_miss(1) | {"r1.f1.shot1.attack": rolled(59), "r1.f1.shot1.damage1": 4}
    script |= {"r1.next": "facedown", "r2.declare": {"distance_yards": 20}}
    script |= {"r2.f1.declare": {}, "r2.f2.declare": {}}
    script |= both_miss(2) | {"r2.f1.shot1.attack": rolled(20), "r2.f1.shot1.damage1": 1}
    data = fight(script).last("result").data
    assert [(shot["by"], shot["chance"]) for shot in data["shots"]] == [("Ed", 25), ("Gary", 33)]
    assert (data["fighters"]["Ed"]["state"], data["fighters"]["Ed"]["hp"]) == ("wounded", 3)
    assert data["carry"]["Gary"]["loaded"] == 4


def test_by_version_1_the_keeper_declared_for_everybody_on_one_form():
    four = (gary(fan=3, loaded=5, targets=["Ed", "Louis"]), post(hp=3), post("Louis"), post("Zeke"))
    script = {
        "r1.draw": race("Gary"),
        "r1.f1.fan": [5, 1, 9, 9],
        "r1.f1.shot1.damage1": 1,
        "r1.next": "facedown",
    }
    form = fight(script, *four, distance_yards=7.5, rules_version=1).open["r2.declare"]
    assert {name: value for name, value in form.defaults.items() if name.startswith("f1")} == {
        "f1_plan": "fan2",
        "f1_target1": "Louis",
        "f1_target2": "Louis",
    }
    assert [option.value for option in form.fields[1].options] == ["shots1", "fan2", "reload", "nothing"]
    again = fight(script | {"r2.declare": form.defaults}, *four, distance_yards=7.5, rules_version=1)
    assert again.last("lineup").data["distance_yards"] == 7.5


@pytest.mark.parametrize(("gun", "loaded", "after"), [(SIX_GUN, 0, 2), (SIX_GUN, 5, 6), (AUTOMATIC, 0, 6)])
def test_a_round_loads_two_cartridges_or_a_magazine(gun, loaded, after):
    played = fight({}, gary(gun=gun, loaded=loaded, doing="reload"), post())
    assert played.last("result").data["carry"]["Gary"]["loaded"] == after


def test_a_fighter_shot_down_while_loading_loads_nothing():
    script = {"r1.draw": race("Ed"), "r1.f2.shot1.attack": rolled(50), "r1.f2.shot1.damage1": 5}
    played = fight(script, gary(loaded=0, doing="reload"), ed(), after_round="stop")
    assert played.outcome.data["carry"]["Gary"]["loaded"] == 0


@pytest.mark.parametrize(("roll", "condition"), [(65, "ready"), (66, "jammed")])
def test_a_jam_clears_on_a_roll_of_their_skill(roll, condition):
    played = fight(
        {"r1.f1.clear": rolled(roll)}, gary(gun=AUTOMATIC, condition="jammed", doing="clear"), post()
    )
    assert played.last("gun").data["condition"] == condition


def test_gun_damage_goes_on_to_the_next_round_and_the_next_fight():
    gunner = gary(gun=DOUBLE | {"holds": 3, "action": "automatic"}, shots=3)
    script = {"r1.draw": race("Gary"), **{f"r1.f1.shot{n}.attack": rolled(88) for n in (1, 2, 3)}}
    played = fight(script, gunner, post(doing="nothing", loaded=6), temperature_c=-5, after_round="stop")
    carried = gunner | played.outcome.data["carry"]["Gary"] | {"loaded": 3}
    assert fight({}, carried, ed()).last("lineup").data["fighters"][0]["chance"] == 55


def test_rounds_follow_by_themselves_with_reloading():
    script = both_miss(1) | {"r2.draw": race("Ed"), "r2.f2.shot1.attack": rolled(88)}
    played = fight(script, gary(loaded=1), ed(), after_round="auto")
    assert played.open["r3.draw"].entrants == ["Gary", "Ed"]
    assert [event.data["final"] for event in played.events("result")] == [False, False]


@pytest.mark.parametrize(
    ("script", "winner", "why"),
    [
        (both_miss(1, "Gary") | {"r1.f2.shot1.attack": rolled(50), "r1.f2.shot1.damage1": 1}, "Ed", "damage"),
        (both_miss(1, "Ed"), "Ed", "first draws"),
        (both_miss(1) | {"tiebreak": 1}, "Gary", "lots"),
        (both_miss(1) | {"tiebreak": 2}, "Ed", "lots"),
    ],
)
def test_the_tiebreak_goes_by_damage_then_first_draws_then_lots(script, winner, why):
    played = fight(script, after_round="auto", max_rounds=1)
    assert played.outcome.winners == (winner,)
    assert why in played.last("result").why[0]


@pytest.mark.parametrize("name", ["draw", "cold"])
def test_the_examples_play(name):
    for seed in range(10):
        check_contract(play_defaults(name, find(name).example(), seed))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shots": 2}, "allows 1 a round"),
        ({"fan": 1}, "from 2 shots"),
        ({"fan": 4}, "quarter of DEX, which is 3"),
        ({"fan": 3, "loaded": 2}, "only 2 loaded"),
        ({"fan": 2, "gun": DOUBLE}, "only a single-action"),
        ({"fan": 2, "shots": 2}, "only one of"),
        ({"barrels": 2}, "double shotgun"),
        ({"burst": 5}, "takes a Gatling"),
        ({"loaded": 0}, "empty"),
        ({"loaded": 7}, "holds only 6"),
        ({"condition": "iced"}, "the gun is iced"),
        ({"doing": "clear"}, "no jam"),
        ({"doing": "reload"}, "full"),
        ({"targets": ["Gary"]}, "cannot aim at Gary; choose from Ed"),
        ({"name": "ed"}, "is taken"),
        ({"name": "Ga\nry"}, "line breaks"),
        ({"side": "Gang"}, "different sides"),
        ({"gun": SIX_GUN | {"damage": "lots"}}, "like 1d10"),
        ({"gun": SIX_GUN | {"damage": "99d6"}}, "1 to 20 dice"),
    ],
)
def test_an_illegal_set_up_is_refused_with_the_reason(changes, message):
    with pytest.raises(RulesError, match=message):
        start("draw", {"fighters": [gary(**changes), ed(side="Gang")]})
