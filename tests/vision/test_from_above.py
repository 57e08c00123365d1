"""What is made of the dice that a photograph or a tray shows."""

from dataclasses import replace

import numpy as np
import pytest

from support.decks import shared_reader
from support.seen_dice import BLUE, RED, WHITE
from support.trays import pair, table
from vision.dice import Die
from vision.errors import VisionError
from vision.sets import DiceSet
from vision.throws import (
    PERCENTILE,
    AskedDie,
    TooFewDiceError,
    colour_lessons,
    cut_out,
    match_from_above,
    read_photograph,
)

FAN = (AskedDie(10, "draw"), AskedDie(10))


def top(kind, face, colour=WHITE, sure=True):
    return Die(kind, face, face, 0, 240, 12, sure, confidence=1 if sure else 0.6, colour=colour)


def matched(asked, *dice, dice_set=None):
    placed = [replace(die, x=20 + 30 * place) for place, die in enumerate(dice)]
    return match_from_above(placed, table(), asked, dice_set or DiceSet())


def values(reading):
    return [(die.value, die.doubt) if die.doubt else die.value for die in reading.dice]


def test_other_kinds_are_ignored_and_nobodys_dice_need_a_first_check():
    reading = matched(PERCENTILE, top("d8", 2), top("d10", 5), top("d20", 19, sure=False), top("d100", 70))
    assert (values(reading), len(reading.candidates)) == ([70, 5], 2)
    assert values(matched([AskedDie(10), AskedDie(8)], top("d100", 70), top("d8", 3), top("d10", 0))) == [
        10,
        3,
    ]


def test_too_many_of_a_kind_are_offered_to_pick_from():
    reading = matched(PERCENTILE, top("d10", 3, sure=False), top("d100", 70), top("d10", 5))
    assert values(reading) == [70, (5, "extra")]
    assert [reading.worth(each, 1) for each in reading.candidates] == [3, None, 5]


def test_it_does_not_matter_which_of_two_equal_dice_counts():
    assert values(matched([AskedDie(6)], top("d6", 4), top("d6", 4))) == [4]


def test_a_missing_die_is_named_unless_a_doubtful_one_may_be_it():
    with pytest.raises(TooFewDiceError, match="one tens die and one d10"):
        matched(PERCENTILE, top("d100", 70), top("d8", 5))
    assert values(matched(PERCENTILE, top("d100", 70), top("d8", 5, sure=False))) == [70, (5, "face")]


@pytest.mark.parametrize(("asked", "said", "later"), [(PERCENTILE, [70, 5], [10, 8]), (FAN, [7, 5], [1, 8])])
def test_plain_d10s_are_told_apart_by_one_answer_and_by_colour_after_that(asked, said, later):
    first = matched(asked, top("d10", 5, BLUE), top("d10", 7, RED))
    assert [die.doubt for die in first.dice] == ["role", "role"]
    (keys,) = (keys for place, value, keys in colour_lessons(first) if said[place] == value)
    learnt = DiceSet.load(keys)
    assert values(matched(asked, top("d10", 8, BLUE), top("d10", 1, RED), dice_set=learnt)) == later
    assert not colour_lessons(matched(asked, top("d10", 7, BLUE), top("d10", 7, RED, sure=False)))


def test_a_handful_of_twenty_is_read_and_more_are_refused():
    handful = [top("d6", 1 + place % 6) for place in range(20)]
    reading = matched([AskedDie(6)] * 20, *handful)
    assert values(reading) == [die.face for die in handful]
    assert len(cut_out(reading).jpeg) < 100_000
    with pytest.raises(VisionError, match="20 dice at most"):
        matched([AskedDie(6)] * 21, *handful)


def test_the_evidence_holds_the_dice_and_nothing_else():
    reading = read_photograph(shared_reader(), table(*pair(70, 5)), PERCENTILE, DiceSet())
    assert values(reading) == [70, 5]
    rows, columns = np.ogrid[:480, :640]
    away = np.minimum(*(np.hypot(columns - it.die.x, rows - it.die.y) / it.die.radius for it in reading.dice))
    redecorated = np.where(away[..., None] > 1.3, ~reading.frame, reading.frame)
    assert cut_out(replace(reading, frame=redecorated)) == cut_out(reading)
    assert cut_out(replace(reading, frame=~reading.frame)) != cut_out(reading)
