"""The announcer's settings."""

from pathlib import Path

from pydantic import Field

from rules.validation import Strict


class AnnouncerSettings(Strict):
    lines: Path | None = Field(None, description="A file of your own lines for the announcer.")
    say_as: dict[str, str] = Field(default_factory=dict, description="How to pronounce names.")
    music: Path | None = Field(None, description="A folder of music for the facedown.")
    voice: Path | None = Field(None, description="A Piper voice (.onnx), to speak on this machine.")
