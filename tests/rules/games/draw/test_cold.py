"""Shooting Cold in a showdown."""

import pytest

from rules.games.catalogue import start
from support.showdowns import AUTOMATIC, DOUBLE, SIX_GUN, Round, ed, gary, one_shot, post

# The article's two tables: each row's limits in °C and °F, then its malfunction, skill and range columns.
ROWS = [
    (0, -10, 32, 14, 5, 5, 10),
    (-11, -20, 12.2, -4, 8, 5, 15),
    (-21, -30, -5.8, -22, 10, 10, 25),
    (-31, -40, -23.8, -40, 13, 15, 35),
    (-41, -50, -41.8, -58, 15, 20, 50),
]


def at(celsius, **settings):
    return {"temperature_c": celsius, "settings": settings}


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("limit", range(4))
def test_every_row_of_the_tables(row, limit):
    top = {"temperature_c" if limit < 2 else "temperature_f": row[limit]}
    malfunction, skill, shorter = row[4:]
    base = 15 * (100 - shorter) / 100
    assert one_shot(99 - malfunction, top=top, skill=64 + skill, yards=base)["chance"] == 64
    assert one_shot(99 - malfunction, top=top, skill=64 + skill, yards=base + 0.01)["chance"] == 32
    assert one_shot(99 - malfunction, top=top)["result"] == "miss"
    assert one_shot(100 - malfunction, top=top)["result"] == "ruined"


def test_gary_bundled_at_twenty_five_below():
    assert one_shot(89, top=at(-25), bundled=True)["chance"] == 18
    assert [one_shot(roll, top=at(-25), bundled=True)["result"] for roll in (89, 90)] == ["miss", "ruined"]


@pytest.mark.parametrize(
    ("top", "chance"),
    [
        (at(0.1), 65),
        (at(-0.4), 60),
        (at(-20.4), 60),
        (at(-20.5), 55),
        (at(-89.2), 45),
        ({"temperature_f": 32.1}, 65),
        ({"temperature_f": -4.9}, 55),
    ],
)
def test_temperatures_round_to_a_degree_with_halves_colder(top, chance):
    assert one_shot(top=top, yards=7)["chance"] == chance


def test_going_off_the_end_of_the_table_is_said():
    assert "last row" in Round(gary(attack=[77]), post(), **at(-51)).data["notes"][0]
    assert "last row" not in Round(gary(attack=[77]), post(), **at(-50.4)).data["notes"][0]


def test_point_blank_and_quick_draw_do_not_change():
    played = Round(gary(dex=12, bundled=True, attack=[77]), post(), yards=4, **at(-45))
    assert (played["Gary"]["quick_draw"], played.shots("chance")) == (18, [50])


@pytest.mark.parametrize(("yards", "damage"), [(6.5, 4), (6.51, 0)])
def test_a_shotguns_bands_shorten_unrounded(yards, damage):
    assert one_shot(5, gun="12-gauge sawn-off", yards=yards, top=at(-35))["damage"] == damage


@pytest.mark.parametrize(
    ("kit", "chance"), [({}, 45), ({"cut_guard": True}, 45), ({"clothing_waived": True}, 65)]
)
def test_heavy_clothing_tells_in_any_showdown_unless_waived(kit, chance):
    assert one_shot(bundled=True, top=at(20), **kit)["chance"] == chance


@pytest.mark.parametrize(
    ("gun", "damp", "results"),
    [
        (SIX_GUN, False, ["ruined", "ruined", "dud", "dud", "dud", "dud"]),
        (AUTOMATIC, True, ["ruined", "ruined", "iced", "iced", "jam", "jam"]),
    ],
)
def test_a_warmed_gun_rolls_a_d6(gun, damp, results):
    kit = {"gun": gun, "warmed": True, "damp": damp}
    assert [one_shot(95, top=at(-5), d6=[d6], **kit)["result"] for d6 in range(1, 7)] == results


def test_a_cold_gun_is_ruined_with_no_roll_and_fires_no_more():
    played = Round(gary(gun=DOUBLE, shots=3, damp=True, attack=[95]), post(), **at(-5))
    assert (played.shots("result"), played["Gary"]["condition"]) == (["ruined"], "ruined")


@pytest.mark.parametrize(
    ("celsius", "kit", "result"),
    [
        (-30, {}, "ruined"),
        (-29, {}, "dud"),
        (-29, {"warmed": True}, "dud"),
        (-29, {"damp": True, "d6": [3]}, "iced"),
    ],
)
def test_barrels_crack_only_from_the_set_temperature(celsius, kit, result):
    assert one_shot(95, top=at(celsius, cracking_c=-30), **kit)["result"] == result


