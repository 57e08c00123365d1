"""Opens the camera that a setting names, and lists those that there are."""

import re
import sys
from pathlib import Path

from vision.cameras import pi, usb
from vision.cameras.camera import Camera, CameraError, CameraSettings, Found
from vision.cameras.files import FileCamera


def list_cameras() -> list[Found]:
    return pi.find() + usb.find()


def open_camera(settings: CameraSettings) -> Camera:
    """Returns a camera that has already sent a frame."""
    try:
        return _open(settings)
    except CameraError as fault:
        present = ", ".join(f"{found.device} ({found.name})" for found in list_cameras())
        raise CameraError(f"{fault} Cameras found: {present or 'none'}.") from None
    except OSError as fault:
        raise CameraError(f"Cannot open {settings.device}: {fault.strerror}. Check that path.") from None


def _open(settings: CameraSettings) -> Camera:
    if numbered := re.fullmatch(r"(pi|usb) *: *([0-9]{1,2})", settings.device.strip().lower()):
        number = int(numbered[2])
        if numbered[1] == "pi":
            return pi.PiCamera(number, settings)
        return usb.UsbCamera(usb.socket_of(number) if sys.platform == "linux" else number, settings)
    path = Path(settings.device)
    if settings.device.startswith(("/dev/video", "/dev/v4l/")) or path.is_char_device():
        return usb.UsbCamera(settings.device, settings)
    if path.exists():
        return FileCamera(path, settings.fps)
    raise CameraError(
        f"There is no camera or image called {settings.device!r}. Write pi:0, usb:0, or the path of either."
    )
