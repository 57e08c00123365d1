"""One roll, from its set-up to its result."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.files.answers import resolve
from rules.games.catalogue import start
from support.games import check_contract, play, playthroughs
from support.showdowns import gary

ONE_SET = {"owned": {"tens": 1, "d10": 1, "d6": 1}}
STAND = {"afterwards": "stand"}


def roll(answers, **setup):
    return play("roll", {"name": "Gary", **setup}, answers)


def result(played, *keys):
    return tuple(played.outcome.data[key] for key in keys)


def lasting(played):
    return played.game.scene().cards[0].lasting


def offers(played):
    return [option.label for option in played.open["afterwards"].fields[0].options]


@pytest.mark.parametrize(
    ("dice", "values", "total"),
    [
        ("2d6+1", [3, 4], 8),
        ("d%", [0, 0], 100),
        ("4d6kh3", [1, 6, 2, 5], 13),
        ("2d20kl1", [17, 4], 4),
        ("1D10+1D4−2", [10, 3], 11),
        ("1W10", [7], 7),
    ],
)
def test_expressions(dice, values, total):
    assert result(roll({"throw": values}, dice=dice), "total", "level") == (total, None)


def test_a_skill_roll_says_its_level():
    played = roll({"throw": [20, 7]}, label="Spot Hidden", skill=55)
    assert played.outcome.text == "Gary rolls 27 against Spot Hidden 55: a hard success."
    assert result(played, "success", "dice") == (
        True,
        [{"kind": "tens", "value": 20}, {"kind": "units", "value": 7}],
    )


def test_a_hard_task_needs_a_hard_success():
    played = roll({"throw": [40, 0], **STAND}, skill=55, difficulty="Hard")
    assert result(played, "level", "success") == ("regular", False)
    assert played.outcome.text.endswith("not a hard success, so it fails.")


def test_a_player_with_one_tens_die_throws_it_again():
    played = roll({"throw": [70, 5], "throw2": [20], "throw3": [90]}, skill=50, bonus=2, cup=ONE_SET)
    assert result(played, "total", "level") == (25, "hard")
    assert [it.words for it in played.progress.answered] == [
        "the tens die and the units die",
        *["one tens die"] * 2,
    ]


def test_more_dice_than_a_cup_holds_are_thrown_in_turns():
    played = roll({"throw": [1] * 8, "throw2": [6, 6]}, dice="10d6kh3")
    assert result(played, "total") == (13,)
    assert played.progress.answered[1].label == "10d6kh3 (throw 2 of 2)"


def test_turns_keep_each_die_in_its_place_and_leave_unowned_dice_apart():
    played = roll({"throw": [6, 9], "throw2": [2], "throw3": [3]}, dice="1d3+1d6-1d6+1d10", cup=ONE_SET)
    assert [it["value"] for it in played.outcome.data["dice"]] == [3, 6, 2, 9]
    assert result(played, "total") == (16,)


def test_a_list_gives_each_value():
    played = roll({"throw": [0, 90, 10, 0, 0, 4]}, each=["tens", "Tens", "d10", "d%", "D6"])
    assert [tuple(it.values()) for it in played.outcome.data["dice"]] == [
        ("tens", 0),
        ("tens", 90),
        ("d10", 10),
        ("d100", 100),
        ("d6", 4),
    ]


def test_a_failure_is_pushed_only_once():
    played = roll({"throw": [70, 5], "afterwards": "push", "pushed": [60, 0]}, skill=50, luck=99)
    assert result(played, "total", "level", "pushed") == (60, "failure", True)


def test_luck_buys_what_it_can_afford():
    assert offers(roll({"throw": [60, 0]}, skill=50, luck=35))[2:] == [
        "Spend 10 Luck for a success",
        "Spend 35 Luck for a hard success",
    ]
    assert offers(roll({"throw": [60, 0]}, skill=50, luck=34, difficulty="hard")) == ["Let it stand", "Push"]
    played = roll({"throw": [60, 0], "afterwards": "regular"}, skill=50, luck=10)
    assert result(played, "total", "level", "success") == (50, "regular", True)
    assert lasting(played) == {"character": None, "luck": 0, "before": {"luck": 10}}


@pytest.mark.parametrize(
    ("dice", "setup"),
    [
        ([90, 6], {}),
        ([60, 0], {"label": "LUCK"}),
        ([60, 0], {"sanity_loss": "0/1"}),
        ([60, 0], {"edition": "classic"}),
    ],
)
def test_some_failures_are_final(dice, setup):
    assert result(roll({"throw": dice}, skill=40, luck=99, **setup), "success") == (False,)


@pytest.mark.parametrize(
    ("answers", "sanity", "lost", "shock"),
    [
        ({"throw": [40, 0]}, 40, 1, False),
        ({"throw": [40, 1], "loss": [4]}, 40, 4, False),
        ({"throw": [40, 1], "loss": [5]}, 40, 5, True),
        ({"throw": [90, 6]}, 40, 6, True),
        ({"throw": [40, 1], "loss": [5]}, 3, 3, False),
    ],
)
def test_sanity(answers, sanity, lost, shock):
    played = roll(answers, skill=sanity, sanity_loss="1 / 1D6")
    assert lasting(played) == {"character": None, "sanity": sanity - lost, "before": {"sanity": sanity}}
    assert ("five or more" in played.outcome.text) == played.outcome.data["shock"] == shock


def test_heavy_clothing_hampers_until_the_third_success():
    played = roll({"throw": [20, 0]}, label="Climb", skill=40, clothing={"successes": {"Climb": 2}})
    assert "against Climb 20" in played.outcome.text
    assert (lasting(played)["used_to"], lasting(played)["successes"]) == (["Climb"], {"Climb": 3})
    for duress, success in ((False, True), (True, False)):
        worn = {"used_to": ["Climb"], "duress": duress}
        played = roll({"throw": [30, 0], **(STAND if duress else {})}, label="Climb", skill=40, clothing=worn)
        assert result(played, "success") == (success,)


def test_a_shot_in_the_cold_can_ruin_the_gun():
    cold = {"temperature_c": -25, "fighter": gary(bundled=True)}
    played = roll({"cold.f1.shot1.attack": [90, 0]}, cold=cold)
    assert result(played, "total", "shot") == (90, "ruined")
    assert "Chance 18% (rounded up)" in played.last("result").why
    assert lasting(played)["guns"][0]["condition"] == "ruined"
    with pytest.raises(RulesError, match="cannot do that"):
        start("roll", {"name": "Gary", "cold": cold | {"deed": "thaw"}})


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"dice": "101d6"}, "at most 100 dice"),
        ({"dice": "7"}, "no dice"),
        ({"dice": "2d6", "skill": 50}, "only with a plain d100"),
        ({"each": ["2d6"]}, "one die"),
        ({"skill": 50, "sanity_loss": "1d6"}, "as in 1/1d6"),
        ({"sanity_loss": "1/1d6"}, "Sanity to roll against"),
        ({"skill": 50, "bonus": 1, "edition": "classic"}, "classic edition"),
    ],
)
def test_refusals(setup, words):
    with pytest.raises(RulesError, match=words):
        start("roll", setup)


def test_a_scenario_file_need_not_say_that_a_failure_stands():
    assert (
        resolve({"game": "roll", "skill": 50, "answers": {"throw": 75}}, "a file").outcome.data["total"] == 75
    )


SETUPS = st.fixed_dictionaries(
    {"skill": st.integers(0, 300), "bonus": st.integers(0, 3), "luck": st.integers(0, 99)},
    optional={
        "sanity_loss": st.sampled_from(["0/1d3", "1d10/1d100"]),
        "cup": st.just(ONE_SET),
        "clothing": st.just({}),
    },
) | st.fixed_dictionaries(
    {"dice": st.sampled_from(["100d6", "9d100kl2", "1d7+1d6"])}, optional={"cup": st.just(ONE_SET)}
)


@settings(max_examples=60)
@given(playthroughs("roll", SETUPS))
def test_any_roll_keeps_the_contract(played):
    check_contract(played)
