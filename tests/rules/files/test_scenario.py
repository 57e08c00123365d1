from pathlib import Path

import pytest

from rules.errors import RulesError
from rules.files.scenario import load_showdown, resolve

EXAMPLE = (Path(__file__).with_name("samples") / "example.toml").read_text(encoding="utf-8")


@pytest.fixture
def edited(tmp_path):
    def write(*changes, text=EXAMPLE):
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / "scenario.toml"
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    "changes",
    [
        ("distance", "\ufeffdistance", "\n", "\r\n"),
        ("distance", 'game = "Cold"\ndistance'),
        ("dex = 14", "DEX = 14", '"first"', '"First"', '["Ed", "Louis"]', '["ed", "LOUIS", "Louis", "Ed"]'),
        ('".45 Peacemaker"', '"peacemaker"', '"single"', '"Single-action"', "1d10+2", "1D10 + 2"),
        ('side = "Gang"', 'side = "gang."'),
        ("attack = [26]", "attack = 26", "damage = [7]", "damage = [7, 99]\nd6 = [1]\nattack = [1]"),
    ],
)
def test_other_ways_of_typing_it_give_the_same_answer(edited, changes):
    assert resolve(edited(*changes)).outcome == resolve(edited()).outcome


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (("attack = [74]", ""), "Louis has no roll left in attack for the first shot"),
        (("damage = [7]", ""), "Gary has no roll left in damage for damage to Ed"),
        (("draw_die = 7", ""), "Gary has no draw_die"),
        (("[3, 6, 8]", "[3, 6]"), "Gary has no die in shot_dice for fanned shot 3"),
        (
            ("[3, 6, 8]", "[3, 0]", "\n\n", "\ntemperature_c = -5\n", "= 15", "= 9"),
            "Gary has no roll left in attack",
        ),
        (
            ("damage = [7]", "damage = [12]"),
            "Gary's damage roll of 12 .* Give 1 to 10, before anything is added",
        ),
        (("[26]", "[0]"), r"fighter 2 \(Ed\): attack 1"),
        (("skill = 50", "skil = 50"), "skill: missing.* skil: not a known key.* Is it skill"),
        (("dex = 14", "dex = 14\nDex = 15"), "given twice"),
        (('".38 revolver"', '"revolver"'), "Choose from: .41 revolver; .38 revolver; .32 revolver"),
        (('"Louis"]', '"Lewis"]'), "cannot aim at Lewis"),
        (('draw = "first"', ""), "say what Gary does"),
        (('"outdraw"', '"first"'), "Gary and Ed cannot both draw first"),
        (('"first"', '"wait"', '"outdraw"', '"wait"', '"outdraw"', '"wait"'), "somebody has to slam"),
        (('"first"', '"false start"'), "needs bell = true"),
        (("distance_yards = 15", ""), "give distance_yards"),
        (("= 15", "= nan"), "distance_yards"),
        (("= 15", "= 15\ntemperature_c = 0\ntemperature_f = 32"), "not both"),
        (("= 15", '= 15\nafter_round = "auto"'), "one round"),
        (("= 15", '= 15\ngame = "poker"'), "no game called 'poker'"),
        (("= 15", "= 15 yards"), "not valid TOML.*line 1"),
        (("= 15", "= " + "[" * 5000), "not valid TOML"),
        (("= 15", "= 15\n#" + "x" * 300_000), "limit of 256 kB"),
        ((EXAMPLE, "distance_yards = 15"), r"\[\[fighter\]\]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(edited, changes, message):
    with pytest.raises(RulesError, match=message):
        resolve(edited(*changes))


def test_a_fan_die_that_no_shot_reads_may_be_missing(edited):
    louis_hits = ("attack = [74]", "attack = [34]\ndamage = [9]")
    assert resolve(edited("[3, 6, 8]", "[3, 6]", *louis_hits)).outcome.winners == ("Ed", "Louis")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RulesError, match=r"Cannot read .*nowhere\.toml"):
        resolve(tmp_path / "nowhere.toml")


def test_a_game_with_a_hyphen_goes_to_the_general_form(edited):
    gun = '{ action = "single", size = "pistol", damage = "1d6", range_yards = 9 }'
    al = f'{{ name = "Al", dex = 9, siz = 9, hp = 9, skill = 9, gun = {gun} }}'
    text = f'game = "Cold-Rolls"\nfighters = [{al}]'
    assert resolve(edited(text=f'{text}\n[answers]\nt1.next = "done"')).outcome.text == "The party moves on."


def test_a_set_up_needs_no_dice_but_must_be_a_showdown(edited):
    assert len(load_showdown(edited("attack = [74]", "", 'draw = "first"', "")).fighters) == 3
    with pytest.raises(RulesError, match="scenario for cold-rolls"):
        load_showdown(edited(text='game = "cold-rolls"'))
