import asyncio
import json
import os
import re
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from firmware_bridge import Switch
from firmware_bridge.timing import LinkTiming
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.tools.doctor import seats
from hub.tools.hardware_lock import hub_is_running
from hub.tools.limits import ToolLimits
from support import hosting, programs
from support.cups import KEY, wireless
from support.trays import pair, table
from support.waiting import until
from support.workshop import view

RED = {"cup": {"contact_pin": 17, "tilt_pin": 27}}
BLUE = {"cup": {"contact_pin": 23, "tilt_pin": 24}}


def faults(said):
    return {name: text for name, text in said.items() if "mend:" in text and name != "broker"}


def test_a_laptop_with_no_rig_has_nothing_to_mend(shop):
    with shop.at_the_terminal("doctor") as terminal:
        assert terminal.finish() == 0
    assert "`slamcup demo`, `play` and `table` need none" in terminal.words
    assert terminal.words.endswith("Nothing to mend.")
    assert not list(shop.data.iterdir())


def test_a_sound_rig_passes_beside_its_own_table(shop, program):
    program("mosquitto")
    radio, cameras = wireless("doc"), (shop.camera(), shop.camera())
    shop.wired(17, 27, camera=cameras[0]).hold(inverted=True, down=True)
    shop.pico("ike")
    shop.wireless(radio, millivolts=4020)
    shop.write_seats(
        red=RED | cameras[0].keys,
        ike={"cup": {"link": "usb", "id": "ike"}} | cameras[1].keys,
        doc={"cup": radio.model_dump(mode="json", exclude_defaults=True) | {"link": "wireless", "key": KEY}},
    )

    async def visit():
        async with hosting.hosted(shop.data, "saloon"):
            return await asyncio.to_thread(shop.doctor)

    said = asyncio.run(visit())
    assert [name for name, text in said.items() if not text.startswith("ok")] == ["ike deck"]
    assert {"referee", "link", "serial", "red focus", "red exposure", "ike cup clock"} < said.keys()
    assert (said["red switches"], said["doc battery"]) == (
        "ok: the contact is pressed, and the cup is mouth down.",
        "ok: 80%.",
    )


def test_a_shared_tray_is_opened_once_and_is_not_judged_as_a_deck(shop):
    webcam = shop.camera()
    webcam.frame = table(*pair(70, 5))
    shop.wired(17, 27).hold(inverted=True, down=True)
    left, right = (
        {"camera": {"device": webcam.device, "view": "above", "half": it}} for it in ("left", "right")
    )
    shop.write_seats(red=RED | left, blue=right)
    said = shop.doctor()
    assert said["red dice"] == said["blue dice"] == "ok: 2 of 2 read for sure."
    assert said["red switches"].startswith("ok")
    assert "red deck" not in said


def test_each_fault_of_a_broken_rig_is_found_and_hides_no_other(shop):
    soft, dark, mute = shop.camera(), shop.camera(), shop.camera()
    soft.frame, dark.frame, dark.period, mute.streams = view(70, 3, blur_px=2.6), view() // 20, 0.11, False
    shop.wired(23, 24).hold(down=True)
    shop.install("vcgencmd", "throttled=0x50000")
    shop.pico("stranger")
    shop.write_seats(
        red=RED | soft.keys,
        blue=BLUE | dark.keys,
        ike={"cup": {"link": "usb", "id": "ike", "port": str(shop.root / "gone")}} | mute.keys,
        doc={"camera": {"device": "pi:0"}},
    )
    said = shop.doctor(answer_s=0.2, least_of_fps=ToolLimits.least_of_fps)
    expected = {
        "power": "voltage has dipped",
        "broker": "slamcup pair CODE",
        "red switches": "a cup is on the deck, but the contact is free",
        "red focus": "turn the lens",
        "blue switches": "pressed, but the cup reads upright",
        "blue camera": "It should give 30",
        "blue light": "almost black",
        "ike cup": "plug the cup in",
        "ike camera": "opens but sends no frames",
        "doc camera": "apt install python3-picamera2",
    }
    for name, words in expected.items():
        assert re.match(f"mend: .*{words}", said[name])
    assert "is cup stranger, in no seat" in said["serial"]


