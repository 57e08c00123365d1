from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.seen_dice import BLUE, RED, WHITE, die, look, settled
from vision.dice import FACES
from vision.errors import VisionError
from vision.sets import DiceSet
from vision.throws import PERCENTILE, AskedDie, Changed, CupThrow, Reading, Rethrow, match

CHECKED = DiceSet.standard()
RED_TENS = CHECKED.model_copy(update={"tens_colour": RED})
RED_DRAW = CHECKED.model_copy(update={"draw_colour": RED})


def fan(shots):
    return [AskedDie(10, "draw"), *[AskedDie(10)] * shots]


def read(asked, *dice, dice_set=CHECKED):
    """Each value, with its doubt if it has one, or the reason for a re-throw."""
    found = match(settled(*dice), asked, dice_set)
    if isinstance(found, Rethrow):
        return found.reason
    return [each.value if each.sure else (each.value, each.doubt) for each in found.dice]


def test_every_percentile_pair_counts_right_with_a_tens_die_or_by_colour():
    for tens, units in product(range(10), repeat=2):
        wanted = [tens * 10, units]
        assert read(PERCENTILE, die("d10", 9 - units), die("d100", 90 - tens * 10)) == wanted
        assert read(PERCENTILE, die("d10", 9 - units), die("d10", 9 - tens, RED), dice_set=RED_TENS) == wanted


def test_a_plain_d10s_zero_is_ten_and_values_come_in_the_order_asked():
    asked = [AskedDie(6), AskedDie(10), AskedDie(4), AskedDie(6), AskedDie(20)]
    assert read(asked, die("d20", 1), die("d6", 2), die("d4", 3), die("d10", 9), die("d6", 6)) == [
        5,
        10,
        3,
        1,
        20,
    ]


@pytest.mark.parametrize(
    ("dice_set", "colours"), [(CHECKED, (RED, WHITE)), (RED_TENS, (RED, RED)), (RED_TENS, (BLUE, WHITE))]
)
def test_two_d10s_that_colour_does_not_tell_apart_are_a_guess(dice_set, colours):
    found = read(PERCENTILE, die("d10", 2, colours[0]), die("d10", 5, colours[1]), dice_set=dice_set)
    assert found in ([(70, "role"), (4, "role")], [(40, "role"), (7, "role")])


def test_doubles_need_no_telling_apart():
    assert read(PERCENTILE, die("d10", 2), die("d10", 2)) == [70, 7]


def test_a_doubted_tens_die_casts_doubt_when_the_other_die_has_the_tens_colour():
    found = read(PERCENTILE, die("d100", 20, sure=False), die("d10", 5, RED), dice_set=RED_TENS)
    assert found == [(70, "role"), (4, "role")]


def test_the_odd_colour_out_draws_and_the_shots_run_left_to_right():
    assert read(fan(3), die("d10", 6), die("d10", 3), die("d10", 2, BLUE), die("d10", 1)) == [7, 3, 6, 8]


def test_a_learnt_draw_die_is_found_among_shots_of_many_colours():
    dice = die("d10", 6, BLUE), die("d10", 2, RED), die("d10", 1)
    assert read(fan(2), *dice, dice_set=RED_DRAW) == [7, 3, 8]
    assert {doubt for _, doubt in read(fan(2), *dice)} == {"role"}


@pytest.mark.parametrize("colours", [(WHITE, WHITE, WHITE), (RED, RED, WHITE, WHITE), (RED, WHITE)])
def test_a_fan_with_no_odd_colour_is_a_guess(colours):
    dice = [die("d10", face, colour) for face, colour in enumerate(colours)]
    assert {doubt for _, doubt in read(fan(len(dice) - 1), *dice)} == {"role"}


def test_only_the_doubted_die_is_unsure():
    assert read(PERCENTILE, die("d100", 20), die("d10", 6, sure=False)) == [70, (3, "face")]


def test_a_doubted_die_of_another_kind_may_be_the_right_one():
    assert read(PERCENTILE, die("d100", 20), die("d8", 6, sure=False)) == [70, (3, "face")]


