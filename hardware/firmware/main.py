"""A Slamcup dice cup, for the Pico and Pico W. `slamcup flash` installs it and writes cup.json."""

import sys
import time

import machine

try:
    import cup

    cup.run()
except Exception as fault:  # noqa: BLE001 (a cup in play is better restarted than left at a prompt)
    sys.print_exception(fault)
    time.sleep(3)  # Time to read it, or to flash again.
    machine.reset()
