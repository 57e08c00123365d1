"""What every camera offers."""

from dataclasses import dataclass, field
from typing import Protocol

from vision.dice import Frame
from vision.errors import VisionError


class CameraError(VisionError):
    """A camera is missing, busy or silent. It may come back."""


@dataclass(frozen=True)
class Exposure:
    """A frame, and the span of `time.perf_counter()` in which all of its light was gathered."""

    frame: Frame = field(repr=False, compare=False)
    earliest: float
    latest: float


@dataclass(frozen=True)
class Found:
    """A camera that is plugged in. `device` is what to write in the settings."""

    device: str
    name: str


class Camera(Protocol):
    def read(self) -> Exposure:
        """Waits for the next frame, which is the caller's to keep. Raises CameraError if none comes."""

    def close(self) -> None: ...
