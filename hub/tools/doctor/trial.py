"""Has a person rattle, slam and lift a seat's cup, and checks what its sensors made of it."""

from collections.abc import Callable, Iterator, Sequence

from firmware_bridge import Lift, Rattle, Slam, Switch
from hub.tools.doctor.findings import Finding
from hub.tools.doctor.seats import ExaminedSeat
from hub.tools.open_hardware import LiveCup, wait_for

_TUNE = "Record it with `slamcup record slams.jsonl --plot slams.png`, and tune it as docs/cups.md says."


def try_slam(
    examined: ExaminedSeat, everyone: Sequence[ExaminedSeat], tell: Callable[[str], None], patience_s: float
) -> Iterator[Finding]:
    cup = examined.cup
    if cup is None or not cup.switches.works:
        return
    cup.gestures.clear()
    cup.edges.clear()
    decks = {each.seat.name: each.camera for each in everyone if each.camera and each.camera.observed}
    landings = {name: deck.landings for name, deck in decks.items()}
    tell(f"Take {examined.seat.name}'s cup, rattle it, slam it on its deck, wait a second, and lift it.")
    wait_for(lambda: _lifted(cup), patience_s)
    landed_on = [name for name, deck in decks.items() if deck.landings > landings[name]]
    faults = list(_faults(cup))
    if cup.count(Slam) and examined.seat.name in decks and examined.seat.name not in landed_on:
        seen_by = f"only {' and '.join(sorted(landed_on))}'s camera" if landed_on else "no camera"
        advice = "If it was slammed on its own deck, run `slamcup init` to match cups and cameras afresh."
        faults.append((f"{seen_by} saw it land", advice))
    for found, advice in faults:
        yield Finding("slam", "mend", found, advice)
    if not faults:
        yield Finding(
            "slam", "ok", f"slammed and lifted, with {cup.edges[Switch.CONTACT]} edges of the contact"
        )


def _lifted(cup: LiveCup) -> bool:
    """Picking it up from wherever it was put down before is a lift too, but follows no slam of ours."""
    kinds = [type(gesture) for gesture in cup.gestures]
    return Slam in kinds and Lift in kinds[kinds.index(Slam) :]


def _faults(cup: LiveCup) -> Iterator[tuple[str, str]]:
    if dead := [switch for switch in cup.closed if not cup.edges[switch]]:
        advice = "Check the wires from pin to switch to ground, and that the settings name the right pins."
        yield f"the {' and the '.join(dead)} never moved", advice
    elif not cup.count(Slam):
        yield "the switches moved, but made no slam", f"`slamcup init` learns their polarity. {_TUNE}"
    elif not _lifted(cup):
        yield "a slam, but no lift", "If you lifted it, the contact sticks."
    elif cup.switches.has_tilt and not cup.count(Rattle):
        yield "no rattle, so the seat would never be ready", f"Shake it harder, or lower swing_ms. {_TUNE}"
    if cup.unstamped:
        advice = "Such slams are timed only roughly. Update the system, and stop other programs."
        yield f"{cup.unstamped} edges came with no time that could be believed", advice
