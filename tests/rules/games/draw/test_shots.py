"""Chances, malfunctions, the odd guns, and wounds."""

import pytest

from rules.games.catalogue import start
from support.showdowns import AUTOMATIC, DOUBLE, SIX_GUN, Round, ed, gary, louis, one_shot, post


@pytest.mark.parametrize(
    ("yards", "chance"),
    [(0, 130), (4, 130), (4.01, 65), (15, 65), (15.1, 33), (30, 33), (31, 17), (45, 17), (60, 9), (2000, 1)],
)
def test_range_limits_are_inclusive(yards, chance):
    assert one_shot(dex=12, yards=yards)["chance"] == chance


def test_the_chance_is_rounded_once_at_the_end():
    played = Round(gary(attack=[29], damage=[1]), ed(skill=41, attack=[90]), yards=20)
    assert played.shots("chance") == [33, 11]


@pytest.mark.parametrize(
    ("yards", "classic", "chance"),
    [(8, False, 100), (8.1, False, 50), (30, False, 25), (30, True, 50), (31, True, 25)],
)
def test_aiming_doubles_point_blank_and_if_set_base_range(yards, classic, chance):
    waiter = ed(draw="wait", attack=[99], damage=[1])
    played = Round(gary(attack=[88]), waiter, yards=yards, settings={"aim_doubles_range": classic})
    assert played.shots("chance")[1] == chance


def test_a_wounded_waiter_cannot_aim():
    played = Round(gary(attack=[20], damage=[1]), ed(draw="wait", attack=[99]), yards=8)
    assert played.shots("chance", "aimed")[1] == (25, False)


@pytest.mark.parametrize(
    ("skill", "roll", "result", "damage"),
    [
        (65, 13, "impale", 12),
        (65, 14, "hit", 6),
        (65, 65, "hit", 6),
        (65, 66, "miss", 0),
        (0, 1, "impale", 12),
        (0, 2, "miss", 0),
        (130, 26, "impale", 12),
        (130, 99, "hit", 6),
        (130, 100, "dud", 0),
    ],
)
def test_a_percentile_shot(skill, roll, result, damage):
    shot = one_shot(roll, skill=skill)
    assert (shot["result"], shot["damage"]) == (result, damage)


@pytest.mark.parametrize(
    ("gun", "roll", "result"),
    [
        (".45 Peacemaker", 98, "miss"),
        (".45 Peacemaker", 99, "dud"),
        (".38 revolver", 100, "dud"),
        (".41 derringer", 99, "dud"),
        (".45 automatic", 100, "jam"),
        ("Winchester '73 carbine", 98, "jam"),
        ("1882 Gatling", 96, "jam"),
    ],
)
def test_a_malfunction_goes_by_the_action(gun, roll, result):
    assert one_shot(roll, gun=gun)["result"] == result


@pytest.mark.parametrize(("gun", "results"), [(DOUBLE, ["dud", "miss", "miss"]), (AUTOMATIC, ["jam"])])
def test_a_dud_loses_one_shot_and_a_jam_the_rest(gun, results):
    assert Round(gary(gun=gun, shots=3, attack=[100, 88, 88]), post()).shots("result") == results


@pytest.mark.parametrize(
    ("skill", "die", "zero_hits", "result"),
    [
        (65, 1, False, "hit"),
        (65, 3, False, "hit"),
        (65, 4, False, "miss"),
        (17, 1, False, "miss"),
        (250, 9, False, "hit"),
        (250, 0, False, "miss"),
        (17, 0, True, "hit"),
    ],
)
def test_a_fanned_shot_goes_by_the_tens_and_never_impales_or_fails(skill, die, zero_hits, result):
    fan = {"fan": 2, "draw_die": 1, "shot_dice": [die, die], "gun": SIX_GUN | {"malfunction": 5}}
    assert one_shot(skill=skill, top={"settings": {"fan_zero_hits": zero_hits}}, **fan)["result"] == result


@pytest.mark.parametrize(
    ("yards", "chance", "dice"),
    [(4, 130, 4), (10, 65, 4), (10.5, 65, 2), (20, 65, 2), (50, 65, 1), (51, 65, 0)],
)
def test_a_shotgun_loses_dice_with_range_and_does_not_impale(yards, chance, dice):
    played = Round(gary(gun="12-gauge double", attack=[1], damage=[6]), post(), yards=yards)
    assert played.shots("chance", "result", "damage") == [(chance, *(("hit", 6) if dice else ("miss", 0)))]
    thrown = [ask for ask in played.progress.answered if "damage" in ask.key]
    assert sum(len(throw.dice) for throw in thrown) == dice


