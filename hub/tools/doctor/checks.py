"""Runs the checks that depend on the settings."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hub.errors import HubError
from hub.folders import default_path
from hub.settings import Settings, load
from hub.tools.doctor.findings import Finding, failure, guarded, noting
from hub.tools.doctor.network import Visit, bound, mosquitto, visit_table
from hub.tools.doctor.seats import battery, examine_seat, open_seats, strays
from hub.tools.doctor.trial import try_slam
from hub.tools.hardware_lock import STOP_THE_HUB, hub_is_running
from hub.tools.limits import ToolLimits
from hub.tools.machine import Machine
from hub.tools.open_hardware import OpenHardware
from rules.wire.public import SeatState

Tell = Callable[[str], None]


def check_rig(path: Path | None, tell: Tell | None, limits: ToolLimits) -> Iterator[Finding]:
    """With `tell`, each cup is tried by hand as well."""
    try:
        settings = load(path)
    except HubError as fault:
        advice = (
            "docs/settings.md lists every key. The table, cups and cameras are checked once this is mended."
        )
        yield Finding("settings", "mend", str(fault), advice)
        return
    yield _about(settings, path or default_path(), limits.machine)
    yield from guarded("mosquitto", mosquitto(settings))
    visit = Visit()
    with noting("broker", visit.findings):
        visit = asyncio.run(visit_table(settings, limits))
    yield from visit.findings
    if hub_is_running():
        yield from _from_afar(visit.seats, limits)
    else:
        yield from guarded("serial", strays(settings.seats))
        yield from _with_hardware(settings, tell, limits)


def _about(settings: Settings, path: Path, machine: Machine) -> Finding:
    if settings.seats:
        return Finding("settings", "ok", f"{path}, with {', '.join(seat.name for seat in settings.seats)}")
    advice = "Run `slamcup init` if cups or cameras are joined to this machine."
    if not machine.pi_model():
        advice += " `slamcup demo`, `play` and `table` need none."
    return Finding("settings", "note", "no seats", advice)


def _of_seat(name: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    return (replace(finding, seat=name) for finding in findings)


def _with_hardware(settings: Settings, tell: Tell | None, limits: ToolLimits) -> Iterator[Finding]:
    if not settings.seats:
        return
    with OpenHardware(limits) as hardware:
        all_examined = open_seats(hardware, settings.seats)
        # Every seat is checked before any cup is moved.
        at_rest = [list(examine_seat(hardware, examined)) for examined in all_examined]
        for examined, findings in zip(all_examined, at_rest, strict=True):
            yield from _of_seat(examined.seat.name, findings)
            if tell:
                yield from _of_seat(
                    examined.seat.name, guarded("slam", try_slam(examined, all_examined, tell, limits.slam_s))
                )


def _from_afar(seats: Sequence[SeatState], limits: ToolLimits) -> Iterator[Finding]:
    advice = f"They were left alone, and are checked in full only without it. {STOP_THE_HUB}"
    yield Finding("hub", "note", "a running hub holds the pins, ports and cameras", advice)
    if online := [seat for seat in seats if seat.online]:
        yield bound("hub clock", online[0].bound_ms, limits)
    else:
        advice = (
            "Mend any fault above, and read its log: `journalctl -u slamcup-hub@$USER`. If it was "
            "started with --name, --table or --broker, put those in the settings, for the doctor to see."
        )
        yield Finding("hub", "mend", "no referee hears it", advice)
    for seat in online:
        yield from _of_seat(seat.id.partition("/")[2], _as_reported(seat, limits))


def _as_reported(seat: SeatState, limits: ToolLimits) -> Iterator[Finding]:
    if seat.sensors:
        yield Finding("sensors", "ok", f"its hub says that these work: {', '.join(seat.sensors)}")
    for fault in seat.faults:
        yield failure("sensors", fault)
    if seat.cup_bound_ms is not None:
        yield bound("cup clock", seat.cup_bound_ms, limits, wireless=seat.link == "wireless")
    yield from battery(seat.battery)
