"""A Slamcup dice cup, for the Pico and Pico W. `slamcup flash` installs it and writes cup.json."""

import json
import sys
import time
from binascii import unhexlify

import machine
from links import Usb, Wifi
from switches import Switch, Uptime
from talk import Talk

BLINK_US = {"first": 60_000, "hit": 400_000}
FULL_SCALE_MV = 6600  # The ADC's 3.3 V, behind two equal resistors.


def is_lit(lamp, now):
    return lamp == "ready" or (lamp in BLINK_US and now // BLINK_US[lamp] % 2 == 0)


def run(config):
    uptime = Uptime()
    contact = Switch("c", config["contact_pin"])
    tilt = None if config["tilt_pin"] is None else Switch("t", config["tilt_pin"])
    lamp = machine.Pin(config["lamp_pin"], machine.Pin.OUT)
    battery = None if config["battery_pin"] is None else machine.ADC(config["battery_pin"])
    wifi = config["wifi"]
    link = Wifi(wifi["ssid"], wifi["password"], wifi["hub"], wifi["port"]) if wifi else Usb()
    key = unhexlify(wifi["key"]) if wifi else b""
    talk = Talk(config["id"], key, contact.closed(), tilt.closed() if tilt else None)
    while True:
        # This order is what makes a report true: `now` is after the poll, and before the last edge sent.
        heard = link.read()
        now = uptime.read()
        contact.collect(uptime, talk)
        if tilt:
            tilt.collect(uptime, talk)
        if heard:
            talk.hear(heard, now)
        if not link.busy:
            said = talk.say(now, battery.read_u16() * FULL_SCALE_MV >> 16 if battery else 0)
            if said:
                link.write(said)
        lamp.value(is_lit(talk.lamp, now))
        link.tend(now, talk)
        machine.idle()


try:
    with open("cup.json") as file:  # noqa: PTH123 (MicroPython has no pathlib)
        settings = json.load(file)
    run(settings)
except Exception as fault:  # noqa: BLE001 (a cup in play is better restarted than left at a prompt)
    sys.print_exception(fault)
    time.sleep(3)  # Time to read it, or to flash again.
    machine.reset()
