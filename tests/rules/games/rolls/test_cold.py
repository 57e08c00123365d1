"""Single rolls outside a showdown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.games.catalogue import find, start
from support.games import check_contract, play, play_defaults, playthroughs
from support.showdowns import ed, gary, rolled


def shoots(roll, duress="no", **more):
    damage = {"shot1.damage1": 4} if roll <= 35 else {}
    extra = {f"shot1.{key}": value for key, value in more.items()}
    return "shoot", {"aim": [10, duress], "shot1.attack": rolled(roll), **damage, **extra}


def climbs(roll, duress="no"):
    return "roll", {"skill": {"skill": "Climb", "duress": duress}, "roll": rolled(roll)}


def does(deed, **answers):
    return deed, answers


def trek(*deeds, party=(), **kit):
    """Gary, bundled at −25 °C and ten yards: 35% to hit, or 55% once used to it."""
    script = {f"t{len(deeds) + 1}.next": "done"}
    for turn, (deed, answers) in enumerate(deeds, 1):
        script |= {f"t{turn}.next": f"f1-{deed}"} | {
            f"t{turn}.f1.{key}": value for key, value in answers.items()
        }
    setup = {"temperature_c": -25, "distance_yards": 10, "fighters": [gary(bundled=True, **kit), *party]}
    return play("cold-rolls", setup, script)


def seen(played, key):
    return [event.data[key] for event in played.events("shot", "roll")]


def test_three_successes_clear_the_clothing_except_under_duress():
    played = trek(shoots(30), shoots(80), shoots(30), shoots(30), shoots(80), shoots(80, "yes"), climbs(80))
    assert seen(played, "chance") == [35, 35, 35, 35, 55, 35, 20]


@pytest.mark.parametrize(("roll", "after"), [(4, 40), (5, 20)])
def test_one_success_at_a_fifth_is_enough(roll, after):
    assert seen(trek(climbs(roll), climbs(80), shoots(80)), "chance") == [20, after, 35]


def test_acclimatising_clears_every_skill():
    assert seen(trek(does("acclimatise"), climbs(80), shoots(80), climbs(80, "yes")), "chance") == [
        40,
        55,
        20,
    ]


def test_a_cut_guard_clears_shooting_alone():
    assert seen(trek(shoots(80), climbs(80), shoots(80, "yes"), cut_guard=True), "chance") == [55, 20, 35]


def test_a_gun_is_ruined_unless_warmed_or_eased_in():
    assert seen(trek(shoots(80), shoots(80), shoots(95)), "result")[-1] == "ruined"
    assert seen(trek(shoots(80), shoots(80), shoots(80), shoots(95, frost=3)), "result")[-1] == "dud"
    assert seen(trek(does("warm"), shoots(95, frost=3)), "result") == ["dud"]


def test_a_gun_taken_indoors_ices_and_works_again_once_thawed():
    played = trek(
        shoots(80), does("indoors"), shoots(95, frost=3), does("thaw"), shoots(95, frost=3), warmed=True
    )
    assert seen(played, "result") == ["miss", "iced", "dud"]


def test_a_hasty_holstering_can_shoot_a_friend():
    fall = does("fall", luck=rolled(51), victim="f2", **{"stray.damage": 3})
    carry = trek(fall, party=[ed()], cut_guard=True).outcome.data["carry"]
    assert (carry["Gary"]["loaded"], carry["Ed"]["hp"]) == (5, 7)


def test_what_he_has_learnt_carries_on():
    carry = trek(shoots(30), shoots(30), climbs(1)).outcome.data["carry"]["Gary"]
    assert seen(trek(climbs(80), shoots(30), shoots(80), **carry), "chance") == [40, 35, 55]


def test_an_unknown_skill_is_refused():
    with pytest.raises(RulesError, match="no skill called Swim"):
        start("cold-rolls", {"fighters": [gary(used_to=["Swim"])]})


def test_the_example_shows_one_shot_and_ends():
    played = play_defaults("cold-rolls", find("cold-rolls").example(), seed=1)
    check_contract(played)
    assert len(played.events("shot")) == 1


KIT = st.fixed_dictionaries({key: st.booleans() for key in ("bundled", "warmed", "damp", "cut_guard")})
SETUPS = st.builds(
    lambda celsius, one, other: {"temperature_c": celsius, "fighters": [gary(**one), ed(hp=3, **other)]},
    st.integers(-60, 5),
    KIT,
    KIT,
)


def only_the_living_act(game, request):
    for hand in game.party:
        assert 0 <= hand.loaded <= 6
        assert not (hand.out and request.who == hand.name)


@settings(max_examples=40)
@given(playthroughs("cold-rolls", SETUPS, only_the_living_act))
def test_any_legal_answers_keep_to_the_contract(played):
    check_contract(played)
