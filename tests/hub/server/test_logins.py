"""Who may say and hear what, on the Mosquitto that `slamcup table` starts."""

import asyncio
import socket
from contextlib import asynccontextmanager

import psutil
import pytest

from hub.errors import HubError
from hub.network_settings import NetworkSettings
from hub.server import mosquitto
from hub.server.mosquitto import OFF_THE_PATH
from hub.server.own_broker import own_broker
from hub.tools import access
from rules.access import logins
from rules.access.venue import Venue, running_venue
from rules.errors import RulesError
from rules.store.store import FILE_NAME, Store
from rules.wire.broker import Broker
from rules.wire.pinning import split_password
from support.hosting import LOOPBACK, client, hosted, machine, welcomed
from support.tap import Tap
from support.waiting import until, wait_until

PUBLIC = {"status", "state", "seats", "announce"}
UP = {"status", "pulse", "slam", "reveal", "response"}
DOWN = {"probe", "order", "ack", "request"}


def topics(table, path, channels):
    return {f"slamcup/v1/{table}/{path}{channel}" for channel in channels}


def referees(table):
    return topics(table, "", PUBLIC) | topics(table, "to/north/", DOWN) | topics(table, "to/south/", DOWN)


def hubs(table):
    return topics(table, "hub/north/", UP) | topics(table, "hub/south/", UP)


HALL = topics("_hall", "", {"roll", "facts"})
EVERY_TOPIC = HALL | referees("saloon") | hubs("saloon") | referees("corral") | hubs("corral")


@pytest.fixture
def store(program, tmp_path):
    program("mosquitto")
    with Store(tmp_path / FILE_NAME) as store, machine(tmp_path):
        yield store


def broker(store, port=0, table="saloon", **options):
    return own_broker(store, LOOPBACK, NetworkSettings(broker_port=port), [table], **options)


@asynccontextmanager
async def admitted(store, own, name, role, *tables):
    login, password = await logins.add(store, name, role, tables)
    await welcomed(own, username=login.username, password=password)
    with client(own.port, login.username, password, tls=True) as it:
        yield it


def north_at(table):
    own = topics(table, "hub/north/", {"status", "pulse"})
    return topics(table, "hub/north/", UP), topics(table, "", PUBLIC) | topics(table, "to/north/", DOWN) | own


@pytest.mark.parametrize(
    ("login", "says", "hears"),
    [
        (("north", "hub", "saloon"), *north_at("saloon")),
        (("north", "hub", "corral"), *north_at("corral")),
        (("lights", "reader"), set(), topics("saloon", "", PUBLIC) | topics("corral", "", PUBLIC)),
        (("lights", "reader", "corral"), set(), topics("corral", "", PUBLIC)),
        (
            ("annex", "referee", "corral"),
            HALL | referees("corral"),
            HALL | topics("corral", "", PUBLIC) | hubs("corral"),
        ),
    ],
    ids=["hub", "another table's hub", "reader", "one table's reader", "another table's referee"],
)
def test_a_login_says_and_hears_only_what_is_its_own(store, login, says, hears):
    last = min(topic for topic in hears if topic.endswith("/announce"))

    async def talk():
        async with broker(store) as own, admitted(store, own, *login) as guest:
            with client(own.port, own.username, own.password, tls=True) as table:
                for who, name in ((guest, "guest"), (table, "table")):
                    for topic in EVERY_TOPIC:
                        who.say(topic, name)
                table.say(last, "done")
                wait_until(lambda: (last, "done") in guest.heard and (last, "done") in table.heard)
                return table.heard, guest.heard

    at_table, by_guest = asyncio.run(talk())
    assert {topic for topic, who in at_table if who == "guest"} == says
    assert {topic for topic, who in by_guest if who == "table"} == hears


def test_a_second_machine_rules_only_the_tables_of_its_login_and_does_so_over_tls(store, tmp_path, capsys):
    async def annex():
        async with broker(store) as own, Tap(own.port - 1, own.port) as tap:
            await access.add("annex", "referee", ["corral"])
            username, password = (line.partition("=")[2] for line in capsys.readouterr().out.split()[:2])
            await welcomed(own, username=username, password=split_password(password)[1])
            there = Broker(url=f"mqtt://{tap.host}:{own.port - 1}", username=username, password=password)
            with client(own.port, own.username, own.password, tls=True) as watcher:
                async with hosted(tmp_path / "annex", "corral", broker=there):
                    await until(lambda: "slamcup/v1/corral/state" in dict(watcher.heard))
            assert (tap.size(own.port - 1), tap.found(split_password(password)[1])) == (0, [])
            with pytest.raises(RulesError, match="does not let this login rule the table saloon"):
                async with hosted(tmp_path / "annex", "saloon", broker=there):
                    pass

    asyncio.run(annex())


