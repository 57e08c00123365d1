import re
from pathlib import Path

import pytest

from hub.errors import HubError
from hub.folders import default_path
from hub.settings import load

SEAT = '[[seat]]\nname = "red"\ncup.contact_pin = 17\n'


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "slamcup.toml").write_text(text, encoding=encoding)
        return tmp_path / "slamcup.toml"

    return write


def test_the_manuals_example_loads(written):
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    settings = load(written(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]))
    assert [(seat.name, seat.cup.link) for seat in settings.seats] == [("red", "gpio"), ("blue", "usb")]


def test_the_default_file_is_read_if_it_is_there(monkeypatch, tmp_path):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path))
    assert (load().table, load().broker, load().seats) == ("saloon", None, ())
    default_path().write_text('table = "corral"')
    assert load().table == "corral"


def test_a_file_as_people_save_it_reads_the_same(written):
    clean = load(written(f'table = "corral"\n{SEAT}'))
    typed = 'Table = " Corral"\r\n\r\n[Seat]\r\nname = "RED"\r\ncup.Contact-Pin = "17"'
    assert load(written(typed, "utf-8-sig")) == clean


def test_paths_start_from_the_files_folder(written, tmp_path):
    board = load(written('[board]\nmusic = "tunes"')).board
    assert board.music == tmp_path.resolve() / "tunes"
    assert board.shared().host != board.host


def test_a_login_is_never_sent_to_another_broker(written):
    path = written('[broker]\nurl = "mqtt://127.0.0.1:1"\nusername = "pi"\npassword = "secret"')
    assert load(path, broker="mqtt://127.0.0.1:1").broker.password == "secret"
    assert load(path, broker="mqtt://127.0.0.1:2").broker.password is None


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('tabel = "x"', "tabel: not a known key"),
        ('table = "a"\nTable = "b"', "given twice"),
        ('board.names = ["https://saloon.example"]', "each host name alone"),
        ('board.certificate_key = "key.pem"', "give the `certificate`"),
        ('table = "a/+/#"', "table: use up to 32 letters"),
        ("table = “corral”", "line 1.*straight quotes"),
        ("[referee]\nwindow_s = 0", "referee window_s: make it 0.05 or more"),
        ('[broker]\nurl = "pi.local"', "mqtt://HOST:PORT"),
        ('[[seat]]\nname = "red"', r"seat 1: give it a \[seat.cup\]"),
        (SEAT + SEAT.replace("red", "blue"), "two seats use pin 17"),
        (SEAT + SEAT.replace("17", "18"), "two seats use the name red"),
        (SEAT + 'cup.link = "radio"', "'gpio', 'usb', 'wireless'"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("a = " + "9" * 5000, "not valid TOML", id="long number"),
        pytest.param("#" * 200_000, "larger than the limit", id="large"),
    ],
)
def test_a_fault_is_named(written, text, says):
    with pytest.raises(HubError, match=says):
        load(written(text))


def test_a_file_that_notepad_saved_as_unicode_is_read(written):
    assert load(written(SEAT, "utf-16")) == load(written(SEAT))


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    if Path("/dev/zero").exists():
        with pytest.raises(HubError, match="larger than the limit"):
            load(Path("/dev/zero"))
    with pytest.raises(HubError, match=r"Cannot read .*absent"):
        load(tmp_path / "absent.toml")
