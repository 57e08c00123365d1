import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.files.answers import resolve
from rules.games.catalogue import start
from rules.games.replay import replay
from support.games import check_contract, play, play_stubbornly, playthroughs

D6 = range(1, 7)
ONLY = dict.fromkeys(["pistoleros", "shotgunners", "riflemen", "horsemen"], 0)
FORCES = ["plain", "white hats", "black hats", "comanche", "apache", "bandidos", "outlaws"]


def script_of(*steps):
    """Each step is what the player taps and the answers that follow. `returns` goes with a new turn."""
    script, turn, number = {}, 1, 0
    for do, answers in steps:
        number += 1
        script[f"turn{turn}.step{number}.do"] = do
        key = f"turn{turn}.step{number}"
        if do == "new turn":
            turn, number, key = turn + 1, 0, f"turn{turn + 1}"
        script |= {f"{key}.{name}": answer for name, answer in answers.items()}
    return script


def solo(*steps, posse=("Kate",), **setup):
    return play("solo", {"posse": posse, **setup}, script_of(*steps))


def arrival(reaction=3, where=1, kind=1, rank=1, action=2, **more):
    dice = [where, kind, rank] if reaction == 6 else [where, kind, rank, action]
    return "move", {"reaction": reaction, "arrival": dice, **more}


def pair(*dice, **more):
    return "move", {"reaction": 5, "pair": list(dice), **more}


def falls(name, casualty, **more):
    return "enemy falls", {f"{name}.casualty": casualty, **more}


def arrived(played, key):
    return [event.data[key] for event in played.events("arrival")]


def actions(played):
    return [event.data["action"] for event in played.events("action")]


def places(played):
    return {card.name: card.state for card in played.game.scene().cards}


def test_the_stand_in_roster_starts_on_the_marker():
    waiting = [name for name, place in places(solo()).items() if place == "on the marker"]
    assert waiting == [
        *(f"Pistolero {n}" for n in range(1, 5)),
        "Shotgunner",
        "Rifleman 1",
        "Rifleman 2",
        "Horseman",
    ]


def test_a_reaction_of_1_is_nobody():
    played = solo(("move", {"reaction": 1}))
    assert played.progress.events[-1].kind == "quiet"


@pytest.mark.parametrize(
    ("rolled", "words"),
    list(
        enumerate(["the noise", "nearest enemy", "your nearest", "random building", "freezes", "shoots"], 1)
    ),
)
def test_a_reaction_of_2_rolls_on_the_bystander_table(rolled, words):
    assert words in solo(("move", {"reaction": 2, "bystander": rolled})).last("bystander").text


@pytest.mark.parametrize(
    ("reaction", "distance", "types"),
    [(3, "long", "PPPRRR"), (4, "close", "PPPRRR"), (6, "short", "PPPRRH")],
)
def test_single_arrivals_and_their_type_tables(reaction, distance, types):
    games = [solo(arrival(reaction, kind=rolled)) for rolled in D6]
    assert "".join(arrived(played, "name")[0][0] for played in games) == types
    assert {arrived(played, "range")[0] for played in games} == {distance}
    assert ("charging" in games[0].last("arrival").text) == (reaction == 6)


def test_a_5_sends_two_from_one_direction_each_with_their_own_type_and_rank():
    played = solo(pair(4, 3, 5, 2, 6, 1, 6))
    assert [event.data for event in played.events("arrival")] == [
        {"name": "Pistolero 1", "type": "pistolero", "rank": "deputy", "range": "long", "where": "right"},
        {"name": "Horseman", "type": "horseman", "rank": "extra", "range": "long", "where": "right"},
    ]
    assert actions(played) == ["take cover", "charge"]


@pytest.mark.parametrize("force", FORCES)
def test_whoever_arrives_charging_charges(force):
    assert actions(solo(arrival(6), force=force)) == ["melee" if force == "comanche" else "charge"]


def test_by_version_1_whoever_arrived_charging_rolled_an_action():
    assert actions(solo(("move", {"reaction": 6, "arrival": [1, 1, 1, 1]}), rules_version=1)) == ["slink"]


def test_a_file_may_give_four_dice_for_one_who_arrives_charging():
    steps = script_of(("move", {"reaction": 6, "arrival": [1, 1, 1, 1]}), ("touch marker", {}))
    events = resolve({"game": "solo", "posse": ["Kate"], "answers": steps}, "test").events
    assert [event.data["action"] for event in events if event.kind == "action"] == ["charge"]


def test_the_where_table():
    found = [arrived(solo(arrival(where=rolled)), "where")[0] for rolled in D6]
    assert found == ["front", "front", "front", "right", "left", "rear"]


def test_the_rank_table():
    found = [arrived(solo(arrival(rank=rolled)), "rank")[0] for rolled in D6]
    assert found == ["extra", "extra", "extra", "extra", "deputy", "leader"]


def test_there_is_one_leader_even_after_they_fall():
    played = solo(arrival(rank=6), falls("Pistolero 1", 1), arrival(rank=6))
    assert arrived(played, "rank") == ["leader", "deputy"]


