"""The shipped firmware under MicroPython, against the real bridge."""

import os
import shutil
import subprocess
import sys
import time
from random import Random

import pytest

from firmware_bridge import (
    Battery,
    Booted,
    Bridge,
    Complete,
    Connected,
    CupProbe,
    Edge,
    Lamp,
    Lift,
    Lost,
    Slam,
    Switch,
    UsbSettings,
    pico,
)
from firmware_bridge.flash import PicoConfig, Wifi, firmware_folder
from firmware_bridge.timing import LinkTiming
from hub.sim import motions
from hub.sim.motions import Motion
from support.cups import KEY, Ear, Firmware, micropython_env, wireless
from support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="shares Linux's monotonic clock")
LEAD_S = 0.4


@pytest.fixture
def terminal():
    """The cup's end of a USB lead, and the name of the hub's."""
    cups_end, hubs_end = os.openpty()
    pytest.importorskip("tty").setraw(hubs_end)
    yield cups_end, os.ttyname(hubs_end)
    os.close(cups_end)
    os.close(hubs_end)


def on_wifi(settings):
    wifi = Wifi(ssid="Café Saloon", password="sarsaparilla", hub="127.0.0.1", port=settings.port, key=KEY)
    return PicoConfig(id="red", battery_pin=26, wifi=wifi)


def on_hub_clock(ear, cup_time):
    """The span of hub times that the probes allow. Both clocks run at one rate here."""
    probes = ear.all(CupProbe)
    return (
        cup_time + max(probe.sent - probe.cup_time for probe in probes) - 2e-6,
        cup_time + min(probe.received - probe.cup_time for probe in probes) + 2e-6,
    )


@pytest.mark.parametrize("link", ["usb", "wifi"])
def test_a_slam_across_the_clocks_wrap_is_timed_and_lights_the_lamp(program, tmp_path, terminal, link):
    settings = UsbSettings(id="red", port=terminal[1]) if link == "usb" else wireless()
    config = PicoConfig(id="red", battery_pin=26) if link == "usb" else on_wifi(settings)
    landing, ear = time.monotonic() + 2, Ear()
    with (
        Bridge() as bridge,
        Firmware(program("micropython"), tmp_path, config, terminal[0], wrap_at=landing + 0.01) as firmware,
    ):
        cup = bridge.open(settings, ear)
        firmware.play(motions.slam(Random(1)).at(landing))
        firmware.play(motions.lift(Random(1)).at(landing + 0.4))
        slam, lift = ear.wait(Slam), ear.wait(Lift)

        earliest, latest = on_hub_clock(ear, slam.at)
        assert earliest <= landing <= latest
        assert lift.at - slam.at == pytest.approx(0.4, abs=0.012)
        assert ear.broken_promises() == []
        assert ear.wait(Battery).volts == pytest.approx(3.7, abs=0.01)
        assert firmware.noted("power_save") == (None if link == "usb" else "off")

        cup.lamp(Lamp.READY)
        wait_until(lambda: firmware.noted("pin4") == "1")
        cup.lamp(Lamp.FIRST)
        wait_until(lambda: firmware.noted("pin4") == "0")
        wait_until(lambda: firmware.noted("pin4") == "1")


def test_a_slam_while_the_link_is_down_arrives_afterwards_with_its_own_time(program, tmp_path, monkeypatch):
    settings, ear, down = wireless(), Ear(), []
    real_read = pico.LineBuffer.feed

    def cut_when_down(lines, data):
        if down:
            raise ConnectionResetError
        return real_read(lines, data)

    monkeypatch.setattr(pico.LineBuffer, "feed", cut_when_down)
    with Bridge() as bridge, Firmware(program("micropython"), tmp_path, on_wifi(settings)) as firmware:
        bridge.open(settings, ear)
        ear.wait(CupProbe, 3)
        down.append(True)
        ear.wait(Lost, 2)
        motion = motions.slam(Random(2)).at(landing := time.monotonic() + LEAD_S)
        firmware.play(motion)
        wait_until(lambda: time.monotonic() > motion.end + 0.05)
        assert ear.all(Edge) == []
        down.clear()

        earliest, latest = on_hub_clock(ear, ear.wait(Slam).at)
    assert earliest <= landing <= latest
    assert (len(ear.all(Connected)), len(ear.all(Booted)), ear.broken_promises()) == (2, 1, [])


