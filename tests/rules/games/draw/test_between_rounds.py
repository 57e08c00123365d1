"""What the Keeper and the players decide between rounds, and each fighter's own position."""

import pytest

from rules.errors import RulesError
from rules.files.answers import resolve
from rules.games.catalogue import find, start
from rules.games.replay import replay
from support.games import check_contract, play
from support.showdowns import DOUBLE, GUNS, Round, ed, gary, louis, one_shot, post, race, rolled

MISS = {"r1.draw": race("Gary"), "r1.f1.shot1.attack": rolled(88)}
DROP_ED = MISS | {"r1.f1.shot1.attack": rolled(50), "r1.f1.shot1.damage1": [5]}
IDLE_ED = ed(doing="nothing")
CARBINE = GUNS["Winchester '73 carbine"].model_dump(mode="json")


def fight(script, *fighters, **top):
    return play("draw", {"fighters": list(fighters or (gary(), IDLE_ED)), **top}, script)


def change(who, what, **how):
    return {"r1.next": "change", "r1.change1.what": [who, what], "r1.change1.how": {"reason": "", **how}}


def card(played, name):
    return next(card for card in played.game.scene().cards if card.name == name)


def test_the_keeper_is_asked_about_the_dropped_before_a_winner_is_named():
    asked = fight(DROP_ED)
    assert (list(asked.open), asked.events("result")) == (["r1.dropped"], [])
    assert fight(DROP_ED | {"r1.dropped": {}}).outcome.winners == ("Gary",)
    risen = fight(DROP_ED | {"r1.dropped": "fights", "r1.next": "again"})
    assert risen.open["r2.draw"].entrants == ["Gary", "Ed"]


@pytest.mark.parametrize("after_round", ["stop", "auto"])
def test_with_no_keeper_the_dropped_stay_down(after_round):
    assert fight(DROP_ED, after_round=after_round).outcome.winners == ("Gary",)


def test_a_file_need_not_say_that_the_dropped_stay_down():
    document = {
        "game": "draw",
        "fighters": [gary(), IDLE_ED],
        "answers": DROP_ED | {"r1.f1.shot1.attack": "50"},
    }
    assert resolve(document, "test").outcome.winners == ("Gary",)


def test_a_set_up_stored_with_no_version_replays_by_version_1():
    game = find("draw").from_journal({"fighters": [gary(), IDLE_ED]})
    assert replay(game, DROP_ED).outcome.winners == ("Gary",)
    stored = start("draw", {"fighters": [gary(), IDLE_ED]}).setup.model_dump(mode="json")
    assert replay(find("draw").from_journal(stored), DROP_ED).outcome is None


def test_the_dropped_can_be_brought_back_in_a_later_round():
    script = DROP_ED | {"r1.next": "again", "r2.draw": race("Gary"), "r2.f1.shot1.attack": rolled(88)}
    script |= {"r2.f3.shot1.attack": rolled(88), "r2.next": "facedown"}
    three = (gary(), IDLE_ED, post("Louis"))
    assert fight(script, *three).open["r3.declare"].defaults == {"distance_yards": 15, "f2": "down"}
    back = fight(script | {"r3.declare": {"distance_yards": 15, "f2": "fights"}}, *three)
    assert [ask.who for ask in back.progress.open] == ["Gary", "Ed", "Louis"]


def test_each_fighter_is_asked_only_what_applies():
    script = MISS | {"r1.next": "facedown", "r2.declare": 15}
    gang = (gary(), post(side="Gang"), post("Louis", side="Gang"))
    asks = fight(script, *gang).progress.open
    assert [[field.name for field in ask.fields] for ask in asks] == [["plan", "target"], ["plan"], ["plan"]]
    unaimed = [option.value for option in asks[0].fields[0].options if option.hides == ("target",)]
    assert unaimed == ["reload", "nothing", "flee", "surrender"]
    script |= {"r2.f1.declare": ["fan3", "Louis"], "r2.f2.declare": "nothing", "r2.f3.declare": "nothing"}
    assert fight(script, *gang).open["r2.f1.targets"].defaults == {"shot2": "Louis", "shot3": "Louis"}
    lineup = fight(script | {"r2.f1.targets": {"shot3": "Ed"}}, *gang).last("lineup").data
    assert lineup["fighters"][0]["targets"] == ["Louis", "Louis", "Ed"]


def test_a_player_who_surrenders_can_end_the_fight():
    script = MISS | {
        "r1.next": "facedown",
        "r2.declare": 15,
        "r2.f1.declare": {},
        "r2.f2.declare": "surrender",
    }
    played = fight(script)
    check_contract(played)
    assert (played.outcome.winners, played.outcome.data["fighters"]["Ed"]["state"]) == (
        ("Gary",),
        "surrendered",
    )


