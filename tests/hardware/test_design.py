import numpy as np
import pytest

from hardware.kit import checks, preview, shipped
from hardware.kit.cad import HARDWARE, RIGS, Design, KitError
from hardware.kit.shapes import same_shape, triangles, volume
from support.decks import shared_reader
from vision.aim import inspect_rig
from vision.images import load_image

SHIPPED = Design({})


@pytest.fixture(autouse=True)
def _openscad(program):
    program("openscad")


def failures(design):
    verdicts = (check(design.figures) for check in (*checks.OPTICS, *checks.MECHANICS))
    return {verdict.name for verdict in verdicts if not verdict.passed}


@pytest.mark.parametrize("rig", RIGS)
def test_each_rig_should_work(rig):
    assert failures(SHIPPED.but(rig=rig)) == set()


def test_each_listed_camera_sees_the_cup_and_its_dice_are_read():
    for camera in SHIPPED.figures.cameras:
        design = SHIPPED.but(camera=camera)
        assert failures(design) == set()
        for verdict in (
            preview.aim(design.figures, shared_reader()),
            preview.reading(design.figures, shared_reader(), throws=10),
        ):
            assert verdict.passed, (camera, verdict)


@pytest.mark.parametrize(
    ("mistake", "caught_by"),
    [
        ({"camera": "module-2", "camera_depth": 100}, "focus"),
        ({"camera_depth": 120}, "view"),
        ({"play": 42, "led_radius": 130}, "view"),
        ({"led_depth": 60}, "glare"),
        ({"led_radius": 100}, "glare"),
        ({"shield": 5}, "shield"),
        ({"overtravel": 1.5}, "travel"),
        ({"overtravel": 0.5}, "travel"),
        ({"rig": "starter", "plate_lift": 1.5}, "travel"),
        ({"rim": 2}, "weight"),
        ({"rig": "starter", "plain_cup_grams": 120}, "weight"),
        ({"rig": "starter", "spring_rate": 0.3}, "weight"),
    ],
)
def test_each_check_can_fail(mistake, caught_by):
    assert caught_by in failures(SHIPPED.but(**mistake))


@pytest.mark.parametrize(("depth", "passes"), [(118, False), (128, True)])
def test_the_view_check_agrees_with_slamcup_aim(depth, passes):
    figures = SHIPPED.but(camera_depth=depth).figures
    assert checks.view(figures).passed == passes
    assert ("view" not in preview.aim(figures, shared_reader()).finding) == passes


def test_dice_too_small_to_read_are_caught():
    figures = SHIPPED.but(camera_depth=300).figures
    assert not preview.aim(figures, shared_reader()).passed
    assert not preview.reading(figures, shared_reader(), throws=3).passed


def test_pieces_that_overlap_are_caught():
    assert SHIPPED.clashes("rails", "sight") == []
    [clash] = SHIPPED.but(shield=70).clashes("rails", "sight")
    assert clash.startswith("rails shares")


@pytest.mark.parametrize(("play", "fits"), [(35, True), (60, False)])
def test_a_part_too_large_to_print_is_caught(play, fits, tmp_path):
    SHIPPED.but(play=play).export("ring", tmp_path / "ring.stl")
    assert checks.printable([tmp_path / "ring.stl"]).passed == fits


def test_the_cardboard_deck_passes_aim_and_its_dice_are_read():
    deck = SHIPPED.cardboard
    verdicts = [check(deck) for check in checks.OPTICS]
    verdicts += [preview.aim(deck, shared_reader()), preview.reading(deck, shared_reader(), throws=10)]
    assert [verdict for verdict in verdicts if not verdict.passed] == []
    assert inspect_rig([load_image(HARDWARE / "pictures/cardboard-view.png")], shared_reader()).passed


def test_a_cup_with_no_foot_would_land_a_pod_on_the_fence():
    assert "lands on the fence" in checks.landing(SHIPPED.but(foot=0)).finding


@pytest.mark.parametrize(
    ("name", "change"), [("ring.stl", {"play": 35.1}), ("side.dxf", {"led_depth": 48.5})]
)
def test_a_small_change_to_the_cad_outdates_a_shipped_file(name, change, tmp_path):
    built = tmp_path / name
    for design, same in ((SHIPPED, True), (SHIPPED.but(**change), False)):
        design.export(built.stem, built)
        assert same_shape(built, shipped.place(SHIPPED.figures, name)) == same


def test_a_shape_is_the_same_however_its_faces_are_cut_and_ordered(tmp_path):
    original = shipped.place(SHIPPED.figures, "fence.stl")
    a, b, c = triangles(original).transpose(1, 0, 2)
    halves = np.concatenate([np.stack([(a + b) / 2, b, c], 1), np.stack([a, (a + b) / 2, c], 1)])
    facets = (bytes(12) + half.astype("<f4").tobytes() + bytes(2) for half in halves)
    (tmp_path / "fence.stl").write_bytes(bytes(84) + b"".join(facets))
    assert same_shape(tmp_path / "fence.stl", original)


def test_just_the_files_of_each_rig_are_shipped_and_they_are_small():
    rigs = [SHIPPED.but(rig=rig).figures for rig in RIGS]
    files = set(shipped.FOLDER.glob("*/*"))
    assert files == {shipped.place(rig, name) for rig in rigs for name in shipped.names(rig)}
    assert sum(file.stat().st_size for file in files) < 1_200_000


def test_the_cup_is_no_lighter_than_the_weight_check_supposes():
    shell = SHIPPED.but(density=1, solidity=1).figures.cup_grams
    assert shell < volume(triangles(shipped.place(SHIPPED.figures, "cup.stl"))) < 1.6 * shell


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"mouht": 80}, "no parameter mouht"),
        ({"rig": "saloon"}, "The rigs are"),
        ({"camera": "brownie"}, "Choose one of"),
        ({"mouth": "wide"}, "mouth takes a number"),
        ({"mouth": -80}, "mouth takes a number"),
    ],
)
def test_a_wrong_parameter_is_named(mistake, message):
    with pytest.raises(KitError, match=message):
        failures(SHIPPED.but(**mistake))
