"""`slamcup read`, on pictures as people really save them."""

import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from support.programs import run_here
from support.trays import clip, pair, table
from vision.render import Rig, Toss, render

FRAME = render(
    Rig.sample(2), [Toss("d100", 90, (20, 40, 150), at=(-16, 0)), Toss("d10", 2, at=(16, 5))]
).frame
PICTURE = Image.fromarray(FRAME[..., ::-1])


@pytest.fixture
def read():
    def run(*arguments):
        done = run_here("read", *arguments)
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.fixture
def throw(tmp_path):
    PICTURE.save(tmp_path / "throw.png")
    return tmp_path / "throw.png"


def test_a_line_of_json_for_each_image_in_order(read, throw, tmp_path):
    Image.new("RGB", (640, 480)).save(tmp_path / "dark.jpg")
    code, out, _ = read("--json", throw, tmp_path / "dark.jpg")
    first, second = map(json.loads, out.splitlines())
    assert (code, first["file"], second["dice"]) == (0, str(throw), [])
    assert first["ms"] > 0
    assert [(die["kind"], die["face"], die["value"], die["sure"]) for die in first["dice"]] == [
        ("d100", 90, 0, True),
        ("d10", 2, 7, True),
    ]
    assert (first["dice"][0]["x"], first["dice"][0]["y"]) == pytest.approx((276, 240), abs=5)


def test_from_above_the_result_is_the_face_that_is_seen(read, throw, tmp_path):
    table = render(Rig(seed=1, table=True, view_mm=120, depth_mm=400), [Toss("d10", 2)], cover="bare")
    cv2.imwrite(str(tmp_path / "table.png"), table.frame)
    assert read(tmp_path / "table.png")[1].endswith(": d10 (top 2)\n")
    for told, view, value in (([], "above", 2), (["--from", "below"], "below", 7)):
        line = json.loads(read("--json", *told, tmp_path / "table.png")[1])
        assert (line["view"], line["dice"][0]["face"], line["dice"][0]["value"]) == (view, 2, value)
    assert json.loads(read("--json", throw)[1])["view"] == "below"


def sideways(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    PICTURE.rotate(90, expand=True).save(path, exif=exif)


SAVERS = {
    "würfel 骰子.png": PICTURE.save,
    "UPPER.JPG": PICTURE.save,
    "small.webp": PICTURE.save,
    "really-a-png.jpg": lambda path: PICTURE.save(path, "PNG"),
    "grey.png": PICTURE.convert("L").save,
    "alpha.png": PICTURE.convert("RGBA").save,
    "palette.png": PICTURE.quantize().save,
    "print.jpg": PICTURE.convert("CMYK").save,
    "deep.png": lambda path: cv2.imwrite(str(path), FRAME.astype(np.uint16) * 257),
    "deep-grey.png": lambda path: cv2.imwrite(str(path), FRAME[..., 1].astype(np.uint16) * 257),
    "twelve-bit.tiff": lambda path: cv2.imwrite(str(path), FRAME[..., 1].astype(np.uint16) * 16),
    "phone.jpg": sideways,
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_way_of_saving_gives_the_same_dice(read, tmp_path, name):
    SAVERS[name](tmp_path / name)
    words = f"{tmp_path / name}: d100 (underside 90, top 00); d10 (underside 2, top 7)\n"
    assert read(tmp_path / name) == (0, words, "")


def png_header(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">II5B", side, side, 8, 2, 0, 0, 0))
        + chunk(b"IDAT")
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a picture"),
        (b"2d10", "not a picture"),
        (cv2.imencode(".jpg", FRAME)[1].tobytes()[:4000], "damaged"),
        (png_header(9000), "64 million pixels"),
        (png_header(60_000), "million pixels"),
    ],
    ids=["empty", "text", "cut short", "huge", "vast"],
)
def test_a_bad_image_gets_one_message(read, tmp_path, content, message):
    (tmp_path / "bad.png").write_bytes(content)
    code, out, err = read("--json", tmp_path / "bad.png")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "bad.png" in err
    assert message in err


@pytest.mark.parametrize("name", ["missing.jpg", "."])
def test_a_path_that_is_no_file(read, tmp_path, name):
    code, _, err = read(tmp_path / name)
    assert code == 2
    assert "Give the path of a picture" in err


def test_annotated_copies_overwrite_nothing(read, throw, tmp_path):
    code, out, _ = read("--json", "--annotate", tmp_path / "new", throw, throw)
    assert (code, len([json.loads(line) for line in out.splitlines()])) == (0, 2)
    assert {path.name for path in (tmp_path / "new").iterdir()} == {"throw-read.png", "throw-read-2.png"}
    changed = (cv2.imread(str(tmp_path / "new" / "throw-read.png")) != FRAME).any(2)
    assert changed.sum() > 1000
    assert not changed[230:250, 266:286].any(), "the numeral stays in view"


def test_a_folder_that_cannot_be_written(read, throw):
    code, _, err = read("--annotate", throw, throw)
    assert code == 2
    assert "Choose another folder" in err


def test_a_clip_gives_a_line_for_each_throw(read, tmp_path):
    throws = clip(tmp_path / "throws.avi", table(*pair(70, 5)), table(), table(*pair(0, 9, y=20)))
    lines = [json.loads(line) for line in read("--json", throws)[1].splitlines()]
    assert [(line["view"], [die["value"] for die in line["dice"]]) for line in lines] == [
        ("above", [70, 5]),
        ("above", [0, 9]),
    ]
    assert [line["at_s"] for line in lines] == pytest.approx([0, 1], abs=0.11)
    assert read(throws)[1].startswith(f"{throws} at 0.0 s: d100 (top 70); d10 (top 5)\n")


def test_a_clip_from_under_a_deck(read, tmp_path):
    code, out, _ = read("--from", "below", clip(tmp_path / "deck.avi", FRAME))
    assert (code, out.split(": ")[1]) == (0, "d100 (underside 90, top 00); d10 (underside 2, top 7)\n")


def test_a_clip_with_no_throw_says_so(read, tmp_path):
    code, out, err = read("--json", clip(tmp_path / "empty.avi", table()))
    assert (code, out) == (0, "")
    assert "No dice came to rest" in err


def test_the_dice_of_a_large_photograph_are_placed_in_its_own_pixels(read, tmp_path):
    cv2.imwrite(str(tmp_path / "large.jpg"), cv2.resize(table(*pair(70, 5)), (3840, 2880)))
    tens = json.loads(read("--json", tmp_path / "large.jpg")[1])["dice"][0]
    assert (tens["value"], tens["x"], tens["y"]) == pytest.approx((70, 1650, 1355), rel=0.02)
