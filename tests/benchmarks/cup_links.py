"""How long after a rim's first touch the hub knows of the slam, over each link.

    uv run python tests/benchmarks/cup_links.py [SLAMS]

GPIO uses mock pins. USB and Wi-Fi run the shipped firmware under MicroPython's unix port, on a pty
and on loopback, so they leave out the Pico's own speed and the radio.
"""

import contextlib
import os
import shutil
import statistics
import sys
import tempfile
import time
import tty
from functools import partial
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from firmware_bridge import Booted, Bridge, Complete, GpioSettings, Recogniser, Slam, UsbSettings
from firmware_bridge.flash import PicoConfig, Wifi
from hub.sim import motions
from hub.sim.switches import MockSwitches
from support.cups import KEY, Firmware, wireless
from support.slow_pico import CHATTERS, known_after
from support.waiting import wait_until

CYCLE_S = 1.1


class Stopwatch:
    def __init__(self):
        self.slams, self.ready, self._recogniser = [], False, Recogniser()

    def __call__(self, event):
        self.ready |= isinstance(event, Complete)
        self.slams += [time.monotonic() for found in self._recogniser.feed(event) if isinstance(found, Slam)]


def recogniser_alone(slams):
    rng = Random(7)
    for _ in range(slams):
        recogniser = Recogniser()
        recogniser.feed(Booted("", -1.0, False, False))
        for event in motions.events(motions.slam(rng), until=0.2, step=0.0005):
            if any(isinstance(found, Slam) for found in recogniser.feed(event)):
                yield event.until
                break


def open_links(stack, switches):
    """Each link's settings, and how to play a motion on it."""
    wired, radio = GpioSettings(contact_pin=17, tilt_pin=27), wireless("blue")
    cups_end, hubs_end = os.openpty()
    tty.setraw(hubs_end)
    wifi = Wifi(ssid="Café Saloon", password="sarsaparilla", hub="127.0.0.1", port=radio.port, key=KEY)

    def firmware(config):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        return stack.enter_context(Firmware(shutil.which("micropython"), folder, config, cups_end)).play

    return {
        "GPIO": (wired, partial(switches.play, wired)),
        "USB": (UsbSettings(id="red", port=os.ttyname(hubs_end)), firmware(PicoConfig(id="red"))),
        "Wi-Fi": (radio, firmware(PicoConfig(id="blue", wifi=wifi))),
    }


def row(name, delays):
    ms = statistics.quantiles([1000 * delay for delay in delays], n=100, method="inclusive")
    print(f"{name:<17} {len(delays):>6} slams   p50 {ms[49]:.1f}   p90 {ms[89]:.1f}   p99 {ms[98]:.1f} ms")


def main(slams=100):
    for name, edges in CHATTERS.items():
        print(f"modelled RP2040, {name:<27} {known_after(edges)[1]:.0f} ms")
    row("recogniser alone", list(recogniser_alone(10_000)))
    switches, rng, landings = MockSwitches(time.monotonic), Random(8), []
    with contextlib.ExitStack() as stack, Bridge(pin_factory=switches.pin_factory) as bridge:
        links = open_links(stack, switches)
        watches = {name: Stopwatch() for name in links}
        for name, (settings, _) in links.items():
            bridge.open(settings, watches[name])
        wait_until(lambda: all(watch.ready for watch in watches.values()))
        for _ in range(slams):
            landings.append(time.monotonic() + 0.35)
            for motion in (motions.slam(rng).at(landings[-1]), motions.lift(rng).at(landings[-1] + 0.3)):
                for _, play in links.values():
                    play(motion)
            time.sleep(CYCLE_S)
    for name, watch in watches.items():
        row(name, [known - landed for known, landed in zip(watch.slams, landings, strict=True)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
