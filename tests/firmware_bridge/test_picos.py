"""USB and wireless cups on real ptys and sockets, with the firmware's protocol code at the far end."""

import contextlib
import hmac
import os
import socket
import sys
import time
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from firmware_bridge import (
    Booted,
    Bridge,
    BridgeError,
    Complete,
    Connected,
    CupProbe,
    Edge,
    Lamp,
    Lost,
    Slam,
    Switch,
    UsbSettings,
    usb,
)
from firmware_bridge.timing import LinkTiming
from firmware_bridge.wireless import MOST_FROM_ONE_ADDRESS
from hub.sim.motions import Motion
from hub.sim.picos import PtyCup, WifiCup
from support.cups import KEY, Ear, slam_and_check, told, wireless
from support.waiting import wait_until

QUICK = LinkTiming(scan_s=0.02, stranger_s=0.1)
needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no ptys")


@pytest.fixture
def bridge():
    with Bridge(timing=QUICK) as bridge:
        yield bridge


@pytest.fixture
def usb_bus(monkeypatch):
    """The serial ports that the system lists, each with its maker's and product's numbers."""
    bus = {}

    def comports():
        return [SimpleNamespace(device=port, vid=vid, pid=pid) for port, (vid, pid) in bus.items()]

    monkeypatch.setattr(usb, "comports", comports)
    return bus


@needs_pty
def test_cups_are_found_by_their_greeting_and_other_devices_are_left_alone(bridge, usb_bus):
    with PtyCup("blue") as blue, PtyCup("red") as red, PtyCup("green") as printer:
        usb_bus |= {blue.port: (0x2E8A, 5), red.port: (0x2E8A, 5), printer.port: (0x2341, 0x42)}
        ears = {name: Ear() for name in ("red", "blue", "green")}
        cups = {name: bridge.open(UsbSettings(id=name), ear) for name, ear in ears.items()}
        cups["red"].lamp(Lamp.HIT)
        cups["blue"].lamp(Lamp.READY)
        wait_until(lambda: (red.lamp, blue.lamp) == (Lamp.HIT, Lamp.READY))
        slam_and_check(red, ears["red"])
        assert ears["blue"].all(Edge) == ears["green"].all(Connected) == []
        assert told(ears["green"], "Cannot find cup green")


@needs_pty
def test_a_cup_is_found_again_on_another_port_after_being_unplugged(bridge, usb_bus):
    bridge.open(UsbSettings(id="red"), ear := Ear())
    assert told(ear, "No Pico is on USB")
    for plugging in (1, 2):
        with PtyCup("red") as cup:
            usb_bus[cup.port] = (0x2E8A, 5)
            ear.wait(Booted, plugging)
            slam_and_check(cup, ear)
            usb_bus.clear()
        assert told(ear, "stopped answering")


@needs_pty
def test_a_namesake_does_not_take_a_cups_place(bridge, usb_bus):
    with PtyCup("red") as red, PtyCup("red") as namesake:
        usb_bus[red.port] = (0x2E8A, 5)
        bridge.open(UsbSettings(id="red"), red_ear := Ear())
        bridge.open(UsbSettings(id="blue"), blue_ear := Ear())
        red_ear.wait(Connected)
        usb_bus[namesake.port] = (0x2E8A, 5)
        assert told(blue_ear, f"{namesake.port} is a second cup called red")
        assert len(red_ear.all(Booted)) == 1


@needs_pty
def test_a_board_that_reboots_when_its_port_opens_is_greeted_again(bridge):
    class SlowToBoot(PtyCup):
        calls_missed = 0

        def _turn(self, heard):
            if heard and self.calls_missed < 2:
                self.calls_missed += 1
                return b"rst:0x1 (POWERON_RESET)\r\n\xff\xfe0 hello 1 r"
            return super()._turn(heard)

    with SlowToBoot("red") as cup:
        bridge.open(UsbSettings(id="red", port=cup.port), ear := Ear())
        assert isinstance(ear.wait(Connected | Lost), Connected)


@needs_pty
def test_garbage_and_half_lines_lose_no_edge_and_break_no_promise(bridge):
    noise = Random(3)

    def spoil(data):
        if data and noise.random() < 0.2:
            return data[: noise.randrange(len(data))] + noise.randbytes(noise.randrange(300))
        return data

    class BadLead(PtyCup):
        def _turn(self, heard):
            return spoil(super()._turn(spoil(heard)))

    with BadLead("red") as cup:
        bridge.open(UsbSettings(id="red", port=cup.port), ear := Ear())
        ear.wait(Complete)
        slam_and_check(cup, ear)
    assert ear.broken_promises() == []


