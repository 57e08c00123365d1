"""A cup's settings: how it is linked, and how its switches are read."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator

from firmware_bridge.errors import BridgeError
from firmware_bridge.events import Switch

WIRELESS_PORT = 7411
KEY_BYTES = 16


def _cup_id(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,23}", text.lower()):
        raise ValueError("a cup's id is up to 24 letters, digits, - and _, such as red")
    return text.lower()


def _hex_key(key: SecretStr) -> SecretStr:
    digits = key.get_secret_value().strip().lower()
    if len(digits) != 2 * KEY_BYTES or set(digits) - set("0123456789abcdef"):
        raise ValueError(f"the key is the {2 * KEY_BYTES} hex digits that `slamcup flash` printed")
    return SecretStr(digits)


CupId = Annotated[str, AfterValidator(_cup_id)]
Key = Annotated[SecretStr, AfterValidator(_hex_key)]
BcmPin = Annotated[int, Field(ge=2, le=27)]


def first_fault(faults: ValidationError) -> str:
    fault = faults.errors()[0]
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        message = "there is no such setting (docs/cups.md lists them)"
    return f"{fault['loc'][-1]}: {message}" if fault["loc"] else message


class StrictSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)

    @classmethod
    def checked(cls, /, **values: object) -> Self:
        """Builds it from what a user typed, or raises one message about the first fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as faults:
            raise BridgeError(first_fault(faults)) from None

    def _with_different(self, *names: str) -> Self:
        pins = [pin for name in names if (pin := getattr(self, name)) is not None]
        if len(set(pins)) < len(pins):
            raise ValueError(f"{', '.join(names[:-1])} and {names[-1]} must be different pins")
        return self


class GestureSettings(StrictSettings):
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

    def is_active(self, switch: Switch, closed: bool) -> bool:
        """Whether this level means that the rim is pressed, or the cup inverted."""
        when = self.contact_closed_when if switch is Switch.CONTACT else self.tilt_closed_when
        return closed == (when in ("pressed", "inverted"))

    def changed(self, changes: Iterable[str]) -> Self:
        """With changes as they are typed, such as "hold_ms=20"."""
        pairs = (change.lower().partition("=") for change in changes)
        return self.checked(**self.model_dump() | {name.strip(): value.strip() for name, _, value in pairs})


class _CupSettings(StrictSettings):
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
        return self._with_different("contact_pin", "tilt_pin", "lamp_pin")


SEAT_PINS = {
    "red": GpioSettings(contact_pin=17, tilt_pin=27, lamp_pin=22),
    "blue": GpioSettings(contact_pin=23, tilt_pin=24, lamp_pin=25),
}
"""Where the wiring diagrams put each seat on a Pi's header."""


class UsbSettings(_CupSettings):
    """A Pico on a USB lead. With no `port`, it is found by its greeting."""

    link: Literal["usb"] = "usb"
    id: CupId
    port: str | None = Field(None, min_length=1)


class WirelessSettings(_CupSettings):
    """A Pico W, which calls the hub at `listen` and `port` and proves that it holds the key."""

    link: Literal["wireless"] = "wireless"
    id: CupId
    key: Key
    listen: IPv4Address = IPv4Address("0.0.0.0")
    port: int = Field(WIRELESS_PORT, ge=1, le=65535)


CupSettings = Annotated[GpioSettings | UsbSettings | WirelessSettings, Field(discriminator="link")]
