"""Checks each seat's cup and camera as they stand, with all of them running at once."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from firmware_bridge import BridgeError, GpioSettings, Switch, UsbSettings
from firmware_bridge.usb import greet, pico_ports
from hub.settings import SeatSettings
from hub.tools.doctor.findings import Finding, failure, guarded, judged, noting
from hub.tools.doctor.network import bound
from hub.tools.limits import ToolLimits
from hub.tools.open_hardware import LOOK_S, LiveCamera, LiveCup, OpenHardware, wait_for
from vision.aim import inspect_rig, inspect_tray, light_fault
from vision.cameras import list_cameras

_MOST_EDGES_AT_REST = 3
_LOW_BATTERY = 0.2
_WIRING = "Each switch goes from its pin to ground, and `slamcup init` learns its pin and polarity."


@dataclass(eq=False)
class ExaminedSeat:
    seat: SeatSettings
    cup: LiveCup | None = None
    camera: LiveCamera | None = None
    unopened: list[Finding] = field(default_factory=list)
    fps: float = 0.0
    edges_at_rest: Counter[Switch] = field(default_factory=Counter)


def strays(seats: Sequence[SeatSettings]) -> Iterator[Finding]:
    """What is plugged in. A seat's own check speaks for whatever it cannot reach."""
    ids = {seat.cup.id for seat in seats if isinstance(seat.cup, UsbSettings)}
    seen: set[str] = set()
    for port in pico_ports():
        try:
            named = greet(port)
        except BridgeError as fault:
            yield Finding("serial", "note", str(fault))
            continue
        if named in seen:
            yield Finding("serial", "mend", f"{port} is a second cup {named}", "Flash it with another id.")
        elif named in ids:
            yield Finding("serial", "ok", f"{port} is cup {named}")
        else:
            yield Finding("serial", "note", f"{port} is cup {named}, in no seat", "Run `slamcup init`.")
        seen.add(named)
    if not any(seat.camera for seat in seats) and (cameras := list_cameras()):
        names = ", ".join(f"{camera.device} ({camera.name})" for camera in cameras)
        yield Finding("cameras", "note", f"in no seat: {names}", "If one is a deck's, run `slamcup init`.")


def open_seats(hardware: OpenHardware, seats: Sequence[SeatSettings]) -> list[ExaminedSeat]:
    all_examined = [ExaminedSeat(seat) for seat in seats]
    for examined in all_examined:
        with noting("cup", examined.unopened):
            examined.cup = hardware.watch_cup(examined.seat.cup) if examined.seat.cup else None
        with noting("camera", examined.unopened):
            examined.camera = hardware.watch_camera(examined.seat.camera) if examined.seat.camera else None
    wait_for(
        lambda: all(each.cup.switches.works for each in all_examined if each.cup), hardware.limits.answer_s
    )
    wait_for(
        lambda: all(each.camera.frames_seen or each.camera.fault for each in all_examined if each.camera),
        LOOK_S,
    )
    began = time.monotonic()
    frames = {each: each.camera.frames_seen for each in all_examined if each.camera}
    time.sleep(hardware.limits.watch_s)
    for examined in all_examined:
        if examined.camera:
            examined.fps = (examined.camera.frames_seen - frames[examined]) / (time.monotonic() - began)
        if examined.cup:
            examined.edges_at_rest = examined.cup.edges.copy()
    return all_examined


def examine_seat(hardware: OpenHardware, examined: ExaminedSeat) -> Iterator[Finding]:
    yield from examined.unopened
    if examined.cup:
        yield from guarded("cup", _cup(examined, examined.cup, hardware.limits))
    if examined.camera:
        yield from guarded("camera", _camera(hardware, examined, examined.camera))


def battery(charge: float | None) -> Iterator[Finding]:
    if charge is not None:
        yield judged("battery", charge > _LOW_BATTERY, f"{charge:.0%}", "Charge it.")


