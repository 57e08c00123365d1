"""`slamcup flash`, through the real mpremote, to MicroPython's own prompt on a pty."""

import json
import os
import select
import shutil
import subprocess
import sys
import threading
import tomllib

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from firmware_bridge import BridgeError, CupSettings, flash
from hub.cli.app import build
from support.cups import KEY, micropython_env
from support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="mpremote knows only Linux's ptys")
WIFI = ["--wifi", "Café Saloon", "--hub", "saloon.local", "--password", "sarsaparilla"]


def slamcup_flash(*words):
    return CliRunner().invoke(build(), ["flash", *words], catch_exceptions=False)


@pytest.fixture
def blank_pico(program, tmp_path):
    """Starts MicroPython with its files in tmp_path, and gives the port at the far end of its lead."""
    ends = [*os.openpty(), *os.openpty()]
    picos, stop = [], threading.Event()

    def carry():
        while not stop.is_set():
            for source in select.select([ends[0], ends[2]], [], [], 0.02)[0]:
                os.write(ends[2] if source == ends[0] else ends[0], os.read(source, 4096))

    def start(board):
        command, env = [program("micropython"), "-i", "-c", "import board"], micropython_env(board)
        picos.append(
            subprocess.Popen(command, cwd=tmp_path, stdin=ends[1], stdout=ends[1], stderr=ends[1], env=env)
        )
        wait_until(lambda: select.select([ends[3]], [], [], 0)[0])
        return os.ttyname(ends[3])

    tty = pytest.importorskip("tty")
    tty.setraw(ends[1])
    tty.setraw(ends[3])
    lead = threading.Thread(target=carry)
    lead.start()
    yield start
    for pico in picos:
        pico.kill()
        pico.wait()
    stop.set()
    lead.join()
    for end in ends:
        os.close(end)


def test_one_command_installs_the_firmware_and_pairs_the_cup(blank_pico, tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path))
    (tmp_path / "wifi.toml").write_text('name = "Café Saloon"\npassword = "sarsaparilla"', encoding="utf-8")
    printed = slamcup_flash("Red", "--port", blank_pico("pico-w"), *WIFI[:4]).stdout

    for shipped in flash.firmware_folder().glob("*.py"):
        assert (tmp_path / shipped.name).read_bytes() == shipped.read_bytes()
    on_the_cup = json.loads((tmp_path / "cup.json").read_text(encoding="utf-8"))
    on_the_hub = tomllib.loads(printed[printed.index("[seat.cup]") :])["seat"]["cup"]
    settings = TypeAdapter(CupSettings).validate_python(on_the_hub)
    assert (on_the_cup["id"], settings.id) == ("red", "red")
    assert on_the_cup["wifi"] == {
        "ssid": "Café Saloon",
        "password": "sarsaparilla",
        "hub": "saloon.local",
        "port": settings.port,
        "key": settings.key.get_secret_value(),
    }
    assert "sarsaparilla" not in printed
    wait_until((tmp_path / "reset").exists)


def test_a_plain_pico_runs_the_firmware(blank_pico):
    assert "red is flashed, and answers" in slamcup_flash("red", "--port", blank_pico("pico")).stdout


def test_firmware_that_does_not_start_is_reported_in_the_picos_own_words(blank_pico, tmp_path_factory):
    broken = shutil.copytree(flash.firmware_folder(), tmp_path_factory.mktemp("broken"), dirs_exist_ok=True)
    (broken / "links.py").write_text("import socket")
    with pytest.raises(BridgeError, match=r"(?s)did not start.*links.py.*no module named 'socket'$"):
        flash.flash(flash.PicoConfig(id="red"), blank_pico("pico"), broken)


def test_a_pico_with_no_radio_is_left_as_it_was_and_restarted(blank_pico, tmp_path):
    with pytest.raises(BridgeError, match="has no Wi-Fi"):
        slamcup_flash("red", "--port", blank_pico("pico"), *WIFI)
    wait_until((tmp_path / "reset").exists)
    assert list(tmp_path.iterdir()) == [tmp_path / "reset"]


def test_every_cup_gets_a_key_of_its_own_unless_one_is_kept():
    def key(**given):
        return flash.Wifi(ssid="Saloon", password="", hub="hub", **given).key.get_secret_value()

    assert key() != key()
    assert key(key=KEY.upper()) == KEY


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["red"], "Cannot open .*dialout"),
        (["red cup"], "id: a cup's id is"),
        (["red", "--wifi", "Saloon"], "both --wifi NETWORK and --hub HOST"),
        (["red", *WIFI, "--key", "1234"], "key: the key is the 32 hex digits"),
        (["red", *WIFI[:4], "--password", "short"], "8 to 63 characters"),
        (["red", "--lamp-pin", "2"], "must be different pins"),
        (["red", "--tilt-pin", "23"], "tilt_pin: a Pico's pins are"),
    ],
)
def test_a_mistake_gets_advice(tmp_path, words, advice):
    with pytest.raises(BridgeError, match=advice):
        slamcup_flash(*words, "--port", str(tmp_path / "ttyACM0"))


@pytest.mark.parametrize(("ports", "advice"), [([], "BOOTSEL"), (["COM3", "COM4"], "COM3 and COM4.*--port")])
def test_it_does_not_guess_which_pico(ports, advice):
    with pytest.raises(BridgeError, match=advice):
        flash.only_pico(ports)
