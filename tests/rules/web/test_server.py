"""The server's doors: who gets in, and what they may send."""

import asyncio
import os
import re
import signal
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rules.errors import RulesError
from rules.store.store import Store
from rules.web import server
from rules.web.addresses import link_host
from rules.web.page_files import STATIC
from rules.web.settings import WebSettings
from support.served import Venue


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("venue"), names=("127.0.0.1", "saloon.example")) as running:
        yield running


@pytest.fixture
def web(venue):
    with httpx.Client(base_url=venue.site.url, trust_env=False) as client:
        yield client


def test_the_front_door_leads_to_the_only_table(web):
    assert web.get("/").headers["location"] == "/t/saloon/"
    stage = web.get("/t/saloon/")
    assert "default-src 'none'" in stage.headers["content-security-policy"]
    assert "There is no such table here." in web.get("/t/nowhere/").json()["error"]


def test_a_page_lists_its_modules_which_are_kept_until_a_file_changes(web):
    def addresses():
        return re.findall(r'(?:href|src)="(/static/[^"]+)"', web.get("/t/saloon/").text)

    before = addresses()
    (deepest,) = (it for it in before if it.endswith("/lib/vendor/preact.js"))
    assert "immutable" in web.get(deepest).headers["cache-control"]
    assert web.get("/static/lib/vendor/preact.js").headers["cache-control"] == "no-cache"
    os.utime(STATIC / "lib" / "icon.svg")
    assert set(addresses()).isdisjoint(before)


def test_the_keepers_link_is_swapped_for_a_cookie(venue, web):
    say = {"name": "Siobhan", "say": "Shiv-awn"}
    assert web.get("/t/saloon/key/güess").status_code == 403
    assert web.post("/sound/say-as", json=say).status_code == 403

    entry = web.get(venue.keeper_url)
    assert entry.headers["location"] == "/t/saloon/keeper"
    assert "HttpOnly" in entry.headers["set-cookie"]
    assert "SameSite=lax" in entry.headers["set-cookie"]
    assert web.post("/sound/say-as", json=say).json() == {"Siobhan": "Shiv-awn"}
    assert web.post("/sound/say-as", json=say | {"say": ""}).json() == {}


def test_the_secret_and_pronunciations_outlast_a_restart(venue, tmp_path):
    with Venue(tmp_path, seats=0) as first, httpx.Client(trust_env=False) as keeper:
        keeper.get(first.keeper_url)
        keeper.post(f"{first.site.url}/sound/say-as", json={"name": "Ed", "say": "Eddy"})
    with Venue(tmp_path, seats=0) as second:
        assert second.site.admissions.key == first.site.admissions.key != venue.site.admissions.key
        assert second.site.announcer_setup.say_as == {"Ed": "Eddy"}


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_use_the_keepers_cookie(venue, web, origin):
    web.get(venue.keeper_url)
    say = {"name": "Ed", "say": ""}
    assert web.post("/sound/say-as", json=say, headers={"origin": origin}).status_code == 403
    assert web.post("/sound/say-as", json=say, headers={"origin": venue.site.url}).status_code == 200
    assert web.get("/t/saloon/feed", headers={"origin": origin}).status_code == 403
    cookie = {"cookie": web.build_request("GET", "/").headers["cookie"]}
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            f"{venue.stage_url.replace('http', 'ws')}play/socket",
            proxy=None,
            origin=origin,
            additional_headers=cookie,
        )


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("rebound.example:8450", 421),
        ("127.0.0.1.rebound.example", 421),
        ("localhost@rebound.example", 421),
        ("Saloon.example:8450", 200),
        ("localhost:8450", 200),
        ("192.168.1.20:8450", 200),
        ("[::1]:8450", 200),
    ],
)
def test_it_answers_only_to_its_own_names(web, host, status):
    assert web.get("/tables", headers={"host": host, "origin": f"http://{host}"}).status_code == status


def test_a_body_past_the_limit_is_refused_unread(venue, web):
    with socket.create_connection(("127.0.0.1", urlsplit(venue.site.url).port)) as client:
        length = venue.site.limits.body_bytes + 1
        client.sendall(
            b"POST /sound/say-as HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length
        )
        assert client.recv(100).startswith(b"HTTP/1.1 413")
    assert web.post("/sound/say-as", content=iter([b"{}"])).status_code == 411


def test_bad_json_gets_one_clear_error(venue, web):
    web.get(venue.keeper_url)
    refused = web.post("/sound/say-as", json={"name": "Ed"})
    assert (refused.status_code, refused.json()["error"]) == (400, "Say: missing; fill it in.")
    assert [fault["path"] for fault in refused.json()["faults"]] == [["say"]]


def serving(tmp_path, settings, look=lambda site: site):
    async def run():
        with Store(tmp_path / "journal.db") as store:
            before = signal.getsignal(signal.SIGTERM)
            async with server.serve([], store, settings) as site:
                assert signal.getsignal(signal.SIGTERM) is before
                return look(site)

    return asyncio.run(run())


def test_a_busy_port_says_what_to_do_and_is_free_afterwards(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = WebSettings(port=taken.getsockname()[1])
        with pytest.raises(RulesError, match=f"Port {settings.port} is in use.*choose another port"):
            serving(tmp_path, settings)
    for _ in range(2):
        assert serving(tmp_path, settings).url == f"http://127.0.0.1:{settings.port}"


def test_pages_stay_on_this_machine_until_they_are_shared(monkeypatch):
    cards = [
        SimpleNamespace(ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
        for ip in ("127.0.0.1", "172.17.0.1", "169.254.3.4", "192.168.4.1")
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: cards)
    assert link_host(WebSettings()) == "127.0.0.1"
    assert link_host(WebSettings().shared()) == "192.168.4.1"
    assert WebSettings(host="127.0.0.1").shared().host == "127.0.0.1"
