"""The real watcher and reader, on rendered frames."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from support.decks import BLUE, PERIOD, RED, RIG, WHITE, CountingReader, FilmedDeck
from support.seen_dice import die
from vision.agreement import agree
from vision.dice import Deck
from vision.render import Rig, Toss, render
from vision.sets import DiceSet
from vision.throws import PERCENTILE, AskedDie, Changed, CupThrow, Reading, picture

PAIR = [Toss("d100", 50, RED), Toss("d10", 2, WHITE)]


@pytest.fixture
def deck():
    return FilmedDeck()


def ask(deck, asked=PERCENTILE):
    deck.lift()
    deck.watcher.discard_before(deck.now)
    throw = CupThrow(asked, DiceSet.standard(), after=deck.now)
    deck.audience = throw.see
    return throw


def values(reading):
    return [each.value if each.sure else each.doubt for each in reading.dice]


def test_the_very_frame_of_a_landing_or_a_lift_tells_of_it(deck):
    hovering = [deck.frame(cover="cup", hover_mm=mm) for mm in (90, 40)]
    looks = deck.lift() + deck.film(hovering) + deck.hold(deck.frame(cover="hand"), 0.1)
    assert not any(look.cup for look in looks)
    assert all(look.cup for look in deck.cover(PAIR, 1))
    (lifted,) = deck.film([deck.frame(PAIR, hover_mm=25)])
    assert (lifted.cup, lifted.settled) == (False, None)


def test_dice_are_read_in_the_third_still_frame_and_not_while_they_roll(deck):
    ask(deck)
    rolling = deck.film(
        [deck.frame([Toss("d100", 10 * i, RED), Toss("d10", i, WHITE)], seed=i) for i in range(1, 7)]
    )
    assert deck.reader.reads == 0
    assert [bool(look.settled) for look in rolling[-1:] + deck.cover(PAIR, 4 * PERIOD)] == [0, 0, 0, 1, 1]
    assert [values(reading) for reading in deck.news] == [[40, 7]]


def test_a_die_that_spins_on_the_spot_is_not_read_until_it_stops(deck):
    ask(deck)
    deck.cover([PAIR[0], replace(PAIR[1], face=8, pose="moving")], 0.3)
    deck.cover(PAIR)
    assert [values(reading) for reading in deck.news] == [[40, 7]]


@pytest.mark.parametrize("noise", [2, 9])
def test_a_still_noisy_deck_is_hardly_looked_at(noise):
    deck = FilmedDeck(noise=noise)
    deck.lift(3)
    assert deck.reader.surveys <= 12
    deck.cover(PAIR, 0.3)
    before = vars(deck.reader).copy()
    assert len({look.settled for look in deck.cover(PAIR, 3)}) == 1
    assert vars(deck.reader) == before


def test_a_doubtful_cover_is_marked_and_judged_again_sooner(deck):
    assert all(look.clear for look in deck.lift())
    cup, bare = deck.frame(PAIR), deck.frame(PAIR, cover="bare")
    fading = (cv2.addWeighted(cup, share, bare, 1 - share, 0) for share in np.linspace(0, 1, 400))
    surveys = ((frame, deck.reader.survey(frame)) for frame in fading)
    doubtful = next(frame for frame, seen in surveys if seen.cover != "cup" and seen.confidence < 0.9)
    deck.noise = 0
    deck.hold(doubtful, 0.3)
    before = deck.reader.surveys
    looks = deck.hold(doubtful, 0.3)
    assert not any(look.clear or look.cup for look in looks)
    assert deck.reader.surveys - before in (2, 3)


def test_people_moving_round_the_cup_and_flickering_light_do_not_delay_a_reading(deck):
    ask(deck)
    frames = [cv2.convertScaleAbs(deck.frame(PAIR), alpha=gain) for gain in (1, 0.94, 1)]
    for i, frame in enumerate(frames):
        frame[:, 40 * i : 40 * i + 40] = 255
    deck.film(frames)
    assert [values(reading) for reading in deck.news] == [[40, 7]]


def test_a_picture_that_is_never_still_is_read_all_the_same(deck):
    ask(deck)
    frame = deck.frame(PAIR)
    deck.film([frame, cv2.convertScaleAbs(frame, alpha=0.8)] * 30)
    assert [values(reading) for reading in deck.news] == [[40, 7]]


def test_no_frame_from_before_the_slam_goes_into_a_reading(deck):
    early = deck.cover(PAIR)[-1].settled
    slam = deck.now + PERIOD
    deck.watcher.discard_before(slam)
    looks = deck.cover(PAIR)
    assert early.since < slam <= looks[-1].settled.since
    assert [bool(look.settled) for look in looks] == [0, 0, 0, 1, 1, 1]


def test_dice_are_read_afresh_after_a_break_in_the_frames(deck):
    before = deck.cover(PAIR)[-1].settled
    deck.now += 2
    assert deck.cover(PAIR)[-1].settled.since > before.since + 2


def test_the_first_reading_is_final_and_a_turned_die_is_flagged(deck):
    throw = ask(deck)
    deck.cover(PAIR)
    deck.cover(PAIR, cup_at=(4, 0))
    assert len(deck.news) == 1
    deck.cover([PAIR[0], replace(PAIR[1], face=8)], cup_at=(4, 0))
    assert deck.news[1:] == [Changed()]
    assert values(throw.outcome) == [40, 7]


def test_a_spare_die_beside_the_cup_is_no_part_of_the_throw(deck):
    ask(deck)
    deck.cover([*PAIR, Toss("d6", 3, BLUE, at=(66, 0))])
    assert [values(reading) for reading in deck.news] == [[40, 7]]


@pytest.mark.parametrize(
    ("tosses", "reason"),
    [
        ([], "missing"),
        ([*PAIR, Toss("d10", 4, BLUE)], "extra"),
        ([PAIR[0], Toss("d6", 3, WHITE)], "wrong-kind"),
        ([PAIR[0], replace(PAIR[1], pose="cocked")], "cocked"),
    ],
)
def test_a_spoilt_cup_is_called(deck, tosses, reason):
    ask(deck)
    deck.cover(tosses, 0.8)
    assert [news.reason for news in deck.news] == [reason]


def test_a_fan_needs_no_teaching(deck):
    ask(deck, [AskedDie(10, "draw"), *[AskedDie(10)] * 3])
    shots = [Toss("d10", face, WHITE, at=at) for face, at in ((4, (-22, 6)), (3, (0, 20)), (1, (22, 4)))]
    deck.cover([*shots, Toss("d10", 2, BLUE, at=(2, -18))])
    assert [values(reading) for reading in deck.news] == [[7, 5, 6, 8]]


def test_frames_that_disagree_make_a_die_unsure_and_drop_a_phantom():
    six, nine, phantom = die("d10", 6), die("d10", 9), replace(die("d6", 1), x=200)
    assert [(each.face, each.sure) for each in agree([[six], [nine, phantom], [six]])] == [(6, False)]
    assert [(each.face, each.sure) for each in agree([[six, phantom], [six], [six]])] == [(6, True)]


@pytest.mark.parametrize(("seed", "cup_at"), [(1, (0, 0)), (2, (30, 15)), (3, (-20, -28))])
def test_nothing_beyond_the_cup_reaches_its_picture(seed, cup_at):
    deck = FilmedDeck(replace(RIG, seed=seed))
    ask(deck)
    shot = render(deck.rig, PAIR, cup_at=cup_at)
    deck.hold(shot.frame)
    (reading,) = deck.news
    assert isinstance(reading, Reading)

    rows, columns = np.ogrid[:480, :640]
    beyond = np.hypot(columns - shot.deck.x, rows - shot.deck.y) > shot.deck.radius + 2 * RIG.px_per_mm
    frame = reading.settled.frame.copy()
    frame[beyond] ^= 255
    jpeg = picture(reading)
    assert picture(replace(reading, settled=replace(reading.settled, frame=frame))) == jpeg
    assert picture(replace(reading, settled=replace(reading.settled, frame=~frame))) != jpeg
    assert len(jpeg) < 30_000


class Misled(CountingReader):
    """A reader whose surveys are wrong in one way."""

    def __init__(self, mistake):
        super().__init__()
        self._mistake = mistake

    def survey(self, frame):
        return self._mistake(super().survey(frame))


def lamp_for_a_cup(seen):
    return seen if seen.cover == "cup" else Deck("cup", 0.8, 150, 190, 100)


def never_a_cup(seen):
    return Deck("bare", 1) if seen.cover == "cup" else seen


def test_a_ceiling_that_passes_for_a_cup_is_learnt_to_be_bare():
    deck = FilmedDeck(reader=Misled(lamp_for_a_cup))
    assert [look.cover for look in deck.lift(0.8)][::20] == ["cup", "bare"]
    ask(deck)
    assert all(look.cup for look in deck.cover(PAIR, 1))
    assert [values(reading) for reading in deck.news] == [[40, 7]]
    assert {look.cover for look in deck.lift()} == {"bare"}


def test_an_empty_cup_that_stands_there_from_the_start_is_still_a_cup(deck):
    assert all(look.cup for look in deck.cover([], 1))


@pytest.mark.parametrize("seed", range(4))
def test_a_landed_cup_that_the_reader_misses_is_known_by_what_it_hides(seed):
    deck = FilmedDeck(Rig.sample(seed), reader=Misled(never_a_cup))
    deck.lift(0.8)
    ask(deck)
    assert not any(look.cup for look in deck.hold(deck.frame(cover="hand"), 0.1) + deck.lift(0.1))
    (hovering,) = deck.film([deck.frame(hover_mm=30)])
    assert (hovering.cup, hovering.cup_shaped, hovering.clear) == (False, True, False)
    assert all(look.cup for look in deck.cover(PAIR, 1))
    assert [values(reading) for reading in deck.news] == [[40, 7]]


def test_a_cup_that_hovers_over_loose_dice_has_not_landed(deck):
    deck.lift(0.8)
    deck.hold(deck.frame(PAIR, cover="bare"), 0.1)
    assert not any(look.cup for look in deck.cover(PAIR, hover_mm=40))
