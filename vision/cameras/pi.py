"""A Raspberry Pi camera module, through picamera2."""

import time
from typing import Any

from vision.camera_settings import CameraSettings
from vision.cameras.camera import CameraError, Exposure, Found
from vision.cameras.timing import ExposureTimer

_BUFFERS = 4
_PATIENCE = 2.0
_MANUAL_FOCUS, _DAYLIGHT = 0, 5  # libcamera's AfModeManual and AwbDaylight.


def _library() -> Any:
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as fault:
        # Bookworm's simplejpeg, built for numpy 1, raises either of these under numpy 2.
        if "numpy" in str(fault).lower():
            raise CameraError(
                "picamera2 cannot load with this numpy. In Slamcup's environment, run "
                "`pip install 'numpy<2' 'opencv-python-headless<4.12'`."
            ) from None
        raise CameraError(
            "A Pi camera needs picamera2. Run `sudo apt install python3-picamera2`, and make "
            "Slamcup's environment with --system-site-packages."
        ) from None
    return Picamera2


def find() -> list[Found]:
    try:
        return _modules(_library())
    except CameraError:
        return []


def _modules(library: Any) -> list[Found]:
    """libcamera lists USB cameras too, after the modules."""
    cameras = enumerate(library.global_camera_info())
    return [Found(f"pi:{number}", info["Model"]) for number, info in cameras if "/usb" not in info["Id"]]


class PiCamera:
    """An open camera module, which gives frames with their times."""

    def __init__(self, number: int, settings: CameraSettings) -> None:
        self._name = settings.device
        library = _library()
        if number >= len(_modules(library)):
            raise CameraError(
                f"There is no camera {self._name}. Switch the Pi off and reseat its ribbon cable."
            )
        busy = CameraError(f"Camera {self._name} would not start. Close any other program that uses it.")
        try:
            self._camera = library(number)
        except RuntimeError:
            raise busy from None
        try:
            self._start(settings)
            self.read()
        except (RuntimeError, OSError, CameraError) as fault:
            self.close()
            raise (fault if isinstance(fault, CameraError) else busy) from None

    def _start(self, settings: CameraSettings) -> None:
        camera = self._camera
        mode = _widest_mode(camera.sensor_modes, settings.fps)
        camera.configure(
            camera.create_video_configuration(
                main={"size": (settings.width, settings.height), "format": "RGB888"},  # Bytes are B, G, R.
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=_BUFFERS,
            )
        )
        period_us = round(1e6 / settings.fps)
        wanted = {
            "FrameDurationLimits": (period_us, period_us),
            "ExposureTime": settings.exposure_ms and round(settings.exposure_ms * 1000),
            "AnalogueGain": settings.gain,
            "AwbMode": _DAYLIGHT,  # A learnt colour must not shift with the cup's.
            "AfMode": _MANUAL_FOCUS,
            "LensPosition": 1000 / settings.focus_mm,
        }
        # picamera2 raises on a control that the module lacks, such as a focus motor.
        camera.set_controls(
            {
                name: value
                for name, value in wanted.items()
                if value is not None and name in camera.camera_controls
            }
        )
        self._timer = ExposureTimer(_BUFFERS, time.perf_counter())
        camera.start()

    def read(self) -> Exposure:
        try:
            request = self._camera.capture_request(wait=_PATIENCE)
        except TimeoutError:
            raise CameraError(f"Camera {self._name} sends no frames. Check its ribbon cable.") from None
        try:
            arrived = time.perf_counter()
            about = request.get_metadata()
            span = self._timer.span(
                about["SensorTimestamp"] / 1e9,
                arrived,
                about["ExposureTime"] / 1e6,
                about["FrameDuration"] / 1e6,
            )
            return Exposure(request.make_array("main"), *span)
        finally:
            request.release()

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # A capture that timed out would block the stop for ever.
        self._camera.close()


def _widest_mode(modes: list[dict[str, Any]], fps: float) -> dict[str, Any]:
    """Left to itself, picamera2 serves a small frame from a mode that crops the view."""

    def merit(mode: dict[str, Any]) -> tuple[int, float, int, int]:
        *_, width, height = mode["crop_limits"]
        return width * height, min(mode["fps"], fps), -mode["size"][0], mode["bit_depth"]

    return max(modes, key=merit)
