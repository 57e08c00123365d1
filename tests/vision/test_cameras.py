"""The devices are faked as their drivers' source says that they behave. All else is real."""

import builtins
import queue
import sys
import time
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from vision.cameras import CameraError, CameraFeed, CameraSettings, list_cameras, open_camera, usb
from vision.cameras.clips import read_clip
from vision.cameras.timing import ExposureTimer
from vision.errors import VisionError

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, for V4L2's device paths")


def opened(device, **settings):
    return open_camera(CameraSettings(device=str(device), **settings))


class UsbBus:
    """Sockets, and OpenCV's V4L2 capture of whatever is plugged into them."""

    def __init__(self, folder):
        self.folder, self.captures, self.streams, self.refused = folder, [], True, set()
        self.stamp = lambda: time.monotonic() - 0.002

    def plug(self, socket):
        node = self.folder / f"platform-xhci-hcd.0-usb-0:{socket}:1.0-video-index0"
        node.symlink_to("/dev/null")
        return node

    def capture(self, source, backend):
        bus, node = self, self.folder / source

        class Capture:
            def __init__(self):
                self.source, self.backend, self.controls, self.released = source, backend, {}, False

            def isOpened(self):  # noqa: N802
                return node.exists()

            def set(self, control, value):
                self.controls[control] = value
                return control not in bus.refused

            def get(self, control):
                return (
                    1000 * bus.stamp() if control == cv2.CAP_PROP_POS_MSEC else self.controls.get(control, -1)
                )

            def grab(self):
                time.sleep(0.001)
                return bus.streams and node.exists()

            def retrieve(self):
                return True, np.full((480, 640, 3), int(source.split(":")[-2]), np.uint8)

            def release(self):
                self.released = True

        self.captures.append(Capture())
        return self.captures[-1]


@pytest.fixture
def bus(tmp_path, monkeypatch):
    bus = UsbBus(tmp_path)
    monkeypatch.setattr(usb, "BY_PATH", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", bus.capture)
    usb.socket_of.cache_clear()
    yield bus
    usb.socket_of.cache_clear()


class Module:
    """picamera2 with a Camera Module v2, which has no focus motor, and a USB camera beside it."""

    sensor_modes = (
        {"size": (640, 480), "bit_depth": 10, "fps": 206.65, "crop_limits": (1000, 752, 1280, 960)},
        {"size": (1640, 1232), "bit_depth": 10, "fps": 41.85, "crop_limits": (0, 0, 3280, 2464)},
        {"size": (1920, 1080), "bit_depth": 10, "fps": 47.57, "crop_limits": (680, 692, 1920, 1080)},
        {"size": (3280, 2464), "bit_depth": 10, "fps": 21.19, "crop_limits": (0, 0, 3280, 2464)},
    )
    camera_controls = frozenset({"FrameDurationLimits", "ExposureTime", "AnalogueGain", "AwbMode"})
    silent = False

    @staticmethod
    def global_camera_info():
        return [
            {"Model": "imx219", "Id": "/base/i2c/imx219@10"},
            {"Model": "C270", "Id": "/base/usb@0-1:1.0"},
        ]

    def __init__(self, number):
        type(self).last, self.held, self.waiting, self.closed = self, 0, False, False

    def create_video_configuration(self, **config):
        return config

    def configure(self, config):
        self.config = config

    def set_controls(self, controls):
        if set(controls) - self.camera_controls:
            raise RuntimeError("Control is not advertised by libcamera")
        self.controls = controls

    def start(self):
        self.started = True

    def capture_request(self, wait):
        if self.silent:
            self.waiting = True
            raise TimeoutError
        self.held += 1
        self.stamp = time.monotonic_ns() - 2_000_000
        return SimpleNamespace(
            get_metadata=lambda: {
                "SensorTimestamp": self.stamp,
                "ExposureTime": 8000,
                "FrameDuration": 33333,
            },
            make_array=lambda stream: np.zeros((*self.config[stream]["size"][::-1], 3), np.uint8),
            release=lambda: setattr(self, "held", self.held - 1),
        )

    def cancel_all_and_flush(self):
        self.waiting = False

    def close(self):
        assert not self.waiting, "the real one would hang behind the capture that timed out"
        self.closed = True


@pytest.fixture
def module(monkeypatch):
    module = type("Picamera2", (Module,), {})
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=module))
    return module


