import pickle
import random

import pytest

from rules.errors import RulesError
from rules.games.draw.odds import options, weigh
from support.showdowns import ed, gary, louis, post

# Any hit puts such a fighter out, which leaves sums that can be done by hand.
FRAIL = {"hp": 3}


def wins(row):
    return [side["wins"] for side in row["sides"]]


def test_odds_agree_with_sums_done_by_hand():
    slow_ed = ed(dex=4, **FRAIL)
    courses = options({"fighters": [gary(**FRAIL), slow_ed]})
    rows = {course.label: weigh(course, random.Random(1)) for course in courses}
    assert list(rows) == [
        "Everybody outdraws, as declared",
        "Gary waits",
        "Gary outdraws, to fan three shots",
        "Ed waits",
    ]
    assert wins(rows["Everybody outdraws, as declared"]) == pytest.approx([65, 35 * 0.5], abs=2)
    assert wins(rows["Gary waits"]) == pytest.approx([50 * 0.65, 50], abs=2)
    assert wins(rows["Gary outdraws, to fan three shots"]) == pytest.approx([65.7, 34.3 * 0.5], abs=2)
    assert rows["Ed waits"]["undecided"] == pytest.approx(17.5, abs=2)


def test_equals_are_as_likely_to_win_and_may_both_fall():
    twins = {"fighters": [gary(skill=50, **FRAIL), gary(name="Barry", skill=50, **FRAIL)]}
    row = weigh(options(twins)[0], random.Random(2))
    assert row["nobody"] == pytest.approx(100 * 0.1 * 0.25, abs=1)
    assert wins(row) == pytest.approx([36.25, 36.25], abs=2)


def test_a_fanner_is_weighed_against_one_shot_and_sides_win_together():
    setup = {"fighters": [gary(fan=3), ed(side="Gang", dex=7), louis(side="Gang", dex=7)]}
    course = pickle.loads(pickle.dumps(options(setup)[2]))
    row = weigh(course, random.Random(3), rounds=200)
    assert (row["label"], row["fighter"]) == ("Gary outdraws, to fire one shot", "Gary")
    assert [side["names"] for side in row["sides"]] == [["Gary"], ["Ed", "Louis"]]
    assert wins(row)[0] == 0 < wins(row)[1]
    assert row == weigh(course, random.Random(3), rounds=200)


def test_with_no_sides_each_fighter_has_a_chance_of_being_left_standing():
    row = weigh(
        options({"fighters": [gary(name=name, skill=50, **FRAIL) for name in "ABCD"]})[0], random.Random(4)
    )
    assert wins(row) == pytest.approx([0] * 4, abs=2)
    assert list(row["standing"].values()) == pytest.approx([61.25] * 4, abs=2)


def test_pairs_played_apart_come_to_the_same_as_all_played_together():
    sides = [gary(name=f"{side} {n}", side=side, **FRAIL) for side in ("Law", "Gang") for n in (1, 2)]
    apart, together = (
        weigh(options({"fighters": sides, "settings": settings})[1], random.Random(5), rounds=3000)
        for settings in ({}, {"bell": True, "bell_bonus": 0})
    )
    assert wins(apart) == pytest.approx(wins(together), abs=2.5)
    assert apart["standing"] == pytest.approx(together["standing"], abs=2.5)


def test_armour_range_and_modifiers_tell_in_the_odds():
    setup = {"fighters": [gary(dex=7, modifier=-25, distance_yards=30), post(hp=3, armour=7)]}
    # A chance of 20: 16 plain hits, which must throw 6 or more, and 4 impales, of which 97% get through.
    assert wins(weigh(options(setup)[0], random.Random(6)))[0] == pytest.approx(16 * 0.5 + 4 * 0.97, abs=1)


@pytest.mark.parametrize(("fighter", "many", "message"), [(post, 2, "Nobody draws"), (ed, 13, "up to 12")])
def test_there_are_no_odds_if_nobody_draws_or_too_many_do(fighter, many, message):
    with pytest.raises(RulesError, match=message):
        options({"fighters": [fighter(name=f"Ed {n}") for n in range(many)]})
