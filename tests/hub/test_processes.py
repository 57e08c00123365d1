"""Hubs and the referee as separate processes on real Mosquitto."""

import asyncio
import json
import os
import signal
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from rules.wire.seats import SeatReport
from support.broker import free_port
from support.live import Subscriber
from support.programs import assert_stops_cleanly, read_until, run_here, running
from support.table import fighter, showdown

JPEG = "/9j/"  # How every one starts, in base64.


@contextmanager
def table(mosquitto, folder):
    """Yields a way to give the Keeper's commands."""
    args = ("table", "--broker", mosquitto.url, "--host", "127.0.0.1", "--port", 0)
    with running(*args, env=os.environ | {"SLAMCUP_DATA": str(folder)}) as process, httpx.Client() as keeper:
        link = httpx.URL(read_until(process, "Keeper:").split()[1])
        keeper.get(link)
        yield lambda **it: keeper.post(link.join("/t/saloon/keeper/command"), json=it).raise_for_status()


def puppet(name, mosquitto, seed):
    tests = Path(__file__).parents[1]
    return running(name, mosquitto.url, seed, program=(sys.executable, "-m", "support.puppet"), cwd=tests)


def move(hub, motion):
    print(motion, file=hub.stdin, flush=True)


def test_a_subscriber_learns_nothing_of_covered_dice(mosquitto, tmp_path):
    """Gary draws and lifts early. Ed waits, slams in reply and peeks at it, but is dead before it is due."""

    async def play(command, north, south):
        spy = Subscriber()
        async with spy.connect(mosquitto.broker):
            command(
                do="start",
                game="draw",
                setup=showdown(fighter("Gary", skill=95), fighter("Ed", hp=3)),
                players=[{"name": "Gary", "seat": "north/cup"}, {"name": "Ed", "seat": "south/cup"}],
                window_s=4,  # Gary's dice must settle within it, on a busy machine too.
            )
            for hub, seat in ((north, "north/cup"), (south, "south/cup")):
                await spy.seat(seat, waiting_for="rattle the cup")
                move(hub, "rattle")
            await spy.call("armed")
            move(north, "slam")
            await spy.seat("north/cup", dice="settled")
            move(north, "lift")
            lifted = await spy.seat("north/cup", dice="settled", cup_down=False)
            closed = await spy.call("drawn")
            assert lifted.at < closed.at

            await spy.call("ask")
            move(south, "slam")
            await spy.seat("south/cup", dice="settled")
            move(south, "lift")
            await spy.seat("south/cup", dice="settled", cup_down=False)
            for ask in next(it.duel for it in reversed(spy.heard) if it.duel)["asks"]:
                command(do="roll", ask=ask["id"])
            await spy.call("over")
            await asyncio.sleep(0.3)
        return spy.heard

    with ExitStack() as stack:
        north, south = (
            stack.enter_context(puppet(*it)) for it in (("north", mosquitto, 1), ("south", mosquitto, 2))
        )
        command = stack.enter_context(table(mosquitto, tmp_path))
        garys, _ = (json.loads(hub.stdout.readline()) for hub in (north, south))
        heard = asyncio.run(play(command, north, south))
        assert [hub.communicate(timeout=20) for hub in (north, south)] == [("", "")] * 2

    def from_hub(hub, messages):
        return {it.topic.rpartition("/")[2] for it in messages if f"/hub/{hub}/" in it.topic}

    due = next(n for n, it in enumerate(heard) if it.topic.endswith("/to/north/order") and it.body["due"])
    assert from_hub("north", heard[:due]) == from_hub("south", heard) == {"status", "pulse", "slam"}
    assert not [it for it in heard[:due] if JPEG in json.dumps(it.body) or it.announces("dice")]
    reports = [report for it in heard if it.topic.endswith("/pulse") for report in it.body["seats"]]
    assert all(report.keys() == SeatReport.model_fields.keys() and not report["faults"] for report in reports)
    assert [(it.body["data"]["who"], it.body["data"]["values"]) for it in heard if it.announces("dice")] == [
        ("Gary", garys)
    ]
    assert {it.topic for it in heard if JPEG in json.dumps(it.body)} == {"slamcup/v1/saloon/hub/north/reveal"}


def test_a_simulated_hubs_players_obey_the_table_until_it_is_stopped(mosquitto, tmp_path):
    async def play(command):
        subscriber = Subscriber()
        async with subscriber.connect(mosquitto.broker):
            seats = {"Gary": "pi/red", "Ed": "pi/blue"}
            players = [{"name": name, "seat": seat} for name, seat in seats.items()]
            command(do="start", game="draw", setup=showdown(), players=players, window_s=0.3)
            return (await subscriber.call("dice")).body["data"]

    with (
        running("hub", "--simulate", "--name", "pi", "--broker", mosquitto.url, "--seed", 1) as hub,
        table(mosquitto, tmp_path) as command,
    ):
        read_until(hub, "pi/red, pi/blue")
        assert asyncio.run(play(command))["source"] == "camera"
        assert_stops_cleanly(hub, signal.SIGTERM)


@pytest.mark.parametrize(
    ("seat", "says"),
    [
        ("", "no seats"),
        ('[[seat]]\nname = "red"\ncamera.device = "absent.png"', "absent.png"),
        ('[[seat]]\nname = "red"\ncup.contact_pin = 17\ncup.chip = 255', "GPIO"),
        ('[[seat]]\nname = "red"\ncup = {link = "usb", id = "red", port = "absent"}', "No MQTT broker"),
    ],
    ids=["seats", "camera", "pin", "broker"],
)
def test_whatever_is_missing_gets_one_message(tmp_path, seat, says, caplog, recwarn):
    (tmp_path / "hub.toml").write_text(seat)
    nowhere = f"mqtt://127.0.0.1:{free_port()}"
    done = run_here("hub", "--settings", tmp_path / "hub.toml", "--broker", nowhere)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert not caplog.records
    assert not [it for it in recwarn if it.category is not ResourceWarning]
    assert says in message
