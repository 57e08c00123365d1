import gc
import sys
import time
import types
from pathlib import Path
from random import Random

import pytest
from gpiozero.pins.mock import MockFactory

from firmware_bridge import (
    Booted,
    Bridge,
    BridgeError,
    Complete,
    Edge,
    GpioSettings,
    Lamp,
    Lift,
    Slam,
    pins,
)
from firmware_bridge.timing import LinkTiming
from hub.sim import motions
from hub.sim.switches import MockSwitches
from support.cups import Ear
from support.waiting import wait_until

RED = GpioSettings(contact_pin=17, tilt_pin=27, lamp_pin=22)
BLUE = GpioSettings(contact_pin=5)


@pytest.fixture
def header():
    return MockFactory()


@pytest.fixture
def ear(header):
    """Hears a cup with no tilt switch on the plain mock pins."""
    with Bridge(pin_factory=header) as bridge:
        bridge.open(BLUE, ear := Ear())
        yield ear


def test_two_cups_keep_their_stamps_on_the_hubs_own_clock():
    def clock():
        return time.monotonic() * 1.00005 + 5000

    switches, red, blue, rng = MockSwitches(clock), Ear(), Ear(), Random(1)
    with Bridge(clock, switches.pin_factory) as bridge:
        bridge.open(RED, red)
        bridge.open(BLUE, blue)
        gc.collect()  # gpiozero holds callbacks weakly.
        landing = clock() + 0.4
        switches.play(RED, motions.slam(rng).at(landing))
        switches.play(BLUE, motions.slam(rng).at(landing + 0.003))
        switches.play(RED, motions.lift(rng).at(landing + 0.3))
        assert (red.wait(Slam), blue.wait(Slam)) == (Slam(landing), Slam(landing + 0.003))
        assert red.wait(Lift).at >= landing + 0.3


def test_the_librarys_debouncing_is_left_off(header, ear):
    assert (header.pin(5).bounce, header.pin(5).edges, header.pin(5).pull) == (None, "both", "up")


def test_it_is_never_complete_past_an_edge_that_is_still_on_its_way(header):
    with Bridge(pin_factory=header, timing=LinkTiming(lost_edge_s=60)) as bridge:
        bridge.open(BLUE, ear := Ear())
        ear.wait(Complete)
        pin = header.pin(5)
        pin._state = False  # The level has changed, but the edge's thread has not run.
        stamp = time.monotonic()
        time.sleep(0.15)
        assert ear.all(Complete)[-1].until <= stamp
        pin.when_changed(stamp, 0)
        assert ear.wait(Slam) == Slam(stamp)
    assert ear.broken_promises() == []


def test_it_is_never_complete_past_an_undelivered_touch_of_a_rim_in_mid_hop(header):
    now = [100.0]
    with Bridge(lambda: now[0], header) as bridge:
        bridge.open(BLUE, ear := Ear())
        now[0] = 101.02  # It touched at 101, and reads free again.
        ear.wait_complete(100.9)
        header.pin(5).when_changed(101.0, 0)
    assert ear.wait(Edge).at == 101.0
    assert ear.broken_promises() == []


def test_a_lost_edge_is_made_up_from_the_level_with_an_honest_time(header, ear):
    ear.wait(Complete)
    before = time.monotonic()
    header.pin(5)._state = False
    after = time.monotonic()
    slam = ear.wait(Slam)
    assert slam.at - slam.slack <= after
    assert slam.at >= before


def test_a_stamp_from_the_time_of_day_is_not_believed(header, ear):
    pin, before = header.pin(5), time.monotonic()
    pin.when_changed(time.time(), 0)
    edge = ear.wait(Edge)
    assert edge.at - edge.slack <= time.monotonic() >= edge.at >= before
    assert edge.slack > 0


def test_asking_brings_a_report_without_waiting_for_the_heartbeat(header):
    with Bridge(pin_factory=header, timing=LinkTiming(gpio_heartbeat_s=600)) as bridge:
        cup = bridge.open(RED, ear := Ear())
        ear.wait(Complete)
        asked = time.monotonic()
        cup.ask_complete()
        ear.wait_complete(asked)


def test_the_lamp_shines_blinks_and_goes_out(header):
    with Bridge(pin_factory=header) as bridge:
        cup, lamp = bridge.open(RED, Ear()), header.pin(22)
        cup.lamp(Lamp.READY)
        assert lamp.state
        cup.lamp(Lamp.FIRST)
        wait_until(lambda: len(lamp.states) > 3)
        cup.lamp(Lamp.OFF)
        assert not lamp.state


def test_a_pin_in_use_is_named_and_the_others_are_given_back(header, ear):
    with Bridge(pin_factory=header) as bridge:
        with pytest.raises(BridgeError, match=r"Cannot use GPIO5 .* free pin"):
            bridge.open(GpioSettings(contact_pin=17, tilt_pin=5), Ear())
        bridge.open(RED, red := Ear())
        assert red.wait(Booted).tilt is False


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Stands in for lgpio and /dev. A chip with no label may not be opened."""

    def install(**labels):
        def gpiochip_open(number):
            if labels.get(f"gpiochip{number}") is None:
                raise PermissionError("can not open gpiochip")
            return number

        def factory(chip):
            return f"header on {gpiochip_open(chip)}"

        lgpio = types.SimpleNamespace(
            error=PermissionError,
            gpiochip_open=gpiochip_open,
            gpiochip_close=lambda handle: 0,
            gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[f"gpiochip{handle}"]],
        )
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", types.SimpleNamespace(LGPIOFactory=factory))
        for name in labels:
            (tmp_path / name).touch()
        return tmp_path

    return install


def test_the_header_is_found_by_its_label_whatever_its_number(chips):
    devices = chips(gpiochip0="gpio-brcmstb@107d508500", gpiochip4=None, gpiochip15="pinctrl-rp1")
    assert pins.open_header(None, devices) == "header on 15"
    assert pins.open_header(0, devices) == "header on 0"


@pytest.mark.parametrize(
    ("labels", "chip", "advice"),
    [
        ({}, None, "No Raspberry Pi header"),
        ({"gpiochip0": None}, None, "usermod -aG gpio"),
        ({"gpiochip0": "pinctrl-rp1"}, 4, "Cannot open /dev/gpiochip4"),
    ],
)
def test_a_missing_chip_gets_advice(chips, labels, chip, advice):
    with pytest.raises(BridgeError, match=advice):
        pins.open_header(chip, chips(**labels))


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("raise ModuleNotFoundError('lgpio')", "missing.*apt install python3-lgpio"),
        ("open('.lgd-nfy0', 'w').close()", "empty placeholder.*apt install python3-lgpio"),
    ],
)
def test_a_missing_or_empty_lgpio_gets_advice_and_writes_nothing_here(tmp_path, monkeypatch, source, advice):
    (tmp_path / "lgpio.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "lgpio", None)  # So that the import is undone afterwards.
    del sys.modules["lgpio"]
    with pytest.raises(BridgeError, match=advice):
        Bridge().open(RED, Ear())
    assert Path.cwd() == tmp_path
    assert not (tmp_path / ".lgd-nfy0").exists()
