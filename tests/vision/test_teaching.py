"""Lessons through the real watcher and reader, and the throws that follow them."""

import json
import re

import pytest

from support.decks import BLUE, RED, WHITE, FilmedDeck
from vision.render import Toss
from vision.sets import DiceSet, Mismatch, start_lesson
from vision.throws import PERCENTILE, AskedDie, match

PAIRS = {1: 20, 2: 16, 3: 17, 4: 18, 5: 19, 6: 11, 7: 12, 8: 13, 9: 14, 10: 15}
SPINDOWN = PAIRS | {high: low for low, high in PAIRS.items()}


@pytest.fixture
def deck():
    return FilmedDeck()


def teach(deck, name, place, dice_set=None):
    """Follows each instruction. `place` gives the die as it lies with a number on top."""
    lesson = start_lesson(dice_set or DiceSet.standard(), name)
    deck.audience = lesson.see
    for placement in range(25):
        if lesson.step.finished:
            return DiceSet.load(json.loads(json.dumps(lesson.dice_set.dump()))), placement
        top = re.search(r"so that (\d+)", lesson.step.instruction)
        deck.lift()
        deck.cover([place(top and int(top[1]))], 0.14, seed=placement)
        if lesson.step.wants_number:
            lesson.enter(int(top[1]))
    raise AssertionError(f"stuck at: {lesson.step.instruction}")


def throw(deck, dice_set, asked, *tosses, seed):
    return match(deck.cover(tosses, 0.14, seed=100 + seed)[-1].settled, asked, dice_set).dice


def test_a_spindown_fails_its_check_is_taught_in_ten_placements_and_then_reads_right(deck):
    def spindown(top):
        return Toss("d20", SPINDOWN[top], BLUE)

    (first,) = throw(deck, DiceSet(), [AskedDie(20)], spindown(17), seed=0)
    assert (first.value, first.doubt) == (18, "unchecked")
    mismatch = first.confirm(DiceSet(), 17)
    assert isinstance(mismatch, Mismatch)

    dice_set, placements = teach(deck, "d20", spindown, mismatch.dice_set)
    assert placements == 10
    results = [throw(deck, dice_set, [AskedDie(20)], spindown(top), seed=top)[0] for top in range(1, 21)]
    assert [each.value for each in results] == list(range(1, 21))
    assert sum(each.sure for each in results) >= 18


def test_a_d10_printed_one_to_ten_reads_right_once_taught(deck):
    def d10(top):
        return Toss("d10", (11 - (top or 10)) % 10, RED, labels={0: "10"})

    dice_set, _ = teach(deck, "d10", d10)
    results = [throw(deck, dice_set, [AskedDie(10)], d10(top), seed=top)[0] for top in range(1, 11)]
    assert [each.value for each in results] == list(range(1, 11))
    assert sum(each.sure for each in results) >= 9


def test_two_d10s_make_a_percentile_once_the_tens_die_has_been_shown(deck):
    pair = Toss("d10", 5, RED), Toss("d10", 2, WHITE)
    assert {each.doubt for each in throw(deck, DiceSet.standard(), PERCENTILE, *pair, seed=0)} == {"role"}
    dice_set, placements = teach(deck, "tens", lambda _: Toss("d10", 8, RED))
    assert placements == 1
    for seed in range(1, 6):
        assert [each.value for each in throw(deck, dice_set, PERCENTILE, *pair, seed=seed) if each.sure] == [
            40,
            7,
        ]
