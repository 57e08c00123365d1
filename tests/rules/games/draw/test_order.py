"""The draw, and who fires when."""

import pytest

from support.showdowns import DOUBLE, SIX_GUN, Round, ed, gary, louis, post

MISSES = [88, 88, 88]


def test_the_articles_example():
    fan = {"fan": 3, "draw_die": 7, "shot_dice": [3, 6, 8], "damage": [7]}
    played = Round(
        gary(draw="first", targets=["Ed", "Louis"], **fan),
        ed(targets=["Gary"], attack=[26]),
        louis(targets=["Gary"], attack=[74]),
    )
    assert played["Gary"]["quick_draw"] == 20
    assert [played[name]["total"] for name in ("Gary", "Ed", "Louis")] == [27, 23, 18]
    assert played.shots("count", "by", "at", "chance", "result", "damage") == [
        (27, "Gary", "Ed", 33, "hit", 9),
        (18, "Gary", "Louis", 33, "miss", 0),
        (18, "Louis", "Gary", 40, "miss", 0),
        (9, "Gary", "Louis", 33, "miss", 0),
    ]
    assert played["Ed"]["state"] == "dropped"
    assert played.winners == ()


@pytest.mark.parametrize(
    ("gun", "quick_draw"),
    [
        (".45 Peacemaker", 20),
        (".410 sawn-off", 20),
        ("Winchester '73 cut down", 20),
        ("Winchester '73 carbine", 15),
        ("12-gauge sawn-off", 15),
        ("1882 Gatling", 5),
    ],
)
def test_an_awkward_gun_slows_the_draw(gun, quick_draw):
    assert Round(gary(gun=gun, attack=MISSES), post())["Gary"]["quick_draw"] == quick_draw


@pytest.mark.parametrize("dice", [{"attack": [80]}, {"attack": [100]}, {"fan": 2, "draw_die": 0}])
@pytest.mark.parametrize(("ten", "total"), [(False, 20), (True, 30)])
def test_a_zero_adds_nothing_unless_set_to_ten(dice, ten, total):
    played = Round(gary(shot_dice=[9, 9], **dice), post(), settings={"draw_zero_is_ten": ten})
    assert played["Gary"]["total"] == total


def test_the_first_slam_earns_nothing():
    played = Round(gary(draw="first", attack=[30]), ed(attack=[49], damage=[6]))
    assert played.shots("by", "count") == [("Ed", 26)]
    assert played.winners == ("Ed",)


def test_fighters_on_one_count_can_both_die():
    played = Round(gary(attack=[21], damage=[10]), ed(attack=[44], damage=[10]))
    assert played.shots("by", "count", "chance") == [("Gary", 21, 65), ("Ed", 21, 50)]
    assert played["Gary"]["state"] == played["Ed"]["state"] == "dead"
    assert played.winners == ()


@pytest.mark.parametrize(
    ("dex", "size", "roll", "counts"),
    [
        (20, "pistol", 87, [27, 14]),
        (2, "pistol", 80, [2, 1]),
        (1, "pistol", 80, [1, 0]),
        (2, "long", 80, [-3, -4]),
    ],
)
def test_a_second_shot_comes_on_half_and_always_after_the_first(dex, size, roll, counts):
    slow = gary(dex=dex, skill=5, gun=DOUBLE | {"size": size}, shots=2, attack=[roll, 88])
    assert Round(slow, post()).shots("count") == counts


def test_third_shots_follow_the_waiters_highest_total_first():
    three = {"gun": DOUBLE, "shots": 3, "targets": ["Louis"]}
    played = Round(
        gary(attack=[80, 88, 88], **three),
        ed(attack=[89, 88, 88], **three),
        louis(draw="wait", targets=["Ed"], attack=MISSES),
    )
    assert played.shots("by", "count") == [
        *[("Ed", 26), ("Gary", 20), ("Ed", 13), ("Gary", 10)],
        *[("Louis", None), ("Ed", None), ("Gary", None)],
    ]


@pytest.mark.parametrize(
    ("reply", "third_shot"),
    [
        ({"attack": [40]}, False),
        ({"attack": [88]}, True),
        ({"fan": 2, "shot_dice": [1, 9]}, True),
        ({"attack": [40], "draw": "outdraw"}, True),
    ],
)
def test_only_an_aimed_hit_takes_away_the_third_shot(reply, third_shot):
    played = Round(gary(gun=DOUBLE, shots=3, attack=MISSES), ed(**{"draw": "wait", "damage": [1], **reply}))
    assert played.shots("by").count("Gary") == 2 + third_shot


def test_a_waiter_fires_once_whatever_they_declared():
    played = Round(gary(attack=MISSES), ed(draw="wait", gun=DOUBLE, shots=3, attack=MISSES))
    assert played.shots("by", "count", "aimed") == [("Gary", 28, False), ("Ed", None, True)]
    assert (played["Ed"]["total"], played["Ed"]["loaded"]) == (None, 5)


