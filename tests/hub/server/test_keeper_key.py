"""A released table's links work until `slamcup logins --new-keeper-key`, which ends all that they opened."""

import asyncio
import time

import httpx
import pytest

from hub.errors import HubError
from hub.seat.pairing.file import OWN_FILE, Pairing
from hub.tools import access
from hub.tools.backup import back_up, restore
from rules.access.admissions import Admissions
from rules.access.certificate import TableCertificate
from rules.access.logins import all_logins, revoke
from rules.access.sessions import Link, Session
from rules.access.venue import Venue
from rules.outputs.webhooks.service import ADDED
from rules.outputs.webhooks.settings import Webhook
from rules.store.store import FILE_NAME, Store
from rules.wire.pinning import any_certificate
from support.hosting import hosted, machine
from support.programs import run
from support.stored import backup_in_format, old_data
from support.waiting import until


def device_at(table, **options):
    options |= {"trust_env": False, "follow_redirects": True, "verify": any_certificate()}
    return httpx.AsyncClient(base_url=table.site.url, **options)


def test_a_released_link_works_until_the_key_is_renewed_in_the_running_table(program, tmp_path):
    program("mosquitto")
    old = old_data(tmp_path)
    links = [it["link"] for it in (old.keeper, old.seat, old.phone)]

    async def renew():
        async with (
            hosted(old.data, "saloon") as table,
            device_at(table, cookies=old.keeper["cookies"]) as device,
        ):
            assert (await device.get("/t/saloon/keeper/kit")).status_code == 403  # That cookie was the key.
            for link in links:
                (await device.get(link)).raise_for_status()
            (await device.get("/t/saloon/keeper/kit")).raise_for_status()
            async with device.stream("GET", "/t/saloon/feed") as feed:
                with machine(old.data):
                    done = await asyncio.to_thread(run, "logins", "--new-keeper-key")
                await until(lambda: not table.site.admissions.sessions)
                assert not table.site.tables["saloon"].feed.watchers
                await feed.aread()
            for path in (*links, "/t/saloon/keeper/kit", "/t/saloon/cup/seat"):
                assert (await device.get(path)).status_code == 403, path
            label, link, *_ = done.stdout.split()
            assert (label, link) == ("Keeper:", table.site.keeper_url("saloon"))
            assert "--new-certificate" in done.stdout
            assert "webhook" in done.stdout
            await device.get(link)
            (await device.get("/t/saloon/keeper/kit")).raise_for_status()
            with machine(old.data), pytest.raises(HubError, match="Stop `slamcup table` first"):
                await access.renew(key=False, certificate=True)

    asyncio.run(renew())


def test_a_released_visitor_keeps_their_place(program, tmp_path):
    program("mosquitto")
    old = old_data(tmp_path)

    async def come_back():
        async with (
            hosted(old.data, "corral") as table,
            device_at(table, cookies=old.visitor["cookies"]) as ivy,
        ):
            await ivy.get("/t/corral/queue")
            assert (await ivy.get("/t/corral/queue/place")).json()["who"]

    asyncio.run(come_back())


@pytest.mark.parametrize("journal_is", ["sound", "scrambled", "gone"])
def test_what_was_ended_stays_ended_through_a_restore(tmp_path, journal_is):
    folder, saved, seat = old_data(tmp_path).data, tmp_path / "saved.zip", Link(role="player", table="saloon")

    async def let_in(admissions, role):
        session = Session(id=role, link=Link(role=role), name=role, address="", began=time.time())
        await admissions.add(session, None, 9, 9)
        return session

    async def standing(change=None):
        with Store(folder / FILE_NAME) as store:
            await (admissions := Admissions(store)).start()
            if change:
                await change(admissions, store)
            return {
                "key": admissions.key.secret,
                "seat's link": admissions.secret_of(seat),
                "certificate": (await TableCertificate.load(store)).fingerprint,
                "venue": (await Venue.load(store)).key,
                "sessions": [it.id for it in admissions.sessions],
                "logins": [it.role for it in await all_logins(store)],
                "origins": admissions.origins,
                "webhooks": await ADDED.names(store),
            }

    async def admit(admissions, store):
        for role in ("keeper", "token"):
            await let_in(admissions, role)
        await admissions.allow_origin("https://foundry.example")
        await ADDED.put(store, "hook", Webhook(url="https://example.org/duels"))

    async def end_some(admissions, store):
        await admissions.end(admissions.sessions[1])
        await admissions.add(Session(id="ed", link=seat, name="", address="", began=time.time()), None, 9, 9)
        await admissions.end(admissions.sessions[1])
        await admissions.refuse_origin("https://foundry.example")
        await ADDED.drop(store, "hook")
        await revoke(store, "north")

    def restored():
        if journal_is == "gone":
            (folder / FILE_NAME).unlink()
        elif journal_is == "scrambled":
            (folder / FILE_NAME).write_bytes(b"scrambled" * 999)
        return restore(saved).revoked, asyncio.run(standing())

    with machine(folder):
        backed_up = asyncio.run(standing(admit))
        back_up(saved)
        ended = asyncio.run(standing(end_some))
        assert {key for key in ended if ended[key] == backed_up[key]} == {"key", "certificate", "venue"}
        named, after = restored()
        assert (after, len(named)) == (ended, 4)

        asyncio.run(access.renew(key=True, certificate=True))
        renewed, (_, after) = asyncio.run(standing()), restored()
    assert not [key for key in after if after[key] == backed_up[key]]
    assert (after["sessions"], after["logins"]) == ([], ["reader"])
    assert (after == renewed) == (journal_is == "sound")  # A key that replaced it goes on, if it can be read.


def test_a_new_key_also_ends_the_sessions_that_only_a_backup_still_holds(tmp_path):
    async def sessions(*added):
        with Store(tmp_path / "data" / FILE_NAME) as store:
            await (admissions := Admissions(store)).start()
            for session in added:
                await admissions.add(session, None, 9, 9)
            return admissions.sessions

    with machine(old_data(tmp_path).data):
        assert asyncio.run(
            sessions(Session(id="t", link=Link(role="token"), name="", address="", began=time.time()))
        )
        back_up(tmp_path / "later.zip")
        restore(backup_in_format(1))
        asyncio.run(access.renew(key=True, certificate=False))
        restore(tmp_path / "later.zip")
    assert asyncio.run(sessions()) == []


def test_a_released_backup_keeps_the_certificate_that_its_hubs_have_since_pinned(tmp_path):
    def fingerprint():
        with Store(tmp_path / "data" / FILE_NAME) as store:
            return asyncio.run(TableCertificate.load(store)).fingerprint

    with machine(old_data(tmp_path).data):
        pinned = fingerprint()
        restore(backup_in_format(1))
    assert fingerprint() == pinned


def test_a_new_certificate_leaves_nothing_of_a_backup_that_a_hub_would_trust(tmp_path, capsys):
    old = old_data(tmp_path)

    async def keys():
        with Store(old.data / FILE_NAME) as store:
            roles = {login.role for login in await all_logins(store)}
            certificate, venue = await TableCertificate.load(store), await Venue.load(store)
        return {certificate.fingerprint, venue.key, Pairing.load(old.data / OWN_FILE).password}, roles

    before, roles = asyncio.run(keys())
    assert "hub" in roles
    with machine(old.data):
        asyncio.run(access.renew(key=True, certificate=True))
    after, roles = asyncio.run(keys())
    assert (before & after, roles) == (set(), {"reader"})
    said = capsys.readouterr().out
    assert "saloon/north" in said
    assert "/t/saloon/key/" in said
    assert "--new-certificate" not in said
