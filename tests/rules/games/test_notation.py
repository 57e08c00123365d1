import pytest

from rules.games.asks import PERCENTILE, Die
from rules.games.notation import NotationError, parse


@pytest.mark.parametrize(
    ("typed", "tidy", "values", "total", "least", "most"),
    [
        ("2d6+1", "2d6+1", [3, 4], 8, 3, 13),
        ("d%", "1d100", [0, 0], 100, 1, 100),
        ("1D100", "1d100", [70, 5], 75, 1, 100),
        ("4d6kh3", "4d6kh3", [1, 6, 2, 5], 13, 3, 18),
        ("2d20kl1", "2d20kl1", [17, 4], 4, 1, 20),
        ("2d20 KH", "2d20kh1", [17, 4], 17, 1, 20),
        ("1D10 + 1D4−2", "1d10+1d4-2", [10, 1], 9, 0, 12),
        ("1W10", "1d10", [7], 7, 1, 10),
        ("2K6+4", "2d6+4", [1, 2], 7, 6, 16),
        ("1d3+-1d4", "1d3-1d4", [1, 4], -3, -3, 2),
        ("0", "0", [], 0, 0, 0),
    ],
)
def test_an_expression_gives_its_spelling_total_and_bounds(typed, tidy, values, total, least, most):
    roll = parse(typed)
    assert (str(roll), roll.total(values), roll.minimum, roll.maximum) == (tidy, total, least, most)


def test_dice_come_in_the_order_written():
    assert parse("d8+d%+2d4").dice == (Die(8), *PERCENTILE, Die(4), Die(4))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "Write dice like"),
        ("2d6 1", "Write dice like"),
        ("2d6+", "Write dice like"),
        ("2d6*2", "Write dice like"),
        ("99999999999d6", "at most 100 dice"),
        ("1d1", "from 2 to 1,000 sides"),
        ("2d6kh3", "Keep from 1 to 2"),
        ("1d6+99999", "at most 10,000"),
        ("1+" * 10_000, "at most 100 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_notation_or_is_past_a_limit_is_refused(typed, message):
    with pytest.raises(NotationError, match=message):
        parse(typed)
