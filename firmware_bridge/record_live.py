"""Records a live cup."""

import contextlib
import queue
import time
from collections.abc import Callable
from pathlib import Path

from firmware_bridge.bridge import Bridge
from firmware_bridge.errors import BridgeError
from firmware_bridge.events import Booted, CupEvent, Gesture, Lost
from firmware_bridge.gestures import Recogniser
from firmware_bridge.recording import Recorder
from firmware_bridge.settings import CupSettings

CUP_WAIT_S = 20.0  # Time to plug a cup in, or for one to join the network.


def record_live(
    cup: CupSettings,
    path: Path,
    seconds: float | None,
    show: Callable[[Gesture], None],
    note: Callable[[str], None],
    wait_s: float = CUP_WAIT_S,
) -> None:
    """Records until Ctrl-C or for `seconds`. No file is made unless the cup answers."""
    events: queue.SimpleQueue[CupEvent] = queue.SimpleQueue()
    recogniser = Recogniser(cup.gestures)
    with Bridge() as bridge:
        bridge.open(cup, events.put)
        boot = _await_boot(events, note, wait_s)
        with Recorder(path, cup.gestures) as recorder, contextlib.suppress(KeyboardInterrupt):
            event: CupEvent | None = boot
            end = time.perf_counter() + (float("inf") if seconds is None else seconds)
            note(f"Recording to {path}. Rattle, slam and lift; Ctrl-C stops.")
            while True:
                if isinstance(event, Lost):
                    note(event.reason)
                elif event and (kept := recorder.add(event)):
                    for gesture in recogniser.feed(kept):
                        show(gesture)
                if time.perf_counter() >= end:
                    return
                event = _next(events)


def _await_boot(events: "queue.SimpleQueue[CupEvent]", note: Callable[[str], None], wait_s: float) -> Booted:
    give_up = time.perf_counter() + wait_s
    while time.perf_counter() < give_up:
        match _next(events):
            case Booted() as boot:
                return boot
            case Lost(reason):
                note(reason)
    raise BridgeError(f"The cup did not answer within {wait_s:.0f} s, so nothing was recorded.")


def _next(events: "queue.SimpleQueue[CupEvent]") -> CupEvent | None:
    try:
        return events.get(timeout=0.1)
    except queue.Empty:
        return None
