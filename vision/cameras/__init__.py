"""Where frames come from: USB cameras, Pi cameras and image files."""

from vision.camera_settings import CameraSettings
from vision.cameras.camera import Camera, CameraError, Exposure, Found
from vision.cameras.devices import list_cameras, open_camera
from vision.cameras.feed import CameraFeed

__all__ = [
    "Camera",
    "CameraError",
    "CameraFeed",
    "CameraSettings",
    "Exposure",
    "Found",
    "list_cameras",
    "open_camera",
]