def test_both_barrels_go_on_one_roll():
    played = Round(gary(gun="12-gauge double", barrels=2, attack=[30], damage=[7, 5]), post())
    assert played.shots("result", "damage") == [("hit", 12)]
    assert played["Gary"]["loaded"] == 0


def test_barrels_can_go_as_first_and_second_shots():
    played = Round(gary(gun="12-gauge double", shots=2, attack=[30, 88], damage=[7]), post())
    assert played.shots("count", "damage") == [(15, 7), (8, 0)]


@pytest.mark.parametrize(("burst", "chance"), [(1, 45), (4, 60), (8, 80), (20, 80)])
def test_a_burst_adds_five_a_round_up_to_double(burst, chance):
    assert one_shot(90, gun="Gatling", skill=40, burst=burst)["chance"] == chance


@pytest.mark.parametrize(("roll", "result", "damage"), [(50, "hit", 6 + 7 + 8), (5, "impale", 6 + 7 + 8 + 9)])
def test_only_the_first_hit_of_a_burst_impales(roll, result, damage):
    played = Round(gary(gun="Gatling", burst=10, burst_hits=3, attack=[roll], damage=[2, 3, 4, 5, 6]), post())
    assert played.shots("result", "damage") == [(result, damage)]
    assert played["Gary"]["loaded"] == 190


@pytest.mark.parametrize(
    ("hp", "siz", "state"),
    [
        (5, 9, "dead"),
        (6, 9, "dead"),
        (7, 9, "unconscious"),
        (8, 20, "unconscious"),
        (9, 11, "dropped"),
        (9, 12, "wounded"),
    ],
)
def test_what_six_points_of_damage_do(hp, siz, state):
    assert Round(gary(attack=[50], damage=[4]), post(hp=hp, siz=siz))["Ed"]["state"] == state


def test_a_fighter_never_hit_stands():
    assert Round(gary(attack=[88]), post(hp=3))["Ed"]["state"] == "standing"


def test_the_rounds_wounds_add_up():
    assert (
        Round(gary(gun=DOUBLE, shots=2, attack=[50, 50], damage=[3, 4]), post(siz=13))["Ed"]["state"]
        == "dropped"
    )


def test_a_wounded_outdrawer_reads_their_dice_against_half():
    played = Round(gary(attack=[59], damage=[1]), ed(attack=[26]))
    assert played.shots("by", "chance", "result")[1] == ("Ed", 25, "miss")


@pytest.mark.parametrize(
    ("damage", "checks", "state"), [(3, [], "wounded"), (4, [50], "wounded"), (4, [51], "unconscious")]
)
def test_the_shock_roll_follows_a_wound_of_half_their_hit_points(damage, checks, state):
    shooter, target = gary(con=10, attack=[50], damage=[damage]), post(hp=12, con=10, checks=checks)
    assert Round(shooter, target, settings={"shock_roll": True})["Ed"]["state"] == state


def test_two_small_wounds_at_once_are_no_shock():
    shooter = gary(con=10, fan=2, draw_die=1, shot_dice=[1, 1], damage=[1, 2])
    assert Round(shooter, post(hp=12, con=1), settings={"shock_roll": True})["Ed"]["state"] == "wounded"


def test_a_side_wins_together_with_its_fallen():
    played = Round(
        gary(side="Law", attack=[29], damage=[10]),
        ed(side="Law", attack=[20]),
        louis(dex=30, targets=["Ed"], attack=[20], damage=[10]),
    )
    assert (played["Ed"]["state"], played.winners) == ("dead", ("Gary", "Ed"))


@pytest.mark.parametrize(
    ("plan", "yards", "settings", "shown"),
    [
        ({}, 3, {}, "99%"),  # Twice 65.
        ({"fan": 3}, 10, {}, "30%"),  # Half of 65, on one die.
        ({"fan": 3}, 10, {"fan_zero_hits": True}, "40%"),
    ],
)
def test_the_scene_gives_the_share_of_rolls_that_hit(plan, yards, settings, shown):
    setup = {"distance_yards": yards, "settings": settings, "fighters": [gary(**plan), ed()]}
    stats = {stat.label: stat.value for stat in start("draw", setup).scene().cards[0].stats}
    assert stats["Chance to hit"] == shown


@pytest.mark.parametrize(("skill", "if_aimed"), [(65, "99%"), (110, None)])
def test_the_aimed_chance_is_shown_only_where_it_differs(skill, if_aimed):
    setup = {"distance_yards": 6, "fighters": [gary(skill=skill), ed()]}
    stats = {stat.label: stat.value for stat in start("draw", setup).scene().cards[0].stats}
    assert stats.get("If aimed") == if_aimed
