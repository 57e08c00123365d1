"""Pitfalls that makers of similar rigs have reported, each with its test, here or in another file.

- Quick presses go missing:
  test_the_librarys_debouncing_is_left_off
- A Pi 5's pins stop after a kernel update:
  test_the_header_is_found_by_its_label_whatever_its_number
- GPIO works in a shell but not as a service:
  test_a_missing_or_empty_lgpio_gets_advice_and_writes_nothing_here
- On Trixie, pip's lgpio is empty or will not build:
  test_an_empty_lgpio_and_a_numpy_that_breaks_picamera2_are_diagnosed
- On Bookworm, numpy 2 breaks picamera2:
  test_an_empty_lgpio_and_a_numpy_that_breaks_picamera2_are_diagnosed
- A small frame shows only the middle of the deck:
  test_a_small_frame_does_not_crop_a_pi_cameras_view
- A camera opens but sends nothing:
  test_a_camera_that_opens_but_cannot_stream_is_refused
- MQTT stays dead after an outage:
  test_a_connection_outlives_an_outage_and_a_fault_in_its_listener
- Messages come 40 ms late:
  test_neither_our_broker_nor_our_client_holds_messages_back
  test_an_outside_broker_that_holds_messages_back_is_diagnosed
- Times jump when the Pi gets the date:
  test_a_jump_in_the_time_of_day_changes_no_call
- Wi-Fi gains 100 ms after an update:
  test_slow_wifi_is_diagnosed
- Opening its port reboots the cup:
  test_a_board_that_reboots_when_its_port_opens_is_greeted_again
- The better connection always wins:
  test_no_network_makes_a_wrong_call_where_arrival_order_would
"""

import asyncio
import re
import socket
import sys
import time
from pathlib import Path

import pytest

from hub.tools.limits import ToolLimits
from rules.wire.connection import Connection
from rules.wire.message import Status
from support import hosting
from support.broker import Mosquitto
from support.live import live_table
from support.waiting import until

ROOT = Path(__file__).parents[3]


def test_an_outside_broker_that_holds_messages_back_is_diagnosed(shop, program):
    for nodelay, verdict in (("false", "mend: .*set_tcp_nodelay true"), ("true", "ok")):
        broker = Mosquitto(program("mosquitto"), shop.folder)
        config = shop.folder / "mosquitto.conf"
        config.write_text(config.read_text().replace("nodelay true", f"nodelay {nodelay}"))
        shop.settings.write_text(f'broker.url = "{broker.url}"')
        with broker:
            said = shop.doctor()
        assert re.match(verdict, said["delay"])
        assert said["referee"].startswith("mend: not at the table saloon")


def test_neither_our_broker_nor_our_client_holds_messages_back(tmp_path, program):
    program("mosquitto")

    async def connect():
        async with (
            hosting.hosted(tmp_path, "saloon") as table,
            Connection(table.own.broker, [], print) as line,
        ):
            ours = line._session._client.socket()
            return ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(connect())
    assert "\nset_tcp_nodelay true\n" in next(tmp_path.glob("broker/*.conf")).read_text()


def test_a_connection_outlives_an_outage_and_a_fault_in_its_listener(mosquitto):
    heard = []

    def hear(_topic, payload, _at):
        heard.append(payload)
        raise ValueError("a listener's bug")

    async def suffer():
        async with Connection(mosquitto.broker, ["news"], hear) as line:
            for count in (1, 2):
                line.publish("news", Status(online=True, boot=str(count)))
                await until(lambda count=count: len(heard) == count)
                mosquitto.kill()
                await until(lambda: not line.connected)
                mosquitto.start()
                await until(lambda: line.connected)

    asyncio.run(suffer())
    assert len(set(heard)) == 2


def test_a_jump_in_the_time_of_day_changes_no_call(mosquitto, tmp_path, monkeypatch):
    async def duel():
        async with live_table(
            mosquitto.broker, tmp_path, {"a": ["red"], "b": ["blue"]}, cameras=False
        ) as table:
            await table.face_down(window_s=30)
            years = iter(range(10**6))
            monkeypatch.setattr(time, "time", lambda: 1.8e9 + (-1) ** next(years) * 3e7)
            landed = table.draw({"b/blue": 0, "a/red": 0.1})  # A starved hand can be late.
            return landed, (await table.subscriber.call("drawn")).body["data"]["verdict"]

    (eds, garys), verdict = asyncio.run(duel())
    assert verdict["first"] == "Ed"
    assert verdict["gap_ms"] == pytest.approx(1000 * (garys - eds), abs=verdict["uncertainty_ms"] + 0.1)


def test_slow_wifi_is_diagnosed(shop, mosquitto, monkeypatch):
    async def over_slow_wifi(*address, connect=asyncio.open_connection):
        await asyncio.sleep(0.035)
        return await connect(*address)

    monkeypatch.setattr(asyncio, "open_connection", over_slow_wifi)
    shop.be_a_pi()
    shop.put("sys/class/net/wlan0/wireless")
    shop.install("iw", "Power save: on")
    shop.settings.write_text(f'broker.url = "{mosquitto.url}"')
    said = shop.doctor(slow_ms=ToolLimits.slow_ms)
    assert re.match("mend: a round trip takes .*the kernel that you had before", said["link"])
    assert re.match("mend: .*iw dev wlan0 set power_save off", said["wi-fi"])


def test_an_empty_lgpio_and_a_numpy_that_breaks_picamera2_are_diagnosed(shop, monkeypatch):
    shop.put("site/lgpio.py")
    shop.put("site/picamera2.py", "raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(shop.root / "site")
    monkeypatch.setitem(sys.modules, "lgpio", None)  # So that the import is undone afterwards.
    del sys.modules["lgpio"]
    shop.write_seats(red={"cup": {"contact_pin": 17}, "camera": {"device": "pi:0"}})
    said = shop.doctor()
    assert re.match("mend: This lgpio is an empty placeholder.*python3-lgpio", said["red cup"])
    assert re.match("mend: picamera2 cannot load with this numpy.*numpy<2", said["red camera"])


def test_every_pitfall_has_its_test():
    named = re.findall(r"test_\w+", __doc__)
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert len(named) >= 13
    assert [name for name in named if f"def {name}(" not in tests] == []
