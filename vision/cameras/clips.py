"""A video file, read as fast as it decodes or played as a camera."""

import itertools
import time
from collections.abc import Generator
from pathlib import Path
from typing import cast

import cv2

from vision.cameras.camera import CameraError, Exposure
from vision.dice import Frame

CLIP_SUFFIXES = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm"}


def is_clip(path: Path) -> bool:
    return path.suffix.lower() in CLIP_SUFFIXES and not path.is_dir()


def read_clip(path: Path) -> Generator[Exposure, None, None]:
    """Each frame, at its time in the clip. Raises CameraError if there is none."""
    if not path.is_file():
        raise CameraError(f"There is no clip at {path}. Check that path.")
    # OpenCV would take a relative name such as "rtsp:..." for an address.
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        for number in itertools.count():
            decoded, frame = capture.read()
            if not decoded:
                if number == 0:
                    raise CameraError(f"{path} is not a clip that can be played. Save it as MP4 or AVI.")
                return
            at = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Exposure(cast(Frame, frame), at, at)
    finally:
        capture.release()


class ClipCamera:
    """Plays a clip once, at its own pace. Its last frame stays, and is repeated `fps` times a second."""

    def __init__(self, path: Path, fps: float) -> None:
        self._rest = read_clip(path)
        self._next = next(self._rest)
        self._period = 1 / fps
        self._due = time.perf_counter()

    def read(self) -> Exposure:
        time.sleep(max(0.0, self._due - time.perf_counter()))
        now, shown = time.perf_counter(), self._next
        self._next = next(self._rest, shown)
        self._due = max(self._due + (self._next.earliest - shown.earliest or self._period), now)
        return Exposure(shown.frame, now, now)

    def close(self) -> None:
        self._rest.close()
