"""The real tray and reader, on rendered pictures from above."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from support.decks import BLUE, PERIOD, WHITE, shared_reader
from support.trays import TABLE, FilmedTray, from_elsewhere, pair, table, with_hand
from vision.cameras import Exposure
from vision.render import Toss, render
from vision.throws import PERCENTILE, AskedDie
from vision.tray import WantedThrow, advice, every_throw

THROW = WantedThrow("throw", PERCENTILE)
OLD, NEW = pair(30, 2, y=-35), pair(70, 5, y=30)


def asked(before, *wanted):
    """A tray that has shown `before`, since just before those throws were wanted."""
    tray = FilmedTray()
    tray.hold(before, 0.1)
    tray.wanted = wanted or [THROW]
    tray.hold(before, 0.1)
    return tray


def d6(face, x=0, y=0):
    return Toss("d6", face, WHITE, at=(x, y), turn=0.3)


def test_dice_are_read_a_fifth_of_a_second_after_they_rest_and_not_while_they_roll():
    tray = asked(table())
    tray.film(table(*pair(10 * step, step, x=14 * step - 60, y=30)) for step in range(1, 9))
    assert tray.values() is None
    tray.hold(table(*NEW), 0.2)
    assert tray.values() == [70, 5]


def test_what_lay_there_before_never_counts():
    tray = asked(table(*OLD))
    tray.hold(table(*OLD), 2)
    assert tray.values() is None
    assert "lay there already" in tray.report.throws["throw"].hint
    tray.hold(table(*OLD, *NEW))
    assert tray.values() == [70, 5]


def test_one_old_die_does_not_fill_out_a_throw():
    tray = asked(table(OLD[0]))
    tray.hold(table(OLD[0], NEW[1]), 1)
    assert tray.values() is None
    assert "needs one tens die and one d10" in tray.report.throws["throw"].hint


@pytest.mark.parametrize(
    "cover",
    [
        lambda: with_hand(table(*OLD), y=-35),
        lambda: cv2.circle(table(*OLD).copy(), (320, 140), 125, (40, 70, 110), -1),
        lambda: table() * 0,
        lambda: cv2.rectangle(table().copy(), (420, 100), (640, 190), (150, 150, 150), -1),
    ],
    ids=["hand", "cup", "darkness", "a hand that cannot be seen, on an arm that can"],
)
def test_covering_old_dice_is_no_throw(cover):
    tray = asked(table(*OLD))
    tray.hold(cover(), 2)
    tray.hold(table(*OLD), 1.2)
    assert tray.values() is None


def test_dice_that_were_under_a_hand_as_the_ask_began_are_remembered():
    tray = FilmedTray()
    tray.hold(table(*OLD), 1.7)
    tray.wanted = [THROW]
    tray.hold(with_hand(table(*OLD), y=-35))
    tray.hold(table(*OLD), 1.2)
    assert tray.values() is None


def test_the_same_numbers_count_once_the_tray_has_been_seen_empty():
    tray = asked(table(*OLD))
    tray.hold(table())
    tray.hold(table(*OLD))
    assert tray.values() == [30, 2]


def test_old_dice_that_are_slid_are_no_throw_and_one_that_is_turned_over_is_doubted():
    tray = asked(table(d6(2)), WantedThrow("throw", (AskedDie(6),)))
    tray.hold(table(d6(2, x=25)), 0.5)
    assert tray.values() is None
    tray.hold(table(d6(6, x=35)), 0.5)
    assert tray.values() == ["moved"]


def test_a_cup_may_put_a_new_throw_where_the_last_one_lay():
    tray = asked(table(*OLD))
    tray.hold(with_hand(table(), y=-35), 0.6)
    tray.hold(table(*pair(70, 5, y=-35)))
    assert tray.values() == [70, 5]


@pytest.mark.parametrize(("nudge", "wanted"), [({"face": 8}, [THROW]), ({"at": (40, 40)}, [])])
def test_the_first_reading_stands_and_a_nudged_die_is_flagged_even_once_it_is_announced(nudge, wanted):
    tray = asked(table())
    tray.hold(table(*NEW), 0.5)
    assert not tray.report.nudged
    tray.wanted = wanted
    tray.hold(table(NEW[0], replace(NEW[1], **nudge)), 0.7)
    assert (tray.values(), tray.report.nudged) == ([70, 5], {"throw"})


def test_dice_that_are_scooped_up_or_thrown_again_have_not_been_nudged():
    tray = asked(table())
    tray.hold(table(*NEW))
    tray.wanted = [replace(THROW, id="next")]
    tray.hold(table(*pair(70, 5, x=25, y=30)), 0.15)
    tray.hold(with_hand(table(), y=30), 0.6)
    tray.hold(table(*pair(30, 2, x=25, y=30)), 0.8)
    assert (tray.values("next"), tray.report.nudged) == ([30, 2], set())


def test_a_slow_computer_gives_a_doubtful_die_as_many_chances():
    tray = asked(table())
    for doubtful in [True] * 4 + [False] * 2:
        tray.now, tray.reader.doubtful = tray.now + 1, doubtful
        tray.film([table(*NEW)])
    assert tray.values() == [70, 5]


def test_a_hand_that_moves_beside_the_dice_does_not_hold_them_up():
    tray = asked(table())
    tray.film(with_hand(table(*pair(70, 5, x=-60)), x=110 + 3 * step, y=10) for step in range(11))
    assert tray.values() == [70, 5]


def test_dice_on_an_open_palm_have_not_been_thrown():
    tray = asked(table())
    dice = table(*NEW)
    palm = cv2.circle(table().copy(), (320, 325), 135, (120, 150, 225), -1)
    tray.hold(np.where((cv2.absdiff(dice, table()).max(2) > 25)[..., None], dice, palm), 0.6)
    assert len(tray.report.dice) == 2
    assert tray.values() is None


def test_a_camera_held_in_the_hand_tells_old_dice_from_new():
    tray = asked(table(*OLD))
    tray.film(from_elsewhere(table(*OLD), step) for step in range(35))
    assert tray.values() is None
    tray.film(from_elsewhere(table(*OLD, *NEW), step) for step in range(35, 55))
    assert (tray.values(), tray.report.throws["throw"].nudged) == ([70, 5], False)


def test_two_players_have_a_half_each():
    tray = asked(table(), replace(THROW, id="left", half="left"), replace(THROW, id="right", half="right"))
    tray.hold(table(*pair(30, 2, x=55)))
    assert (tray.values("left"), tray.values("right")) == (None, [30, 2])
    tray.hold(table(*pair(30, 2, x=55), *pair(70, 5, x=-55)))
    assert (tray.values("left"), tray.values("right")) == ([70, 5], [30, 2])


def test_the_same_dice_answer_only_one_throw():
    tray = asked(table(), THROW, replace(THROW, id="later"))
    tray.hold(table(*NEW), 0.6)
    assert (tray.values(), tray.values("later")) == ([70, 5], None)


def test_dice_that_are_dropped_and_picked_up_in_a_facedown_are_not_the_throw():
    tray = asked(table(), replace(THROW, thrown=False))
    tray.hold(table(*OLD))
    tray.hold(table())
    tray.wanted = [THROW]
    tray.hold(table(*NEW))
    assert tray.values() == [70, 5]


def test_with_nothing_wanted_a_busy_table_is_hardly_read():
    tray = FilmedTray()
    for _ in range(2):
        tray.film([table(*OLD), table(*NEW)] * 8)
        tray.hold(table(), 1.7)
    assert tray.reader.reads == 1


def test_advice_on_light_and_distance():
    assert asked(table(*NEW)).report.advice is None
    assert "dark" in asked(table() // 12).report.advice
    far_off = render(replace(TABLE, view_mm=340), NEW, cover="bare")
    assert "closer" in advice(far_off.frame, far_off.dice)


def test_every_throw_of_a_film_is_found_once():
    late = [table(d6(4, x=-30))] * 6 + [table(d6(4, x=-30), Toss("d20", 17, BLUE, at=(30, 0)))] * 20
    frames = (
        [table(d6(1))] * 20 + [table()] * 6 + [table(d6(1))] * 8 + [table()] * 6 + late + [table(*NEW)] * 8
    )
    film = (Exposure(frame, at * PERIOD, at * PERIOD) for at, frame in enumerate(frames))
    throws = list(every_throw(shared_reader(), film))
    assert [[die.value for die in throw.dice] for throw in throws] == [[1], [1], [4, 17], [70, 5]]
    assert [throw.at for throw in throws] == pytest.approx(
        [0, 26 * PERIOD, 46 * PERIOD, 66 * PERIOD], abs=0.1
    )


def test_a_late_die_that_is_missed_for_a_moment_joins_its_throw():
    first, second = d6(4, x=-40), d6(2, x=40)
    shown = [table(first)] * 9 + [table(first, second)] * 2 + [table(first)] * 7 + [table(first, second)] * 30
    film = [Exposure(frame, n * PERIOD, n * PERIOD) for n, frame in enumerate(shown)]
    throws = every_throw(shared_reader(), film)
    assert [[die.value for die in throw.dice] for throw in throws] == [[4, 2]]
