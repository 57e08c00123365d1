"""A USB camera, through OpenCV."""

import functools
import os
import sys
import time
from pathlib import Path
from typing import Any, cast

import cv2

from vision.cameras.camera import CameraError, CameraSettings, Exposure, Found
from vision.cameras.timing import ExposureTimer
from vision.dice import Frame

BY_PATH = Path("/dev/v4l/by-path")
_NAMES = Path("/sys/class/video4linux")
_BUFFERS = 2  # One filling while one is read. More only make a late frame later.
_MOST_BUFFERS = 10
_MANUAL_EXPOSURE, _AUTO_EXPOSURE = 1, 3  # V4L2's menu values, which OpenCV passes on unscaled.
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
    def __init__(self, source: str | int, settings: CameraSettings) -> None:
        self._name = settings.device
        if isinstance(source, str):
            _check_node(source)
        # OpenCV would wait ten seconds on a camera that has fallen silent, and log each retry.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
        logs: Any = getattr(cv2.utils, "logging", cv2)  # It moved after 4.11.
        logs.setLogLevel(_ERRORS_ONLY)
        started = time.monotonic()
        self._capture = cv2.VideoCapture(source, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        try:
            self._configure(settings)
            buffers = int(self._capture.get(cv2.CAP_PROP_BUFFERSIZE))
            self._timer = ExposureTimer(
                buffers if buffers > 0 else _MOST_BUFFERS, started, settings.usb_delay_ms / 1000
            )
            self._arrived = started
            self._prove_it_streams()
        except CameraError:
            self.close()
            raise

    def _configure(self, settings: CameraSettings) -> None:
        capture = self._capture
        if not capture.isOpened():
            raise CameraError(f"Camera {self._name} would not open. Close any other program that uses it.")
        # The format comes first, because it decides which sizes and rates there are.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        capture.set(cv2.CAP_PROP_FPS, settings.fps)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, _BUFFERS)
        capture.set(cv2.CAP_PROP_AUTO_WB, 0)  # A learnt colour must not shift with the cup's.
        fps = capture.get(cv2.CAP_PROP_FPS)
        self._period = 1 / (fps if fps > 0 else settings.fps)
        self._exposure: float | None = None
        if settings.exposure_ms is not None:
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE)
            self._insist("exposure_ms", cv2.CAP_PROP_EXPOSURE, settings.exposure_ms * 10)
            self._exposure = max(settings.exposure_ms, capture.get(cv2.CAP_PROP_EXPOSURE) / 10) / 1000
        else:
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTO_EXPOSURE)  # The camera remembers the last run.
        if settings.gain is not None:
            self._insist("gain", cv2.CAP_PROP_GAIN, settings.gain)
        if settings.usb_focus is not None:
            capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._insist("usb_focus", cv2.CAP_PROP_FOCUS, settings.usb_focus)

    def _insist(self, setting: str, control: int, value: float) -> None:
        if not self._capture.set(control, value):
            raise CameraError(f"Camera {self._name} refuses its {setting}. Change or remove that setting.")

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
        arrived = time.monotonic()
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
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
