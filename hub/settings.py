"""The one settings file. Each package owns its part's model, and this module joins them."""

import os
import re
import socket
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from firmware_bridge.settings import CupSettings, GpioSettings
from hub.errors import HubError
from hub.folders import default_path
from hub.network_settings import NetworkSettings
from rules.errors import RulesError
from rules.files.reading import load_toml, tidy_keys
from rules.outputs.webhooks.settings import MOST_WEBHOOKS, Webhook
from rules.referee.settings import RefereeSettings
from rules.validation import Model, Strict, explain
from rules.web.settings import WebSettings
from rules.wire.connection import Broker
from rules.wire.seats import MAX_SEATS_ON_HUB
from rules.wire.topics import SLUG
from vision.camera_settings import CameraSettings

MAX_FILE_BYTES = 100_000
MAX_TABLES = 200  # In one process.


def slug(name: str) -> str:
    """A name as it stands in topics, where letter case would otherwise split one table in two."""
    if not re.fullmatch(SLUG, name := name.strip().lower()):
        raise ValueError("use up to 32 letters (a to z), digits, - and _, starting with a letter or digit")
    return name


def _host_name() -> str:
    name = re.sub(r"[^a-z0-9]+", "-", socket.gethostname().split(".")[0].lower()).strip("-")[:32]
    # Every new Pi has the same host name, and the referee would take two of them for one.
    return f"pi-{uuid.getnode() % 0x10000:04x}" if name in ("", "raspberrypi") else name


class SeatSettings(Strict):
    """A `[[seat]]` section: a cup, a camera, or both."""

    name: str
    cup: CupSettings | None = None
    camera: CameraSettings | None = None
    vouch_ms: float = Field(300, ge=50, le=1000, description="How soon the camera must see a slammed cup.")
    cup_mm: float = Field(80, ge=40, le=150, description="The width of the cup's mouth, for aiming.")
    trust_standard_dice: bool = Field(False, description="Skip the check of a new player's first throw.")

    _slug = field_validator("name")(slug)

    @field_validator("cup", mode="before")
    @classmethod
    def _wired_unless_it_says(cls, cup: Any) -> Any:
        return {"link": "gpio"} | cup if isinstance(cup, dict) else cup

    @model_validator(mode="after")
    def _has_a_sensor(self) -> Self:
        if self.cup is None and self.camera is None:
            raise ValueError("give it a [seat.cup], a [seat.camera] or both")
        return self

    @property
    def deck(self) -> CameraSettings | None:
        return self.camera if self.camera and self.camera.view == "below" else None

    @property
    def tray(self) -> CameraSettings | None:
        return self.camera if self.camera and self.camera.view == "above" else None

    def claims(self) -> Iterator[str]:
        """What no other seat can share."""
        yield f"the name {self.name}"
        if isinstance(self.cup, GpioSettings):
            pins = (self.cup.contact_pin, self.cup.tilt_pin, self.cup.lamp_pin)
            yield from (f"pin {pin}" for pin in pins if pin is not None)
        elif self.cup:
            yield f"the cup {self.cup.id}"
        if self.deck:
            yield f"the camera {self.deck.device}"


