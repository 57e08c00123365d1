"""A camera that looks down at a table: frames in, throws at rest out."""

from vision.tray.every_throw import FoundThrow, every_throw
from vision.tray.tracker import PictureReader
from vision.tray.tray import Half, Tray, TrayReport, TrayThrow, WantedThrow, advice

__all__ = [
    "FoundThrow",
    "Half",
    "PictureReader",
    "Tray",
    "TrayReport",
    "TrayThrow",
    "WantedThrow",
    "advice",
    "every_throw",
]
