"""Puts the firmware and one cup's configuration on a Pico."""

import contextlib
import json
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from firmware_bridge.errors import BridgeError
from firmware_bridge.pico import Channel, challenge_and_talk
from firmware_bridge.settings import KEY_BYTES, WIRELESS_PORT, CupId, Key, StrictSettings
from firmware_bridge.timing import LinkTiming
from firmware_bridge.usb import open_port

PATIENCE_S = 60
_INSTALL = "A new Pico first needs MicroPython: hold BOOTSEL, plug it in, and copy its .uf2 file onto it."
_GREETING = LinkTiming(greeting_s=7)  # The firmware must compile, and the radio start.
# A running cup's watchdog cannot be stopped. Setting it again gives the next step its full time, and it
# restarts a Pico that we leave half way.
_WIND_WATCHDOG = "import machine; machine.WDT(timeout=8000)"
# It waits for our first line, since what a Pico prints while its port is closed can be lost.
_END_OF_ERROR = "End of the error."
_TRIAL = f"""
import machine, sys, time
while sys.stdin.buffer.read(1) != b"\\n":
    pass
try:
    sys.modules.clear()
    import cup
    cup.run(trial=True)
except Exception as fault:
    sys.print_exception(fault)
    print("{_END_OF_ERROR}")
time.sleep_ms(200)
machine.reset()
"""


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


def only_pico(ports: list[str]) -> str:
    match ports:
        case [port]:
            return port
        case []:
            raise BridgeError(f"No Pico is on USB. Plug it in with a lead that carries data. {_INSTALL}")
        case ports:
            raise BridgeError(f"There are Picos on {' and '.join(ports)}. Name one with --port.")


def flash(config: PicoConfig, port: str, firmware: Path | None = None) -> None:
    """Replaces the firmware's files and cup.json, hears the firmware greet us, and restarts the Pico."""
    with tempfile.TemporaryDirectory() as folder:
        config_file = Path(folder, "cup.json")
        config_file.write_text(config.for_the_cup(), encoding="utf-8")
        steps = ["exec", "import network; network.WLAN", "+"] if config.wifi else []
        for file in [*sorted((firmware or firmware_folder()).glob("*.py")), config_file]:
            steps += ["exec", _WIND_WATCHDOG, "+", "fs", "cp", str(file), f":{file.name}", "+"]
        done = _mpremote(port, *steps, "exec", "--no-follow", _WIND_WATCHDOG + _TRIAL)
    if done.returncode:
        if "Traceback" in done.stdout:  # The Pico is at its prompt, and may have been a working cup.
            _mpremote(port, "reset")
        raise BridgeError(_explain(port, done.stdout))
    _await_greeting(config, port)


def _mpremote(port: str, *steps: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [sys.executable, "-m", "mpremote", "connect", f"port:{port}", "resume", *steps],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=PATIENCE_S,
        )
    except subprocess.TimeoutExpired:
        raise BridgeError(f"{port} does not answer. {_INSTALL}") from None


class _Transcript:
    """A channel that keeps all that the Pico prints."""

    def __init__(self, channel: Channel) -> None:
        self.text = ""
        self._channel = channel

    def read(self) -> bytes:
        data = self._channel.read()
        self.text += data.decode(errors="replace")
        return data

    def write(self, data: bytes) -> None:
        self._channel.write(data)


def _await_greeting(config: PicoConfig, port: str) -> None:
    with contextlib.closing(open_port(port)) as channel:
        heard = _Transcript(channel)
        if challenge_and_talk(heard, {}, lambda: _END_OF_ERROR not in heard.text, _GREETING) == config.id:
            return
    _, found, error = heard.text.partition(_END_OF_ERROR)[0].partition("Traceback")
    said = "It said:\n" + "\n".join((found + error).splitlines()) if found else "It gave no reason."
    raise BridgeError(
        f"The firmware is on {port}, but did not start. Put the newest MicroPython for that very board "
        f"on it, and flash it again. {said}"
    )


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
