"""Pictures as phones make them."""

import io
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vision.errors import VisionError
from vision.images import load_picture

RED_BESIDE_BLUE = Image.fromarray(
    np.repeat([[(200, 0, 0)] * 48 + [(0, 0, 200)] * 48], 64, 0).astype(np.uint8)
)


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def on_its_side(kind):
    if kind == "HEIF":  # The same picture, stored, since our library only decodes.
        return (Path(__file__).with_name("fixtures") / "on-its-side.heic").read_bytes()
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(RED_BESIDE_BLUE.rotate(90, expand=True), kind, exif=exif.tobytes())


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "AVIF", "WEBP"])
def test_a_phone_held_on_its_side_gives_an_upright_frame(kind):
    frame = load_picture(on_its_side(kind)).frame
    assert frame.shape == (64, 96, 3)
    assert frame[32, [10, 85]].ravel().tolist() == pytest.approx([0, 0, 200, 200, 0, 0], abs=12)


def test_a_path_may_be_text(tmp_path):
    RED_BESIDE_BLUE.save(path := tmp_path / "throw.png")
    assert load_picture(str(path)).frame.shape == (64, 96, 3)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_a_picture_cut_short_is_refused_in_words(kind):
    with pytest.raises(VisionError, match=r"That file is (damaged|not a picture)"):
        load_picture(on_its_side(kind)[:-40])


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_a_large_picture_is_shrunk_and_says_by_how_much(kind):
    picture = load_picture(saved(RED_BESIDE_BLUE.resize((4000, 200)), kind))
    assert (picture.frame.shape, picture.shrunk_by) == ((100, 2000, 3), 2)


def vast_jpeg(width, height, **options):
    """A small JPEG whose header claims that size. The decoder fills in grey for the rest."""
    small = saved(RED_BESIDE_BLUE, "JPEG", **options)
    return small.replace(struct.pack(">HH", 64, 96), struct.pack(">HH", height, width), 1)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak of memory from /proc.")
def test_two_hundred_megapixels_are_decoded_in_little_memory():
    script = (
        "import sys; from vision.images import load_picture;"
        "print(*load_picture(sys.stdin.buffer.read()).frame.shape);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    said = subprocess.check_output([sys.executable, "-c", script], input=vast_jpeg(16384, 12288))
    *shape, kilobytes = map(int, said.split())
    assert shape == [1536, 2048, 3]
    assert kilobytes < 300_000


@pytest.mark.parametrize(
    ("content", "most"), [(vast_jpeg(20_000, 15_000), 202), (vast_jpeg(12_000, 9000, progressive=True), 64)]
)
def test_a_jpeg_that_would_not_fit_is_refused(content, most):
    with pytest.raises(VisionError, match=f"more than {most} million pixels"):
        load_picture(content)