@pytest.mark.parametrize(
    ("force", "table"),
    [
        ("plain", ["slink", "take cover", "edge up", "blaze away", "close", "charge"]),
        ("white hats", ["slink", "blaze away", "edge up", "blaze away", "close", "charge"]),
        ("black hats", ["slink", "slink", "slink", "blaze away", "close", "charge"]),
        ("comanche", ["slink", "take cover", "edge up", "melee", "melee", "melee"]),
        ("apache", ["slink", "take cover", "snipe", "snipe", "snipe", "snipe"]),
        ("bandidos", ["slink", "take cover", "edge up", "blaze away", "close", "charge"]),
        ("outlaws", ["objective"] * 6),
    ],
)
def test_each_forces_action_table(force, table):
    assert [actions(solo(arrival(rank=5, action=rolled), force=force))[0] for rolled in D6] == table


@pytest.mark.parametrize(
    ("kind", "habit"),
    [
        ("pistoleros", "pistol range"),
        ("shotgunners", "both barrels"),
        ("riflemen", "prone"),
        ("horsemen", "weaving"),
    ],
)
def test_habits_colour_an_action(kind, habit):
    told = solo(arrival(action=5), roster=ONLY | {kind: 1}).last("action").text
    assert habit in told
    assert ("reload in cover" in told) == (kind != "horsemen")


@pytest.mark.parametrize("kind", ["pistoleros", "riflemen"])
def test_a_charge_does_not_wait_to_fire(kind):
    told = solo(arrival(action=6), roster=ONLY | {kind: 1}).last("action").text
    assert told.endswith("charges, shooting all the way. They reload in cover.")


def test_shotgunners_come_as_pistoleros_do():
    played = solo(*[arrival(kind=1)] * 5)
    assert sorted(arrived(played, "type")) == ["pistolero"] * 4 + ["shotgunner"]


def test_the_roster_substitutes_and_then_runs_dry():
    played = solo(arrival(reaction=5), ("move", {"reaction": 6}), roster=ONLY | {"horsemen": 1})
    assert arrived(played, "name") == ["Horseman"]
    assert "empty" in played.last("quiet").text


def test_a_fixed_roster_sends_nobody_until_the_posse_draws_back():
    played = solo(("move in range", {"reaction": 4}), arrival())
    assert [event.kind for event in played.events("quiet", "arrival")] == ["quiet", "arrival"]


def test_those_fixed_on_the_marker_fight_from_there():
    acts = ("enemy acts", {"acts": "Rifleman 2", "Rifleman 2.rank": 6, "Rifleman 2.action": 2})
    played = solo(acts, falls("Horseman", 1, falls="Horseman"), starts_fixed=True)
    assert played.last("rank").data == {"name": "Rifleman 2", "rank": "leader"}
    assert (places(played)["Rifleman 2"], places(played)["Horseman"]) == ("on the marker", "gone")


def test_one_who_charges_off_the_marker_has_left_it():
    acts = ("enemy acts", {"acts": "Horseman", "Horseman.rank": 1, "Horseman.action": 6})
    assert places(solo(acts, starts_fixed=True))["Horseman"] == "deployed"


def test_a_slinker_may_return_with_their_rank_but_a_recycled_figure_is_a_new_fighter():
    steps = [arrival(rank=5, action=1), arrival(rank=1), falls("Pistolero", 3), arrival(rank=1)]
    assert arrived(solo(*steps, roster=ONLY | {"pistoleros": 1}), "rank") == ["deputy", "deputy", "extra"]


def test_the_casualty_table():
    found = [places(solo(arrival(), falls("Pistolero 1", rolled)))["Pistolero 1"] for rolled in D6]
    assert found == ["gone", "gone", "on the marker", "on the marker", "back next turn", "deployed"]


def test_a_casualty_of_5_returns_next_turn_at_a_random_place():
    played = solo(arrival(), falls("Pistolero 1", 5), ("new turn", {"Pistolero 1.returns": [6, 5]}))
    assert (arrived(played, "where"), actions(played)) == (["front", "rear"], ["take cover", "close"])


def test_a_casualty_of_6_is_back_at_once_at_long_range_in_front():
    played = solo(arrival(4, where=6), falls("Pistolero 1", 6, **{"Pistolero 1.action": 6}))
    assert (arrived(played, "range")[1], arrived(played, "where")[1]) == ("long", "front")
    assert actions(played)[1] == "charge"


@pytest.mark.parametrize(("posse", "action"), [(["Kate"], "charge"), (["Kate", "Doc"], "snipe")])
def test_apache_close_only_at_two_to_one_and_fire_from_cover(posse, action):
    played = solo(pair(1, 4, 1, 6, 4, 1, 6), force="apache", posse=posse)
    assert actions(played) == [action] * 2
    assert "from cover" in played.last("action").text


