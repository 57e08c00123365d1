"""The commands as a user runs them, each in a process of its own."""

import os
import signal
import sys
from itertools import takewhile

import cv2
import httpx
import numpy as np
import psutil
import pytest

from support.hosting import LOOPBACK, ON_LOOPBACK, client, code_in
from support.programs import assert_stops_cleanly, has_ended, read_until, running
from support.waiting import wait_until


def at(folder):
    return {"env": os.environ | {"SLAMCUP_DATA": str(folder)}}


def said(folder, *args):
    with running(*args, **at(folder)) as process:
        output, complaints = process.communicate(timeout=60)
    assert process.returncode == 0, complaints
    return output


def scanned(lines):
    """As a phone sees them on a dark terminal."""
    lines = [line for line in lines if "█" in line]
    rows = [[letter in lit for letter in line.rstrip("\n")] for line in lines for lit in ("█▀", "█▄")]
    picture = np.kron(np.uint8(rows[:-1]) * 255, np.ones((6, 6), np.uint8))
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.pad(picture, 24, constant_values=255))[0]


def test_a_new_pi_is_paired_and_seated_at_one_of_two_tables(program, tmp_path):
    program("mosquitto")
    laptop, pi = tmp_path / "laptop", tmp_path / "pi"
    pi.mkdir()
    seat = '[[seat]]\nname = "red"\ncup = {link = "usb", id = "red", port = "absent"}'
    (pi / "slamcup.toml").write_text(f'network.interface = "{LOOPBACK}"\n{seat}')
    with running("table", *ON_LOOPBACK, "--table", "saloon", "--table", "Corral", **at(laptop)) as table:
        stage = read_until(table, "Stage:").split()[1]
        read_until(table, "slamcup pair")
        assert httpx.get(f"{stage}tables").json() == ["saloon", "corral"]

        code = code_in(said(laptop, "code", "--table", "corral"))
        login = said(laptop, "logins", "--add-reader", "lights").split()
        assert "north at the table corral" in said(pi, "pair", code, "--name", "north")
        port = int(login[login.index("port") + 1].rstrip("."))
        with (
            running("hub", **at(pi)) as hub,
            client(port, *(line.partition("=")[2] for line in login[:2])) as reader,
        ):
            read_until(hub, "north/red at the table corral")
            wait_until(
                lambda: any("corral/seats" in topic and "north/red" in body for topic, body in reader.heard)
            )
            assert_stops_cleanly(table, signal.SIGINT)
            goodbyes = {topic for topic, body in reader.heard if body.startswith('{"online":false')}
            assert goodbyes == {"slamcup/v1/saloon/status", "slamcup/v1/corral/status"}
            hub.terminate()
            assert hub.wait(20) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties a child's life to its parent's")
def test_a_table_shows_the_keepers_qr_code_and_its_broker_dies_when_it_is_killed(program, tmp_path):
    program("mosquitto")
    with running("table", *ON_LOOPBACK, **at(tmp_path)) as table:
        link = read_until(table, "Keeper:").split()[1]
        assert scanned(takewhile(lambda line: "Hubs:" not in line, table.stdout)) == link
        (broker,) = (it for it in psutil.Process(table.pid).children() if it.name() == "mosquitto")
        table.kill()
        wait_until(lambda: has_ended(broker))
