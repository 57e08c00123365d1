"""Opens the Raspberry Pi's header through lgpio, the one backend that gives the kernel's edge times."""

import atexit
import contextlib
import importlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from gpiozero import Factory, GPIOZeroError

from firmware_bridge.errors import BridgeError

_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_INSTALL = (
    "On a Raspberry Pi, run `sudo apt install python3-lgpio` and make Slamcup's environment with "
    '--system-site-packages. On any other computer, use a cup with link = "usb".'
)


def open_header(chip: int | None = None, devices: Path = Path("/dev")) -> Factory:
    """The pin factory for the 40-pin header, or for /dev/gpiochip`chip`."""
    lgpio = _import_lgpio()
    if chip is None:
        chip = _find_header(lgpio, devices)
    try:
        return importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=chip)
    except (lgpio.error, GPIOZeroError, OSError) as fault:
        raise BridgeError(
            f"Cannot open /dev/gpiochip{chip} ({fault}). Check that this is a Raspberry Pi and that you "
            "are in the gpio group, and take `chip` out of the settings to have it found."
        ) from fault


def _import_lgpio() -> Any:
    if "lgpio" not in sys.modules:
        # The import makes a pipe in the working directory, which a service may not write to.
        folder = tempfile.mkdtemp(prefix="slamcup-lgpio-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        try:
            with contextlib.chdir(folder):
                importlib.import_module("lgpio")
        except ImportError as fault:
            raise BridgeError(f"A cup wired to GPIO needs lgpio, which is missing. {_INSTALL}") from fault
    lgpio = sys.modules["lgpio"]
    if not hasattr(lgpio, "gpiochip_open"):
        raise BridgeError(f"This lgpio is an empty placeholder from pip: uninstall it. {_INSTALL}")
    return lgpio


def _find_header(lgpio: Any, devices: Path) -> int:
    """Goes by label, since kernel updates renumber the chips."""
    numbers = sorted(int(path.name.removeprefix("gpiochip")) for path in devices.glob("gpiochip[0-9]*"))
    refused = False
    for number in numbers:
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            refused = True
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label in _HEADER_LABELS:
            return number
    if refused:
        raise BridgeError(
            "You may not open /dev/gpiochip*. Run `sudo usermod -aG gpio $USER`, then log in again."
        )
    raise BridgeError(
        "No Raspberry Pi header was found among /dev/gpiochip*. On a Pi, set `chip` to the number that "
        '`gpiodetect` shows for it. On any other computer, use a cup with link = "usb".'
    )