def test_a_cup_has_longer_to_answer_than_its_link_waits_for_a_greeting():
    assert ToolLimits.answer_s > LinkTiming.greeting_s


def test_a_loose_wire_is_noticed(shop, monkeypatch):
    cup = shop.wired(17, 27)
    shop.write_seats(red=RED)
    admitted = seats.wait_for
    monkeypatch.setattr(
        seats, "wait_for", lambda *it: (admitted(*it), cup.hold(True), cup.hold(), cup.hold(True))
    )
    assert re.search(r"the tilt moved \d+ times at rest.*loose wire", shop.doctor()["red switches"])


def test_slamming_shows_up_crossed_cameras_and_a_dead_switch(shop):
    first, second = shop.camera(), shop.camera()
    red, blue = shop.wired(17, 27, camera=first), shop.wired(23, camera=first)
    green = shop.wired(5, 6, dead=[Switch.TILT])
    shop.write_seats(
        red=RED | first.keys,
        blue={"cup": {"contact_pin": 23}} | second.keys,
        green={"cup": {"contact_pin": 5, "tilt_pin": 6}},
    )
    with shop.at_the_terminal("doctor", "--slam") as terminal:
        terminal.see("Take red's cup")
        blue.camera = None  # Meanwhile it is put down on the table.
        blue.hold(down=True)
        red.slam()
        first.linger()
        red.lift()
        terminal.see("ok slam slammed and lifted")
        terminal.see("Take blue's cup")
        blue.lift()
        first.linger()
        blue.camera = first
        blue.hold(down=True)
        first.linger()
        terminal.limits.slam_s = 0.1  # For green, which will never slam.
        blue.hold()
        terminal.see("MEND slam only red's camera saw it land")
        terminal.see("Take green's cup")
        green.hold(down=True)
        terminal.see("the tilt never moved")
        assert terminal.finish() == 1


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"table = saloon", "not valid TOML"),
        (b"\x81\x8d\x90", "not text"),
        (b"[[seat]]\nname = 'red'\ncup.contact_pin = 99", "contact_pin"),
    ],
)
def test_broken_settings_are_a_finding(shop, content, says):
    shop.settings.write_bytes(content)
    assert says in faults(shop.doctor("--bundle", shop.folder / "report.zip"))["settings"]
    assert zipfile.is_zipfile(shop.folder / "report.zip")


def test_a_broken_library_or_pairing_or_program_is_a_finding(shop, monkeypatch):
    (shop.data / PAIRED_FILE).write_text("{")
    shop.be_a_pi()
    shop.install("vcgencmd", "error=unknown")
    said = shop.doctor()
    assert "is damaged" in said["broker"]
    assert "ValueError" in faults(said)["power"]
    monkeypatch.setitem(sys.modules, "cv2", None)
    assert "cv2 does not load" in faults(shop.doctor())["libraries"]


def test_a_running_hub_is_left_alone_and_is_asked_about_through_its_referee(shop, program):
    program("mosquitto")
    camera = shop.camera()
    shop.write_seats(ike={"cup": {"link": "usb", "id": "ike", "port": str(shop.root / "gone")}})
    hubs_own = shop.folder / "hub.toml"
    hubs_own.write_text(shop.settings.read_text())
    shop.write_seats(ike=camera.keys)

    async def visit():
        async with hosting.hosted(shop.data, "saloon") as table:
            referee = table.site.tables["saloon"].referee
            with programs.running("hub", "--settings", hubs_own) as hub:
                await until(
                    lambda: any(it.bound_ms and "plug" in str(it.faults) for it in referee.seats.seats)
                )
                heard = []
                referee.listen(heard.append)
                said = await asyncio.to_thread(shop.doctor, "--slam")
                assert hub.poll() is None
                assert all(seat.online for news in heard for seat in getattr(news, "seats", ()))
                return said

    said = asyncio.run(visit())
    assert said["hub"].startswith("note: a running hub holds the pins, ports and cameras")
    assert said["hub clock"].startswith("ok")
    assert "plug the cup in" in faults(said)["ike sensors"]
    assert camera.opened == 0
    assert not hub_is_running()  # It was killed, and its lock went with it.


