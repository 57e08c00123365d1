"""Codes, and a hub that finds its table. mDNS stays on loopback."""

import asyncio
import secrets
import time
from pathlib import Path

import httpx
import pytest

from hub.errors import HubError
from hub.seat.pairing import follow
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.seat.pairing.follow import follow_table
from hub.seat.pairing.pair import pair
from hub.settings import Settings
from hub.tools.backup import back_up, restore
from rules.access import logins, pairing
from rules.access.mdns import announce
from rules.access.venue import Venue
from rules.background import in_background
from rules.errors import RulesError
from support.broker import free_port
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
            with monkeypatch.context() as later:  # As when a Pi first hears the time.
                later.setattr(time, "time", lambda now=time.time: now() + 3e7)
                await pair(code, "late", at, LOOPBACK)
            await refused(await pairing.issue(store, "corral", clock=lambda: pairing.uptime() - 601))

            with pytest.raises(RulesError, match="Say which table with --table: saloon, corral"):
                await pairing.issue(store)
            code = await pairing.issue(store, "corral")
            await asyncio.gather(
                *(pair(code, f"pi{n}", at, LOOPBACK) for n in range(4)), return_exceptions=True
            )
            return await logins.all_logins(store)

    assert [login.tables for login in asyncio.run(tries())] == [("saloon",), ("corral",), ("corral",)]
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
            back_up(tmp_path / "backup.zip")
        with machine(tmp_path / "spare"):
            restore(tmp_path / "backup.zip")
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


def test_a_code_ends_with_its_broker_or_once_an_older_hub_has_sent_it_in_the_clear(pi, tmp_path):
    async def tries():
        async with hosted(tmp_path, "saloon") as table:
            stale = table.code
        async with hosted(tmp_path, "saloon") as table, httpx.AsyncClient() as web:
            answer = await web.post(f"{table.site.url}/pair", json={"code": table.code, "hub": "north"})
            assert "Upgrade it" in answer.json()["error"]
            for code in (stale, table.code):
                with pytest.raises(HubError, match=REFUSED):
                    await pair(code, "north", table.site.url, LOOPBACK)

    asyncio.run(tries())


def test_a_hub_passes_over_another_broker_that_is_announced_as_its_table(pi, tmp_path):
    async def look():
        async with hosted(tmp_path, "saloon") as table:
            venue = (await Venue.load(table.site.store)).model_copy(update={"id": secrets.token_hex(6)})
            lost = table.own.model_copy(update={"port": free_port(), "venue": venue.id})
            async with in_background(announce(venue, LOOPBACK, 1)):
                of_another = lost.model_copy(update={"fingerprint": "0" * 64})
                found = [await follow.look_elsewhere(it, LOOPBACK) for it in (of_another, lost)]
            assert [it and it.port for it in found] == [None, table.own.port]

    asyncio.run(look())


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


def test_every_version_of_a_pairing_opens_and_a_damaged_or_newer_one_is_named(tmp_path):
    for version in (1, 2):
        broker = Pairing.load(Path(__file__).parents[1] / "samples" / f"pairing-{version}.json").broker
        assert (broker.url, broker.username) == ("mqtts://10.0.0.2:8452", "saloon/north")
    file = tmp_path / PAIRED_FILE
    for text, says in (("{", "damaged"), ("[]", "pairing.json"), ('{"version": 3}', "newer Slamcup")):
        file.write_text(text)
        with pytest.raises((HubError, RulesError), match=says):
            Pairing.load(file)


def test_a_hub_can_be_stopped_at_any_step_of_a_knock(pi):
    async def stops(door, steps):
        knocking = asyncio.create_task(follow.knock(door))
        for _ in range(steps):
            await asyncio.sleep(0.0005)
        over = not knocking.cancel()
        await asyncio.wait([knocking])
        return over or knocking.cancelled()

    async def run():
        async with hosted(pi, "saloon") as table:
            return [steps for steps in range(15) if not await stops(table.own, steps)]

    assert asyncio.run(run()) == []
