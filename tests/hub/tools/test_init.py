import os
import tomllib

import pytest

from firmware_bridge import Switch
from firmware_bridge.settings import SEAT_PINS
from hub.settings import load
from hub.tools.hardware_lock import hub_holds_the_rig
from hub.tools.init.finding import FREE_PINS
from hub.tools.init.writing import seats_in, write_seats
from support.cups import KEY, wireless


def show(terminal, cup, also=None):
    terminal.answer("seat?", "y")
    for order, pose in (("mouth up", ()), ("mouth down", (True,)), ("Slam it", (True, True))):
        terminal.see(order)
        for each in filter(None, (cup, also)):
            each.hold(*pose)
        terminal.answer("Enter.")


def accept(terminal, offered, name=""):
    terminal.answer("Is that right?")
    terminal.answer(f"Name this seat [{offered}]", name)


def test_two_wired_seats_get_their_pins_and_their_crossed_cameras(shop):
    first, second = shop.camera(), shop.camera()
    red, blue = shop.wired(17, 27, camera=second), shop.wired(23, 24, camera=first)
    with shop.at_the_terminal("init") as terminal:
        show(terminal, blue)
        accept(terminal, "blue")
        terminal.answer("lamp on GPIO25?")
        show(terminal, red)
        accept(terminal, "red", "Blue")
        terminal.answer("called another seat blue. Name this seat [red]:")
        terminal.answer("lamp on GPIO22?")
        terminal.answer("another seat? [y/N]")
        assert terminal.finish() == 0
    assert {seat.name: (seat.cup, seat.camera.device) for seat in load().seats} == {
        "red": (SEAT_PINS["red"], second.device),
        "blue": (SEAT_PINS["blue"], first.device),
    }


def test_a_starter_seat_and_seats_that_lack_a_sensor(shop):
    starter, plain = shop.wired(17, camera=shop.camera()), shop.wired(2, camera=shop.camera())
    blind = shop.wired(5, 19, backwards=list(Switch))
    with shop.at_the_terminal("init", "--pin", 19) as terminal:
        show(terminal, starter)
        terminal.see("No tilt switch moved")
        accept(terminal, "red")
        terminal.answer("lamp on GPIO22?", "n")
        show(terminal, plain)
        terminal.see("frames would time its slams")
        accept(terminal, "blue")
        show(terminal, blind)
        terminal.see("its dice would be typed")
        accept(terminal, "green")
        terminal.answer("another seat?")
        assert terminal.finish() == 0
    backwards = {"contact_closed_when": "released", "tilt_closed_when": "upright"}
    assert tomllib.loads(shop.settings.read_text())["seat"] == [
        {
            "name": "red",
            "cup": {"link": "gpio", "contact_pin": 17},
            "camera": {"device": starter.camera.device},
        },
        {"name": "blue", "camera": {"device": plain.camera.device}},
        {"name": "green", "cup": {"link": "gpio", "contact_pin": 5, "tilt_pin": 19, "gestures": backwards}},
    ]


def test_picos_are_matched_and_muddles_are_explained(shop):
    radio = wireless("doc")
    doc, ike, loose = shop.wireless(radio), shop.pico("ike"), shop.pico("loose", dead=[Switch.TILT])
    with shop.at_the_terminal("init", "--wireless", "Doc", "--listen", f"127.0.0.1:{radio.port}") as terminal:
        terminal.answer_unseen("as you type):", "oops")
        terminal.see("32 hex digits")
        terminal.answer_unseen("as you type):", f'"{KEY.upper()}"')
        show(terminal, doc, also=ike)
        terminal.see("Too many switches moved")
        show(terminal, loose)
        terminal.see("--no-tilt")
        for name, cup in (("doc", doc), ("ike", ike)):
            show(terminal, cup)
            accept(terminal, name)
        terminal.answer("another seat?", "n")
        assert terminal.finish() == 0
    assert KEY not in terminal.screen.lower()
    assert [(seat.cup.link, seat.cup.id) for seat in load().seats] == [("wireless", "doc"), ("usb", "ike")]
    assert load().seats[0].cup == radio
    assert shop.settings.stat().st_mode & 0o077 == 0


OLD = """\
# Our club's table
table = "corral"

[[seat]]
name = "Left"  # by the window
cup_mm = 78
cup = { contact_pin = 17, gestures = { hold_ms = 20 } }
camera = { device = "usb:0", exposure_ms = 8 }

[[seat]]
name = "spare"
cup = { contact_pin = 5 }

[[seat]]
name = "clash"
cup = { contact_pin = 27 }

[referee]
window_s = 2  # we are quick
"""


