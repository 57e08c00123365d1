import json
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from support.seen_dice import BLUE, RED, WHITE, die, look, settled
from vision.dice import FACES
from vision.errors import VisionError
from vision.sets import DiceSet, Mismatch, confirm, start_lesson
from vision.throws import PERCENTILE, AskedDie, match

FIXTURES = Path(__file__).parent / "fixtures"


def both_ways(*pairs):
    return {**dict(pairs), **{high: low for low, high in pairs}}


SPINDOWN = both_ways(
    (1, 20), (2, 16), (3, 17), (4, 18), (5, 19), (6, 11), (7, 12), (8, 13), (9, 14), (10, 15)
)
ONE_TO_TEN = {face: 11 - face for face in range(1, 11)}
D8 = both_ways((1, 4), (2, 7), (3, 6), (5, 8))


def throw(dice_set, seen):
    (result,) = match(settled(seen), [AskedDie(int(seen.kind[1:]))], dice_set).dice
    return result


class Pupil:
    """Does what each step of a lesson says, with a die whose `undersides` are given by the number on top."""

    def __init__(self, lesson, undersides):
        self.lesson, self.undersides, self.now, self.placements = lesson, undersides, 0, 0

    def show(self, *dice):
        self.now += 2
        self.placements += 1
        self.lesson.see(look(self.now - 1, cover="bare"))
        return self.lesson.see(look(self.now, settled(*dice)))

    def finish(self):
        while not self.lesson.step.finished:
            assert self.placements < 30
            top = int(re.search(r"so that (?:it reads )?(\d+)", self.lesson.step.instruction)[1])
            self.show(self.undersides[top if top in self.undersides else 10])
            if self.lesson.step.wants_number:
                self.lesson.enter(top)
        return DiceSet.load(json.loads(json.dumps(self.lesson.dice_set.dump())))


def pupil(kind, table, colour=RED, dice_set=None, doubted=(), lesson=""):
    undersides = {top: die(kind, face, colour, sure=face not in doubted) for face, top in table.items()}
    return Pupil(start_lesson(dice_set or DiceSet(), kind + lesson), undersides)


def test_a_kind_is_unsure_until_its_top_face_has_been_confirmed():
    first = throw(DiceSet.load(None), die("d10", 9))
    assert (first.value, first.doubt) == (10, "unchecked")
    checked = first.confirm(DiceSet(), 10)
    assert throw(checked, die("d10", 2)).sure
    assert not throw(checked, die("d6", 2)).sure


def test_each_die_of_a_percentile_throw_checks_its_own_kind():
    dice, dice_set = settled(die("d100", 80), die("d10", 2)), DiceSet()
    for result, value in zip(match(dice, PERCENTILE, dice_set).dice, (10, 7), strict=True):
        dice_set = result.confirm(dice_set, value)
    assert [each.doubt for each in match(dice, PERCENTILE, dice_set).dice] == [None, None]


def test_a_mismatch_withdraws_trust_until_a_lesson():
    mismatch = confirm(DiceSet.standard(), die("d6", 1), top=2)
    assert "d6 has 2 opposite 1" in mismatch.message
    lucky = confirm(mismatch.dice_set, die("d6", 3), top=4)
    assert not throw(lucky, die("d6", 5)).sure
    assert throw(pupil("d6", both_ways((1, 2), (3, 4), (5, 6)), WHITE, lucky).finish(), die("d6", 5)).sure


def test_correcting_a_doubted_face_is_no_mismatch():
    assert (
        throw(DiceSet.standard(), die("d10", 6, sure=False)).confirm(DiceSet.standard(), 10)
        == DiceSet.standard()
    )


def test_no_run_of_throws_passes_a_spindown_as_standard():
    for faces in combinations(SPINDOWN, 3):
        dice_set = DiceSet()
        for face in faces:
            learnt = confirm(dice_set, die("d20", face), SPINDOWN[face])
            dice_set = learnt.dice_set if isinstance(learnt, Mismatch) else learnt
        assert dice_set.check_of("d20").state != "checked"


def test_a_standard_d20_is_trusted_pair_by_pair_and_wholly_after_three():
    dice_set = confirm(DiceSet(), die("d20", 1), 20)
    assert [throw(dice_set, die("d20", face)).sure for face in (20, 2)] == [True, False]
    dice_set = confirm(confirm(dice_set, die("d20", 2), 19), die("d20", 17), 4)
    assert throw(dice_set, die("d20", 9)).sure


def test_no_d8_is_trusted_until_taught_and_a_d4_needs_no_check():
    assert throw(DiceSet.standard(), die("d8", 3)).doubt == "unchecked"
    assert isinstance(confirm(DiceSet.standard(), die("d8", 3), 6), Mismatch)
    assert throw(DiceSet(), die("d4", 3)).sure


@pytest.mark.parametrize(("kind", "table"), [("d20", SPINDOWN), ("d10", ONE_TO_TEN), ("d8", D8)])
def test_each_placement_teaches_both_faces_of_a_pair(kind, table):
    student = pupil(kind, table)
    dice_set = student.finish()
    assert student.placements == len(table) // 2
    results = {face: throw(dice_set, die(kind, face, RED)) for face in table}
    assert {face: each.value for face, each in results.items() if each.sure} == table


def test_a_taught_die_and_a_standard_one_are_told_apart_by_colour():
    dice_set = pupil("d20", SPINDOWN, dice_set=DiceSet.standard()).finish()
    assert throw(dice_set, die("d20", 2, BLUE)).doubt == "unchecked"
    assert [throw(dice_set, die("d20", 2, colour)).value for colour in (RED, BLUE)] == [16, 19]
    in_other_light = die("d20", 2, (RED[0], RED[1] - 18, RED[2]))
    assert throw(dice_set, in_other_light).doubt == "unchecked"
    assert throw(confirm(dice_set, in_other_light, 16), in_other_light).sure