@given(
    waits=st.lists(st.floats(0, 0.5), min_size=1, max_size=30),
    stamp_kind=st.sampled_from(["exposure", "transfer", "wall", "none", "frozen", "ahead"]),
    delay=st.floats(0, 0.035),
)
def test_a_frames_span_holds_its_exposure_whatever_the_stamp_and_however_late_it_is_read(
    waits, stamp_kind, delay
):
    period, exposure, now = 1 / 30, 0.01, 500.0
    timer, queued, sent = ExposureTimer(2, now, delay=0.035), [now, now], -1
    for wait in waits:
        sent = max(sent + 1, int(queued.pop(0) / period) + 1)
        lit = sent * period - delay - exposure
        now = max(now + wait, (sent + 0.9) * period)
        queued.append(now)
        stamp = {
            "exposure": lit,
            "transfer": sent * period,
            "wall": 1.8e9,
            "none": 0,
            "frozen": 3,
            "ahead": now + 1,
        }
        earliest, latest = timer.span(stamp[stamp_kind], now, exposure, period)
        assert earliest <= lit + 1e-9
        assert lit + exposure + 0.9 * period <= latest + 1e-9 <= now + 2e-9


@linux
def test_a_usb_camera_is_set_in_the_order_that_v4l2_needs(bus):
    bus.plug(1)
    opened("usb:0", exposure_ms=8).close()
    (capture,) = bus.captures
    assert capture.backend == cv2.CAP_V4L2
    assert list(capture.controls)[:3] == [
        cv2.CAP_PROP_FOURCC,
        cv2.CAP_PROP_FRAME_WIDTH,
        cv2.CAP_PROP_FRAME_HEIGHT,
    ]
    assert (capture.controls[cv2.CAP_PROP_AUTO_EXPOSURE], capture.controls[cv2.CAP_PROP_EXPOSURE]) == (1, 80)
    assert capture.released


@linux
def test_a_usb_frame_carries_the_time_of_its_exposure_not_of_its_arrival(bus):
    bus.plug(1)
    camera = opened("USB:0", exposure_ms=8)
    stamp = time.monotonic()
    bus.stamp = lambda: stamp
    time.sleep(0.02)
    assert camera.read().earliest == pytest.approx(stamp - 0.008 - 0.035, abs=1e-6)


@linux
def test_a_camera_that_opens_but_cannot_stream_is_refused(bus):
    bus.plug(1)
    bus.streams = False
    with pytest.raises(CameraError, match=r"opens but sends no frames.*USB bus"):
        opened("usb:0")
    assert bus.captures[0].released


@linux
def test_a_control_that_the_camera_refuses_is_not_passed_over(bus):
    bus.plug(1)
    bus.refused = {cv2.CAP_PROP_FOCUS}
    with pytest.raises(CameraError, match="refuses its usb_focus"):
        opened("usb:0", usb_focus=200)


@linux
@pytest.mark.parametrize("device", ["usb:1", "/dev/video97", "pi:1", "webcam"])
def test_a_missing_camera_names_those_that_there_are(bus, module, device):
    node = bus.plug(1)
    (bus.folder / "platform-fe00b840.mailbox-video-index0").touch()
    assert [found.device for found in list_cameras()] == ["pi:0", str(node)]
    with pytest.raises(CameraError, match=r"There is no camera.*Cameras found: pi:0 \(imx219\), .*usb-0:1"):
        opened(device)


@linux
def test_an_unplugged_camera_is_reported_once_and_picked_up_again_but_never_its_neighbour(bus):
    mine, _ = bus.plug(1), bus.plug(2)
    shades, faults = set(), queue.Queue()
    with CameraFeed(
        partial(opened, "usb:0"), lambda each: shades.add(each.frame[0, 0, 0]), faults.put, 0.005
    ):
        mine.unlink()
        assert "Check its cable" in faults.get(timeout=10)
        time.sleep(0.05)
        bus.plug(1)
        assert faults.get(timeout=10) is None
    assert shades == {1}
    assert all(capture.released for capture in bus.captures)