def test_apache_always_return_after_slinking():
    played = solo(arrival(action=1), ("new turn", {"Pistolero 1.returns": [5, 2]}), force="apache")
    assert arrived(played, "name") == ["Pistolero 1"] * 2


def test_a_bandido_with_no_chief_on_the_table_slinks_unasked():
    assert actions(solo(arrival(action=6), force="bandidos")) == ["slink"]


@pytest.mark.parametrize(
    ("led", "objective", "action"),
    [
        ("yes", "", "charge"),
        ("no", "", "slink"),
        ("yes", "the bank", "objective"),
        ("no", "the bank", "slink"),
    ],
)
def test_bandidos_need_a_chief_within_12_inches(led, objective, action):
    step = pair(1, 1, 1, 6, 4, 5, 2, **{"Pistolero 1.led": led})
    assert actions(solo(step, force="bandidos", objective=objective))[0] == action


def test_outlaws_need_no_action_roll_and_win_by_reaching_their_objective():
    steps = [arrival(), ("enemy acts", {}), ("objective", {})]
    outcome = solo(*steps, force="outlaws", objective="the bank", force_name="The Wild Bunch").outcome
    assert outcome.winners == ("The Wild Bunch",)
    assert outcome.text == "They have reached the bank. The day goes to the Wild Bunch."


@pytest.mark.parametrize(("casualty", "action"), [(1, "charge"), (3, "charge"), (5, "objective")])
def test_outlaws_keep_on_only_while_their_leader_stands(casualty, action):
    played = solo(arrival(rank=6), falls("Pistolero 1", casualty), arrival(action=6), force="outlaws")
    assert actions(played)[-1] == action
    offered = [option.value for option in played.progress.open[0].fields[0].options]
    assert ("objective" in offered) == (action == "objective")


def test_touching_the_marker_wins():
    assert solo(("touch marker", {}), player="Sam").outcome.winners == ("Sam",)
    assert solo(("touch marker", {}), posse=["Doc", "Kate"]).outcome.winners == ("Doc",)


def test_the_next_figure_leads_and_the_last_one_loses_the_game():
    played = solo(("figure falls", {"lost": "Kate"}), arrival(), ("figure falls", {}), posse=["Kate", "Doc"])
    assert "in front of Doc" in played.last("arrival").text
    assert (played.outcome.winners, played.outcome.data["ending"]) == (("The enemy",), "wiped out")


def test_correcting_a_reaction_leaves_later_dice_meaning_what_they_meant():
    played = solo(arrival(kind=4), arrival(4, where=6, kind=1))
    corrected = replay(start("solo", played.setup), played.answers | {"turn1.step1.reaction": [1]})
    (came,) = (event.data for event in corrected.events if event.kind == "arrival")
    assert came == played.last("arrival").data


def test_moving_for_ever_ends_at_sundown():
    assert play_stubbornly("solo", {"posse": ["Kate"], "turns": 2}).outcome.data["ending"] == "sundown"


@pytest.mark.parametrize(
    ("setup", "complaint"), [({"roster": ONLY}, "roster is empty"), ({"posse": ["Horseman"]}, "is taken")]
)
def test_set_ups_that_cannot_be_played_are_refused(setup, complaint):
    with pytest.raises(RulesError, match=complaint):
        start("solo", {"posse": ["Kate"], **setup})


SETUPS = st.fixed_dictionaries(
    {
        "posse": st.sampled_from([["Kate"], ["Kate", "Doc", "Dusty", "Slim"]]),
        "force": st.sampled_from(FORCES),
        "objective": st.sampled_from(["", "the bank"]),
        "starts_fixed": st.booleans(),
        "roster": st.fixed_dictionaries(dict.fromkeys(ONLY, st.integers(0, 3))).filter(
            lambda r: any(r.values())
        ),
    }
)


@settings(max_examples=150)
@given(playthroughs("solo", SETUPS))
def test_any_game_keeps_to_the_rules(played):
    check_contract(played)
    ends = {name: enemy["place"] for name, enemy in played.outcome.data["enemies"].items()}
    assert len(ends) == sum(played.setup["roster"].values())
    after = {
        "gone": "gone",
        "recycled": "on the marker",
        "back next turn": "back next turn",
        "back now": "off",
    }
    slunk = "back next turn" if played.setup["force"] == "apache" else "on the marker"
    tracked, leaders = dict.fromkeys(ends, "on the marker"), set()
    for event in played.events("arrival", "rank", "action", "casualty"):
        name = event.data["name"]
        if event.data.get("rank") == "leader":
            leaders.add(name)
        if event.kind == "arrival":
            assert tracked[name] not in ("deployed", "gone")
            tracked[name] = "deployed"
            continue
        assert tracked[name] in ("deployed", "on the marker")
        if event.kind == "casualty":
            tracked[name] = after[event.data["fate"]]
        elif event.data.get("action") == "slink":
            tracked[name] = slunk
        elif event.kind == "action" and event.data["action"] not in ("take cover", "snipe"):
            tracked[name] = "deployed"
    assert tracked == ends
    assert len(leaders) <= 1