def test_a_seat_keeps_its_tray(shop):
    cup, tray = shop.wired(17, 27), {"device": shop.camera().device, "view": "above"}
    shop.write_seats(red={"cup": {"contact_pin": 17}, "camera": tray})
    with shop.at_the_terminal("init") as terminal:
        show(terminal, cup)
        accept(terminal, "red")
        terminal.answer("lamp", "n")
        terminal.answer("another seat?", "n")
        assert terminal.finish() == 0
    assert tomllib.loads(shop.settings.read_text())["seat"][0]["camera"] == tray


def test_running_it_again_keeps_the_rest_of_the_file_and_a_copy(shop):
    shop.settings.write_text(OLD)
    cup = shop.wired(17, 27, camera=shop.camera())
    with shop.at_the_terminal("init") as terminal:
        show(terminal, cup)
        accept(terminal, "left")
        terminal.answer("lamp", "n")
        terminal.answer("another seat?", "n")
        terminal.answer("Keep the old seat spare")
        terminal.see("clash is taken out, since another now has pin 27")
        assert terminal.finish() == 0
    assert cup.camera.opened == 1
    assert (shop.data / "slamcup.toml.1.bak").read_text() == OLD
    assert all(remark in shop.settings.read_text() for remark in ("# Our club", "# by the", "# we are quick"))
    settings = load()
    left, spare = settings.seats
    assert (settings.table, settings.referee.window_s, spare.cup.contact_pin) == ("corral", 2, 5)
    assert (left.cup.tilt_pin, left.cup.gestures.hold_ms, left.camera.exposure_ms, left.cup_mm) == (
        27,
        20,
        8,
        78,
    )


@pytest.mark.parametrize(
    "text",
    [
        'hub = "x"',
        '\ufeffhub = "x"\r\n[seat]\r\nname = "red"\r\ncup.contact_pin = 4\r\n[board]\r\nport = 1',
        'seat = [{name = "red", cup = {contact_pin = 4}}]\nhub = "x"\n',
        '[[seat]]\nname = "red"\n[seat.cup]\ncontact_pin = 4\n[seat.cup.gestures]\nhold_ms = 9\n[board]',
        '[[seat]]\nname = "red"\ncup.contact_pin = 4\n[board]\n[[seat]]\nname = "x"\ncup.contact_pin = 9',
    ],
)
def test_seats_go_into_a_file_however_it_is_laid_out(tmp_path, text):
    seats = [
        {"name": "red", "cup": {"contact_pin": 5, "tilt_pin": 6}, "camera": {"device": 'a "b"\\c'}},
        {"name": "blue", "cup": {"link": "usb", "id": "blue"}},
    ]
    path, link = tmp_path / "real.toml", tmp_path / "link.toml"
    path.write_bytes(text.encode())
    link.symlink_to(path)
    assert write_seats(link, seats).read_text() == text.replace("\r", "").lstrip("\ufeff")
    assert tomllib.loads(path.read_text()) == tomllib.loads(text.lstrip("\ufeff")) | {"seat": seats}
    assert write_seats(link, seats_in(tomllib.loads(path.read_text()))) is None


def test_the_file_keeps_its_owner_under_sudo(shop):
    shop.settings.write_text('table = "corral"')
    owner = os.geteuid() or 1234
    os.chown(shop.settings, owner, -1)
    write_seats(shop.settings, [{"name": "red", "cup": {"contact_pin": 17}}])
    assert shop.settings.stat().st_uid == owner


def test_giving_up_changes_nothing(shop):
    shop.settings.write_text('table = "corral"')
    cup, dead = shop.wired(17), shop.wired(23, 24, dead=[Switch.CONTACT])
    with shop.at_the_terminal("init", seen_s=0) as terminal:
        show(terminal, dead)
        terminal.see("(GPIO24), but none as it landed")
        show(terminal, cup)
        terminal.see("Is that right?")
        terminal.type("\x04")
        assert terminal.finish() == 1
    assert [path.read_text() for path in shop.data.iterdir()] == ['table = "corral"']


def test_it_stops_at_once_where_it_cannot_work(shop, capsys):
    def refusal(*args):
        assert shop.slamcup("init", *args) == 2
        return " ".join("".join(capsys.readouterr()).split())

    assert "Found no pins, cups or cameras" in refusal()
    shop.be_a_pi()
    said = refusal()
    assert said.count("python3-lgpio") == said.count("python3-picamera2") == 1
    with hub_holds_the_rig():
        assert "A hub is running" in refusal()
    shop.settings.write_text("table = corral")
    assert "not valid TOML" in refusal()
    assert shop.settings.read_text() == "table = corral"
    assert "Cannot write in" in refusal("--settings", shop.settings / "under-a-file.toml")


def test_it_listens_to_every_switch_in_the_diagrams_and_to_no_lamp():
    for pins in SEAT_PINS.values():
        assert {pins.contact_pin, pins.tilt_pin, pins.lamp_pin} & set(FREE_PINS) == {
            pins.contact_pin,
            pins.tilt_pin,
        }
