"""Leads the maker through matching each cup to its deck."""

import time
from pathlib import Path

import typer

from firmware_bridge import GpioSettings
from firmware_bridge.settings import SEAT_PINS
from hub.errors import HubError
from hub.settings import SeatSettings, load, read_keys, slug
from hub.tools.hardware_lock import refuse_beside_a_hub
from hub.tools.init.finding import Finds, Hints, find
from hub.tools.init.matching import MuddleError, Pose, SeatMatch, match
from hub.tools.init.writing import Keys, overlaid, refuse_if_unwritable, seats_in, write_seats
from hub.tools.limits import ToolLimits
from hub.tools.open_hardware import OpenHardware, wait_for
from hub.tools.prompts import ask, have_done, say, wrap
from rules.wire.seats import MAX_SEATS_ON_HUB

COLOURS = (*SEAT_PINS, "green", "yellow", "white", "black", "orange", "purple")


def set_up(path: Path, hints: Hints, limits: ToolLimits) -> None:
    """Nothing is written until every seat has been matched."""
    refuse_beside_a_hub()
    refuse_if_unwritable(path)
    known = load(path).seats if path.exists() else ()
    old = {slug(seat["name"]): seat for seat in seats_in(read_keys(path))} if known else {}
    say("Looking for cups and cameras...")
    with OpenHardware(limits) as hardware:
        finds = find(hardware, known, hints)
        _tell(finds)
        new = _match_seats(finds, old, limits)
    if not new:
        raise HubError("No seat was matched, so nothing was written.")
    backup = write_seats(path, _all_seats(old, new))
    say()
    say(f"The seats are in {path}." + (f" Its former text is in {backup.name}." if backup else ""))
    say("Next, stand each cup over two dice on its deck, and run `slamcup doctor`.")


def _tell(finds: Finds) -> None:
    cups = [cup.settings for cup in finds.picos if cup.switches.works]
    found = {
        "Pins": [str(pin) for pin in finds.pins],
        "Cups": [f"{cup.id} ({cup.link})" for cup in cups if not isinstance(cup, GpioSettings)],
        "Cameras": [deck.settings.device for deck in finds.decks],
    }
    for heading, names in found.items():
        typer.echo(wrap(", ".join(names) or "none", 11, f"  {heading}:".ljust(11)))
    for trouble in finds.troubles:
        say(trouble, 2)
    if not (finds.pins or finds.picos or finds.decks):
        raise HubError(
            "Found no pins, cups or cameras. Plug them in, or name them with --wireless or --camera. "
            "To play with no hardware, run `slamcup play`."
        )


def _match_seats(finds: Finds, old: dict[str, Keys], limits: ToolLimits) -> dict[str, Keys]:
    seats: dict[str, Keys] = {}
    while len(seats) < MAX_SEATS_ON_HUB and (finds.pins or finds.picos or finds.decks):
        say()
        more_likely = bool(finds.picos or finds.decks) or len(seats) < len(SEAT_PINS)
        if not typer.confirm(f"Match {'another' if seats else 'a'} seat?", more_likely):
            break
        try:
            found = _watch_a_slam(finds, limits)
        except MuddleError as muddle:
            say(str(muddle), 2)
            continue
        say(_describe(found), 2)
        if typer.confirm("  Is that right?", True):
            name = _ask_name(found, old, seats)
            seats[name] = _seat(name, found, old, seats)
            _set_aside(finds, found, seats[name])
    return seats


def _watch_a_slam(finds: Finds, limits: ToolLimits) -> SeatMatch:
    def pose(order: str) -> Pose:
        have_done(order)
        steady = time.monotonic() + limits.steady_s
        cups = [cup for cup in (*finds.pins.values(), *finds.picos) if cup.switches.works]
        time.sleep(limits.steady_s)
        wait_for(lambda: all(cup.switches.heard_until >= steady for cup in cups), limits.seen_s)
        return Pose.of(finds)

    upright = pose("Hold an empty cup mouth up, away from its deck, with your fingers off its rim.")
    inverted = pose("Turn it mouth down, still in the air.")
    pose("Slam it on its deck, and leave it there.")
    wait_for(lambda: not finds.decks or Pose.of(finds).covered - upright.covered, limits.seen_s)
    return match(upright, inverted, Pose.of(finds))


