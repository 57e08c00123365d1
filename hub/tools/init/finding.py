"""Opens whatever may belong to a seat."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from firmware_bridge import BridgeError, GpioSettings, UsbSettings, WirelessSettings
from firmware_bridge.usb import greet, pico_ports
from hub.settings import SeatSettings
from hub.tools.open_hardware import LOOK_S, LiveCamera, LiveCup, OpenHardware, wait_for
from vision.cameras import CameraError, CameraSettings, list_cameras, usb
from vision.errors import VisionError

# Claiming a pin of I2C, SPI, I2S or the UART would cut off whatever uses it. 22 and 25 are the lamps'.
FREE_PINS = (4, 5, 6, 12, 13, 16, 17, 23, 24, 26, 27)


@dataclass(frozen=True)
class Hints:
    """What the user knows of, and a search would miss."""

    pins: Sequence[int] = ()
    cameras: Sequence[str] = ()
    wireless: Sequence[WirelessSettings] = ()


@dataclass
class Finds:
    pins: dict[int, LiveCup] = field(default_factory=dict)
    """Each pin is opened as a cup's contact, until its part is known."""
    picos: list[LiveCup] = field(default_factory=list)
    decks: list[LiveCamera] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)


def find(hardware: OpenHardware, seats: Sequence[SeatSettings], hints: Hints) -> Finds:
    finds = Finds()
    _find_pins(
        hardware, finds, [seat.cup for seat in seats if isinstance(seat.cup, GpioSettings)], hints.pins
    )
    known = [seat.cup for seat in seats if isinstance(seat.cup, UsbSettings | WirelessSettings)]
    _find_picos(hardware, finds, [*known, *hints.wireless])
    named = [CameraSettings(device=device) for device in hints.cameras if device]
    _find_decks(hardware, finds, [*(seat.camera for seat in seats if seat.camera), *named])
    wait_for(lambda: all(cup.switches.works for cup in finds.picos), hardware.limits.answer_s)
    wait_for(lambda: all(deck.observed or deck.fault for deck in finds.decks), LOOK_S)
    finds.troubles += [cup.switches.fault for cup in finds.picos if cup.switches.fault]
    return finds


def _find_pins(
    hardware: OpenHardware, finds: Finds, known: Sequence[GpioSettings], named: Sequence[int]
) -> None:
    wanted = {*named, *(pin for cup in known for pin in (cup.contact_pin, cup.tilt_pin) if pin)}
    lamps = {cup.lamp_pin for cup in known}
    chip = next((cup.chip for cup in known), None)
    faults = {}
    for pin in sorted(wanted | (set(FREE_PINS) - lamps)):
        settings = GpioSettings.checked(contact_pin=pin, chip=chip)
        try:
            finds.pins[pin] = hardware.watch_cup(settings)
        except BridgeError as fault:
            faults[pin] = str(fault)
    # A laptop has no header, and a Pi's spare pins may have other work.
    matter = faults if hardware.limits.machine.pi_model() and not finds.pins else wanted & faults.keys()
    finds.troubles += dict.fromkeys(faults[pin] for pin in sorted(matter))


def _find_picos(
    hardware: OpenHardware, finds: Finds, known: Sequence[UsbSettings | WirelessSettings]
) -> None:
    cups = {cup.id: cup for cup in known}
    ports: dict[str, str] = {}
    for port in pico_ports():
        try:
            cup = UsbSettings.checked(id=greet(port))
        except BridgeError as fault:
            finds.troubles.append(str(fault))
            continue
        if ports.setdefault(cup.id, port) != port:
            finds.troubles.append(f"{port} is a second cup called {cup.id}: run `slamcup flash` on it.")
        elif not isinstance(cups.get(cup.id), UsbSettings):  # A wireless one has been flashed for USB since.
            cups[cup.id] = cup
    for each in cups.values():
        try:
            finds.picos.append(hardware.watch_cup(each))
        except BridgeError as fault:
            finds.troubles.append(str(fault))


def _find_decks(hardware: OpenHardware, finds: Finds, known: Sequence[CameraSettings]) -> None:
    cameras: dict[str, CameraSettings] = {}
    for camera in [*known, *(CameraSettings(device=found.device) for found in list_cameras())]:
        cameras.setdefault(_same_for_every_name(camera.device), camera)
    if not cameras and hardware.limits.machine.pi_model():  # Opening it says why no module is listed.
        cameras["pi:0"] = CameraSettings(device="pi:0")
    for camera in (camera for camera in cameras.values() if camera.view == "below"):
        try:
            finds.decks.append(hardware.watch_camera(camera))
        except VisionError as fault:
            finds.troubles.append(str(fault))


def _same_for_every_name(device: str) -> str:
    plain = device.lower().replace(" ", "")
    if sys.platform == "linux" and re.fullmatch(r"usb:[0-9]{1,2}", plain):
        with suppress(CameraError):
            device = usb.socket_of(int(plain[4:]))
    if not Path(device).is_absolute():
        return plain
    return str(Path(device).resolve())
