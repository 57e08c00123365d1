"""Image files, as frames."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.dice import Frame
from vision.errors import VisionError

MOST_PIXELS = 64_000_000
_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "PPM")
_NAMES = "JPEG, PNG, WebP, BMP or TIFF"


def _too_large(path: Path) -> VisionError:
    return VisionError(f"{path} has more than {MOST_PIXELS // 10**6} million pixels. Shrink it first.")


def _frame(image: Image.Image) -> Frame:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep grey to white, and a camera's 10 or 12 bits fill little of the range.
        levels = np.asarray(image, np.float32)
        image = Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / (float(levels.max()) or 1)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR), np.uint8)


def load_image(path: Path) -> Frame:
    """The picture upright, in 8-bit colour, whatever its depth or transparency."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise _too_large(path)
            return _frame(image)
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except UnidentifiedImageError:
        raise VisionError(f"{path} is not a picture that Slamcup can open. Save it as {_NAMES}.") from None
    except (OSError, ValueError, SyntaxError) as fault:
        if isinstance(fault, OSError) and fault.strerror:
            raise VisionError(f"Cannot open {path}: {fault.strerror}. Give the path of a picture.") from None
        raise VisionError(f"{path} is damaged ({fault}). Copy or save it again.") from None


def save_image(path: Path, frame: Frame) -> None:
    """Writes a new file, in the format that its suffix names. Makes its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, frame)[1].tobytes())
    except OSError as fault:
        raise VisionError(f"Cannot write {path}: {fault.strerror}. Choose another folder.") from None