@pytest.mark.parametrize(
    ("dice", "reason"),
    [
        ([], "missing"),
        ([die("d100", 70)], "missing"),
        ([die("d100", 70), die("d10", 7), die("d10", 7, sure=False)], "extra"),
        ([die("d100", 70), die("d10", 7, sure=False, pose="cocked")], "cocked"),
        ([die("d100", 70), die("d8", 7)], "wrong-kind"),
        ([die("d100", 70), die("d100", 70)], "wrong-kind"),
    ],
)
def test_a_spoilt_throw_gives_a_reason_and_no_value(dice, reason):
    found = match(settled(*dice), PERCENTILE, CHECKED)
    assert found.reason == reason
    assert not {"7", "2"} & set(repr(found))


def test_a_die_that_no_deck_reads_is_refused():
    with pytest.raises(VisionError, match="d3"):
        AskedDie(3)


any_die = st.sampled_from([(kind, face) for kind in FACES for face in FACES[kind]] + [("d10", 10)]).flatmap(
    lambda shown: st.builds(die, *map(st.just, shown), st.sampled_from([RED, WHITE, BLUE]), st.booleans())
)
any_asked = st.sampled_from([*PERCENTILE, AskedDie(10, "draw"), *map(AskedDie, (4, 6, 8, 10, 12, 20))])


@given(st.lists(st.tuples(any_asked, any_die), min_size=1, max_size=4))
def test_any_dice_give_possible_values_and_a_doubted_die_is_never_sure(pairs):
    asked, dice = zip(*pairs, strict=True)
    found = match(settled(*dice), asked, RED_TENS)
    if isinstance(found, Reading):
        assert tuple(each.asked for each in found.dice) == asked
        assert len({each.die.x for each in found.dice}) == len(dice)
        for each in found.dice:
            possible = {"tens": FACES["d100"], "units": FACES["d10"]}
            assert each.value in possible.get(each.asked.role, range(1, each.asked.sides + 1))
            assert each.die.sure or not each.sure


GOOD = settled(die("d100", 20), die("d10", 6))
COCKED = settled(die("d100", 20), die("d10", 6, sure=False, pose="cocked"))


def follow(*looks, after=0.9):
    throw = CupThrow(PERCENTILE, CHECKED, after)
    return [(each.latest, news) for each in looks if (news := throw.see(each))]


def test_a_cocked_die_is_called_once_and_only_after_it_has_stood():
    ((at, news),) = follow(*(look(at, COCKED) for at in (1.1, 1.5, 1.7, 2.5)))
    assert (at, news.reason) == (1.7, "cocked")


def test_a_die_that_topples_flat_counts():
    ((_, news),) = follow(look(1.1, COCKED), look(1.4), look(1.7), look(1.8, GOOD))
    assert [each.value for each in news.dice] == [70, 3]


def test_dice_that_settled_before_the_slam_do_not_count():
    assert follow(look(1.2, GOOD), look(1.6, GOOD), after=1.1) == []


def test_a_bounce_is_no_lift_but_a_lift_before_the_dice_rest_ends_the_throw():
    assert isinstance(follow(look(1), look(1.03, cover="bare"), look(1.2, GOOD))[0][1], Reading)
    ((_, news),) = follow(look(1), look(1.3, cover="bare"), look(2, GOOD))
    assert news.reason == "unsettled"


def test_dice_that_never_rest_are_called():
    assert [(at, news.reason) for at, news in follow(look(1), look(5), look(6.1), look(7))] == [
        (6.1, "unsettled")
    ]


@pytest.mark.parametrize(
    ("later", "flagged"),
    [
        (settled(die("d10", 6), die("d100", 20)), False),
        (settled(die("d100", 20), die("d10", 9, sure=False)), False),
        (settled(die("d100", 20), die("d10", 9)), True),
        (settled(die("d100", 20)), True),
    ],
)
def test_other_faces_under_the_cup_are_flagged_but_a_slide_or_a_waver_is_not(later, flagged):
    assert [news for _, news in follow(look(1.1, GOOD), look(2), look(2.2, later))][1:] == [
        Changed()
    ] * flagged


def test_no_covered_value_shows_in_a_repr():
    ((_, reading),) = follow(look(1.1, GOOD))
    assert repr(reading) == "Reading()"
    assert "d10" not in repr(look(1.1, GOOD))
