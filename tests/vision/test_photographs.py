"""The shipped models, on whole pictures that could be anyone's."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from support.decks import shared_reader
from vision.dice import FACES, MOST_DICE
from vision.errors import VisionError
from vision.render import Rig, Toss, render
from vision.render.glyphs import RUNTIME_FONTS
from vision.render.lettering import plain_lettering
from vision.render.looks import plain_look
from vision.render.texture import from_rgb

RED = (190, 30, 30)
TABLE = Rig(seed=3, table=True, depth_mm=400, view_mm=150, cup_radius_mm=58)
HANDFUL = [
    Toss("d100", 70),
    Toss("d10", 5, RED),
    Toss("d6", 4),
    Toss("d8", 2, RED),
    Toss("d12", 3),
    Toss("d20", 17),
]


def read(frame, view=None, **evidence):
    return shared_reader().read_picture(frame, view, **evidence)


def photograph(tosses, seed=0, degrees=0, **rig):
    return render(replace(TABLE, tilt=(math.radians(degrees), 0), **rig), tosses, "bare", seed=seed)


def results(dice):
    return [(die.kind, die.value) for die in sorted(dice, key=lambda die: die.x)]


def tally(shots):
    """The shares of the dice that are right and that are sure. None may mislead."""
    right = sure = count = 0
    for shot in shots:
        dice = read(shot.frame).dice
        for true in shot.dice:
            there = [die for die in dice if math.dist((die.x, die.y), (true.x, true.y)) < 0.6 * true.radius]
            correct, trusted = results(there) == results([true]), any(die.sure for die in there)
            assert correct or not trusted, (true, there)
            right, sure, count = right + correct, sure + trusted, count + 1
    return right / count, sure / count


def test_from_overhead_the_result_is_the_face_that_is_seen():
    shot = photograph(HANDFUL)
    readout = read(shot.frame)
    assert (readout.view, readout.mirrored, results(readout.dice)) == ("above", False, results(shot.dice))
    assert all(die.sure and die.face == die.value for die in readout.dice)


@pytest.mark.parametrize("degrees", [30, 42, 52])
def test_at_a_slant_the_result_is_the_face_on_top(degrees):
    right, sure = tally(photograph(HANDFUL, seed, degrees) for seed in range(3))
    assert right >= 0.94
    assert sure >= 0.7


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_slanted_picture_that_is_not_upright_gives_no_side_as_the_result(quarters):
    for shot in (photograph(HANDFUL, seed, degrees) for seed in range(2) for degrees in (42, 52)):
        dice = read(np.ascontiguousarray(np.rot90(shot.frame, quarters))).dice
        assert len(dice) >= 5
        assert set(results(die for die in dice if die.sure)) <= set(results(shot.dice))


def test_a_misspelt_view_is_refused():
    with pytest.raises(VisionError, match='"above" or "below"'):
        read(photograph(HANDFUL).frame, "Above")


def test_the_face_stays_the_one_turned_to_the_camera():
    shot = photograph([Toss("d6", 1, at=(0, 0), turn=0)], degrees=58, view_mm=100)
    [body], [die] = shot.bodies, read(shot.frame).dice
    front = body.numbers[(body.shape.normals @ body.rotation[1]).argmax()]
    assert (die.face, die.value) == (front, 1)


@pytest.mark.parametrize("at_edges", [False, True])
@pytest.mark.parametrize("degrees", [25, 50])
def test_d4s_numbered_at_corners_or_at_edges(at_edges, degrees):
    lettering = replace(plain_lettering("d4", RUNTIME_FONTS[0]), d4_at_edges=at_edges)
    style = replace(plain_look("d4", from_rgb(RED)), lettering=lettering)
    tosses = [Toss("d4", face, style=style) for face in FACES["d4"]]
    right, sure = tally(photograph(tosses, seed, degrees, view_mm=110, cup_radius_mm=42) for seed in range(2))
    assert right >= 0.85
    assert sure >= 0.5


def test_twenty_small_dice_among_other_things():
    tosses = [Toss(kind, FACES[kind][number % 6], RED) for number, kind in enumerate(["d6", "d10"] * 10)]
    shot = photograph(tosses, size=(1600, 1200), view_mm=520, depth_mm=900, cup_radius_mm=200, things=12)
    assert len(shot.dice) == MOST_DICE
    right, sure = tally([shot])
    assert (right, sure >= 0.9) == (1, True)


@pytest.mark.parametrize("toss", HANDFUL, ids=lambda toss: toss.kind)
def test_a_die_that_fills_the_picture_is_one_die(toss):
    shot = photograph([replace(toss, at=(0, 0))], degrees=8, size=(160, 160), view_mm=26)
    assert results(read(shot.frame).dice) == results(shot.dice)


def test_text_counters_and_keys_seldom_pass_for_dice_and_are_never_sure():
    tables = [
        render(replace(TABLE, seed=seed, things=12, size=(480, 360)), cover="bare") for seed in range(12)
    ]
    extra = [die for shot in tables for die in read(shot.frame).dice]
    assert len(extra) < sum(len(shot.lures) for shot in tables) / 15
    assert not any(die.sure for die in extra)


def test_a_cup_seen_from_inside_is_read_from_below():
    shot = render(Rig.sample(1), HANDFUL[:2])
    below, above = read(shot.frame), read(shot.frame, "above")
    assert (below.view, results(below.dice)) == ("below", results(shot.dice))
    assert sorted(die.value for die in above.dice) == [5, 70]
    assert read(render(Rig.sample(1)).frame).view == "below"


def test_a_bowl_as_small_as_a_cup_is_read_from_above():
    bowl = replace(TABLE, size=(480, 360), view_mm=110, cup_radius_mm=34, bowl=True)
    shots = [
        render(replace(bowl, seed=seed), HANDFUL[1:3], "bare", seed=seed) for seed in (1, 4, 5, 6, 9, 17)
    ]
    assert all(shared_reader().survey(shot.frame).cover == "cup" for shot in shots)
    right, sure = tally(shots)
    assert (right, sure > 0.5) == (1, True)


@pytest.mark.parametrize("seed", [20, 22, 27, 59])
def test_a_round_tray_as_small_as_a_cup_gives_no_opposite_face_as_sure(seed):
    rig = replace(TABLE, seed=seed, size=(480, 360), view_mm=140, cup_radius_mm=30)
    shot = render(rig, HANDFUL[1:3], "bare", seed=seed)
    outside = cv2.circle(np.ones((360, 480), np.uint8), (240, 180), 115, 0, cv2.FILLED)
    frame = np.where(outside[..., None], np.uint8([180, 50, 140]), shot.frame)
    cv2.circle(frame, (240, 180), 115, (20, 100, 20), 14, cv2.LINE_AA)
    assert shared_reader().survey(frame).cover == "cup"
    dice = read(frame).dice
    assert len(dice) == 2
    assert set(results(die for die in dice if die.sure)) <= set(results(shot.dice))


def test_a_chequered_board_does_not_hide_the_die_on_it():
    shot = photograph([Toss("d10", 5, RED, at=(0, 0))], size=(400, 400))
    board = np.kron(np.indices((8, 8)).sum(0) % 2 * 200 + 20, np.ones((50, 50))).astype(np.uint8)
    near = cv2.circle(np.zeros_like(board), (200, 200), 40, 1, cv2.FILLED)
    dice = read(np.where(near[..., None], shot.frame, board[..., None])).dice
    assert results(die for die in dice if die.sure) == [("d10", 5)]


def test_a_large_dark_die_is_not_taken_for_a_cup():
    for seed in range(4):
        shot = photograph([Toss("d12", 11, (15, 20, 30), at=(0, 0))], seed, size=(240, 240), view_mm=50)
        assert results(read(shot.frame).dice) == [("d12", 11)]


@pytest.mark.parametrize(
    "shot", [photograph(HANDFUL), render(Rig.sample(2), HANDFUL[:5])], ids=["table", "deck"]
)
def test_a_mirrored_picture_is_read_the_right_way_round(shot):
    readout = read(cv2.flip(shot.frame, 1))
    assert (readout.mirrored, set(results(readout.dice))) == (True, set(results(shot.dice)))
    assert sum(die.sure for die in readout.dice) >= 4
    assert readout.dice[0].x == pytest.approx(shot.frame.shape[1] - max(die.x for die in shot.dice), abs=8)


@pytest.mark.parametrize("face", [2, 5])
def test_a_lone_mirrored_two_or_five_does_not_pass_for_the_other(face):
    for seed in range(4):
        frame = photograph(
            [Toss("d10", face, RED)], seed, size=(240, 240), view_mm=80, cup_radius_mm=25
        ).frame
        [die] = read(cv2.flip(frame, 1)).dice
        assert die.value == face or not die.sure


def test_a_known_scale_gives_the_same_dice_and_a_wrong_one_loses_none_that_were_wanted():
    shot = photograph(HANDFUL)
    radius = read(shot.frame).radius
    assert radius == pytest.approx(np.median([die.radius for die in shot.dice]), rel=0.15)
    assert results(read(shot.frame, "above", radius=radius).dice) == results(shot.dice)
    wanted = [toss.kind for toss in HANDFUL]
    assert results(read(shot.frame, "above", wanted=wanted, radius=radius * 6).dice) == results(shot.dice)


def test_what_was_wanted_mends_guesses_and_makes_no_die_sure():
    alone = helped = 0
    for seed in range(5):
        shot = photograph([Toss("d10", face, RED) for face in range(2, 8)], seed, blur_px=4.2)
        blind, told, misled = (
            read(shot.frame, wanted=[kind] * 6 if kind else ()).dice for kind in ("", "d10", "d8")
        )
        for dice in (told, misled):
            assert [die for die in dice if die.sure] == [die for die in blind if die.sure]
        alone += sum(die.kind == "d10" for die in blind)
        helped += sum(die.kind == "d10" for die in told)
    assert helped > alone
