"""The server's doors: who gets in, what they may send, and what the feed gives them."""

import asyncio
import base64
import json
import signal
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from rules.errors import RulesError
from rules.store.store import Store
from rules.web import limits, server
from rules.web.settings import WebSettings
from rules.wire.public import Announcement
from support.served import Venue

JPEG = b"\xff\xd8\xff a picture"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("venue"), names=("127.0.0.1", "saloon.example")) as running:
        yield running


@pytest.fixture
def web(venue):
    with httpx.Client(base_url=venue.site.url, trust_env=False) as client:
        yield client


def listen(venue, **options):
    return connect(f"{venue.stage_url.replace('http', 'ws')}feed", proxy=None, max_size=None, **options)


def news(page, channel):
    while True:
        for item in json.loads(page.recv(20)):
            if item["channel"] == channel:
                return item["body"]


def test_the_front_door_leads_to_the_only_table(web):
    assert web.get("/").headers["location"] == "/t/saloon/"
    stage = web.get("/t/saloon/")
    assert "default-src 'none'" in stage.headers["content-security-policy"]
    assert web.get("/t/nowhere/").json() == {"error": "There is no such table here."}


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
        assert second.site.key == first.site.key != venue.site.key
        assert second.site.announcer_setup.say_as == {"Ed": "Eddy"}


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_use_the_keepers_cookie(venue, web, origin):
    web.get(venue.keeper_url)
    say = {"name": "Ed", "say": ""}
    assert web.post("/sound/say-as", json=say, headers={"origin": origin}).status_code == 403
    assert web.post("/sound/say-as", json=say, headers={"origin": venue.site.url}).status_code == 200
    with pytest.raises(InvalidStatus, match="403"):
        listen(venue, origin=origin)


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
        length = limits.MAX_BODY_BYTES + 1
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


def test_floods_are_refused_while_others_watch_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHANGES_PER_S", 1)
    monkeypatch.setattr(limits, "SOCKET_MESSAGES_PER_S", 1)
    monkeypatch.setattr(limits, "MAX_SOCKETS_PER_ADDRESS", 2)
    with Venue(tmp_path, seats=0) as venue, httpx.Client(base_url=venue.site.url, trust_env=False) as web:
        assert 429 in {web.post("/sound/say-as").status_code for _ in range(10)}
        assert web.get("/tables").status_code == 200
        with listen(venue) as quiet, listen(venue) as chatty:
            with pytest.raises(InvalidStatus):
                listen(venue)
            with pytest.raises(ConnectionClosed, match="messages a second"):  # noqa: PT012
                for _ in range(10):
                    chatty.send('{"do": "release"}')
                news(chatty, "nothing")
            assert news(quiet, "state")["table"] == "saloon"


@pytest.mark.parametrize(
    ("message", "code"), [('{"do": "abandon"}', 1008), (b"\0", 1008), ("x" * 16_001, 1009)], ids=range(3)
)
def test_a_spectator_can_only_listen(venue, message, code):
    venue.start()
    with listen(venue) as page:
        page.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            news(page, "nothing")
    assert closed.value.rcvd.code == code
    assert venue.duel.asks


def test_a_latecomer_gets_the_state_and_no_old_calls(venue, web):
    gary, ed = venue.start()
    venue.slam(gary, ed)
    venue.lift(gary, 40, 7, picture=base64.b64encode(JPEG).decode())
    with listen(venue) as page:
        greeting = {item["channel"]: item["body"] for item in json.loads(page.recv(20))}
    assert set(greeting) == {"clock", "seats", "state"}
    _, thrown = greeting["state"]["duel"]["answers"]
    assert thrown["value"] == [40, 7]
    assert web.get(f"/t/saloon/pictures/{thrown['picture']}").content == JPEG
    assert web.get("/t/saloon/pictures/unknown").status_code == 404


def test_a_spectator_who_stops_reading_holds_nobody_up(venue):
    stuck = socket.socket()
    stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stuck.connect(("127.0.0.1", urlsplit(venue.site.url).port))
    with listen(venue, sock=stuck, max_queue=1, close_timeout=0), listen(venue) as keen:
        news(keen, "state")
        for number in range(60):  # 15 MB, which is more than the stuck one's buffers can hold.
            told = Announcement(id=str(number), duel="d", game="g", kind="k", text="x" * 250_000)
            venue.call(venue.site.tables["saloon"].feed.publish, told)
            assert news(keen, "announce")["id"] == str(number)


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
    assert server.link_host(WebSettings()) == "127.0.0.1"
    assert server.link_host(WebSettings().shared()) == "192.168.4.1"
    assert WebSettings(host="127.0.0.1").shared().host == "127.0.0.1"
