"""USB and wireless cups on real ptys and sockets, with the firmware's protocol code at the far end."""

import contextlib
import os
import socket
import sys
import time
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
    pico,
    usb,
)
from firmware_bridge.wireless import MOST_FROM_ONE_ADDRESS
from hub.sim import motions
from hub.sim.motions import Motion
from hub.sim.picos import PtyCup, WifiCup
from support.cups import Ear, wireless
from support.waiting import wait_until

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no ptys")


@pytest.fixture
def bridge(monkeypatch):
    monkeypatch.setattr(usb, "SCAN_S", 0.02)
    monkeypatch.setattr(usb, "_STRANGER_S", 0.1)
    with Bridge() as bridge:
        yield bridge


@pytest.fixture
def usb_bus(monkeypatch):
    """The serial ports that the system lists, each with its maker's and product's numbers."""
    bus = {}

    def comports():
        return [SimpleNamespace(device=port, vid=vid, pid=pid) for port, (vid, pid) in bus.items()]

    monkeypatch.setattr(usb, "comports", comports)
    return bus


def slam_and_check(cup, ear, seed=0):
    """Slams, and sees every edge arrive once, in order, on the cup's clock."""
    slams, edges = len(ear.all(Slam)), len(ear.all(Edge))
    cup.play(motion := motions.slam(Random(seed)).at(landing := time.monotonic() + 0.3))
    assert ear.wait(Slam, slams + 1).at == pytest.approx(landing - cup.booted_at, abs=1e-6)
    ear.wait_complete(motion.end - cup.booted_at)
    times = [edge.at + cup.booted_at for edge in ear.all(Edge)[edges:]]
    assert times == pytest.approx([edge.at for edge in motion.edges], abs=1e-6, rel=0)


def told(ear, words):
    return wait_until(lambda: any(words in lost.reason for lost in ear.all(Lost)))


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
def test_each_trouble_with_a_port_gets_its_own_advice(bridge, tmp_path, monkeypatch):
    monkeypatch.setattr(pico, "GREETING_S", 0.5)
    mute = os.openpty()
    with PtyCup("blue") as stranger, PtyCup("held") as held, Bridge() as other_program:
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
        blue_ear.wait(CupProbe, pico.BURST // 2)
        red_ear.wait(CupProbe, pico.BURST // 2)
        slam_and_check(blue, blue_ear)
    assert red_ear.all(Edge) == []
    for probe in red_ear.all(CupProbe):
        assert probe.sent - 1e-6 <= probe.cup_time + red.booted_at <= probe.received + 1e-6


def test_a_device_with_another_key_can_neither_slam_for_a_cup_nor_cut_it_off(bridge):
    settings = wireless()
    bridge.open(settings, ear := Ear())
    with WifiCup(wireless(key="0" * 32, port=settings.port)) as impostor:
        assert told(ear, "holds another key")
        with WifiCup(settings) as cup:
            ear.wait(Complete)
            losses = len(ear.all(Lost))
            impostor.play(motions.slam(Random(5)).at(time.monotonic() + 0.26))
            slam_and_check(cup, ear)
            assert (len(ear.all(Connected)), len(ear.all(Lost))) == (1, losses)


def test_a_recording_of_a_whole_connection_is_worthless(bridge):
    said = []

    class Overheard(WifiCup):
        def _turn(self, heard):
            said.append(super()._turn(heard))
            return said[-1]

    bridge.open(settings := wireless(), ear := Ear())
    with Overheard(settings) as cup:
        ear.wait(Complete)
        slam_and_check(cup, ear)
    told(ear, "stopped answering")
    with socket.create_connection(("127.0.0.1", settings.port)) as replay:
        replay.sendall(b"".join(said))
        assert told(ear, "holds another key")
    assert len(ear.all(Connected)) == len(ear.all(Slam)) == 1


def test_idle_callers_are_limited_and_do_not_disturb_a_cup(bridge):
    bridge.open(settings := wireless(), ear := Ear())
    with WifiCup(settings) as cup, contextlib.ExitStack() as callers:
        ear.wait(Complete)
        for _ in range(MOST_FROM_ONE_ADDRESS):
            last = callers.enter_context(socket.create_connection(("127.0.0.1", settings.port)))
        assert last.recv(100) == b""
        slam_and_check(cup, ear)


@pytest.mark.parametrize(("missed", "timelines"), [(2000, 1), (2100, 2)])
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


def test_asking_brings_a_probe_and_a_report_at_once(bridge, monkeypatch):
    monkeypatch.setattr(pico, "PROBE_S", 600)
    monkeypatch.setattr(pico, "BURST", 1)
    cup = bridge.open(settings := wireless(), ear := Ear())
    with WifiCup(settings):
        ear.wait(CupProbe)
        asked = time.monotonic()
        cup.ask_complete()
        probe = ear.wait(CupProbe, 2)
        assert probe.sent >= asked
        wait_until(lambda: Complete(probe.cup_time) in ear.all(Complete))


def test_firmware_of_another_release_is_named(bridge, monkeypatch):
    monkeypatch.setattr(pico, "VERSION", 2)
    bridge.open(settings := wireless(), ear := Ear())
    with WifiCup(settings):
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