def test_a_player_changes_guns_and_each_keeps_its_state():
    script = MISS | {"r1.next": "facedown", "r2.declare": 15, "r2.f1.declare": "gun1", "r2.f2.declare": {}}
    armed = gary(spare_guns=[{"gun": CARBINE, "skill": 30, "loaded": 3}])
    played = fight(script | {"r2.f1.redeclare": {}}, armed, IDLE_ED)
    shown = played.last("lineup").data["fighters"][0]
    assert (shown["quick_draw"], shown["chance"]) == (12, 30)
    guns = card(played, "Gary").lasting["guns"]
    assert [(gun["name"], gun["loaded"]) for gun in guns] == [(CARBINE["name"], 3), ("gun", 5)]
    again = fight({}, armed | played.game.shooters[0].carried(), IDLE_ED)
    assert card(again, "Gary").lasting["guns"] == guns


def test_the_keeper_hands_over_any_gun():
    played = fight(MISS | change("Gary", "gun", gun=CARBINE, skill=44, reason="from the saddle"))
    assert played.last("change").text == "Gary takes up the Winchester '73 carbine: from the saddle."
    assert played.game.shooters[0].sheet.skill == 44


@pytest.mark.parametrize(
    ("by", "hp", "state"),
    [(-4, 6, "standing"), (9, 12, "standing"), (-8, 2, "unconscious"), (-11, -1, "dead")],
)
def test_hit_points_are_adjusted_with_a_reason(by, hp, state):
    script = MISS | change("Ed", "hit points", hit_points=by, reason="a knife")
    played = fight(script, gary(), IDLE_ED | {"hp": 10, "max_hp": 12})
    assert [card(played, "Ed").lasting[key] for key in ("hp", "state")] == [hp, state]
    assert played.last("change").data["reason"] == "a knife"


def test_when_the_last_enemy_flees_the_fight_is_won():
    assert fight(MISS | change("Ed", "flee") | {"r1.next2": {}}).outcome.winners == ("Gary",)


def test_somebody_joins_and_takes_a_target():
    script = MISS | {"r1.next": "join", "r1.join1": {"fighter": louis(), "reason": ""}, "r1.next2": "again"}
    played = fight(script)
    assert played.open["r2.draw"].entrants == list(played.game.players()) == ["Gary", "Ed", "Louis"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"r1.next": "join", "r1.join1": {"fighter": ed(), "reason": ""}}, "Ed is in this fight already"),
        ({"r1.next": "join", "r1.join1": {"fighter": louis(dex=0), "reason": ""}}, "DEX: make it 1 or more"),
        (change("Ed", "return"), "still in the fight"),
        (change("Ed", "flee", reason="two\nlines"), "one line"),
        (change("Ed", "gun", gun={"name": "Stick"}, skill=5), "Action: missing"),
    ],
)
def test_an_impossible_change_is_refused(script, message):
    with pytest.raises(RulesError, match=message):
        fight(MISS | script)


def test_a_change_of_position_tells_in_the_next_round():
    script = MISS | change("Gary", "position", distance_yards=30, modifier=-5, armour=1, reason="dusk")
    assert fight(script | {"r1.next2": "again"}).last("lineup").data["fighters"][0]["chance"] == 30


def test_own_range_and_modifier_show_in_the_working():
    shooter = gary(attack=[88], distance_yards="30 yards", modifier="−20", modifier_reason="darkness")
    played = Round(shooter, ed(attack=[88]))
    assert played.shots("by", "chance") == [("Gary", 23), ("Ed", 25)]
    why = next(event for event in played.progress.events if event.kind == "shot").why
    assert {"−20: darkness", "×½: 30 yards is within 2 times the base range of 15"} <= set(why)


@pytest.mark.parametrize(("roll", "armour", "damage"), [(50, 2, 4), (50, 9, 0), (5, 2, 10)])
def test_armour_comes_off_each_wound(roll, armour, damage):
    assert Round(gary(attack=[roll], damage=[4, 4]), post(armour=armour))["Ed"]["hp"] == 400 - damage


@pytest.mark.parametrize("carried", [{"hp": 2}, {"unconscious": True}])
def test_whoever_starts_unconscious_neither_shoots_nor_is_shot(carried):
    played = Round(gary(attack=[88]), ed(attack=[1], **carried), post("Louis"))
    assert (played.shots("by", "at"), played["Ed"]["state"]) == ([("Gary", "Louis")], "unconscious")
    with pytest.raises(RulesError, match="Gary is unconscious"):
        one_shot(**carried)


def test_targets_are_spread():
    sides = [gary(name=f"{side} {n}", side=side) for side in ("Law", "Gang") for n in range(4)]
    aims = [fighter["targets"] for fighter in fight({}, *sides).last("lineup").data["fighters"]]
    assert aims == [[fighter["name"]] for fighter in sides[4:] + sides[:4]]


def test_a_waiter_who_declared_several_shots_is_told_of():
    played = Round(gary(gun=DOUBLE, shots=3, draw="wait", attack=[88]), ed(attack=[88]))
    assert (
        "one shot, not three" in [event for event in played.progress.events if event.kind == "shot"][-1].text
    )


def test_a_total_keeps_its_working_after_a_change_of_guns():
    played = fight(MISS | change("Gary", "gun", gun=CARBINE, skill=40))
    total = next(stat for stat in card(played, "Gary").stats if stat.label == "Total")
    assert total.why == ("Quick Draw 20 + 8 in the draw",)
