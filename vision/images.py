"""Pictures as phones and cameras save them, as frames. A frame is pixels alone, so no EXIF data survives."""

import io
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from vision.dice import Frame
from vision.errors import VisionError

MOST_PIXELS = 64_000_000
MOST_JPEG_PIXELS = 202_000_000
"""A JPEG is shrunk as it is decoded, so it may be as large as a 200-megapixel phone makes it."""
ENOUGH_PX = 1600
"""A picture is shrunk by a whole factor, for as long as its longer side stays this long."""

_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "PPM", "AVIF", "HEIF")
_NAMES = "JPEG, PNG, HEIC, AVIF, WebP, BMP or TIFF"

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MOST_JPEG_PIXELS  # Pillow's own limit is lower than a phone's largest picture.


@dataclass(frozen=True)
class LoadedPicture:
    """A picture upright, in 8-bit colour, and no larger than reading needs."""

    frame: Frame = field(repr=False)
    shrunk_by: float
    """How many of the file's pixels go to one of the frame's, along a side."""


def load_picture(source: Path | str | bytes, name: str | None = None) -> LoadedPicture:
    """Messages call it by `name`, or else by its path."""
    name = name or ("That file" if isinstance(source, bytes) else str(source))
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > _most_pixels(image):
                raise _too_large(name, _most_pixels(image), image.info.get("progressive", False))
            longer = max(image.size)
            small = _shrunk(image)
            small.info = image.info  # Its EXIF data. Turning it upright is slow until it has been shrunk.
            frame = _frame(ImageOps.exif_transpose(small))
            return LoadedPicture(frame, longer / max(frame.shape[:2]))
    except Image.DecompressionBombError:
        raise _too_large(name, MOST_JPEG_PIXELS) from None
    except UnidentifiedImageError:
        raise VisionError(f"{name} is not a picture that Slamcup can open. Save it as {_NAMES}.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as fault:
        if isinstance(fault, OSError) and fault.strerror:
            raise VisionError(f"Cannot open {name}: {fault.strerror}. Give the path of a picture.") from None
        raise VisionError(f"{name} is damaged ({str(fault).strip()}). Copy or save it again.") from None


def load_image(path: Path | str) -> Frame:
    return load_picture(path).frame


def save_image(path: Path, frame: Frame) -> None:
    """Writes a new file, in the format that its suffix names. Makes its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, frame)[1].tobytes())
    except OSError as fault:
        raise VisionError(f"Cannot write {path}: {fault.strerror}. Choose another folder.") from None


def _most_pixels(image: Image.Image) -> int:
    # A progressive JPEG is held whole while it is decoded, like any other format.
    streamed = isinstance(image, JpegImagePlugin.JpegImageFile) and not image.info.get("progressive")
    return MOST_JPEG_PIXELS if streamed else MOST_PIXELS


def _too_large(name: str, most: int, progressive: bool = False) -> VisionError:
    advice = "Shrink it, or save it as a JPEG that is not progressive." if progressive else "Shrink it first."
    return VisionError(f"{name} has more than {most // 10**6} million pixels. {advice}")


def _shrunk(image: Image.Image) -> Image.Image:
    if (factor := max(image.size) // ENOUGH_PX) > 1:
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep grey to white, and a camera's 10 or 12 bits fill little of the range.
        levels = np.asarray(image, np.float32)
        image = Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / (float(levels.max()) or 1)))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    return image.reduce(factor) if (factor := max(image.size) // ENOUGH_PX) > 1 else image


def _frame(image: Image.Image) -> Frame:
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image).convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR), np.uint8)