def _cup(examined: ExaminedSeat, cup: LiveCup, limits: ToolLimits) -> Iterator[Finding]:
    settings = cup.settings
    if not cup.switches.works:
        yield failure("cup", cup.switches.fault or "It does not answer probes. Run `slamcup flash` on it.")
        return
    if isinstance(settings, GpioSettings):
        pins = {"contact": settings.contact_pin, "tilt": settings.tilt_pin, "lamp": settings.lamp_pin}
        yield Finding("pins", "ok", ", ".join(f"{part} on GPIO{pin}" for part, pin in pins.items() if pin))
    else:
        yield Finding("cup", "ok", f"{settings.id} answers ({settings.link})")
        yield bound("cup clock", cup.switches.bound_ms, limits, wireless=settings.link == "wireless")
        yield from battery(cup.switches.battery)
    yield from list(_switch_faults(examined, cup)) or [Finding("switches", "ok", _stance(cup))]


def _stance(cup: LiveCup) -> str:
    rim = "the contact is pressed" if cup.is_active(Switch.CONTACT) else "the contact is free"
    if Switch.TILT not in cup.closed:
        return rim
    return f"{rim}, and the cup is {'mouth down' if cup.is_active(Switch.TILT) else 'upright'}"


def _switch_faults(examined: ExaminedSeat, cup: LiveCup) -> Iterator[Finding]:
    for switch, edges in examined.edges_at_rest.items():
        if edges > _MOST_EDGES_AT_REST:
            advice = "If nobody touched the cup, look for a loose wire, or one that runs beside the LEDs'."
            yield Finding("switches", "mend", f"the {switch} moved {edges} times at rest", advice)
    on_deck = bool(examined.camera and examined.camera.sees_cup)
    pressed = cup.is_active(Switch.CONTACT)
    upright = Switch.TILT in cup.closed and not cup.is_active(Switch.TILT)
    if on_deck and not pressed:
        advice = f"If it is this seat's cup, its weight has to hold the contact shut. {_WIRING}"
        yield Finding("switches", "mend", "a cup is on the deck, but the contact is free", advice)
    elif pressed and upright:
        advice = f"Either the contact is stuck, or the tilt switch is dead or the other way up. {_WIRING}"
        yield Finding("switches", "mend", "the contact is pressed, but the cup reads upright", advice)
    elif pressed and examined.camera and examined.seat.deck and not on_deck:
        advice = "Unless the cup stands mouth down on the table, the contact is stuck or is another deck's."
        yield Finding("switches", "note", "the contact is pressed, but the deck shows no cup", advice)


def _camera(hardware: OpenHardware, examined: ExaminedSeat, camera: LiveCamera) -> Iterator[Finding]:
    if camera.fault or not (frames := list(camera.frames)):
        yield failure("camera", camera.fault or "It sends no frames. Check its cable.")
        return
    height, width = frames[-1].shape[:2]
    advice = (
        f"It should give {camera.settings.fps:g}. Turn the LEDs up or set exposure_ms = 8, since a camera "
        "slows down in poor light. Give each USB camera a bus of its own, and stop other programs."
    )
    found = f"{width}×{height} at {examined.fps:.0f} frames a second, from {camera.settings.device}"
    yield judged("camera", examined.fps >= hardware.limits.least_of_fps * camera.settings.fps, found, advice)
    if examined.seat.tray:
        for check in inspect_tray(frames, hardware.reader).checks:
            yield Finding(check.name, "ok" if check.passed else "note", check.measured, check.advice)
    elif camera.sees_cup:
        for check in inspect_rig(frames, hardware.reader, examined.seat.cup_mm).checks:
            yield judged(check.name, check.passed, check.measured, check.advice)
    elif fault := light_fault(frames[-1]):
        yield failure("light", fault)
    else:
        advice = "To check its view, focus and light, stand the cup over two dice on the middle of the deck."
        yield Finding("deck", "note", "no cup seen", advice)