@needs_pty
def test_each_trouble_with_a_port_gets_its_own_advice(tmp_path):
    mute = os.openpty()
    with (
        PtyCup("blue") as stranger,
        PtyCup("held") as held,
        Bridge() as other_program,
        Bridge(timing=replace(QUICK, greeting_s=0.5)) as bridge,
    ):
        other_program.open(UsbSettings(id="held", port=held.port), holder := Ear())
        holder.wait(Connected)
        advice = {
            str(tmp_path / "ttyACM9"): "plug the cup in",
            stranger.port: "is blue: use that id",
            held.port: "Another program holds",
            os.ttyname(mute[1]): "run `slamcup flash`",
        }
        ears = {port: Ear() for port in advice}
        for number, port in enumerate(advice):
            bridge.open(UsbSettings(id=f"cup{number}", port=port), ears[port])
        assert all(told(ears[port], words) for port, words in advice.items())
        assert len(ears[held.port].all(Lost)) == 1
    for end in mute:
        os.close(end)


def test_wireless_cups_share_a_port_and_every_probe_holds_the_truth(bridge):
    red_settings = wireless("red")
    blue_settings = wireless("blue", "f" * 32, red_settings.port)
    bridge.open(red_settings, red_ear := Ear())
    bridge.open(blue_settings, blue_ear := Ear())
    with WifiCup(red_settings) as red, WifiCup(blue_settings) as blue:
        blue_ear.wait(CupProbe, QUICK.burst // 2)
        red_ear.wait(CupProbe, QUICK.burst // 2)
        slam_and_check(blue, blue_ear)
    assert red_ear.all(Edge) == []
    for probe in red_ear.all(CupProbe):
        assert probe.sent - 1e-6 <= probe.cup_time + red.booted_at <= probe.received + 1e-6


def test_idle_callers_are_limited_and_do_not_disturb_a_cup(bridge):
    bridge.open(settings := wireless(), ear := Ear())
    with WifiCup(settings) as cup, contextlib.ExitStack() as callers:
        ear.wait(Complete)
        for _ in range(MOST_FROM_ONE_ADDRESS):
            last = callers.enter_context(socket.create_connection(("127.0.0.1", settings.port)))
        assert last.recv(100) == b""
        slam_and_check(cup, ear)


@pytest.mark.parametrize(("missed", "timelines"), [(4000, 1), (4100, 2)])
def test_an_outage_is_made_good_unless_the_cup_had_to_forget_edges(bridge, missed, timelines):
    bridge.open(settings := wireless(), ear := Ear())
    with WifiCup(settings) as cup:
        ear.wait(Complete)
        cup.in_range = False
        told(ear, "stopped answering")
        chatter = tuple(Edge(Switch.TILT, step % 2 == 0, step * 1e-6) for step in range(missed))
        cup.play(Motion(chatter, 0, 0).at(start := time.monotonic()))
        wait_until(lambda: time.monotonic() > start + 0.01)
        cup.in_range = True
        ear.wait_complete(start + 0.01 - cup.booted_at)
    assert len(ear.all(Booted)) == timelines
    assert len(ear.all(Edge)) == (missed if timelines == 1 else 0)


@contextlib.contextmanager
def cup_of_version(version, settings):
    """Greets the hub as that release would. Gives the hub's lines, and a way to say more."""
    with socket.create_connection(("127.0.0.1", settings.port), timeout=20) as line:
        heard = (text.split() for text in line.makefile("rb") if text.strip())
        key = hmac.digest(bytes.fromhex(KEY), next(heard)[3] + b" 0123456789abcdef red", "sha256")

        def say(body):
            line.sendall(b"%b %b\n" % (body, hmac.digest(key, b"cup " + body, "sha256")[:8].hex().encode()))

        say(b"0 hello %d red 0123456789abcdef 5f0c2a91 0 0 900000 0 -" % version)
        yield heard, say


def test_a_cup_with_the_first_releases_firmware_still_slams(bridge):
    bridge.open(settings := wireless(), ear := Ear())
    with cup_of_version(1, settings) as (heard, say):
        assert next(words for words in heard if words[1] == b"poll")[:-1] == b"1 poll 0 1 off".split()
        say(b"1 edge 0 c 1 1000000 0")
        say(b"2 time 1 1040000 1 0")
        assert ear.wait(Slam) == Slam(1.0)


def test_asking_brings_a_probe_and_a_report_at_once():
    with Bridge(timing=LinkTiming(probe_s=600, burst=1, silence_s=600)) as bridge:
        cup = bridge.open(settings := wireless(), ear := Ear())
        with cup_of_version(2, settings) as (heard, say):
            polls = (words for words in heard if words[1] == b"poll")
            next(polls)
            asked = time.perf_counter()
            cup.ask_complete()
            say(b"1 time %b 1000000 0 0" % next(polls)[0])
            assert ear.wait(Complete) == Complete(1.0)
            assert ear.wait(CupProbe).sent >= asked


def test_firmware_of_a_later_release_is_named(bridge):
    bridge.open(settings := wireless(), ear := Ear())
    with cup_of_version(3, settings):
        assert told(ear, "another release's firmware")


def test_a_busy_port_or_a_doubled_id_is_refused(bridge, usb_bus):
    for settings in (UsbSettings(id="red"), wireless()):
        bridge.open(settings, Ear())
        with pytest.raises(BridgeError, match="an id of its own"):
            bridge.open(settings, Ear())
    with (
        Bridge() as second,
        pytest.raises(BridgeError, match=f"port {settings.port} .* change `listen` or `port`"),
    ):
        second.open(settings, Ear())