def test_a_rebooted_usb_cup_starts_a_new_timeline_and_gets_its_lamp_back(program, tmp_path, terminal):
    ear = Ear()
    config = PicoConfig(id="red", tilt_pin=None)
    with (
        Bridge(timing=LinkTiming(silence_s=0.7)) as bridge,
        Firmware(program("micropython"), tmp_path, config, terminal[0]) as firmware,
    ):
        bridge.open(UsbSettings(id="red", port=terminal[1]), ear).lamp(Lamp.READY)
        wait_until(lambda: firmware.noted("pin4") == "1")
        (tmp_path / "pin4").unlink()
        firmware.reboot()
        first, second = ear.wait(Booted), ear.wait(Booted, 2)
        assert first.boot != second.boot
        assert second.tilt is None
        wait_until(lambda: firmware.noted("pin4") == "1")


def test_a_storm_of_edges_arrives_whole_and_in_order(program, tmp_path, terminal):
    ear, config = Ear(), PicoConfig(id="red", tilt_pin=None)
    with Bridge() as bridge, Firmware(program("micropython"), tmp_path, config, terminal[0]) as firmware:
        bridge.open(UsbSettings(id="red", port=terminal[1]), ear)
        ear.wait(CupProbe, 3)
        storm = tuple(Edge(Switch.CONTACT, step % 2 == 0, step * 40e-6) for step in range(1201))
        firmware.play(Motion(storm, 0, 0).at(landing := time.monotonic() + LEAD_S))
        slam = ear.wait(Slam)
        ear.wait(Edge, len(storm))
    earliest, latest = on_hub_clock(ear, slam.at)
    assert earliest <= landing <= latest
    assert slam.slack == 0
    assert [edge.at - slam.at for edge in ear.all(Edge)] == pytest.approx(
        [edge.at for edge in storm], abs=2e-6
    )


def test_an_idle_cup_sleeps_between_turns_and_feeds_its_watchdog_on_each(program, tmp_path, terminal):
    with (
        Bridge() as bridge,
        Firmware(program("micropython"), tmp_path, PicoConfig(id="red"), terminal[0]) as firmware,
    ):
        bridge.open(UsbSettings(id="red", port=terminal[1]), ear := Ear())
        ear.wait(Complete, 30)
        feeds = int(wait_until(lambda: firmware.noted("feeds")))
        assert feeds < 4 * len(ear.all(Complete)) + 100  # It makes 50 turns to every 20 reports.


def test_a_cup_that_fails_says_why_and_restarts(program, tmp_path):
    shutil.copytree(firmware_folder(), tmp_path, dirs_exist_ok=True)
    done = run_on_the_fake_pico(program, "import time; time.sleep = lambda _: None; import main", tmp_path)
    assert "ENOENT" in done.stdout
    assert (tmp_path / "reset").exists()


def run_on_the_fake_pico(program, script, folder=None):
    return subprocess.run(
        [program("micropython"), "-c", script],
        cwd=folder or firmware_folder(),
        env=micropython_env(),
        capture_output=True,
        text=True,
    )


INTERRUPT_UNTIL_FULL = """
import gc, machine, switches, talk
{tamper}
edges = talk.EdgeLog()
switch = switches.Switch(talk.TILT, 2, edges)
pin = machine._pins[2]
gc.collect()
before = gc.mem_alloc()
for step in range(2 * talk.KEPT_EDGES):
    pin.interrupt(2**30 - 500 + step, step & 1)
print(gc.mem_alloc() - before, edges.count, max(edges._words) < 2**30)
"""


def test_the_interrupt_handler_allocates_nothing_even_with_a_picos_small_integers(program):
    script = "def check():" + INTERRUPT_UNTIL_FULL.format(tamper="").replace("\n", "\n ") + "\ncheck()"
    assert run_on_the_fake_pico(program, script).stdout.split() == ["0", "8192", "True"]


def test_the_fake_pico_would_catch_a_handler_that_allocates(program):
    tamper = "switches.Switch._moved = lambda self, pin: [pin]"
    done = run_on_the_fake_pico(program, INTERRUPT_UNTIL_FULL.format(tamper=tamper))
    assert "MemoryError" in done.stdout + done.stderr


def test_uptime_runs_on_through_hours_of_wraps(program):
    script = """
import time, switches
time.frozen_at = 5
uptime = switches.Uptime()
for minute in range(1, 601):
    time.frozen_at = 5 + minute * 60_000_000
    now = uptime.read()
print(now)
"""
    assert run_on_the_fake_pico(program, script).stdout.split() == ["36000000005"]
