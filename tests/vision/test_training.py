"""The parts of training that need no PyTorch."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from vision.dice import Deck
from vision.errors import VisionError
from vision.faces import FaceReader
from vision.finder import Spot
from vision.judging import Thresholds
from vision.network import MODELS
from vision.reader import Reader
from vision.render import Rig, Toss, render
from vision.render.glyphs import RUNTIME_FONTS
from vision.tops import TopReader
from vision.training import scenes
from vision.training.calibrate import calibrate, least_safe
from vision.training.samples import STORED_PX, STORED_REACH, deck_samples
from vision.training.table_samples import STORED_TOP_PX, STORED_TOP_REACH, table_samples
from vision.views import ASPECTS, NO_DIE, POSES, TOP_RISE, bearings, crop


def test_the_answers_match_the_pictures():
    frames, crops, _ = deck_samples(np.random.default_rng(7), RUNTIME_FONTS, 20).values()
    assert len(frames["picture"]) == 20
    assert crops["answer"].sum(1) == pytest.approx(1)
    assert ((crops["answer"][:, NO_DIE] == 1) == (crops["pose"] == -1)).all()
    flat = (crops["pose"] == POSES.index("flat")) & (crops["answer"].max(1) == 1)
    faces, middle = FaceReader(MODELS), Spot(STORED_PX / 2, STORED_PX / 2, STORED_PX / 2 / STORED_REACH, 1)
    read = [faces.glance(picture, Deck("bare", 1), middle).best for picture in crops["picture"][flat]]
    assert (read == crops["answer"][flat].argmax(1)).sum() > 0.75 * flat.sum() > 20


def test_the_answers_match_the_pictures_of_tables():
    windows, tops = table_samples(np.random.default_rng(7), RUNTIME_FONTS, 12).values()
    assert len(windows["picture"]) == 24
    assert set(tops["aspect"]) == {-1, *range(len(ASPECTS))}
    radius, reader = STORED_TOP_PX / 2 / STORED_TOP_REACH, TopReader(MODELS)
    middle = Spot(STORED_TOP_PX / 2, STORED_TOP_PX / 2 + TOP_RISE * radius, radius, 1)
    said = [reader.glances(picture, [middle])[0] for picture in tops["picture"]]
    steep = tops["aspect"] == ASPECTS.index("steep")
    read = np.where(steep, [top.steep.argmax() for top in said], [top.square.argmax() for top in said])
    assert (read == tops["answer"].argmax(1)).mean() > 0.75


def test_held_out_fonts_are_never_trained_on():
    installed = [f"family-{number}" for number in range(40)]
    trained, held_out = ({font.family for font in scenes.fonts(held, installed)} for held in (False, True))
    assert len(trained) + len(held_out) == len(trained | held_out) == 40
    with pytest.raises(VisionError, match="requirements"):
        scenes.fonts(True, trained)


def test_every_package_of_the_training_environment_has_an_exact_version():
    lines = (Path(scenes.__file__).parent / "requirements.txt").read_text().splitlines()
    packages = [line for line in lines if line and not line.startswith("#")]
    assert len([line for line in packages if "==" in line]) == len(packages) > 100


def test_bearings_turn_with_the_crop():
    frame = np.zeros((200, 200, 3), np.uint8)
    frame[96:104, 136:144] = 255  # A mark on the far side of the die from the cup's centre.
    for turn in (0, 1, 4):
        ys, xs = np.nonzero(crop(frame, 120, 100, 32, 64, turn)[..., 0])
        outwards = bearings(frame, Deck("cup", 1, 100, 100, 20), 120, 100, 30, turn)[2:4]
        assert (xs.mean() - 31.5, ys.mean() - 31.5) == pytest.approx(outwards * 20, abs=1.5)


def test_a_threshold_is_the_lowest_that_keeps_mistakes_rare():
    scores, bad = np.array([0.85] * 100 + [0.96] * 100), np.array([True] * 9 + [False] * 191)
    assert least_safe(scores, bad, share=1 / 10) == 0.5
    assert least_safe(scores, bad, share=1 / 50) == 0.9


def test_too_small_a_trial_trusts_nothing(tmp_path):
    folder = shutil.copytree(MODELS, tmp_path / "models")
    with ThreadPoolExecutor(1) as executor:
        calibrate(folder, "deck", 10, RUNTIME_FONTS, executor)
    assert Thresholds.load(folder).face == 1
    [die] = Reader(folder).read(render(Rig(), [Toss("d10", 4)]).frame)
    assert (die.face, die.sure) == (4, False)
