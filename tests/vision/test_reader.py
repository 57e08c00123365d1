"""The shipped models, on rendered frames."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from vision.dice import FACES, TEN
from vision.errors import VisionError
from vision.images import load_image
from vision.network import MODELS
from vision.reader import Reader
from vision.render import Rig, Toss, render

RED, BLUE = (190, 30, 30), (30, 50, 170)
PAIR = [Toss("d100", 30, BLUE), Toss("d10", 6, RED)]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def seen(reader, shot):
    """What the reader says of each die that was thrown, in the order of the throw."""
    dice = reader.read(shot.frame)
    assert len(dice) == len(shot.dice)
    return [min(dice, key=lambda die: math.dist((die.x, die.y), (true.x, true.y))) for true in shot.dice]


def faces(dice):
    return [(die.kind, die.face, die.sure) for die in dice]


@pytest.mark.parametrize("tens", range(0, 100, 10))
def test_all_hundred_percentile_rolls(reader, tens):
    for units in range(10):
        undersides = [Toss("d100", 90 - tens, BLUE), Toss("d10", 9 - units, RED)]
        dice = seen(reader, render(Rig.sample(tens + units), undersides, seed=tens + units))
        assert [(die.kind, die.value, die.sure) for die in dice] == [
            ("d100", tens, True),
            ("d10", units, True),
        ]


@pytest.mark.parametrize("kind", ["d4", "d6", "d8", "d12", "d20"])
def test_every_face_of_the_other_dice(reader, kind):
    for face in FACES[kind]:
        [die] = seen(
            reader, render(replace(Rig.sample(face), view_mm=120), [Toss(kind, face, RED)], seed=face)
        )
        assert (die.kind, die.face, die.sure) == (kind, face, True)


def test_eight_dice_that_touch_are_listed_from_left_to_right(reader):
    shot = render(Rig.sample(1), [Toss("d10", face, RED) for face in range(8)])
    assert faces(reader.read(shot.frame)) == faces(sorted(shot.dice, key=lambda die: die.x))


def test_dice_of_any_material_are_mostly_read_and_never_mislead(reader):
    right = 0
    for style in range(1, 61):
        kind = list(FACES)[style % 7]
        face, colour = FACES[kind][style % len(FACES[kind])], (style * 67 % 256, style * 29 % 256, 140)
        rig = replace(Rig.sample(style), view_mm=120)
        dice = reader.read(render(rig, [Toss(kind, face, colour, style=style)], seed=style).frame)
        assert {(die.kind, die.face) for die in dice if die.sure} <= {(kind, face)}
        right += [(die.kind, die.face) for die in dice] == [(kind, face)]
    assert right >= 56


@pytest.mark.parametrize(("pose", "most_sure"), [("moving", 0), ("cocked", 2)])
def test_a_die_that_is_not_at_rest_is_not_sure(reader, pose, most_sure):
    shots = [render(Rig.sample(seed), [Toss("d10", seed % 10, RED, pose)], seed=seed) for seed in range(20)]
    dice = [die for shot in shots for die in reader.read(shot.frame)]
    assert sum(die.sure or die.level for die in dice) <= most_sure
    assert sum(die.pose == pose for die in dice) >= 16


def test_a_d10_printed_one_to_ten_has_no_result(reader):
    [die] = seen(reader, render(Rig.sample(3), [Toss("d10", 0, labels={0: "10"})]))
    assert (die.kind, die.face, die.value) == ("d10", TEN, None)


def test_an_emblem_in_place_of_a_number_is_unsure(reader):
    [die] = seen(reader, render(Rig.sample(3), [Toss("d20", 20, labels={20: "Y"})]))
    assert (die.kind, die.sure) == ("d20", False)


def test_a_die_cut_by_the_edge_of_the_frame_is_unsure(reader):
    shot = render(Rig.sample(3), [Toss("d10", 4, RED)], cover="bare")
    [true] = shot.dice
    [die] = reader.read(shot.frame[:, round(true.x - 0.45 * true.radius) :])
    assert not die.sure


@pytest.mark.parametrize("size", [(1280, 720), (480, 640), (400, 400), (2592, 1944)])
def test_frames_of_other_shapes(reader, size):
    shot = (
        render(Rig.sample(4), PAIR)
        if size == (2592, 1944)
        else render(replace(Rig.sample(4), size=size), PAIR)
    )
    scale = size[0] / shot.frame.shape[1]
    dice = reader.read(cv2.resize(shot.frame, size))
    for die, true in zip(dice, sorted(shot.dice, key=lambda die: die.x), strict=True):
        assert faces([die]) == faces([true])
        assert (die.x, die.y) == pytest.approx(
            (true.x * scale, true.y * scale), abs=0.2 * true.radius * scale
        )


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (480, 640)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_frame_holds_no_dice(reader, shape, level):
    frame = np.full((*shape, 3), level, np.uint8)
    assert (reader.read(frame), reader.read_picture(frame).dice) == ([], ())


def test_mirrored_leds_are_not_dice(reader):
    for seed in range(20):
        assert reader.read(render(replace(Rig.sample(seed), glare=True, view_mm=120)).frame) == []


@pytest.mark.parametrize(
    ("scene", "cover"),
    [({}, "cup"), ({"cover": "bare"}, "bare"), ({"cover": "hand"}, "hand"), ({"hover_mm": 70}, "bare")],
)
def test_what_covers_the_deck(reader, scene, cover):
    for seed in range(6):
        assert (
            reader.survey(render(Rig.sample(seed), PAIR[: seed % 3], seed=seed, **scene).frame).cover == cover
        )


def test_a_deck_with_dice_on_it_is_never_surely_without_a_cup(reader):
    empty, strewn = (reader.survey(render(Rig.sample(1), dice, cover="bare").frame) for dice in ([], PAIR))
    assert strewn.confidence <= 0.5 < empty.confidence


def test_the_kits_window_is_no_cup_and_its_pods_hide_none(reader):
    for seed in range(15):
        kit = replace(Rig.sample(seed), pods=True, window_mm=79)
        assert reader.survey(render(kit, cover="bare").frame).cover == "bare"
        assert reader.survey(render(kit, PAIR, cup_at=(18, -18), seed=seed).frame).cover == "cup"


def test_the_circle_of_a_cup_off_centre(reader):
    shot = render(Rig.sample(5), PAIR, cup_at=(30, -15))
    deck = reader.survey(shot.frame)
    assert (deck.x, deck.y, deck.radius) == pytest.approx((shot.deck.x, shot.deck.y, shot.deck.radius), abs=8)


def test_colour_and_embedding_follow_the_die(reader):
    shots = [render(Rig.sample(6), PAIR, seed=seed) for seed in (1, 2)]
    (blue, red), (_, red_again) = (seen(reader, shot) for shot in shots)
    assert math.dist(red.colour, red_again.colour) < 10 < 50 < math.dist(red.colour, blue.colour)
    assert red.embedding @ red_again.embedding > 0.85 > 0.6 > red.embedding @ blue.embedding
    steady = [
        reader.embed(shot.frame, shot.deck, die) for shot, die in zip(shots, (red, red_again), strict=True)
    ]
    assert 0.9 < steady[0] @ steady[1] <= 1


def test_threads_can_share_a_reader(reader):
    frames = [render(Rig.sample(seed), PAIR, seed=seed).frame for seed in range(4)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(reader.read, frames * 5)) == [reader.read(frame) for frame in frames] * 5


def test_the_models_are_small():
    assert 0 < sum(path.stat().st_size for path in MODELS.iterdir()) < 10_000_000


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(VisionError, match=r"finder\.onnx.*Install"):
        Reader(tmp_path)


@pytest.mark.parametrize(
    ("scene", "flat"),
    [
        ("pair", [("d10", 0), ("d10", 1)]),
        ("touching", [("d10", 4), ("d10", 3)]),
        ("fan", [("d10", 2), ("d10", 4), ("d10", 9), ("d10", 7)]),
        ("poly", [("d20", 17), ("d8", 7)]),
        ("cocked", [("d100", 80)]),
        ("moving", [("d10", 1)]),
        ("lifted", [("d10", 6), ("d100", 0)]),
        ("empty", []),
    ],
)
def test_frames_from_a_path_tracer_that_training_never_saw(reader, scene, flat):
    frame = load_image(Path(__file__).parent / "fixtures" / "path-traced" / f"{scene}.jpg")
    assert [(die.kind, die.face) for die in reader.read(frame) if die.sure] == flat
    assert reader.survey(frame).cover == ("bare" if scene == "lifted" else "cup")
