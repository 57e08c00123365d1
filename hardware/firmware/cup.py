"""The main loop."""

import json
from binascii import unhexlify

import machine
from links import Link, Usb
from switches import Switch, Uptime
from talk import CONTACT, TILT, EdgeLog, Talk

WATCHDOG_MS = 8000  # Nearly the most that an RP2040 allows. Looking up the hub's name can take seconds.
BLINK_US = {"first": 60_000, "hit": 400_000}
FULL_SCALE_MV = 6600  # The ADC's 3.3 V, behind two equal resistors.


def is_lit(lamp: str, now: int) -> bool:
    return lamp == "ready" or (lamp in BLINK_US and now // BLINK_US[lamp] % 2 == 0)


def run(trial: bool = False) -> None:
    """A trial starts everything as usual, but talks over USB, and returns once it has greeted a caller."""
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    with open("cup.json") as file:  # noqa: PTH123 (MicroPython has no pathlib)
        config = json.load(file)
    uptime, edges = Uptime(), EdgeLog()
    contact = Switch(CONTACT, config["contact_pin"], edges)
    tilt = None if config["tilt_pin"] is None else Switch(TILT, config["tilt_pin"], edges)
    lamp = machine.Pin(config["lamp_pin"], machine.Pin.OUT)
    battery = None if config["battery_pin"] is None else machine.ADC(config["battery_pin"])
    link: Link = Usb()
    key = b""
    if wifi := config["wifi"]:
        from wifi_link import Wifi  # It needs modules that a plain Pico lacks.

        radio = Wifi(wifi["ssid"], wifi["password"], wifi["hub"], wifi["port"])
        link, key = link if trial else radio, unhexlify(wifi["key"])
    talk = Talk(config["id"], key, edges, lambda: (contact.closed(), tilt.closed() if tilt else None))
    while True:
        watchdog.feed()
        # This order is what makes a report true: `now` is after the poll, and before the edges are counted.
        heard = link.read(talk.nap_ms)
        now = uptime.read()
        if heard:
            talk.hear(heard, now)
        if not link.busy():
            said = talk.say(now, battery.read_u16() * FULL_SCALE_MV >> 16 if battery else 0)
            if said:
                link.write(said)
                if trial:
                    return
        lamp.value(is_lit(talk.lamp, now))
        link.tend(now, talk)
