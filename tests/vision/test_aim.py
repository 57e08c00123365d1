import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from support.decks import RED, RIG, WHITE, shared_reader
from support.programs import run_here
from support.trays import pair, table
from vision.aim import inspect_rig, inspect_tray
from vision.cameras import CameraSettings, open_camera
from vision.render import Toss, render

PAIR = [Toss("d100", 50, RED), Toss("d10", 2, WHITE)]
CUP_MM = 2 * RIG.cup_radius_mm


def frame(cup_at=(0, 0), **flaws):
    return render(replace(RIG, **flaws), PAIR, cup_at=cup_at).frame


def faults(*frames):
    report = inspect_rig(frames, shared_reader(), CUP_MM)
    found = {check.name: check.advice for check in report.checks if not check.passed}
    assert report.passed == (not found)
    return found


@pytest.mark.parametrize("size", [(640, 480), (1280, 720)])
def test_a_good_rig_passes_and_its_scale_is_found(size):
    report = inspect_rig([frame(size=size)] * 2, shared_reader(), CUP_MM)
    assert [check for check in report.checks if not check.passed] == []
    assert report.px_per_mm == pytest.approx(size[1] / RIG.view_mm, rel=0.04)


@pytest.mark.parametrize(
    ("flaw", "check", "advice"),
    [
        ({"view_mm": 130}, "view", "farther from the plate"),
        ({"view_mm": 240}, "scale", "bring the camera nearer"),
        ({"size": (400, 300)}, "scale", "Raise width and height"),
        ({"cup_at": (0, 20)}, "view", "towards the bottom"),
        ({"blur_px": 2.4}, "focus", "turn the lens"),
        ({"exposure": 0.3}, "exposure", "LEDs up"),
        ({"exposure": 2.2}, "exposure", "LEDs down"),
        ({"glare": True, "seed": 13}, "glare", "Move the LEDs"),  # Inside the cup.
        ({"glare": True, "seed": 1}, "glare", "Move the LEDs"),  # On its rim.
        ({"dirt": 1}, "dirt", "Wipe"),
    ],
)
def test_each_flaw_is_named_with_its_remedy(flaw, check, advice):
    found = faults(frame(**flaw))
    assert advice in found.pop(check)
    assert set(found) <= {"dice"}


@pytest.mark.parametrize("view_mm", range(136, 176, 4))
def test_no_rig_passes_that_would_cut_a_cup_35_mm_off_centre(view_mm):
    rig = replace(RIG, view_mm=view_mm)
    rims = np.vstack([rig.circle(np.array([0, y]), rig.cup_radius_mm + 2) for y in (-35, 35)])
    whole = (rims >= 0).all() and (rims <= rig.size).all()
    passes = "view" not in faults(frame(view_mm=view_mm))
    assert whole or not passes
    assert passes or view_mm < 166


def test_a_missing_cup_missing_dice_darkness_and_flicker_are_told_apart():
    assert "Stand the cup" in faults(render(RIG, cover="bare").frame)["deck"]
    assert "Put two dice" in faults(render(RIG).frame)["dice"]
    assert "almost black" in faults(np.zeros((480, 640, 3), np.uint8))["deck"]
    assert list(faults(frame(exposure=0.8), frame())) == ["steadiness"]


def test_a_mirrored_picture_fails_until_it_is_turned_back(tmp_path):
    mirrored = cv2.flip(frame(), 1)
    assert "mirrored = true" in faults(mirrored)["mirror"]
    cv2.imwrite(device := str(tmp_path / "selfie.png"), mirrored)
    assert faults(open_camera(CameraSettings(device=device, mirrored=True)).read().frame) == {}


def aim(*arguments):
    return run_here("aim", *arguments)


def test_the_command_passes_or_fails_an_image(tmp_path):
    cv2.imwrite(str(good := tmp_path / "good.png"), frame())
    cv2.imwrite(str(near := tmp_path / "near.png"), frame(view_mm=130))
    passed, failed = aim(good, "--json"), aim(near)
    assert (passed.returncode, json.loads(passed.stdout)["passed"]) == (0, True)
    assert failed.returncode == 1
    assert "farther from the plate" in failed.stdout


def test_a_tray_passes_with_dice_that_it_reads():
    assert inspect_tray([table(*pair(70, 5))], shared_reader()).passed
    assert "Lay a few dice" in inspect_tray([table()], shared_reader()).checks[0].advice


def test_the_command_gives_one_message_for_a_missing_camera(tmp_path):
    ran = aim(tmp_path / "nothing")
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert "Write pi:0, usb:0" in ran.stderr
