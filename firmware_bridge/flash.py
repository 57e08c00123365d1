"""Puts the firmware and one cup's configuration on a Pico."""

import json
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from firmware_bridge.errors import BridgeError
from firmware_bridge.settings import KEY_BYTES, WIRELESS_PORT, CupId, Key, StrictSettings
from firmware_bridge.usb import pico_ports

PATIENCE_S = 60
_INSTALL = "A new Pico first needs MicroPython: hold BOOTSEL, plug it in, and copy its .uf2 file onto it."


def firmware_folder() -> Path:
    """Inside the package when it is installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / "firmware" if (package / "firmware").is_dir() else package.parent / "hardware/firmware"


def _on_the_header(pin: int) -> int:
    if pin not in (*range(23), 26, 27, 28):
        raise ValueError("a Pico's pins are GP0 to GP22 and GP26 to GP28")
    return pin


PicoPin = Annotated[int, AfterValidator(_on_the_header)]


class Wifi(StrictSettings):
    ssid: str = Field(min_length=1, max_length=32)
    password: SecretStr
    hub: str = Field(pattern=r"^[A-Za-z0-9.-]{1,253}$")
    port: int = Field(WIRELESS_PORT, ge=1, le=65535)
    key: Key = Field(default_factory=lambda: SecretStr(secrets.token_hex(KEY_BYTES)))

    @field_validator("password")
    @classmethod
    def _wpa_length(cls, password: SecretStr) -> SecretStr:
        if len(password) and not 8 <= len(password) <= 63:
            raise ValueError("a Wi-Fi password has 8 to 63 characters, or none on an open network")
        return password


class PicoConfig(StrictSettings):
    """What the firmware reads from cup.json."""

    id: CupId
    contact_pin: PicoPin = 2
    tilt_pin: PicoPin | None = 3
    lamp_pin: PicoPin = 4
    battery_pin: Literal[26, 27, 28] | None = None
    wifi: Wifi | None = None

    @model_validator(mode="after")
    def _pins_differ(self) -> Self:
        return self._with_different("contact_pin", "tilt_pin", "lamp_pin", "battery_pin")

    def for_the_cup(self) -> str:
        config = {"version": 1, **self.model_dump()}
        return json.dumps(config, default=SecretStr.get_secret_value, ensure_ascii=False)

    def for_the_hub(self) -> str:
        """This cup's part of the hub's settings."""
        keys: dict[str, str | int] = {"link": "usb", "id": self.id}
        if self.wifi:
            keys |= {"link": "wireless", "key": self.wifi.key.get_secret_value(), "port": self.wifi.port}
        return "\n".join(["[seat.cup]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())])


def only_pico() -> str:
    match pico_ports():
        case [port]:
            return port
        case []:
            raise BridgeError(f"No Pico is on USB. Plug it in with a lead that carries data. {_INSTALL}")
        case ports:
            raise BridgeError(f"There are Picos on {' and '.join(ports)}. Name one with --port.")


def flash(config: PicoConfig, port: str) -> None:
    """Replaces the firmware's files and cup.json, leaves any others, and restarts the Pico."""
    with tempfile.TemporaryDirectory() as folder:
        config_file = Path(folder, "cup.json")
        config_file.write_text(config.for_the_cup(), encoding="utf-8")
        files = [*sorted(firmware_folder().glob("*.py")), config_file]
        copies = [word for file in files for word in ("fs", "cp", str(file), f":{file.name}", "+")]
        check = ["exec", "import network; network.WLAN", "+"] if config.wifi else []
        steps = ["connect", f"port:{port}", "resume", *check, *copies, "reset"]
        try:
            done = subprocess.run(
                [sys.executable, "-m", "mpremote", *steps],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=PATIENCE_S,
            )
        except subprocess.TimeoutExpired:
            raise BridgeError(f"{port} does not answer. {_INSTALL}") from None
    if done.returncode:
        raise BridgeError(_explain(port, done.stdout + done.stderr))


def _explain(port: str, output: str) -> str:
    if "failed to access" in output:
        return (
            f"Cannot open {port}. Check that the Pico is plugged in there, stop any hub that is using it, "
            "and on Linux make sure that you are in the dialout group."
        )
    if "'network'" in output or "'WLAN'" in output:
        return f"The Pico on {port} has no Wi-Fi. Use a Pico W with its own MicroPython, or leave out --wifi."
    if "raw repl" in output:
        return f"{port} does not answer as MicroPython. {_INSTALL}"
    last_line = output.strip().rpartition("\n")[2]
    return f"Flashing {port} stopped part way ({last_line}). Plug the Pico in again, and repeat the command."
