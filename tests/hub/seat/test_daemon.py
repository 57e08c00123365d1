"""The daemon on real Mosquitto, with mock pins and rendered frames."""

import asyncio
import time
from random import Random

import paho.mqtt.publish
import pytest

from firmware_bridge import UsbSettings
from hub.seat.daemon import Daemon, Hardware
from hub.settings import Settings
from hub.sim import motions
from hub.sim.clock import true_time
from hub.sim.picos import PtyCup, WifiCup
from hub.sim.rig import SimRig
from rules.errors import RulesError
from rules.referee.commands import Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.in_process import InProcessBroker
from rules.wire.public import Player
from rules.wire.seats import SAME_NAME
from support.cups import wireless
from support.live import Subscriber, live_table
from support.table import showdown
from support.waiting import until

ONE_HUB = {"pi": ["red", "blue"]}


def test_two_gpio_cups_on_one_hub_are_called_three_milliseconds_apart(mosquitto, tmp_path):
    async def duel():
        async with live_table(mosquitto.broker, tmp_path, ONE_HUB) as table:
            await until(lambda: all("camera" in seat.sensors for seat in table.referee.seats.seats))
            for seat in table.rigs:
                report = await table.referee.request(seat, "aim", {})
                assert not report["passed"]  # It wants a cup on the deck.
            await table.face_down()
            with pytest.raises(RulesError, match="duel"):
                await table.referee.request("pi/red", "aim", {})
            await table.draw_exactly({"pi/red": 0.003, "pi/blue": 0})
            return (await table.subscriber.call("drawn")).body["data"]["verdict"]

    verdict = asyncio.run(duel())
    assert verdict["first"] == "Ed"
    assert verdict["gap_ms"] == pytest.approx(3, abs=0.01)


def test_a_hub_rides_out_garbage_and_a_lost_broker(mosquitto, tmp_path, caplog):
    async def duel():
        async with live_table(mosquitto.broker, tmp_path, ONE_HUB, cameras=False) as table:
            await table.face_down()
            garbage = [
                (f"slamcup/v1/saloon/to/pi/{channel}", payload, 1, False)
                for channel in ("order", "probe", "ack", "request", "nonsense")
                for payload in ("{}", "[1]", '{"sent": NaN}')
            ]
            await asyncio.to_thread(paho.mqtt.publish.multiple, garbage, "127.0.0.1", mosquitto.port)
            await table.draw_exactly({"pi/red": 0, "pi/blue": 0.02})
            mosquitto.kill()  # The hub shares this loop, so it has yet to hear of either slam.
            await until(lambda: true_time() > table.hand("pi/blue").free_at)
            mosquitto.start()
            return (await table.subscriber.find(lambda heard: heard.duel.get("answers"))).duel["verdict"]

    verdict = asyncio.run(duel())
    assert (verdict["first"], round(verdict["gap_ms"])) == ("Gary", 20)
    assert not [record for record in caplog.records if record.name == "asyncio"]


def test_a_usb_cup_and_a_wireless_one_are_compared_through_their_clock_bounds(mosquitto, tmp_path):
    radio, rng, hear = wireless("blue"), Random(1), Subscriber()

    async def duel(usb, wifi, store):
        seats = [{"name": "red", "cup": UsbSettings(id="red", port=usb.port)}, {"name": "blue", "cup": radio}]
        players = (Player(name="Gary", seat="pi/red"), Player(name="Ed", seat="pi/blue"))
        async with (
            hear.connect(mosquitto.broker),
            Daemon(Settings(hub="pi", broker=mosquitto.broker, seat=seats)),
            Referee("saloon", mosquitto.broker, store) as referee,
        ):
            await referee.command(Start(game="draw", setup=showdown(), players=players))
            for cup, player in zip((usb, wifi), players, strict=True):
                await hear.seat(player.seat, waiting_for="rattle the cup")
                cup.play(motions.rattle(rng, brisk=True).at(time.monotonic() + 0.02))
            await hear.call("armed")
            lands = time.monotonic() + 0.5
            wifi.play(motions.slam(rng).at(lands))
            usb.play(motions.slam(rng).at(lands + 0.05))
            return (await hear.call("drawn")).body["data"]["verdict"]

    with PtyCup("red") as usb, WifiCup(radio) as wifi, Store(tmp_path / "journal.db") as store:
        verdict = asyncio.run(duel(usb, wifi, store))
    assert verdict["first"] == "Ed"
    assert abs(verdict["gap_ms"] - 50) <= verdict["uncertainty_ms"]


def test_the_second_hub_of_one_name_says_that_it_is_refused(tmp_path, caplog):
    async def run():
        broker, clone = InProcessBroker(), SimRig(["red"], Random(1), cameras=False)
        async with (
            live_table(broker, tmp_path, ONE_HUB, cameras=False) as table,
            Daemon(Settings(hub="pi", broker=broker, seat=clone.seats), clone.hardware),
        ):
            await until(lambda: f"{SAME_NAME}, pi, so the table refuses this one" in caplog.text)
            await table.face_down()
            assert [seat.faults for seat in table.referee.seats.seats] == [(SAME_NAME,)] * 2

    asyncio.run(run())


def test_a_hub_stamps_with_the_referees_fine_clock():
    """On Windows, before Python 3.13, `time.monotonic` ticks only every 16 ms."""
    assert Hardware().clock is Referee.now is time.perf_counter
