"""What OpenCV's capture does on each system, from its source: cap_v4l, cap_avfoundation_mac and cap_msmf."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import cv2


class CaptureBackend(ABC):
    """One system's way to a USB camera. The same property means something else on each."""

    api: ClassVar[int]
    shut_advice: ClassVar[str]
    refusal: ClassVar[str] = "Camera {camera} refuses its {setting}. Change or remove that setting."

    def choose_format(self, capture: cv2.VideoCapture) -> None:  # noqa: B027 (most have no choice)
        """Comes first, because the format decides which sizes and rates there are."""

    @abstractmethod
    def shorten_queue(self, capture: cv2.VideoCapture) -> int:
        """Returns how many reads ago, at most, a frame can have begun to arrive."""

    @abstractmethod
    def fix_exposure(self, capture: cv2.VideoCapture, seconds: float) -> float | None:
        """Returns the longest that it may now be, or None if it was refused."""

    @abstractmethod
    def free_exposure(self, capture: cv2.VideoCapture) -> None:
        """A camera remembers a fixed exposure from the last run."""

    def stamp(self, capture: cv2.VideoCapture) -> float | None:
        """The time of the frame just grabbed, where that is given on `time.perf_counter`'s clock."""
        return None


class Video4Linux(CaptureBackend):
    """Linux. OpenCV passes values to the driver unscaled."""

    api = cv2.CAP_V4L2
    shut_advice = "Close any other program that uses it."
    _MANUAL, _AUTOMATIC = 1, 3
    _STEPS_A_SECOND = 10_000
    _BUFFERS = 2  # One filling while one is read. More only make a late frame later.
    _MOST_BUFFERS = 10

    def choose_format(self, capture: cv2.VideoCapture) -> None:
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))

    def shorten_queue(self, capture: cv2.VideoCapture) -> int:
        capture.set(cv2.CAP_PROP_BUFFERSIZE, self._BUFFERS)
        buffers = int(capture.get(cv2.CAP_PROP_BUFFERSIZE))
        return buffers if buffers > 0 else self._MOST_BUFFERS

    def fix_exposure(self, capture: cv2.VideoCapture, seconds: float) -> float | None:
        capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._MANUAL)
        if not capture.set(cv2.CAP_PROP_EXPOSURE, round(seconds * self._STEPS_A_SECOND)):
            return None
        return max(seconds, capture.get(cv2.CAP_PROP_EXPOSURE) / self._STEPS_A_SECOND)

    def free_exposure(self, capture: cv2.VideoCapture) -> None:
        capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._AUTOMATIC)

    def stamp(self, capture: cv2.VideoCapture) -> float | None:
        return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000


class AvFoundation(CaptureBackend):
    """macOS. OpenCV sets only the size and rate, and fails to open while the system asks for permission."""

    api = cv2.CAP_AVFOUNDATION
    shut_advice = (
        "If macOS is asking whether this terminal may use the camera, allow it and try again. "
        "If not, allow it in System Settings, under Privacy & Security, and check that it is plugged in."
    )
    refusal = "On macOS, Slamcup cannot set a camera's {setting}. Remove that setting from {camera}."

    def shorten_queue(self, capture: cv2.VideoCapture) -> int:
        return 2  # A grab waits for the next frame, which may already be on its way.

    def fix_exposure(self, capture: cv2.VideoCapture, seconds: float) -> float | None:
        return None

    def free_exposure(self, capture: cv2.VideoCapture) -> None:
        pass


class MediaFoundation(CaptureBackend):
    """Windows. Reading a control gives its default, and reading the queue's size gives an audio index."""

    api = cv2.CAP_MSMF
    shut_advice = (
        "Check that it is plugged in, and close any other program that uses it. "
        "In Settings, under Privacy & security, let desktop apps use the camera."
    )

    def shorten_queue(self, capture: cv2.VideoCapture) -> int:
        return 4  # OpenCV keeps up to three frames, and another is on its way.

    def fix_exposure(self, capture: cv2.VideoCapture, seconds: float) -> float | None:
        """The value is a power of two seconds, and setting it ends automatic exposure."""
        power = math.floor(math.log2(seconds))
        return seconds if capture.set(cv2.CAP_PROP_EXPOSURE, power) else None

    def free_exposure(self, capture: cv2.VideoCapture) -> None:
        capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, 1)


def backend_for(platform: str) -> CaptureBackend:
    return {"darwin": AvFoundation(), "win32": MediaFoundation()}.get(platform, Video4Linux())
