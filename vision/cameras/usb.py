"""A USB camera, through OpenCV."""

import functools
import os
import time
from pathlib import Path
from typing import Any, cast

import cv2

from vision.camera_settings import CameraSettings
from vision.cameras.backends import CaptureBackend
from vision.cameras.camera import CameraError, Exposure, Found
from vision.cameras.timing import ExposureTimer
from vision.dice import Frame

BY_PATH = Path("/dev/v4l/by-path")
_NAMES = Path("/sys/class/video4linux")
_ERRORS_ONLY = 2
_LONGEST_EXPOSURE = 0.25


def find() -> list[Found]:
    """The cameras in the order of their sockets, which stays put while /dev/videoN does not."""
    found = []
    for link in sorted(BY_PATH.glob("*-usb-*-video-index0")):
        name = _NAMES / link.resolve().name / "name"
        found.append(Found(str(link), name.read_text().strip() if name.exists() else "USB camera"))
    return found


@functools.cache
def socket_of(number: int) -> str:
    """Ties `usb:N` to a socket for good, so that an unplugged seat never picks up its neighbour's camera."""
    cameras = find()
    if number >= len(cameras):
        raise CameraError(f"There is no camera usb:{number}. Plug it in.")
    return cameras[number].device


class UsbCamera:
    """Sets a camera up as its system needs, and gives each frame the span in which it was exposed."""

    def __init__(self, source: str | int, settings: CameraSettings, backend: CaptureBackend) -> None:
        self._name, self._backend = settings.device, backend
        if isinstance(source, str):
            _check_node(source)
        # OpenCV would wait ten seconds on a camera that has fallen silent, and log each retry.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
        logs: Any = getattr(cv2.utils, "logging", cv2)  # It moved after 4.11.
        logs.setLogLevel(_ERRORS_ONLY)
        self._arrived = time.perf_counter()
        self._capture = cv2.VideoCapture(source, backend.api)
        try:
            if not self._capture.isOpened():
                raise CameraError(f"Camera {self._name} would not open. {backend.shut_advice}")
            self._period = self._set_stream(settings)
            queue = backend.shorten_queue(self._capture)
            self._timer = ExposureTimer(queue, self._arrived, settings.usb_delay_ms / 1000)
            self._exposure = self._set_exposure(settings)
            self._set_lens(settings)
            self._prove_it_streams()
        except CameraError:
            self.close()
            raise

    def _set_stream(self, settings: CameraSettings) -> float:
        """Returns the time between frames."""
        self._backend.choose_format(self._capture)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        return 1 / (fps if fps > 0 else settings.fps)

    def _set_exposure(self, settings: CameraSettings) -> float | None:
        """Returns the exposure, if it is fixed."""
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)  # A learnt colour must not shift with the cup's.
        exposure = None
        if settings.exposure_ms is None:
            self._backend.free_exposure(self._capture)
        else:
            exposure = self._backend.fix_exposure(self._capture, settings.exposure_ms / 1000)
            self._insist("exposure_ms", exposure is not None)
        if settings.gain is not None:
            self._insist("gain", self._capture.set(cv2.CAP_PROP_GAIN, settings.gain))
        return exposure

    def _set_lens(self, settings: CameraSettings) -> None:
        if settings.usb_focus is not None:
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._insist("usb_focus", self._capture.set(cv2.CAP_PROP_FOCUS, settings.usb_focus))

    def _insist(self, setting: str, taken: bool) -> None:
        if not taken:
            raise CameraError(self._backend.refusal.format(camera=self._name, setting=setting))

    def _prove_it_streams(self) -> None:
        try:
            self.read()
        except CameraError:
            raise CameraError(
                f"Camera {self._name} opens but sends no frames. Close any other program that uses it. "
                "If another camera shares its USB bus, move one to another socket or lower width and height."
            ) from None

    def read(self) -> Exposure:
        grabbed = self._capture.grab()
        arrived = time.perf_counter()
        stamp = self._backend.stamp(self._capture)
        decoded, frame = self._capture.retrieve() if grabbed else (False, None)
        if not decoded or frame is None:
            raise CameraError(f"Camera {self._name} has stopped sending frames. Check its cable.")
        # In poor light a camera that chooses its exposure slows down to lengthen it.
        period = max(self._period, min(arrived - self._arrived, _LONGEST_EXPOSURE))
        self._arrived = arrived
        span = self._timer.span(stamp, arrived, self._exposure or period, period)
        return Exposure(cast(Frame, frame), *span)

    def close(self) -> None:
        self._capture.release()


def _check_node(path: str) -> None:
    if not Path(path).exists():
        raise CameraError(f"There is no camera at {path}. Plug it in.")
    if not os.access(path, os.R_OK | os.W_OK):
        raise CameraError(
            f"This user may not open {path}. Run `sudo usermod -aG video $USER`, then log in again."
        )
