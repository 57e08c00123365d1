"""Image files that stand in for a camera."""

import time
from pathlib import Path

from vision.cameras.camera import CameraError, Exposure
from vision.images import load_image

_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}


class FileCamera:
    """Plays an image, or a folder of them in the order of their names, a frame each. The last one stays."""

    def __init__(self, path: Path, fps: float) -> None:
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES)
        if not files:
            raise CameraError(f"{path} holds no images. Put JPEG or PNG frames in it.")
        self._frame = load_image(files[0])
        self._rest = iter(files[1:])
        self._period = 1 / fps
        self._due = time.perf_counter()

    def read(self) -> Exposure:
        time.sleep(max(0.0, self._due - time.perf_counter()))
        now = time.perf_counter()
        self._due = max(self._due + self._period, now)
        exposure = Exposure(self._frame, now, now)
        if following := next(self._rest, None):
            self._frame = load_image(following)
        return exposure

    def close(self) -> None:
        self._rest = iter(())
