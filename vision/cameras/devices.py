"""Opens the camera that a setting names, and lists those that there are."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import cv2

from vision.camera_settings import CameraSettings
from vision.cameras import pi, usb
from vision.cameras.backends import backend_for
from vision.cameras.camera import Camera, CameraError, Exposure, Found
from vision.cameras.clips import ClipCamera, is_clip
from vision.cameras.files import FileCamera
from vision.dice import Frame


@dataclass(frozen=True)
class _Unmirrored:
    camera: Camera

    def read(self) -> Exposure:
        exposure = self.camera.read()
        return replace(exposure, frame=cast(Frame, cv2.flip(exposure.frame, 1)))

    def close(self) -> None:
        self.camera.close()


def list_cameras() -> list[Found]:
    return pi.find() + usb.find()


def why_none(platform: str = sys.platform) -> str:
    """What to say when no camera is listed."""
    if platform == "linux":
        return "No camera was found. Plug one in."
    return "Cameras cannot be listed on this system. Name one: usb:0 is the first, and usb:1 the second."


def open_camera(settings: CameraSettings, platform: str = sys.platform) -> Camera:
    """Returns a camera that has already sent a frame."""
    try:
        camera = _open(settings, platform)
    except CameraError as fault:
        if platform != "linux":  # OpenCV cannot list cameras, and only Linux's devices can be read.
            raise
        present = ", ".join(f"{found.device} ({found.name})" for found in list_cameras())
        raise CameraError(f"{fault} Cameras found: {present or 'none'}.") from None
    except OSError as fault:
        raise CameraError(f"Cannot open {settings.device}: {fault.strerror}. Check that path.") from None
    return _Unmirrored(camera) if settings.mirrored else camera


def _open(settings: CameraSettings, platform: str) -> Camera:
    if numbered := re.fullmatch(r"(pi|usb) *: *([0-9]{1,2})", settings.device.strip().lower()):
        number = int(numbered[2])
        if numbered[1] == "pi":
            return pi.PiCamera(number, settings)
        source = usb.socket_of(number) if platform == "linux" else number
        return usb.UsbCamera(source, settings, backend_for(platform))
    path = Path(settings.device)
    if settings.device.startswith(("/dev/video", "/dev/v4l/")) or path.is_char_device():
        return usb.UsbCamera(settings.device, settings, backend_for(platform))
    if path.exists():
        return (ClipCamera if is_clip(path) else FileCamera)(path, settings.fps)
    raise CameraError(
        f"There is no camera or image called {settings.device!r}. Write pi:0, usb:0, or the path of either."
    )
