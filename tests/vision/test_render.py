from itertools import combinations

import cv2
import numpy as np
import pytest

from vision.dice import FACES, OPPOSITE_SUMS
from vision.errors import VisionError
from vision.render import Rig, Toss, render

RIG = Rig.sample(0)
PAIR = [Toss("d100", 30), Toss("d10", 6, style=5)]


def test_a_seed_fixes_the_picture():
    first, again, other = (render(RIG, PAIR, seed=seed).frame for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_lifting_the_cup_leaves_the_dice_where_they_lay():
    covered, bare = render(RIG, PAIR, seed=3), render(RIG, PAIR, cover="bare", seed=3)
    assert covered.dice == bare.dice
    assert (covered.deck.cover, bare.deck.cover) == ("cup", "bare")


@pytest.mark.parametrize("kind", list(OPPOSITE_SUMS))
def test_the_face_on_top_is_the_truths_value(kind):
    for style, face in enumerate(FACES[kind]):
        shot = render(Rig(size=(80, 60)), [Toss(kind, face, style=style)], cover="bare")
        [body], [die] = shot.bodies, shot.dice
        heights = body.shape.normals @ body.rotation[2]
        assert sorted(body.numbers) == list(FACES[kind])
        assert (body.numbers[heights.argmin()], body.numbers[heights.argmax()]) == (face, die.value)


@pytest.mark.parametrize("kind", list(FACES))
def test_on_a_table_the_result_is_on_top_and_a_slant_lifts_it_up_the_picture(kind):
    rig = Rig(size=(80, 60), table=True, tilt=(0.8, 0))
    shot = render(rig, [Toss(kind, FACES[kind][1])], cover="bare")
    [body], [die] = shot.bodies, shot.dice
    upwards = body.shape.normals @ -body.rotation[2]
    assert body.numbers[upwards.argmin() if kind == "d4" else upwards.argmax()] == die.value == FACES[kind][1]
    assert (body.spokes + body.centre)[:, 2].max() == pytest.approx(0, abs=1e-6)
    assert rig.project(body.centre * (1, 1, 2))[1] < die.y


def test_dice_rest_on_the_plate_inside_the_cup_and_apart():
    tosses = [Toss(kind, faces[0]) for kind, faces in FACES.items()]
    for seed in range(5):
        corners = [
            body.spokes + body.centre for body in render(RIG, tosses, cup_at=(20, 0), seed=seed).bodies
        ]
        for points in corners:
            assert points[:, 2].min() == pytest.approx(0, abs=1e-6)
            assert np.hypot(points[:, 0] - 20, points[:, 1]).max() < RIG.cup_radius_mm + 0.5
        outlines = [cv2.convexHull(points[:, :2].astype(np.float32)) for points in corners]
        assert max(cv2.intersectConvexConvex(a, b)[0] for a, b in combinations(outlines, 2)) < 15


def test_a_cocked_die_rests_on_no_face():
    for seed in range(10):
        [body] = render(Rig(size=(80, 60)), [Toss("d20", 1, pose="cocked")], seed=seed).bodies
        assert np.degrees(np.arccos((body.shape.normals @ -body.rotation[2]).max())) > 12


def test_impossible_throws_are_refused():
    with pytest.raises(VisionError, match="no face 7"):
        render(RIG, [Toss("d6", 7)])
    with pytest.raises(VisionError, match="do not fit"):
        render(Rig(cup_radius_mm=16), [Toss("d20", 1)] * 3)
