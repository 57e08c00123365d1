"""Codes, and a hub that finds its table. mDNS stays on loopback."""

import asyncio
import json
import socket
import time

import pytest

from hub.errors import HubError
from hub.seat.pairing import follow as attending
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.seat.pairing.follow import follow_table
from hub.seat.pairing.pair import pair
from hub.settings import Settings
from hub.tools.backup import back_up, restore
from rules.access import logins, pairing
from rules.access.mdns import announce, search
from rules.background import in_background
from rules.errors import RulesError
from support.hosting import LOOPBACK, hosted, machine
from support.waiting import until

REFUSED = "wrong, used or out of date"


@pytest.fixture
def pi(program, tmp_path):
    program("mosquitto")
    with machine(tmp_path / "pi"):
        yield tmp_path / "pi"


def other_than(code):
    return code[:-1] + str((int(code[-1]) + 1) % 10)


def serving(served, **keys):
    async def serve(settings):
        served.append(settings)
        await asyncio.Event().wait()

    return in_background(follow_table(Settings(network={"interface": LOOPBACK}, **keys), serve))


def test_a_code_works_once_for_ten_minutes_and_five_guesses(pi, tmp_path, monkeypatch):
    async def tries():
        async with hosted(tmp_path, "saloon", "corral") as table:
            store, at = table.site.store, table.site.stage_url("saloon")

            async def refused(code, says=REFUSED, name="south"):
                with pytest.raises((HubError, RulesError), match=says):
                    await pair(code, name, at, LOOPBACK)

            await refused("1234", "eight digits")
            for _ in range(pairing.MOST_GUESSES - 1):
                await refused(other_than(table.code))
            assert not list(pi.iterdir())
            assert (await pair(f" {table.code.replace('-', ' ')} ", "north", at, LOOPBACK)).table == "saloon"
            await refused(table.code)

            code = await pairing.issue(store, "saloon")
            await refused(code, "saloon/north has a login already", "north")
            await refused(code, "in use", "keyboard")
            await asyncio.gather(*(refused(other_than(code)) for _ in range(pairing.MOST_GUESSES)))
            await refused(code)

            code = await pairing.issue(store, "corral")
            with monkeypatch.context() as later:
                later.setattr(time, "time", lambda now=time.time: now() + 601)
                await refused(code)

            with pytest.raises(RulesError, match="Say which table with --table: saloon, corral"):
                await pairing.issue(store)
            code = await pairing.issue(store, "corral")
            await asyncio.gather(
                *(pair(code, f"pi{n}", at, LOOPBACK) for n in range(4)), return_exceptions=True
            )
            return await logins.all_logins(store)

    assert [login.tables for login in asyncio.run(tries())] == [("saloon",), ("corral",)]
    assert (pi / PAIRED_FILE).stat().st_mode & 0o777 == 0o600


def test_a_hub_finds_its_table_follows_it_to_a_spare_laptop_and_can_be_revoked_and_paired_again(
    pi, tmp_path, caplog
):
    async def move():
        served = []
        async with hosted(tmp_path, "corral") as table:
            await pair(table.code, "north", None, LOOPBACK)
            hub = serving(served)
            await hub.__aenter__()
            await until(lambda: served)
            before = table.own.port
        with machine(tmp_path):
            await back_up(tmp_path / "backup.zip")
        with machine(tmp_path / "spare"):
            await restore(tmp_path / "backup.zip")
        async with hosted(tmp_path / "spare", "corral") as table:
            await until(lambda: len(served) == 2)
            assert [(it.table, it.hub, it.broker.address[1]) for it in served] == [
                ("corral", "north", before),
                ("corral", "north", table.own.port),
            ]
            assert Pairing.load(pi / PAIRED_FILE).port == table.own.port
            await logins.revoke(table.site.store, "north")
            await until(lambda: "If it was revoked" in caplog.text)
            for count, name in enumerate(("south", "west"), 3):
                await pair(await pairing.issue(table.site.store), name, table.site.url, LOOPBACK)
                await until(lambda count=count: len(served) == count)
                assert served[-1].hub == name
            await hub.__aexit__(None, None, None)

    asyncio.run(move())


def test_a_hub_does_not_follow_an_announcement_that_its_table_did_not_seal(pi, monkeypatch):
    monkeypatch.setattr(attending, "SEARCH_S", 0.3)

    async def visits(key):
        callers = []
        async with await asyncio.start_server(lambda _, it: callers.append(it.close()), LOOPBACK) as server:
            venue = pairing.Venue(key=key, port=server.sockets[0].getsockname()[1])
            with socket.create_server((LOOPBACK, 0)) as gone:
                old = gone.getsockname()[1]
            Pairing(
                host=LOOPBACK, port=old, username="u", password="p", table="t", venue=venue.id, key="ours"
            ).save(pi / PAIRED_FILE)
            looks = []

            async def watched(*args):
                async for sighting in search(*args):
                    yield sighting
                    looks.append(sighting)

            monkeypatch.setattr(attending, "search", watched)
            async with in_background(announce(venue, LOOPBACK, 1)), serving([]):
                await until(lambda: callers or looks)
        return bool(callers)

    assert [asyncio.run(visits(key)) for key in ("ours", "a stranger's")] == [True, False]


def test_a_hub_on_the_tables_own_machine_needs_no_pairing(pi):
    async def beside():
        served = []
        with pytest.raises(HubError, match="slamcup pair CODE"):
            await follow_table(Settings(), None)
        async with hosted(pi, "corral", "saloon") as table:
            for count, keys in enumerate(({}, {"table": "saloon"}), 1):
                async with serving(served, hub="pi", **keys):
                    await until(lambda count=count: len(served) == count)
            assert [(it.table, it.hub, it.broker) for it in served] == [
                (name, "pi", table.own.broker) for name in ("corral", "saloon")
            ]

    asyncio.run(beside())


def test_a_first_release_pairing_opens_and_a_damaged_or_newer_one_is_named(tmp_path):
    kept = {"version": 1, "host": "10.0.0.2", "port": 8451, "username": "saloon/north", "password": "p"}
    kept |= {"table": "saloon", "hub": "north", "venue": "42a1b2c3d4e5", "key": "k"}
    file = tmp_path / PAIRED_FILE
    file.write_text(json.dumps(kept))
    assert Pairing.load(file).broker.url == "mqtt://10.0.0.2:8451"
    for text, says in (("{", "damaged"), ("[]", "pairing.json"), ('{"version": 2}', "newer Slamcup")):
        file.write_text(text)
        with pytest.raises((HubError, RulesError), match=says):
            Pairing.load(file)


def test_a_hub_can_be_stopped_at_any_step_of_a_knock(mosquitto):
    door = Pairing(host=LOOPBACK, port=mosquitto.port, username="u", password="p", table="t")

    async def stops(steps):
        knocking = asyncio.create_task(attending.knock(door))
        for _ in range(steps):
            await asyncio.sleep(0)
        over = not knocking.cancel()
        await asyncio.wait([knocking])
        return over or knocking.cancelled()

    assert [steps for steps in range(25) if not asyncio.run(stops(steps))] == []
