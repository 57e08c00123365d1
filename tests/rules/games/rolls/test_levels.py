"""Levels, against a table that was made without the code."""

from pathlib import Path

import pytest

from rules.games.rolls.levels import classic_level, extra_dice, kept, level, meets

LINES = (Path(__file__).parent / "levels.txt").read_text().splitlines()
TABLE = [[int(cell) for cell in line.split()] for line in LINES if not line.startswith("#")]
PASSES = {
    "regular": {"critical", "extreme", "hard", "regular"},
    "hard": {"critical", "extreme", "hard"},
    "extreme": {"critical", "extreme"},
}


@pytest.mark.parametrize(("column", "difficulty"), list(enumerate(PASSES)))
def test_every_roll_against_every_skill(column, difficulty):
    assert [row[0] for row in TABLE] == list(range(301))
    for skill, *highest in TABLE:
        last_failure, expected = highest[4 + column], []
        for name, end in zip(("critical", "extreme", "hard", "regular"), highest, strict=False):
            expected += [name] * (end - len(expected))
        expected = (expected + ["failure"] * 100)[:last_failure] + ["fumble"] * (100 - last_failure)
        found = [level(roll, skill, difficulty) for roll in range(1, 101)]
        assert found == expected, skill
        assert [meets(it, difficulty) for it in found] == [it in PASSES[difficulty] for it in expected]


@pytest.mark.parametrize(
    ("skill", "special", "success", "failure"),
    [(0, 0, 0, 100), (4, 0, 4, 96), (5, 1, 4, 95), (49, 9, 40, 51), (50, 10, 40, 50), (120, 24, 75, 1)],
)
def test_the_classic_edition_has_three_levels(skill, special, success, failure):
    expected = ["special"] * special + ["success"] * success + ["failure"] * failure
    assert [classic_level(roll, skill) for roll in range(1, 101)] == expected


@pytest.mark.parametrize(
    ("bonus", "penalty", "left"), [(1, 1, 0), (3, 0, 2), (3, 1, 2), (1, 2, -1), (0, 5, -2)]
)
def test_bonus_and_penalty_dice_cancel(bonus, penalty, left):
    assert extra_dice(bonus, penalty) == left


@pytest.mark.parametrize(
    ("values", "bonus", "penalty"), [([70, 20, 5], 25, 75), ([0, 90, 0], 90, 100), ([0, 90, 40, 1], 1, 91)]
)
def test_double_zero_is_a_hundred_in_the_comparison(values, bonus, penalty):
    assert (kept(values, 1), kept(values, -1)) == (bonus, penalty)
