"""The daemon on real Mosquitto, with mock pins and rendered frames."""

import asyncio

import paho.mqtt.publish
import pytest

from rules.errors import RulesError
from support.live import live_table

ONE_HUB = {"pi": ["red", "blue"]}


def test_two_gpio_cups_on_one_hub_are_called_three_milliseconds_apart(mosquitto, tmp_path):
    async def showdown():
        async with live_table(mosquitto.broker, tmp_path, ONE_HUB) as table:
            for seat in table.rigs:
                report = await table.referee.request(seat, "aim", {})
                assert not report["passed"]  # It wants a cup on the deck.
            await table.face_down()
            with pytest.raises(RulesError, match="duel"):
                await table.referee.request("pi/red", "aim", {})
            table.draw({"pi/red": 0.003, "pi/blue": 0})
            return (await table.subscriber.call("drawn")).body["data"]["verdict"]

    verdict = asyncio.run(showdown())
    assert verdict["first"] == "Ed"
    assert verdict["gap_ms"] == pytest.approx(3, abs=0.01)


def test_a_hub_rides_out_garbage_and_a_lost_broker(mosquitto, tmp_path, caplog):
    async def showdown():
        async with live_table(mosquitto.broker, tmp_path, ONE_HUB, cameras=False) as table:
            await table.face_down()
            garbage = [
                (f"slamcup/v1/saloon/to/pi/{channel}", payload, 1, False)
                for channel in ("order", "probe", "ack", "request", "nonsense")
                for payload in ("{}", "[1]", '{"sent": NaN}')
            ]
            await asyncio.to_thread(paho.mqtt.publish.multiple, garbage, "127.0.0.1", mosquitto.port)
            mosquitto.kill()
            table.draw({"pi/red": 0, "pi/blue": 0.02})
            await asyncio.sleep(0.6)
            mosquitto.start()
            return (await table.subscriber.find(lambda heard: heard.duel.get("answers"))).duel["verdict"]

    verdict = asyncio.run(showdown())
    assert (verdict["first"], round(verdict["gap_ms"])) == ("Gary", 20)
    assert not [record for record in caplog.records if record.name == "asyncio"]