def test_a_table_that_refuses_or_is_silent_gets_its_own_advice(shop, program):
    program("mosquitto")
    shop.write_seats(red={"cup": {"contact_pin": 17}})
    shop.wired(17)

    async def visit():
        async with hosting.hosted(shop.folder / "laptop", "saloon") as table:
            table.own.model_copy(update={"password": "revoked"}).save(shop.data / PAIRED_FILE)
            return await asyncio.to_thread(shop.doctor)

    assert re.match("mend: .*refuses this login.*slamcup pair", asyncio.run(visit())["broker"])
    assert re.match("mend: .*does not answer.*firewall", shop.doctor()["broker"])


@pytest.mark.parametrize(
    "broker",
    [
        '[broker]\nurl = "mqtt://127.0.0.1:{port}/?t=SECRET1"\nusername = "SECRET2"\npassword = "SECRET3"',
        '[broker]\nurl = "mqtt://:SECRET1@127.0.0.1:{port}"\npasword = "SECRET3"',
        '[broker]\nurl = "mqtt://me:SECRET1"\npassword = 7357735773',
        '[broker]\nurl = "mqtt://127.0.0.1:{port}"\npassword = SECRET3',
        "",
    ],
)
def test_a_bundle_holds_no_secret_and_no_picture(shop, monkeypatch, broker):
    monkeypatch.setenv("SLAMCUP_BROKER_PASSWORD", "SECRET4")
    monkeypatch.setenv("SLAMCUP_WIFI_PASSWORD", "SECRET5")
    monkeypatch.setenv("HOME", str(shop.folder))
    radio, camera = wireless(), shop.camera()
    camera.frame = np.random.default_rng(1).integers(0, 255, (480, 640, 3), np.uint8)
    cup = {"link": "wireless", "id": "red", "key": KEY, "listen": "127.0.0.1", "port": radio.port}
    shop.write_seats(red={"cup": cup} | camera.keys)
    with shop.settings.open("a") as file:
        file.write(f"\n# The Wi-Fi's password is SECRET6\n{broker.format(port=wireless().port)}")
    login = {"username": "north", "password": "SECRET7", "key": "SECRET8", "table": "saloon"}
    Pairing(host="127.0.0.1", port=wireless().port, **login).save(shop.data / PAIRED_FILE)
    (shop.data / "journal.db").write_text("SECRET9")
    shop.doctor("--bundle", path := shop.folder / "report.zip", answer_s=0)
    with zipfile.ZipFile(path) as bundle:
        members = {name: bundle.read(name).decode() for name in bundle.namelist()}
    assert members.keys() == {"report.json", "settings.json", "packages.json"}
    text = "".join(members.values())
    assert not re.search(f"SECRET|7357735773|{KEY}|{re.escape(str(Path.home()))}", text)
    assert len(text) < 20_000  # No room for a picture.
    assert any(each["status"] == "mend" for each in json.loads(members["report.json"])["findings"])
    assert '"id": "red"' in text or "not valid TOML" in text


def test_a_bundle_replaces_no_file(shop, capsys):
    shop.settings.write_text("")
    for path in (shop.settings, os.devnull + "/x"):
        assert shop.slamcup("doctor", "--bundle", path) == 2
    assert re.search("exists already.*Cannot write", capsys.readouterr().err, re.S)
