"""Devices on the Wi-Fi that lack a cup's key, played by mocks on loopback."""

import contextlib
import socket
import time
from random import Random

import pytest

from firmware_bridge import Bridge, Complete, Connected, Edge, Lamp, Lost, Slam
from firmware_bridge.lines import Challenge, read_claim
from hub.sim import motions
from hub.sim.picos import WifiCup
from support.cups import Ear, slam_and_check, told, wireless


@pytest.fixture
def hub():
    """A hub that waits for its cup: that cup's settings, and what the hub hears of it."""
    with Bridge() as bridge:
        bridge.open(settings := wireless(), ear := Ear())
        yield settings, ear


@contextlib.contextmanager
def call_on(settings):
    """A stranger's connection to the hub, and the hub's challenge to it."""
    with socket.create_connection(("127.0.0.1", settings.port), timeout=20) as line:
        yield line, line.recv(4096)


@contextlib.contextmanager
def lured_cup():
    """The real cup, which has called a false hub, and that hub's end of the connection."""
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        WifiCup(wireless(port=server.getsockname()[1])) as cup,
    ):
        server.settimeout(20)
        with server.accept()[0] as line:
            line.settimeout(20)
            yield cup, line


def test_a_device_with_another_key_can_neither_slam_for_a_cup_nor_cut_it_off(hub):
    settings, ear = hub
    with WifiCup(wireless(key="0" * 32, port=settings.port)) as impostor:
        assert told(ear, "holds another key")
        with WifiCup(settings) as cup:
            ear.wait(Complete)
            losses = len(ear.all(Lost))
            impostor.play(motions.slam(Random(5)).at(time.perf_counter() + 0.26))
            slam_and_check(cup, ear)
            assert (len(ear.all(Connected)), len(ear.all(Lost))) == (1, losses)


def test_a_recording_of_a_whole_connection_is_worthless(hub):
    (settings, ear), said = hub, []

    class Overheard(WifiCup):
        def _turn(self, heard):
            said.append(super()._turn(heard))
            return said[-1]

    with Overheard(settings) as cup:
        ear.wait(Complete)
        slam_and_check(cup, ear)
    told(ear, "stopped answering")
    with call_on(settings) as (replay, _):
        replay.sendall(b"".join(said))
        assert told(ear, "holds another key")
    assert len(ear.all(Connected)) == len(ear.all(Slam)) == 1


def test_a_false_hub_gets_only_a_greeting_which_opens_nothing(hub):
    settings, ear = hub
    with lured_cup() as (cup, line):
        line.sendall((challenge := Challenge()).line)
        greeting = line.recv(4096)
        guess = challenge.session(read_claim(greeting.strip()), b"")
        line.sendall(guess.poll(0, True, "hit")[1] + greeting + challenge.line)
        assert line.recv(4096).startswith(b"\n0 hello")  # It greets again only if it has heard no poll.
        assert cup.lamp == Lamp.OFF
    with call_on(settings) as (stranger, _):
        stranger.sendall(greeting)
        assert told(ear, "holds another key")
    assert ear.all(Connected) == []


def test_a_stranger_in_the_middle_can_neither_reflect_nor_change_nor_withhold_an_edge(hub):
    settings, ear = hub
    with lured_cup() as (cup, to_cup), call_on(settings) as (to_hub, challenge):
        to_cup.sendall(challenge)
        to_hub.sendall(to_cup.recv(4096))
        polls = (line for line in to_hub.makefile("rb") if b" poll " in line)
        to_cup.sendall(poll := next(polls))
        cup.play(motions.slam(Random(1)).at(time.perf_counter() + 0.3))
        with_edges = []
        for line in to_cup.makefile("rb"):
            if line.count(b" ") == 7:
                with_edges.append(line)
            elif with_edges:
                break
        first = with_edges[0].split(b" ")
        to_hub.sendall(poll + b" ".join([*first[:3], b"9" + first[3], *first[4:]]) + line)
        while b" poll 0 1 " not in next(polls):  # The hub has counted, and asks for what is missing.
            pass
    assert ear.all(Edge | Complete) == []


def test_a_stranger_cannot_have_a_cups_firmware_blamed(hub):
    settings, ear = hub
    with call_on(settings) as (stranger, _):
        stranger.sendall(b"0 hello 9 red 0123456789abcdef whatever 0123456789abcdef\n")
        assert told(ear, "holds another key")
    assert not any("firmware" in lost.reason for lost in ear.all(Lost))
