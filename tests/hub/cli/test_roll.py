"""`slamcup roll`."""

import json

import cv2
import pytest

from support.programs import run_here
from support.trays import clip, pair, table
from support.workshop import at_the_terminal


@pytest.fixture
def roll():
    def run(*arguments):
        done = run_here("roll", *arguments, "--json")
        return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr

    return run


def photograph(folder, *tosses):
    cv2.imwrite(str(folder / "dice.png"), table(*tosses))
    return folder / "dice.png"


def test_typed_dice_against_a_skill(roll):
    dice = [{"kind": "d100", "value": 70, "sure": True}, {"kind": "d10", "value": 5, "sure": True}]
    expected = {"total": 75, "level": "failure", "success": False, "dice": dice}
    assert roll("d100", "--dice", "70,5", "--skill", 50) == (0, expected)


@pytest.mark.parametrize(
    ("arguments", "total"),
    [
        (["d%", "--dice", "00,0"], 100),
        (["d100", "--dice", "75"], 75),
        (["d100", "--dice", "00"], 100),
        (["2d100+d6", "--dice", "100,07,3"], 110),
        (["d%", "--dice", "70, 20, 5", "--bonus", 1], 25),
        (["d%", "--dice", "70 00 10", "--bonus", 1, "--penalty", 2], 100),
        (["1D10+1D4−2", "--dice", "0;3"], 11),
        (["2d100", "--dice", "70,5,20,3"], 98),
        (["2d100", "--dice", "70,20,5,3"], 98),
        (["12d6kh1", "--dice", "1," * 11 + "6"], 6),
    ],
)
def test_numbers_are_taken_as_printed(roll, arguments, total):
    assert roll(*arguments)[1]["total"] == total


def test_with_no_source_it_rolls(roll):
    results = [roll("3d6+1")[1] for _ in range(12)]
    assert all(it["total"] == 1 + sum(die["value"] for die in it["dice"]) for it in results)
    assert len({it["total"] for it in results}) > 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["2d6", "--dice", "3"], "one number for each die of this roll: two d6s"),
        (["2d6", "--dice", "3,7"], "one d6 cannot show 7"),
        (["d100", "--dice", "75,x"], "one tens die cannot show 75"),
        (["d100", "--dice", "101"], "cannot show 101"),
        (["d100", "--dice", "75,20", "--bonus", 1], "two tens dice and one units die"),
        (["9999999d6"], "slamcup: Throw at most 100 dice"),
        (["d100", "--skill", -1], "slamcup: --skill: make it 0 or more."),
        (["2d6", "--skill", 50], "only with a plain d100"),
        (["d6", "--dice", 1, "--image", "x.jpg"], "only one of"),
        (["d7", "--image", "x.jpg"], "cannot read"),
    ],
)
def test_a_fault_is_one_message(roll, arguments, words):
    code, message = roll(*arguments)
    assert code == 2
    assert words in message


def test_a_photograph(roll, tmp_path):
    picture = photograph(tmp_path, *pair(70, 5))
    assert roll("d100", "--image", picture)[1]["total"] == 75
    assert roll("d100", "--image", picture, "--bonus", 1)[0] == 2


def test_an_unsure_die_is_asked_about_only_at_a_terminal(roll, tmp_path):
    picture = photograph(tmp_path, *pair(70, 5, y=-20), pair(70, 8, y=20)[1])
    code, result = roll("d100", "--image", picture)
    assert (code, [die["sure"] for die in result["dice"]]) == (1, [True, False])
    with at_the_terminal("roll", "d100", "--image", picture) as terminal:
        terminal.answer("What does it show?", "8")
        terminal.see("78 (dice: 70, 8)")
        assert terminal.finish() == 0


def test_a_camera_waits_for_a_new_throw(roll, tmp_path):
    throws = clip(tmp_path / "throws.avi", table(*pair(70, 5)), table(), table(*pair(0, 9, y=20)))
    assert roll("d100", "--camera", throws)[1]["total"] == 9
    assert "shows no throw" in roll("d20", "--camera", throws)[1]
    resting = clip(tmp_path / "resting.avi", table(*pair(70, 5)))
    assert roll("d100", "--camera", resting)[1]["total"] == 75