def test_a_feed_outlives_a_fault_in_its_listener(tmp_path):
    cv2.imwrite(str(tmp_path / "deck.png"), np.zeros((480, 640, 3), np.uint8))
    divisors, faults = iter([0]), queue.Queue()
    with CameraFeed(partial(opened, tmp_path), lambda _: 1 / next(divisors, 1), faults.put, 0.005):
        assert "ZeroDivisionError" in faults.get(timeout=10)
        assert faults.get(timeout=10) is None


def test_a_small_frame_does_not_crop_a_pi_cameras_view(module):
    opened("pi:0", width=640, height=480)
    assert module.last.config["sensor"]["output_size"] == (1640, 1232)
    assert module.last.config["main"] == {"size": (640, 480), "format": "RGB888"}


def test_a_pi_frame_carries_its_exposure_and_gives_its_buffer_back(module):
    exposure = opened("pi:0").read()
    assert exposure.earliest == pytest.approx(module.last.stamp / 1e9 - 0.008, abs=1e-6)
    assert exposure.earliest < exposure.latest <= time.monotonic()
    assert module.last.held == 0


def test_a_focus_motor_is_fixed_on_the_plate(module):
    module.camera_controls |= {"AfMode", "LensPosition"}
    opened("pi:0", focus_mm=125, exposure_ms=8)
    assert module.last.controls.items() >= {"AfMode": 0, "LensPosition": 8, "ExposureTime": 8000}.items()


def test_a_pi_camera_with_a_loose_ribbon_is_closed_without_hanging(module):
    module.silent = True
    with pytest.raises(CameraError, match="ribbon cable"):
        opened("pi:0")
    assert module.last.closed


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (ModuleNotFoundError("No module named 'picamera2'"), "apt install python3-picamera2"),
        (ValueError("numpy.dtype size changed, may indicate binary incompatibility"), "numpy<2"),
    ],
)
def test_a_picamera2_that_will_not_load_says_how_to_mend_it(monkeypatch, fault, advice):
    def load(name, *rest, real=builtins.__import__, **named):
        if name == "picamera2":
            raise fault
        return real(name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", load)
    with pytest.raises(CameraError, match=advice):
        opened("pi:0")


def test_a_folder_plays_in_order_and_holds_its_last_frame(tmp_path):
    for name, shade in (("b.PNG", 20), ("a.png", 10)):
        cv2.imwrite(str(tmp_path / name), np.full((240, 320, 3), shade, np.uint8))
    (tmp_path / "notes.txt").write_text("not a frame")
    camera = opened(tmp_path, fps=120)
    assert [camera.read().frame[0, 0, 0] for _ in range(3)] == [10, 20, 20]


def test_files_that_are_not_images_are_refused(tmp_path):
    with pytest.raises(CameraError, match="holds no images"):
        opened(tmp_path)
    (tmp_path / "deck.jpg").write_text("not a frame")
    with pytest.raises(VisionError, match=r"deck\.jpg"):
        opened(tmp_path / "deck.jpg")


def test_an_exposure_longer_than_a_frame_is_refused():
    with pytest.raises(ValidationError, match="at most 33 at 30 fps"):
        CameraSettings(device="pi:0", exposure_ms=50)


def test_a_deck_cannot_be_shared_by_halves():
    assert CameraSettings(device="usb:0", view="above", half="left").half == "left"
    with pytest.raises(ValidationError, match="only a tray"):
        CameraSettings(device="usb:0", half="left")


def test_a_clip_is_read_on_its_own_time_and_played_with_its_last_frame_held(tmp_path):
    writer = cv2.VideoWriter(
        str(clip := tmp_path / "throw.AVI"), cv2.VideoWriter.fourcc(*"MJPG"), 50, (64, 48)
    )
    for shade in (0, 100, 200):
        writer.write(np.full((48, 64, 3), shade, np.uint8))
    writer.release()
    assert [each.earliest for each in read_clip(clip)] == pytest.approx([0, 0.02, 0.04])
    camera = opened(clip, fps=120)
    assert [round(camera.read().frame.mean() / 100) for _ in range(4)] == [0, 1, 2, 2]
    clip.write_text("not a clip")
    with pytest.raises(CameraError, match="not a clip"):
        opened(clip)