class Settings(Strict):
    """The whole file. A table and a hub each read the parts that concern them."""

    table: str = "saloon"
    tables: tuple[str, ...] = Field((), max_length=MAX_TABLES)  # To host, in place of `table`.
    hub: str = Field(default_factory=_host_name)
    broker: Broker | None = None  # With none, `slamcup table` starts its own, and a hub uses its pairing.
    network: NetworkSettings = NetworkSettings()
    referee: RefereeSettings = RefereeSettings()
    board: WebSettings = WebSettings()
    seats: tuple[SeatSettings, ...] = Field((), alias="seat", max_length=MAX_SEATS_ON_HUB)
    webhooks: tuple[Webhook, ...] = Field((), alias="webhook", max_length=MOST_WEBHOOKS)

    _slug = field_validator("table", "hub")(slug)

    @field_validator("tables")
    @classmethod
    def _each_table_once(cls, tables: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(slug, tables)))

    @field_validator("seats", "webhooks", mode="before")
    @classmethod
    def _one_section_is_a_list(cls, sections: Any) -> Any:
        return [sections] if isinstance(sections, dict) else sections

    @model_validator(mode="after")
    def _seats_share_nothing(self) -> Self:
        for claim, count in Counter(claim for seat in self.seats for claim in seat.claims()).items():
            if count > 1:
                raise ValueError(f"two seats use {claim}; give each its own")
        return self

    @model_validator(mode="after")
    def _a_shared_tray_is_halved(self) -> Self:
        for tray in filter(None, (seat.tray for seat in self.seats)):
            users = [seat.camera for seat in self.seats if seat.camera and seat.camera.device == tray.device]
            halves = {tray.model_copy(update={"half": half}) for half in ("left", "right")}
            if len(users) > 1 and (len(users) > 2 or set(users) != halves):
                raise ValueError(
                    f'two seats can share the camera {tray.device} if one has half = "left" and the other '
                    'half = "right", and their other camera settings are the same'
                )
        return self


def load(path: Path | None = None, **given: Any) -> Settings:
    """Reads the file, or the default one if it exists. What is `given`, unless None, takes a key's place."""
    if path is None and default_path().exists():
        path = default_path()
    keys = read_keys(path) if path else {}
    settings = _check(keys, str(path))
    options = {key: value for key, value in given.items() if value is not None}
    if isinstance(url := options.get("broker"), str):
        # A login is for the broker beside which it is written, and goes to no other.
        options["broker"] = (
            settings.broker if settings.broker and settings.broker.url == url else {"url": url}
        )
    if options:
        settings = _check(keys | options, "On the command line")
    if settings.broker:
        username, password = (os.environ.get(f"SLAMCUP_BROKER_{key}") for key in ("USERNAME", "PASSWORD"))
        broker = overridden(settings.broker, username=username or None, password=password or None)
        settings = overridden(settings, broker=broker)
    return _anchored(settings, path.resolve().parent) if path else settings


def overridden(model: Model, **options: object) -> Model:
    """With those of a command's options that were given."""
    return model.model_copy(update={key: value for key, value in options.items() if value is not None})


def named_seat(seats: Sequence[SeatSettings], name: str | None) -> SeatSettings:
    """The name may be left out where there is only one."""
    named = [seat for seat in seats if name is None or seat.name == name.lower()]
    if len(named) != 1:
        raise HubError(f"Say which seat: {' or '.join(f'--seat {seat.name}' for seat in seats)}.")
    return named[0]


def _anchored(model: Model, folder: Path) -> Model:
    """Paths start from the file's own folder, since a service runs from some other."""
    changes: dict[str, Any] = {}
    for key in model.model_fields_set:
        if isinstance(value := getattr(model, key), Path):
            changes[key] = folder / value.expanduser()
        elif isinstance(value, BaseModel):
            changes[key] = _anchored(value, folder)
    return model.model_copy(update=changes)


def read_keys(path: Path) -> dict[str, Any]:
    try:
        keys: dict[str, Any] = tidied(load_toml(path, MAX_FILE_BYTES, secret=True), str(path))
    except RulesError as fault:
        raise HubError(str(fault) if path.exists() else f"{fault} `slamcup init` writes one.") from None
    return keys


def tidied(value: Any, source: str) -> Any:
    """Whatever case its keys were typed in. Those of `say_as` are people's names, and stay as they are."""
    if isinstance(value, list):
        return [tidied(item, source) for item in value]
    if isinstance(value, dict):
        return {
            key: it if key == "say_as" else tidied(it, source) for key, it in tidy_keys(value, source).items()
        }
    return value


def _check(keys: dict[str, Any], source: str) -> Settings:
    try:
        return Settings.model_validate(keys)
    except ValidationError as fault:
        raise HubError(f"{source}: {explain(fault)}") from None
