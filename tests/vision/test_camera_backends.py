"""OpenCV's capture on macOS and Windows, faked as its source says that each behaves."""

import time

import cv2
import numpy as np
import pytest

from vision.cameras import CameraError, CameraSettings, open_camera
from vision.cameras.devices import why_none

STREAM = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS)
FPS = 120


class MacCapture:
    """Takes the size and rate, and nothing else. All else reads as 0."""

    api, allowed = cv2.CAP_AVFOUNDATION, True

    def __init__(self):
        self.grabs_began = []

    def isOpened(self):  # noqa: N802
        return self.allowed

    def set(self, control, value):
        return control in STREAM

    def get(self, control):
        return FPS if control == cv2.CAP_PROP_FPS else 0

    def grab(self):
        self.grabs_began.append(time.monotonic())
        return True

    def retrieve(self):
        return True, np.zeros((480, 640, 3), np.uint8)

    def release(self):
        pass


class WindowsCapture(MacCapture):
    api, exposure = cv2.CAP_MSMF, "as the last program left it"

    def set(self, control, value):
        if control == cv2.CAP_PROP_AUTO_EXPOSURE:
            self.exposure = "automatic" if value else 1.0
        elif control == cv2.CAP_PROP_EXPOSURE:
            if not -13 <= value <= 0:
                return False
            self.exposure = 2.0 ** int(value)
        return True

    def get(self, control):
        """The stamp is on a clock that is only near ours, and the queue's size is an audio index."""
        return {cv2.CAP_PROP_POS_MSEC: 1000 * time.monotonic() - 1, cv2.CAP_PROP_BUFFERSIZE: 1}.get(
            control, super().get(control)
        )


@pytest.fixture
def opened(monkeypatch):
    def open_on(capture, **settings):
        monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: {(0, capture.api): capture}[number, api])
        platform = "win32" if isinstance(capture, WindowsCapture) else "darwin"
        return open_camera(CameraSettings(device="usb:0", fps=FPS, usb_delay_ms=0, **settings), platform)

    return open_on


@pytest.mark.parametrize(("system", "waiting"), [(MacCapture, 1), (WindowsCapture, 3)])
def test_a_frames_span_reaches_back_past_the_frames_that_can_wait_and_no_further(opened, system, waiting):
    camera = opened(capture := system())
    for _ in range(12):
        time.sleep(1 / FPS)
        exposure = camera.read()
    last_grabs = capture.grabs_began[::-1]
    exposed_for = exposure.latest - last_grabs[1]  # At most. It is automatic, so taken to fill the frame.
    assert last_grabs[waiting + 1] - exposed_for <= exposure.earliest <= last_grabs[waiting] - 1 / FPS


@pytest.mark.parametrize(("asked_ms", "got"), [(8, 1 / 128), (4, 1 / 256), (None, "automatic")])
def test_windows_fixes_the_exposure_only_when_asked(opened, asked_ms, got):
    opened(capture := WindowsCapture(), exposure_ms=asked_ms)
    assert capture.exposure == got


@pytest.mark.parametrize("setting", ["exposure_ms", "gain", "usb_focus"])
def test_macos_is_named_as_the_reason_that_a_control_cannot_be_set(opened, setting):
    with pytest.raises(CameraError, match=f"On macOS.*{setting}"):
        opened(MacCapture(), **{setting: 8})


def test_only_linux_says_that_no_camera_is_plugged_in():
    assert ("Plug one in" in why_none("linux"), "usb:0" in why_none("darwin")) == (True, True)


def test_the_wait_for_permission_is_not_blamed_on_other_programs(opened):
    capture = MacCapture()
    capture.allowed = False
    with pytest.raises(CameraError, match="macOS is asking") as refusal:
        opened(capture)
    assert "other program" not in str(refusal.value)
    assert "Cameras found" not in str(refusal.value)