@pytest.mark.parametrize(
    ("dice", "units", "results"),
    [
        ([8, 8, 8], [], ["miss"] * 3),
        ([9, 9, 8], [46, 11], ["miss"] * 3),
        ([8, 9, 1], [47], ["miss", "ruined"]),
        ([9, 1, 1], [50], ["ruined"]),
        ([0, 1, 1], [1], ["ruined"]),
    ],
)
def test_a_fan_die_stands_for_a_band_of_ten(dice, units, results):
    fanner = gary(fan=3, draw_die=1, shot_dice=dice, attack=units)
    assert Round(fanner, post(), **at(-35)).shots("result") == results  # It malfunctions on 87.


def test_a_fan_goes_on_after_a_dud():
    fanner = gary(fan=3, draw_die=1, shot_dice=[0, 0, 1], attack=[5, 5], warmed=True, d6=[6, 2])
    assert Round(fanner, post(), **at(-5)).shots("result") == ["dud", "ruined"]


@pytest.mark.parametrize(
    ("celsius", "roll", "result"), [(-50, 99, "miss"), (-50, 100, "ruined"), (-51, 85, "ruined")]
)
def test_winter_oil_cancels_the_malfunction_column_to_fifty_below(celsius, roll, result):
    shot = one_shot(roll, top=at(celsius), winter_oil=True, yards=7)
    assert (shot["chance"], shot["result"]) == (45, result)


@pytest.mark.parametrize(("celsius", "chance", "result"), [(-40, 45, "dud"), (-41, 13, "ruined")])
def test_a_rated_gun_feels_only_clothing_to_forty_below(celsius, chance, result):
    shot = one_shot(100, top=at(celsius), cold_rated=True, bundled=True)
    assert (shot["chance"], shot["result"]) == (chance, result)


@pytest.mark.parametrize(
    ("firing", "warps"),
    [
        ({"gun": "Gatling", "burst": 2}, 1),
        ({"gun": "Gatling", "burst": 2, "warps": 1}, 2),
        ({"gun": "Gatling", "burst": 2, "warmed": True}, 0),
        ({"gun": DOUBLE | {"holds": 3}, "shots": 3}, 1),
        ({"gun": DOUBLE, "shots": 3, "loaded": 3}, 0),
        ({"gun": "12-gauge double", "barrels": 2}, 0),
        ({"dex": 24, "fan": 6, "draw_die": 1, "shot_dice": [8] * 6}, 1),
    ],
)
def test_a_burst_or_a_full_load_warps_a_cold_barrel(firing, warps):
    assert Round(gary(attack=[88] * 3, **firing), post(), **at(-5))["Gary"]["warps"] == warps


def test_each_warp_costs_ten_from_then_on():
    assert one_shot(warps=2)["chance"] == 45


@pytest.mark.parametrize(("shots", "needed", "warmed"), [(2, 3, False), (3, 3, True), (2, 2, True)])
def test_single_shots_ease_a_gun_in(shots, needed, warmed):
    played = Round(gary(gun=DOUBLE, shots=shots, attack=[88] * 3), post(), **at(-5, easing_shots=needed))
    assert played["Gary"]["warmed"] is warmed


@pytest.mark.parametrize(("luck_roll", "loaded"), [(40, 6), (41, 5)])
def test_a_gun_with_no_guard_may_go_off_when_its_owner_falls(luck_roll, loaded):
    faller = ed(draw="wait", cut_guard=True, luck=40, checks=[luck_roll], damage=[3])
    played = Round(gary(attack=[20], damage=[8]), faller, **at(-5))
    accidents = [event.data for event in played.progress.events if event.kind == "accident"]
    assert accidents == [{"by": "Ed", "at": None, "damage": 5}] * (6 - loaded)
    assert played["Ed"]["loaded"] == loaded


def test_the_scene_gives_each_modifier_and_its_cause_before_the_draw():
    setup = {"temperature_c": -25, "fighters": [gary(bundled=True, warps=1), ed()]}
    stats = {stat.label: stat for stat in start("cold", setup).scene().cards[0].stats}
    assert stats["Chance to hit"].why == (
        "Skill 65",
        "−10: the cold, at −25 °C",
        "−20: heavy clothing",
        "−10: a warped barrel",
        "×½: 15 yards is within 2 times the base range of 11.25 (25% shorter in the cold)",
        "Chance 13% (rounded up)",
    )
    assert (stats["Quick Draw"].value, stats["Malfunction"].value) == ("20", "90+")
