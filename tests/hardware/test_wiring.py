import inspect
import json
import re

import pytest
from gpiozero.pins.mock import MockFactory
from wireviz import wireviz

from firmware_bridge.flash import PicoConfig, firmware_folder
from firmware_bridge.settings import SEAT_PINS
from hardware.kit.cad import HARDWARE, RIGS, Design
from hardware.kit.pictures import CAMERA_VIEW, DIAGRAMS, VIEWS
from hub import settings
from hub.cli.commands import flash
from hub.errors import HubError

PICO_HEADER = {3: "GND", 4: "GP2", 5: "GP3", 6: "GP4", 31: "GP26", 38: "GND", 36: "3V3", 39: "VSYS"}
ROLES = ("contact_pin", "tilt_pin", "lamp_pin")


def diagram(name):
    return wireviz.parse(HARDWARE / f"wiring/{name}.yml", return_types="harness")


def header(harness, board):
    connector = harness.connectors[board]
    return dict(zip(connector.pins, connector.pinlabels, strict=True))


def reached(harness, board):
    """Follows the wires, through any guard board: for each part, the board's pins that its own lead to."""
    wires = [
        ((wire.from_name, wire.from_pin), (wire.to_name, wire.to_pin))
        for cable in harness.cables.values()
        for wire in cable.connections
    ]
    labels, parts = {(board, pin): label for pin, label in header(harness, board).items()}, {}
    for _ in ("to the guards", "and beyond"):
        for near, far in (*wires, *(wire[::-1] for wire in wires)):
            if near in labels and far[0] != board and (near[0] == board or near[0].endswith("GUARD")):
                labels[far] = parts.setdefault(far[0], {})[far[1]] = labels[near]
    return parts


def wired(prefix, pins, label):
    """Each part's first pin goes to ground, and its second to its own pin."""
    return {
        f"{prefix}{role.removesuffix('_pin')}".upper(): {1: "GND", 2: f"{label}{getattr(pins, role)}"}
        for role in ROLES
        if getattr(pins, role) is not None
    }


def shipped(rig, tmp_path):
    text = (HARDWARE / rig / "slamcup.toml").read_text(encoding="utf-8")
    (tmp_path / "slamcup.toml").write_text(text.replace("PASTE THE KEY HERE", "5a" * 16), encoding="utf-8")
    return settings.load(tmp_path / "slamcup.toml")


@pytest.mark.parametrize("rig", ["starter", "two-seat"])
def test_a_diagram_wires_the_pins_in_its_rigs_settings(rig, tmp_path):
    red, blue = shipped(rig, tmp_path).seats
    parts = reached(diagram(rig), "PI")
    assert [parts.pop(guard)[1] for guard in ("RED_GUARD", "BLUE_GUARD")] == ["3V3", "3V3"]
    assert parts == wired("red_", red.cup, "GPIO") | wired("blue_", blue.cup, "GPIO")


@pytest.mark.parametrize("rig", ["starter", "two-seat"])
def test_no_lead_goes_straight_to_the_pi(rig):
    wires = (wire for cable in diagram(rig).cables.values() for wire in cable.connections)
    assert {wire.to_name for wire in wires if wire.from_name == "PI"} == {"RED_GUARD", "BLUE_GUARD"}


def test_the_cardboard_decks_settings_load(tmp_path):
    assert [seat.camera.device for seat in shipped("cardboard", tmp_path).seats] == ["usb:0", "usb:1"]


@pytest.mark.parametrize(("rig", "lacks"), [("starter", {"tilt_pin": None}), ("two-seat", {})])
def test_a_rigs_settings_use_the_default_pins(rig, lacks, tmp_path):
    cups = {seat.name: seat.cup for seat in shipped(rig, tmp_path).seats}
    assert cups == {name: pins.model_copy(update=lacks) for name, pins in SEAT_PINS.items()}


@pytest.mark.parametrize("rig", ["starter", "two-seat"])
def test_a_diagram_numbers_the_pis_header_as_gpiozero_does(rig):
    real = MockFactory(revision="c04170").board_info.headers["J8"].pins
    drawn = header(diagram(rig), "PI")
    assert drawn == {number: real[number].name for number in drawn}


@pytest.mark.parametrize("name", ["convention", "battery"])
def test_a_diagram_numbers_the_picos_header_rightly(name):
    assert header(diagram(name), "PICO").items() <= PICO_HEADER.items()


def test_the_wireless_cup_is_wired_as_flash_sets_up_the_firmware():
    options = inspect.signature(flash.command).parameters
    config = PicoConfig(id="red", **{role: options[role].default for role in ROLES})
    assert config == PicoConfig(id="red")
    pull_up = {"PULL_UP": {1: "3V3", 2: f"GP{config.contact_pin}"}}
    assert reached(diagram("convention"), "PICO") == wired("", config, "GP") | pull_up


def test_the_firmware_takes_every_pin_from_what_flash_writes():
    source = "".join(file.read_text(encoding="utf-8") for file in firmware_folder().glob("*.py"))
    written = {key for key in json.loads(PicoConfig(id="red").for_the_cup()) if key.endswith("_pin")}
    assert set(re.findall(r'config\["(\w+_pin)"\]', source)) == written
    assert not re.search(r"(Pin|ADC)\(\d|Switch\(\S+ \d", source)


def test_the_guide_flashes_the_pin_that_the_batterys_divider_is_on():
    guide = (HARDWARE / "convention/README.md").read_text(encoding="utf-8")
    [pin] = set(re.findall(r"--battery-pin (\d+)", guide))
    assert PicoConfig(id="red", battery_pin=int(pin))
    assert reached(diagram("battery"), "PICO")["BATTERY_DIVIDER"] == {2: f"GP{pin}", 3: "GND"}


def test_the_convention_rig_has_no_key_that_others_know():
    with pytest.raises(HubError, match="hex digits that `slamcup flash` printed"):
        settings.load(HARDWARE / "convention/slamcup.toml")


@pytest.mark.parametrize("rig", RIGS)
def test_a_rigs_settings_and_the_defaults_match_its_deck(rig, tmp_path, program):
    program("openscad")
    deck = Design({"rig": rig}).figures
    for seat in shipped(rig, tmp_path).seats:
        plain = settings.SeatSettings(name=seat.name, camera={"device": seat.camera.device})
        assert seat.cup_mm == plain.cup_mm == deck.mouth
        if seat.camera.device.startswith("pi:"):
            assert seat.camera.focus_mm == plain.camera.focus_mm == deck.lens_depth


def test_the_guides_show_just_the_pictures_that_the_kit_draws():
    guides = HARDWARE.glob("**/README.md")
    shown = {
        name
        for guide in guides
        for name in re.findall(r"pictures/(.+?)\.png", guide.read_text(encoding="utf-8"))
    }
    assert shown == {*VIEWS, CAMERA_VIEW, *(f"{source.stem}-wiring" for source in DIAGRAMS)}
    assert shown == {file.stem for file in (HARDWARE / "pictures").iterdir()}
