"""How a camera is set. It stands apart from `vision.cameras`, so that settings load without OpenCV."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class CameraSettings(BaseModel):
    """The camera of one deck or tray."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    device: str = Field(min_length=1)
    """`pi:0`, `usb:0`, a path under /dev, a clip, or an image or a folder of images."""
    view: Literal["below", "above"] = "below"
    """A deck's camera looks from below, and a tray's from above."""
    half: Literal["left", "right"] | None = None
    """This seat's part of a tray that two seats share."""
    width: int = Field(640, ge=320, le=1920)
    height: int = Field(480, ge=240, le=1440)
    fps: float = Field(30, ge=10, le=120)
    exposure_ms: float | None = Field(None, ge=0.1, le=100)
    """Left out, the camera chooses."""
    gain: float | None = Field(None, ge=0, le=255)
    """A factor on a Pi camera, and the maker's own steps on a USB one."""
    focus_mm: float = Field(130, ge=50, le=500)
    """From lens to plate, for a Pi camera with a focus motor."""
    mirrored: bool = False
    """The picture comes reversed, from a selfie camera or by way of a mirror, and is turned back."""
    usb_focus: int | None = Field(None, ge=0, le=1023)
    """Fixes a USB camera's focus, in the maker's own steps."""
    usb_delay_ms: float = Field(35, ge=0, le=500)
    """The longest that a USB camera holds a picture before it starts to send it."""

    @model_validator(mode="after")
    def _only_a_tray_is_shared(self) -> Self:
        if self.half and self.view != "above":
            raise ValueError('only a tray can be shared: add view = "above", or take out half')
        return self

    @model_validator(mode="after")
    def _exposure_fits_a_frame(self) -> Self:
        if self.exposure_ms is not None and self.exposure_ms > 1000 / self.fps:
            raise ValueError(f"exposure_ms can be at most {1000 // self.fps:.0f} at {self.fps:g} fps")
        return self
