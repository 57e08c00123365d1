"""Works out which switches and which camera make a seat, from one cup held in three ways."""

from dataclasses import dataclass
from typing import Any

from firmware_bridge import GestureSettings, GpioSettings, Switch
from hub.errors import HubError
from hub.tools.init.finding import Finds
from hub.tools.open_hardware import LiveCamera, LiveCup

Wire = tuple[LiveCup, Switch]


class MuddleError(HubError):
    """What moved does not add up to one seat."""


@dataclass(frozen=True)
class Pose:
    """How everything stood at one moment."""

    closed: dict[Wire, bool]
    covered: frozenset[LiveCamera]

    @classmethod
    def of(cls, finds: Finds) -> "Pose":
        cups = [cup for cup in (*finds.pins.values(), *finds.picos) if cup.switches.works]
        closed = {(cup, switch): level for cup in cups for switch, level in cup.closed.items()}
        return cls(closed, frozenset(deck for deck in finds.decks if deck.sees_cup))

    def moved_since(self, earlier: "Pose") -> list[Wire]:
        return [wire for wire, level in self.closed.items() if earlier.closed.get(wire, level) != level]


@dataclass(frozen=True)
class SeatMatch:
    """A seat's sensors. `cup` holds the keys that were learnt, with None for one that is not wanted."""

    cup: dict[str, Any] | None
    deck: LiveCamera | None
    wires: list[LiveCup]
    has_tilt: bool


def match(upright: Pose, inverted: Pose, landed: Pose) -> SeatMatch:
    tilts, contacts = inverted.moved_since(upright), landed.moved_since(inverted)
    decks = list(landed.covered - upright.covered)
    if len(tilts) > 1 or len(contacts) > 1:
        raise MuddleError("Too many switches moved. Leave the other cups alone, and keep clear of the rim.")
    if len(decks) > 1:
        raise MuddleError("Two cameras saw a cup land. Leave the other cups alone.")
    deck = decks[0] if decks else None
    if tilts and tilts[0] in contacts:
        raise MuddleError(
            "One switch moved both times. Keep your fingers off the rim, and leave the cup down."
        )
    if tilts and not contacts:
        raise MuddleError(
            f"A switch moved as the cup turned over ({_name(tilts[0])}), but none as it landed. "
            "Check that the cup's own weight holds its rim switches shut, and check their wires."
        )
    if not contacts:
        if deck is None:
            raise MuddleError(
                "No switch moved, and no camera saw a cup land. Check that each switch goes from its pin to "
                "ground and that the deck is lit. A pin that is not listed above needs --pin."
            )
        return SeatMatch(None, deck, [], has_tilt=False)
    contact, tilt = contacts[0], tilts[0] if tilts else None
    wires = [cup for cup, _ in (*contacts, *tilts)]
    return SeatMatch(
        _link(contact, tilt) | {"gestures": _polarities(contact, tilt, landed)}, deck, wires, bool(tilt)
    )


def _name(wire: Wire) -> str:
    cup = wire[0].settings
    return f"GPIO{cup.contact_pin}" if isinstance(cup, GpioSettings) else f"cup {cup.id}'s {wire[1]}"


def _link(contact: Wire, tilt: Wire | None) -> dict[str, Any]:
    cup, tilted = contact[0].settings, tilt[0].settings if tilt else None
    if isinstance(cup, GpioSettings):
        if tilted is None or isinstance(tilted, GpioSettings):
            tilt_pin = tilted.contact_pin if tilted else None
            return {"link": "gpio", "contact_pin": cup.contact_pin, "tilt_pin": tilt_pin, "chip": cup.chip}
    elif tilted in (None, cup):
        _check_flashing(cup.id, contact, tilt)
        keys = cup.model_dump(mode="json", exclude_defaults=True, exclude={"gestures"})
        secret = {"key": cup.key.get_secret_value()} if cup.link == "wireless" else {}
        return {"link": cup.link} | keys | secret
    raise MuddleError("Two cups moved. Leave the other cups alone.")


def _check_flashing(cup_id: str, contact: Wire, tilt: Wire | None) -> None:
    if contact[1] is Switch.TILT:
        raise MuddleError(
            f"Cup {cup_id} has its rim on the tilt switch's pin. Swap the wires, or give `slamcup flash` "
            "the right --contact-pin and --tilt-pin."
        )
    if tilt is None and Switch.TILT in contact[0].closed:
        raise MuddleError(
            f"Cup {cup_id}'s tilt switch did not move, so it could never be ready. Check its wires. "
            "If it has none, run `slamcup flash` with --no-tilt."
        )


def _polarities(contact: Wire, tilt: Wire | None, landed: Pose) -> dict[str, str | None]:
    found = {
        "contact_closed_when": "pressed" if landed.closed[contact] else "released",
        "tilt_closed_when": "inverted" if tilt is None or landed.closed[tilt] else "upright",
    }
    usual = GestureSettings()
    return {key: None if value == getattr(usual, key) else value for key, value in found.items()}
