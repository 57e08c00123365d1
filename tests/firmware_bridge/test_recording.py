import json
import sys
import threading
import time
from pathlib import Path
from random import Random

import pytest
from PIL import Image
from typer.testing import CliRunner

from firmware_bridge import (
    Booted,
    BridgeError,
    Complete,
    Edge,
    GestureSettings,
    Slam,
    Switch,
    UsbSettings,
    record_live,
)
from firmware_bridge.recording import Recorder, load
from hub.cli.app import build
from hub.errors import HubError
from hub.sim import motions
from hub.sim.picos import PtyCup
from support.waiting import wait_until

VERSION_1 = Path(__file__).with_name("version-1.jsonl")


def slamcup_record(*words):
    printed = CliRunner().invoke(build(), ["record", "--json", *map(str, words)], catch_exceptions=False)
    return [json.loads(line) for line in printed.stdout.splitlines()]


def named(gestures):
    return [(gesture["gesture"], gesture["at"]) for gesture in gestures]


def settings_file(folder, **ports):
    seat = '[[seat]]\nname = "{0}"\ncup = {{ link = "usb", id = "{0}", port = \'{1}\' }}\n'
    (folder / "hub.toml").write_text("".join(seat.format(*pair) for pair in ports.items()))
    return folder / "hub.toml"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no ptys")
def test_a_live_cup_plays_back_as_it_was_heard_and_is_drawn(tmp_path):
    file, picture = tmp_path / "slams.jsonl", tmp_path / "slams.png"
    with PtyCup("red") as cup:

        def slam_once_it_records():
            wait_until(file.exists)
            cup.play(motions.slam(Random(1)).at(time.monotonic() + 0.3))

        threading.Thread(target=slam_once_it_records).start()
        settings = settings_file(tmp_path, red=cup.port)
        live = slamcup_record(file, "--settings", settings, "--seconds", 1.2, "--plot", picture)
    assert [name for name, _ in named(live)].count("slam") == 1
    assert slamcup_record(file, "--play") == live
    with Image.open(picture) as image:
        assert "#a63d1f" in {"#{:02x}{:02x}{:02x}".format(*colour) for _, colour in image.getcolors(10**6)}


def test_a_first_version_file_plays_and_a_changed_setting_changes_the_result():
    assert named(slamcup_record(VERSION_1, "--play")) == [("upright", 0.1), ("slam", 1.0), ("lift", 1.5)]
    assert ("slam", 0.6) in named(slamcup_record(VERSION_1, "--play", "--set", "HOLD_MS = 15"))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "  \n\n"),
        lambda text: text + '{"event": "ed',
    ],
)
def test_a_file_that_was_resaved_or_cut_short_plays_the_same(tmp_path, resave):
    (tmp_path / "copy").write_bytes(resave(VERSION_1.read_text()).encode())
    assert load(tmp_path / "copy").play() == load(VERSION_1).play()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("slamcup-edges", "csv", "not a recording"),
        ('"version": 1', '"version": 2', "Upgrade Slamcup"),
        ('"hold_ms": 30', '"hold_ms": 0', "first line: hold_ms"),
        ('"at": 0.6,', '"at": NaN,', "line 4: "),
        ('"at": 0.6,', '"at": 0,6,', "line 4 is not JSON"),
        ("2.0}", "2.0,}", "line 11 is not JSON"),
        ('"switch": "tilt"', '"switch": "lid"', "line 3: switch"),
        ('"event": "boot"', '"event": "reboot"', "line 2: .*boot, edge or complete"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(tmp_path, old, new, complaint):
    (tmp_path / "copy").write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(BridgeError, match=complaint):
        load(tmp_path / "copy")


def test_other_mistakes_get_advice_and_lose_nothing(tmp_path):
    settings = settings_file(tmp_path, red=tmp_path / "a", blue=tmp_path / "b")
    mistakes = {
        "Cannot read": (tmp_path / "none", "--play"),
        "hold: there is no such setting": (VERSION_1, "--play", "--set", "hold=5"),
        "ends in .png": (VERSION_1, "--play", "--plot", tmp_path / "plot.txt"),
        "--seat red or --seat blue": (tmp_path / "new", "--settings", settings),
    }
    for advice, words in mistakes.items():
        with pytest.raises((BridgeError, HubError), match=advice):
            slamcup_record(*words)
    with pytest.raises(BridgeError, match="exists already"):
        Recorder(settings, GestureSettings())
    with pytest.raises(BridgeError, match="did not answer"):
        record_live.record_live(
            UsbSettings(id="red", port=str(tmp_path / "a")), tmp_path / "new", 1, print, print, wait_s=0.1
        )
    assert list(tmp_path.iterdir()) == [settings]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no endless file")
def test_an_endless_file_is_refused():
    with pytest.raises(BridgeError, match="over 50 MB"):
        slamcup_record("/dev/zero", "--play")


def test_time_runs_on_across_a_reboot(tmp_path):
    with Recorder(tmp_path / "file", GestureSettings()) as recorder:
        for start in (500.0, 0.0):
            landing = Edge(Switch.CONTACT, True, start + 0.25)
            for event in (Booted("boot", start, False, None), landing, Complete(start + 0.5)):
                recorder.add(event)
    assert load(tmp_path / "file").play() == [Slam(0.25), Slam(0.75)]