@pytest.mark.parametrize(
    ("dex", "shots"), [(12, [("Ed", 50), ("Louis", 20)]), (9, [("Ed", 50), ("Louis", 40)])]
)
def test_waiters_go_by_quick_draw_and_fire_together_when_level(dex, shots):
    played = Round(
        gary(targets=["Ed"], attack=MISSES),
        ed(dex=dex, draw="wait", targets=["Louis"], attack=[30], damage=[1]),
        louis(draw="wait", targets=["Ed"], attack=MISSES),
    )
    assert played.shots("by", "chance")[1:] == shots


def test_a_held_shot_spends_no_cartridge_and_no_roll_but_the_first():
    played = Round(
        gary(targets=["Ed"], attack=[29], damage=[10]),
        ed(targets=["Gary"], attack=[10]),
        louis(gun=DOUBLE, shots=3, targets=["Ed", "Ed", "Gary"], attack=[11, 77, 12]),
    )
    assert played.shots("by", "roll") == [("Gary", 29), ("Louis", 77)]
    assert played["Louis"]["loaded"] == 5


def test_a_waiter_whose_target_is_out_needs_no_dice():
    played = Round(
        gary(targets=["Ed"], attack=[29], damage=[10]),
        ed(draw="wait", targets=["Gary"]),
        louis(draw="wait", targets=["Ed"]),
    )
    assert played.shots("by") == ["Gary"]


def test_a_fan_at_one_fighter_lands_whole():
    played = Round(gary(fan=3, draw_die=4, shot_dice=[1, 2, 3], damage=[10, 9, 8]), ed(attack=[10]))
    assert played.shots("count", "damage") == [(24, 12), (24, 11), (24, 10)]
    assert played["Ed"]["hp"] == -21


def test_targets_past_the_last_shot_do_not_space_a_fan():
    fanner = gary(fan=2, draw_die=4, shot_dice=[9, 9], targets=["Ed", "Ed", "Louis"])
    assert Round(fanner, post(), post("Louis")).shots("count") == [24, 24]


def test_a_slow_fan_is_spaced_by_at_least_one():
    gun = SIX_GUN | {"size": "gatling"}
    fanner = gary(skill=30, gun=gun, fan=3, draw_die=0, shot_dice=[9, 9, 9], targets=["Ed", "Louis"])
    assert Round(fanner, post(), post("Louis")).shots("count") == [2, 1, 0]


def test_each_fan_die_belongs_to_its_shot_held_or_not():
    fanner = gary(fan=3, draw_die=7, shot_dice=[1, 2, 9], damage=[10], targets=["Ed", "Ed", "Louis"])
    played = Round(fanner, post(hp=5), post("Louis"))
    assert played.shots("count", "roll", "result") == [(27, 1, "hit"), (9, 9, "miss")]


@pytest.mark.parametrize(
    ("roll", "shots"), [(19, [(24, "wasted")] * 2), (13, [(24, "miss"), (16, "wasted")])]
)
def test_a_wounded_fanner_wastes_half_of_what_they_have_left(roll, shots):
    fanner = gary(dex=16, fan=3, draw_die=2, shot_dice=[9, 1, 1], targets=["Ed", "Louis"])
    played = Round(fanner, ed(targets=["Gary"], attack=[roll], damage=[1]), post("Louis"))
    assert [row[1:] for row in played.shots("by", "count", "result") if row[0] == "Gary"] == shots
    assert played["Gary"]["loaded"] == 4


def test_a_wounded_fanner_wastes_shots_even_at_a_fighter_who_is_out():
    played = Round(
        gary(draw="wait", fan=3, targets=["Ed"]),
        ed(targets=["Gary"], attack=[29], damage=[1]),
        louis(targets=["Ed"], attack=[20], damage=[10]),
    )
    assert played.shots("by", "at", "chance", "result")[2:] == [("Gary", None, None, "wasted")] * 2


@pytest.mark.parametrize(("draw", "bonus", "total"), [("first", 5, 33), ("first", 2, 30), ("outdraw", 5, 28)])
def test_the_first_after_the_bell_gets_the_bonus(draw, bonus, total):
    settings = {"bell": True, "bell_bonus": bonus}
    played = Round(gary(draw=draw, attack=MISSES), ed(attack=MISSES), settings=settings)
    assert (played["Gary"]["total"], played["Ed"]["total"]) == (total, 25)


def test_a_false_starter_waits_and_cannot_aim():
    played = Round(
        gary(draw="false start", attack=[89]),
        ed(draw="wait", attack=[99], damage=[1]),
        yards=8,
        settings={"bell": True},
    )
    assert played.shots("by", "count", "chance") == [("Gary", None, 65), ("Ed", None, 100)]