def _describe(found: SeatMatch) -> str:
    camera = f"Its camera is {found.deck.settings.device}." if found.deck else ""
    if found.cup is None:
        return f"{camera} No switch moved, so frames would time its slams, to about 90 ms."
    cup = found.cup
    if cup["link"] == "gpio":
        tilt = f", and its tilt switch on GPIO{cup['tilt_pin']}" if found.has_tilt else ""
        parts = [f"Its contact is on GPIO{cup['contact_pin']}{tilt}."]
    else:
        parts = [f"It is cup {cup['id']} ({cup['link']})."]
    if not found.has_tilt:
        parts.append("No tilt switch moved, so players need not rattle it.")
    if cup["gestures"]["tilt_closed_when"]:
        parts.append("Its tilt switch is closed when upright, which works, but is safer the other way up.")
    return " ".join([*parts, camera or "No camera saw it land, so its dice would be typed."])


def _identity(cup: Keys | None) -> object:
    return cup and (str(cup.get("id", "")).lower() or cup.get("contact_pin"))


def _ask_name(found: SeatMatch, old: dict[str, Keys], taken: dict[str, Keys]) -> str:
    def fresh(typed: str) -> str:
        if (name := slug(typed)) in taken:
            raise ValueError(f"you have just called another seat {name}")
        return name

    identity = _identity(found.cup)
    guesses = [name for name, seat in old.items() if identity and _identity(seat.get("cup")) == identity]
    guesses += [name for name, pins in SEAT_PINS.items() if pins.contact_pin == identity]
    guesses += [identity] if isinstance(identity, str) else []
    return ask("  Name this seat", fresh, next(name for name in (*guesses, *COLOURS) if name not in taken))


def _seat(name: str, found: SeatMatch, old: dict[str, Keys], others: dict[str, Keys]) -> Keys:
    """A cup and a camera keep their tuning, whichever seat they were in."""
    seat = old.get(name, {"name": name})
    cup = None
    # No tray sees a cup land, so it stays with its seat.
    camera = seat["camera"] if seat.get("camera", {}).get("view") == "above" else None
    if found.cup:
        cups = (each["cup"] for each in old.values() if _identity(each.get("cup")) == _identity(found.cup))
        was: Keys = next(cups, {})
        kept: Keys = {key: was[key] for key in ("gestures", "lamp_pin") if key in was}
        cup = overlaid(kept, found.cup)
        if cup["link"] == "gpio":
            cup = overlaid(cup, {"lamp_pin": _lamp_pin(cup, others)})
    if found.deck:
        camera = found.deck.settings.model_dump(exclude_unset=True)
    return {key: value for key, value in (seat | {"cup": cup, "camera": camera}).items() if value is not None}


def _lamp_pin(cup: Keys, others: dict[str, Keys]) -> int | None:
    """It is asked about, since driving a pin that is really a switch's would short it."""
    usual = next(
        (pins.lamp_pin for pins in SEAT_PINS.values() if pins.contact_pin == cup["contact_pin"]), None
    )
    pin: int | None = cup.get("lamp_pin", usual)
    if pin is None or pin == cup.get("tilt_pin") or f"pin {pin}" in _claims(*others.values()):
        return None
    return pin if typer.confirm(f"  Has it a lamp on GPIO{pin}?", True) else None


def _claims(*seats: Keys) -> set[str]:
    return {claim for seat in seats for claim in SeatSettings.model_validate(seat).claims()}


def _set_aside(finds: Finds, found: SeatMatch, seat: Keys) -> None:
    claims = _claims(seat)
    finds.pins = {pin: wire for pin, wire in finds.pins.items() if f"pin {pin}" not in claims}
    finds.picos = [cup for cup in finds.picos if cup not in found.wires]
    finds.decks = [deck for deck in finds.decks if deck is not found.deck]


def _all_seats(old: dict[str, Keys], new: dict[str, Keys]) -> list[Keys]:
    """In the file's own order, and then the newcomers."""
    claimed, seats = _claims(*new.values()), old | new
    for name in [name for name in old if name not in new]:
        if shared := claimed & _claims(old[name]):
            say(f"The old seat {name} is taken out, since another now has {' and '.join(sorted(shared))}.")
            del seats[name]
        elif not typer.confirm(f"Keep the old seat {name}, which you did not match?", True):
            del seats[name]
    return list(seats.values())
