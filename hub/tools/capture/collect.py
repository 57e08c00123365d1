"""Collects throws at a seat: throw, lift, say what is on top, and again."""

import importlib.metadata
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal

import typer

from firmware_bridge import CupEvent, Slam
from firmware_bridge.recording import Recorder
from hub.errors import HubError
from hub.settings import SeatSettings, Settings, named_seat
from hub.tools.capture.folder import CapturedThrow, CaptureFolder
from hub.tools.capture.labels import Label, guess, labels_in
from hub.tools.hardware_lock import refuse_beside_a_hub
from hub.tools.limits import ToolLimits
from hub.tools.open_hardware import LiveCamera, LiveCup, OpenHardware, wait_for
from hub.tools.prompts import ask, say
from vision.dice import Kind
from vision.watcher import Settled


def seat_to_capture(settings: Settings, name: str | None) -> SeatSettings:
    seats = [seat for seat in settings.seats if seat.deck]
    if not seats:
        raise HubError(
            "No seat has a camera under its deck. Run `slamcup init`, or `slamcup record` for switches alone."
        )
    return named_seat(seats, name)


def capture(
    folder: CaptureFolder, seat: SeatSettings, kinds: Sequence[Kind], throws: int | None, limits: ToolLimits
) -> None:
    """Each throw is on disk as soon as it is labelled."""
    assert seat.camera
    refuse_beside_a_hub()
    folder.check(may_be_new=True)
    with OpenHardware(limits) as hardware:
        deck = hardware.watch_camera(seat.camera)
        folder.prepare()
        with (
            _traced_cup(hardware, seat, folder) as (cup, write_trace),
            suppress(KeyboardInterrupt, typer.Abort),
        ):
            say(f"Put these dice in {seat.name}'s cup: {' '.join(kinds)}. Ctrl-C stops, and loses nothing.")
            say("After each throw, press Enter if the tops are right, or type them, or skip, or quit.")
            kept = 0
            while throws is None or kept < throws:
                say()
                settled, felt = _watch_a_throw(deck, cup, limits)
                write_trace()
                offered = guess(settled.dice, kinds)
                answer, corrected = _ask_tops(kinds, offered)
                if isinstance(answer, list):
                    circle = (round(settled.cup.x, 1), round(settled.cup.y, 1), round(settled.cup.radius, 1))
                    throw = CapturedThrow(
                        dice=tuple(answer), corrected=corrected, felt=felt, cup=circle, rig=_about(seat)
                    )
                    folder.add(settled.frame, settled.cup, throw)
                    kept += 1
                elif answer == "quit":
                    return


@contextmanager
def _traced_cup(
    hardware: OpenHardware, seat: SeatSettings, folder: CaptureFolder
) -> Iterator[tuple[LiveCup | None, Callable[[], None]]]:
    if seat.cup is None:
        yield None, lambda: None
        return
    unwritten: deque[CupEvent] = deque()
    cup = hardware.watch_cup(seat.cup, unwritten.append)
    if not wait_for(lambda: cup.switches.works, hardware.limits.answer_s):
        raise HubError(cup.switches.fault or "The cup does not answer. Run `slamcup doctor`.")
    with Recorder(folder.next_trace(), seat.cup.gestures) as recorder:

        def write_trace() -> None:
            while unwritten:
                recorder.add(unwritten.popleft())

        try:
            write_trace()
            yield cup, write_trace
        finally:
            write_trace()


def _watch_a_throw(deck: LiveCamera, cup: LiveCup | None, limits: ToolLimits) -> tuple[Settled, bool | None]:
    def until(happened: Callable[[], object]) -> None:
        wait_for(lambda: deck.fault or happened(), math.inf)
        if deck.fault:
            raise HubError(f"{deck.fault} The throws so far are kept.")

    def lifted() -> bool:
        return deck.observed is not None and not wait_for(lambda: deck.sees_cup, limits.lifted_s)

    def at_rest() -> Settled | None:
        # A circle with no die in it may not be a cup, and could show somebody's face.
        settled = observed.settled if (observed := deck.observed) else None
        return settled if settled and settled.dice else None

    until(lambda: deck.observed)
    if deck.sees_cup:
        say("Lift the cup.")
        until(lifted)
    slams = cup.count(Slam) if cup else 0
    say("Rattle and slam.")
    while True:
        until(at_rest)
        if (settled := at_rest()) and _stays(settled, at_rest, limits.rested_s):
            break
    say("Lift the cup, and leave the dice as they lie.")
    until(lifted)
    return settled, cup.count(Slam) > slams if cup else None


def _stays(settled: Settled, at_rest: Callable[[], Settled | None], rested_s: float) -> bool:
    """Under flicker each reading is a new one, so it is the faces that are compared."""

    def faces(reading: Settled | None) -> object:
        return reading and [(die.kind, die.face) for die in reading.dice]

    time.sleep(rested_s)
    return wait_for(lambda: faces(at_rest()) == faces(settled), rested_s)


def _ask_tops(kinds: Sequence[Kind], offered: str) -> tuple[list[Label] | Literal["skip", "quit"], bool]:
    def understand(typed: str) -> list[Label] | Literal["skip", "quit"]:
        word = typed.strip().lower()
        if word in ("s", "skip"):
            return "skip"
        if word in ("q", "quit"):
            return "quit"
        return labels_in(offered if word in ("y", "yes") else word, kinds)

    answer = ask(f"On top ({' '.join(kinds)})", understand, offered)
    return answer, not offered or answer != labels_in(offered, kinds)


def _about(seat: SeatSettings) -> dict[str, Any]:
    """What helps to explain a picture, and names no person, place or key."""
    assert seat.camera
    return {
        "slamcup": importlib.metadata.version("slamcup"),
        "cup_mm": seat.cup_mm,
        "link": seat.cup.link if seat.cup else None,
        "camera": "pi" if seat.camera.device.lower().startswith("pi") else "usb",
    } | seat.camera.model_dump(exclude={"device"}, exclude_none=True)
