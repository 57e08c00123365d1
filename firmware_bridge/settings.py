"""A cup's settings: how it is linked, and how its switches are read."""

from ipaddress import IPv4Address
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

WIRELESS_PORT = 7411
CUP_ID = r"^[a-z0-9][a-z0-9_-]{0,23}$"
KEY_BYTES = 16

CupId = Annotated[str, Field(pattern=CUP_ID)]
BcmPin = Annotated[int, Field(ge=2, le=27)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)


class GestureSettings(_Settings):
    """Polarities and windows. docs/cups.md says when to change each."""

    contact_closed_when: Literal["pressed", "released"] = "pressed"
    tilt_closed_when: Literal["inverted", "upright"] = "inverted"
    hold_ms: float = Field(30, ge=5, le=200)
    inverted_ms: float = Field(12, ge=1, le=200)
    bounce_ms: float = Field(30, ge=1, le=100)
    settle_ms: float = Field(150, ge=10, le=500)
    lift_ms: float = Field(120, ge=10, le=2000)
    upright_ms: float = Field(100, ge=10, le=2000)
    swing_ms: float = Field(20, ge=0.01, le=200)
    rattle_swings: int = Field(3, ge=1, le=50)
    rattle_ms: float = Field(1200, ge=100, le=10_000)

    @model_validator(mode="after")
    def _a_slam_is_possible(self) -> Self:
        if self.settle_ms <= max(self.hold_ms, self.inverted_ms):
            raise ValueError("settle_ms must be longer than hold_ms and inverted_ms, or no slam can count")
        if self.lift_ms < self.bounce_ms:
            raise ValueError("lift_ms must be at least bounce_ms, or a bounce counts as a lift")
        return self


class _CupSettings(_Settings):
    gestures: GestureSettings = GestureSettings()


class GpioSettings(_CupSettings):
    """Switches wired between the Pi's header and ground. Pins have their BCM numbers."""

    link: Literal["gpio"] = "gpio"
    contact_pin: BcmPin
    tilt_pin: BcmPin | None = None
    lamp_pin: BcmPin | None = None
    chip: int | None = Field(None, ge=0, le=255)

    @model_validator(mode="after")
    def _pins_differ(self) -> Self:
        pins = [pin for pin in (self.contact_pin, self.tilt_pin, self.lamp_pin) if pin is not None]
        if len(set(pins)) < len(pins):
            raise ValueError("contact_pin, tilt_pin and lamp_pin must be different pins")
        return self


class UsbSettings(_CupSettings):
    """A Pico on a USB lead. With no `port`, it is found by its greeting."""

    link: Literal["usb"] = "usb"
    id: CupId
    port: str | None = Field(None, min_length=1)


class WirelessSettings(_CupSettings):
    """A Pico W, which calls the hub at `listen` and `port` and proves that it holds the key."""

    link: Literal["wireless"] = "wireless"
    id: CupId
    key: SecretStr
    listen: IPv4Address = IPv4Address("0.0.0.0")
    port: int = Field(WIRELESS_PORT, ge=1, le=65535)

    @field_validator("key")
    @classmethod
    def _key_is_hex(cls, key: SecretStr) -> SecretStr:
        digits = key.get_secret_value().lower()
        if len(digits) != 2 * KEY_BYTES or set(digits) - set("0123456789abcdef"):
            raise ValueError(f"the key is the {2 * KEY_BYTES} hex digits that `slamcup flash` printed")
        return SecretStr(digits)


CupSettings = Annotated[GpioSettings | UsbSettings | WirelessSettings, Field(discriminator="link")]
