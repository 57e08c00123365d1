"""With walk-up on, a listener on the network hears nothing that would let them in."""

import ssl
from contextlib import contextmanager

import httpx
import pytest

from rules.access.certificate import TableCertificate
from rules.errors import RulesError
from rules.web.routes.hall import organiser_url
from support.access import at, new_token
from support.console import client, passes
from support.feeds import latest
from support.served import Venue
from support.tap import Tap

SWITCH_ON = {"tables": ["saloon"], "mode": "walk-up"}


@contextmanager
def tapped(folder, **board):
    """Every link leads through the tap."""
    with Venue(folder, seats=0, hall=True, names=(Tap.host,), **board) as venue:
        tap = venue.run(Tap(venue.site.addresses.port, venue.site.addresses.https_port).__aenter__())
        try:
            yield venue, tap
        finally:
            venue.run(tap.__aexit__())


def test_a_tap_hears_no_secret_in_an_organisers_work(tmp_path):
    with (
        tapped(tmp_path, walk_up=True) as (venue, tap),
        client(venue, organiser_url(venue.site)) as organiser,
        client(venue, f"{venue.stage_url}queue") as visitor,
    ):
        key, pages = venue.site.admissions.key.secret, at(organiser, "/hall/organiser/")
        visitor.post("queue/place", json={"name": "Annabel"}).raise_for_status()
        kiosk_link = latest(organiser, "organiser", pages.join("feed"))["kiosks"]["saloon"]
        organiser.post(pages.join("bracket"), json={"entrants": ["Eve", "Fay"]}).raise_for_status()
        organiser.post(pages.join("event")).raise_for_status()
        token = new_token(organiser)
        with client(venue, kiosk_link) as kiosk:
            # Their browsers show the plain pages too, and follow old bookmarks.
            for device, page in ((organiser, "keeper"), (kiosk, "kiosk")):
                assert device.get(venue.stage_url).raise_for_status().url.scheme == "http"
                assert device.get(venue.stage_url + page).raise_for_status().url.scheme == "https"
            cookies = [*organiser.cookies.values(), *kiosk.cookies.values()]
        secrets = [key, kiosk_link.rpartition("/")[2], token["authorization"].split()[1], *cookies]
        assert tap.found(*secrets, "Annabel") == ["Annabel"]
        assert visitor.base_url.scheme == "http"
        assert venue.site.admissions.key.secret == key


def test_switching_on_replaces_all_that_a_listener_has_heard(tmp_path):
    with (
        tapped(tmp_path) as (venue, tap),
        client(venue, venue.keeper_url) as keeper,
        client(venue, kiosk_link := passes(venue).kiosk_link()) as kiosk,
        client(venue, passes(venue).link()) as phone,
    ):
        told = []
        venue.site.on_new_links.append(lambda: told.append(venue.site.keeper_url("saloon")))
        token, heard = new_token(keeper), {**keeper.cookies, **kiosk.cookies}
        assert len(tap.found(*heard.values(), venue.site.admissions.key.secret)) == 3
        keeper.post(at(keeper, "/hall/organiser/mode"), json=SWITCH_ON).raise_for_status()

        secure = httpx.URL(venue.site.addresses.encrypted())
        with client(venue, cookies=heard, headers=token) as listener:
            links = [httpx.URL(it).path for it in (venue.keeper_url, kiosk_link)]
            for path in (*links, "/t/saloon/keeper/kit", "/t/saloon/kiosk", "/access/token"):
                assert listener.get(secure.join(path)).status_code in (401, 403), path
        assert phone.get("cup/seat").is_success
        (new_link,) = told
        with client(venue, new_link) as keeper:
            assert keeper.get("keeper/kit").raise_for_status().url.scheme == "https"
        assert not tap.found(venue.site.admissions.key.secret)


def test_a_key_that_was_heard_is_replaced_when_the_table_next_starts_with_walk_up(tmp_path):
    with tapped(tmp_path) as (venue, _), client(venue, venue.keeper_url):
        keys = [venue.site.admissions.key.secret]
    for _ in range(2):
        with Venue(tmp_path, seats=0, walk_up=True) as venue:
            keys.append(venue.keeper_url.rpartition("/")[2])
    assert keys[0] != keys[1] == keys[2]


def test_a_secret_that_is_sent_in_the_clear_during_walk_up_ends(tmp_path):
    with tapped(tmp_path, walk_up=True) as (venue, _), client(venue, venue.keeper_url) as keeper:
        plain = httpx.URL(venue.site.url)
        with client(venue, headers=new_token(keeper)) as program:
            assert "https://" in program.get(plain.join("/access/token")).json()["error"]
            assert program.get(at(keeper, "/access/token")).status_code == 401
        with client(venue) as careless:
            refused = careless.get(plain.join(httpx.URL(venue.keeper_url).path))
            assert "has been replaced" in refused.json()["error"]
            assert careless.get(venue.keeper_url).status_code == 403
        key = venue.site.admissions.key.secret
        with client(venue, f"{venue.stage_url}overlay", cookies={"keeper-of-the-first-release": key}):
            assert venue.site.admissions.key.secret != key
        assert keeper.get("keeper/kit").is_success


@pytest.fixture
def own_certificate(tmp_path):
    with Venue(tmp_path / "authority", seats=0) as other:
        certificate = other.run(TableCertificate.load(other.site.store))
    for name, text in (("chain.pem", certificate.certificate), ("key.pem", certificate.key)):
        (tmp_path / name).write_text(text)
    return {"certificate": tmp_path / "chain.pem", "certificate_key": tmp_path / "key.pem"}


def test_with_a_certificate_of_the_users_own_every_link_is_https(tmp_path, own_certificate):
    trusting = ssl.create_default_context(cafile=own_certificate["certificate"])
    with (
        Venue(tmp_path, seats=0, names=("localhost",), **own_certificate) as venue,
        client(venue, passes(venue).link(), verify=trusting) as phone,
    ):
        assert phone.get("cup/seat").raise_for_status().url.scheme == "https"
        assert all(cookie.secure for cookie in phone.cookies.jar)
    for key, reason in ((None, "do not make a pair"), (tmp_path / "lost.pem", "No such file")):
        with (
            pytest.raises(RulesError, match=reason),
            Venue(tmp_path, **own_certificate | {"certificate_key": key}),
        ):
            pass