def test_nobody_gets_in_without_the_password(store):
    async def tries():
        async with broker(store) as own:
            for login in (
                (),
                (own.username,),
                (own.username, ""),
                (own.username, "slamcup"),
                ("x", own.password),
            ):
                with client(own.port, *login, tls=True) as stranger:
                    assert stranger.admitted is False

    asyncio.run(tries())


def test_revoking_cuts_that_connection_and_no_other(store):
    async def revoke():
        async with (
            broker(store) as own,
            admitted(store, own, "north", "hub", "saloon") as north,
            admitted(store, own, "north", "hub", "corral") as namesake,
        ):
            with pytest.raises(RulesError, match="Say which: saloon/north, corral/north"):
                await access.revoke("North")
            await access.revoke("saloon/north")
            await until(lambda: not north.is_connected())
            with client(own.port, north.username, north.password, tls=True) as again:
                assert again.admitted is False
            namesake.say("slamcup/v1/corral/hub/north/pulse", "here")
            await until(lambda: namesake.heard)

    asyncio.run(revoke())


def test_a_password_is_shown_once_and_stored_nowhere(store, tmp_path, capsys):
    async def make():
        async with broker(store) as own:
            await access.add("Lights", "reader", ["saloon"])
            username, password = (line.partition("=")[2] for line in capsys.readouterr().out.split()[:2])
            await welcomed(own, username=username, password=password)
        with pytest.raises(RulesError, match="has a login already"):
            await access.add("lights", "referee", [])
        with pytest.raises(HubError, match="will not do"):
            await access.add("x\ntopic readwrite #", "reader", [])
        await access.print_logins()
        return password

    password = asyncio.run(make())
    assert capsys.readouterr().out.split()[:2] == ["lights", "reader"]
    assert not [it for it in tmp_path.rglob("*") if it.is_file() and password.encode() in it.read_bytes()]
    assert {
        (tmp_path / "broker" / name).stat().st_mode & 0o777 for name in ("passwords", "own.json", "table.pem")
    } == {0o600}


def test_a_packet_over_the_limit_costs_only_its_sender(store):
    async def flood():
        async with broker(store) as own, admitted(store, own, "north", "hub", "saloon") as north:
            with client(own.port, own.username, own.password, tls=True) as table:
                north.publish("slamcup/v1/saloon/hub/north/slam", "x" * mosquitto.MAX_PACKET_BYTES)
                await until(lambda: not north.is_connected())
                table.say("slamcup/v1/saloon/state", "{}")
                await until(lambda: table.heard)
                assert table.heard == [("slamcup/v1/saloon/state", "{}")]

    asyncio.run(flood())


def brokers():
    return [it for it in psutil.Process().children() if it.name() == "mosquitto"]


def test_a_dead_broker_is_restarted_and_a_second_host_takes_over_from_the_first(store):
    async def outlive():
        first = broker(store)
        own = await first.__aenter__()
        (dead,) = brokers()
        dead.kill()
        await until(lambda: not dead.is_running())
        await welcomed(own)
        async with broker(store, table="corral") as shared:
            assert (await Venue.load(store)).tables == ("saloon", "corral")
            assert (shared, len(brokers())) == (own, 1)
            await first.__aexit__(None, None, None)
            await welcomed(own)
            assert (await running_venue(store)).tables == ("corral",)

    asyncio.run(outlive())
    assert not brokers()


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        ("busy", r"Port \d+ is in use.*--broker-port"),
        ("missing", "not installed"),
        ("broken", "version 2.*Oh no"),
    ],
)
def test_a_broker_that_cannot_start_gets_one_message(store, tmp_path, monkeypatch, fault, says):
    async def start(port):
        async with broker(store, port, off_the_path=OFF_THE_PATH if fault == "busy" else ()):
            pass

    if fault != "busy":
        monkeypatch.setenv("PATH", str(tmp_path))
    if fault == "broken":
        (tmp_path / "mosquitto").write_text("#!/bin/sh\necho Oh no\nexit 3\n")
        (tmp_path / "mosquitto").chmod(0o700)
    with socket.create_server((LOOPBACK, 0)) as other, pytest.raises(HubError, match=says):
        asyncio.run(start(other.getsockname()[1] if fault == "busy" else 0))