def test_a_two_coloured_die_is_known_from_either_side():
    student = Pupil(
        start_lesson(DiceSet(), "d8"), {D8[face]: die("d8", face, (RED, BLUE)[face % 2]) for face in D8}
    )
    dice_set = student.finish()
    assert all(throw(dice_set, seen).sure for seen in student.undersides.values())


def test_a_doubted_d20_takes_twenty_placements_and_is_then_known_by_its_looks():
    student = pupil("d20", SPINDOWN, doubted={20, 7})
    dice_set = student.finish()
    assert student.placements == 20
    misread = die("d12", 1, RED, sure=False, embedding=student.undersides[12].embedding)
    (result,) = match(settled(misread), [AskedDie(20)], dice_set).dice
    assert (result.value, result.face, result.sure) == (12, 7, True)
    assert not throw(dice_set, die("d20", 7, RED, sure=False, embedding=np.ones(128) / 128**0.5)).sure


def test_an_example_never_vouches_for_a_die_that_may_be_cocked_or_overrules_the_reader():
    dice_set = pupil("d8", D8, doubted={4}).finish()
    assert throw(dice_set, die("d8", 4, RED, sure=False)).sure
    assert not throw(dice_set, die("d8", 4, RED, sure=False, level=False)).sure
    for sure in (True, False):
        assert not throw(dice_set, die("d8", 2, RED, sure, embedding=die("d8", 4).embedding)).sure


def test_examples_made_by_other_models_are_passed_over_but_the_table_is_kept():
    stored = pupil("d8", D8, doubted={4}).finish().dump()
    stored["taught"][0]["embedding_version"] = "another"
    dice_set = DiceSet.load(stored)
    assert throw(dice_set, die("d8", 4, RED, sure=False)).doubt == "face"
    assert (throw(dice_set, die("d8", 4, RED)).value, throw(dice_set, die("d8", 4, RED)).sure) == (1, True)


@pytest.mark.parametrize("slip", range(4))
@pytest.mark.parametrize("placed", D8)
def test_one_misplaced_face_never_teaches_a_wrong_table(slip, placed):
    student = pupil("d8", D8)
    for step in range(slip + 1):
        top = int(re.search(r"that (\d)", student.lesson.step.instruction)[1]) if step < slip else placed
        student.show(student.undersides[top])
        if student.lesson.step.wants_number:
            student.lesson.enter(top)
    dice_set = student.finish()
    results = {face: throw(dice_set, die("d8", face, RED)) for face in D8}
    assert {face: each.value for face, each in results.items() if each.sure} == D8


def test_a_lesson_waits_for_a_fresh_placement_of_one_flat_die():
    student = pupil("d8", D8)
    lesson = student.lesson
    assert not lesson.see(look(0, settled(die("d8", 2))))
    for dice, note in [
        ([], "empty"),
        ([die("d8", 2)] * 2, "just that one"),
        ([die("d8", 2, pose="cocked")], "flat"),
    ]:
        assert student.show(*dice)
        assert note in lesson.step.instruction
    assert student.show(student.undersides[1])
    assert not lesson.see(look(student.now + 0.1, settled(student.undersides[2])))
    assert (lesson.step.done, lesson.step.total) == (1, 4)


def test_a_die_left_unturned_is_queried():
    student = pupil("d8", D8)
    with pytest.raises(VisionError, match="needs no number"):
        student.lesson.enter(1)
    student.show(student.undersides[1])
    student.show(student.undersides[1])
    student.lesson.enter(9)
    assert student.lesson.step.instruction.startswith("A d8 has no 9.")
    student.lesson.enter(1)
    assert "so that 2 is on top" in student.lesson.step.instruction


def test_an_unknown_lesson_is_refused():
    with pytest.raises(VisionError, match="Choose from tens, draw"):
        start_lesson(DiceSet(), "d7")


def test_a_set_stays_under_32_kb_and_keeps_every_table():
    dice_set = DiceSet()
    for hue in range(16):
        dice_set = pupil(
            "d20", SPINDOWN, (50, 30 * (hue % 4), 30 * (hue // 4)), dice_set, lesson="-every-face"
        ).finish()
    assert len(json.dumps(dice_set.dump())) < 32_000
    assert [each.opposite for each in dice_set.taught] == [SPINDOWN] * 16
    assert len(dice_set.taught[-1].examples) == len(FACES["d20"])
    with pytest.raises(VisionError, match="16 taught dice at most"):
        pupil("d8", D8, dice_set=dice_set).finish()


def test_a_set_stored_in_format_1_still_opens():
    dice_set = DiceSet.load(json.loads((FIXTURES / "dice-set-1.json").read_text()))
    assert [throw(dice_set, seen).value for seen in (die("d20", 2, RED), die("d8", 1, BLUE))] == [16, 4]
    pair = match(settled(die("d10", 2), die("d10", 5, RED)), PERCENTILE, dice_set)
    assert [each.value for each in pair.dice if each.sure] == [40, 7]


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"format": 2, "anything": 1}, "newer Slamcup"),
        ([], "damaged"),
        ({"taught": [{"kind": "d8", "colours": [RED], "opposite": {"1": 9}}]}, "no face 9"),
        ({"taught": [{"kind": "d8", "colours": [RED], "opposite": {}, "examples": {"1": "?"}}]}, "damaged"),
    ],
)
def test_a_set_that_cannot_be_opened_says_why(stored, message):
    with pytest.raises(VisionError, match=message):
        DiceSet.load(stored)
