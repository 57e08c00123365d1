"""What a feed gives a page, and when it cuts one off."""

import base64
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from rules.web.feed import keepers
from rules.web.limits import WebLimits
from rules.wire.message import Message
from rules.wire.public import Announcement
from support.console import client, go, open_console
from support.feeds import bodies, latest, watching
from support.served import Venue

JPEG = b"\xff\xd8\xff a picture"


class Secret(Message):
    channel = "secret"
    retained = True


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("venue"), limits=WebLimits(backlog_bytes=1_000_000)) as running:
        yield running


@pytest.fixture
def feed(venue):
    feed = venue.site.tables["saloon"].feed
    venue.until(lambda: not feed.watchers)
    return feed


def call(number, text=""):
    return Announcement(id=str(number), duel="d", game="g", kind="k", text=text)


def keyboard_socket(venue, keeper):
    cookies = "; ".join(f"{name}={value}" for name, value in keeper.cookies.items())
    url = f"{venue.stage_url.replace('http', 'ws')}play/socket"
    return connect(url, proxy=None, additional_headers={"cookie": cookies})


def drain(line):
    while True:
        line.recv(20)


def test_a_latecomer_gets_the_state_and_no_old_calls(venue):
    gary, ed = venue.start()
    venue.slam(gary, ed)
    venue.lift(gary, 40, 7, picture=base64.b64encode(JPEG).decode())
    with client(venue) as web, watching(web) as page:
        greeting = {item["channel"]: item["body"] for item in next(page)}
        assert set(greeting) == {"address", "clock", "hello", "rolls", "seats", "state"}
        _, thrown = greeting["state"]["duel"]["answers"]
        assert thrown["value"] == [40, 7]
        assert web.get(f"pictures/{thrown['picture']}").content == JPEG
        assert web.get("pictures/unknown").status_code == 404


def test_a_proxy_is_told_not_to_buffer_and_a_dead_feed_cannot_be_resumed(venue):
    with client(venue) as web:
        with web.stream("GET", "feed") as response:
            assert response.headers["content-type"] == "text/event-stream"
            assert response.headers["x-accel-buffering"] == "no"
            assert "no-transform" in response.headers["cache-control"]
        assert web.get("feed", params={"resume": "gone"}).status_code == 410


def test_nothing_is_lost_from_a_large_step_or_between_responses(venue, feed):
    with client(venue) as web, ExitStack() as stack:
        pages = [stack.enter_context(watching(web, browser="b", hidden=tab == 2)) for tab in range(4)]
        for page in pages:
            next(page)
        assert next(bodies(pages[2], "resume"))["wait_s"] > 0, "it gives its connection to the shown tab"
        venue.call(lambda: [feed.publish(call(number)) for number in range(1000)])
        for page in pages:
            heard = bodies(page, "announce")
            assert [next(heard)["id"] for _ in range(1000)] == [str(number) for number in range(1000)]


def test_a_spectator_who_stops_reading_is_cut_off_and_holds_nobody_up(venue, feed):
    with socket.socket() as stuck, client(venue) as web, watching(web) as keen:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stuck.connect(("127.0.0.1", urlsplit(venue.site.url).port))
        stuck.sendall(b"GET /t/saloon/feed HTTP/1.1\r\nHost: localhost\r\n\r\n")
        next(keen)
        venue.until(lambda: len(feed.watchers) == 2)
        for number in range(40):  # 10 MB, which is more than the stuck one's buffers and backlog can hold.
            venue.call(feed.publish, call(number, "x" * 250_000))
            assert next(bodies(keen, "announce"))["id"] == str(number)
        assert len(feed.watchers) == 1


def test_the_keepers_pages_alone_get_a_secret_and_can_be_ended_at_once(tmp_path):
    with Venue(tmp_path, seats=0) as venue, client(venue, venue.keeper_url) as keeper, client(venue) as guest:
        feed = venue.site.tables["saloon"].feed
        with watching(keeper) as console, watching(guest) as stage, keyboard_socket(venue, keeper) as play:
            next(console), next(stage)
            venue.call(lambda: (feed.publish(Secret(), to=keepers), feed.publish(call(1))))
            assert next(bodies(console, "secret")) == latest(keeper, "secret") == {}
            with watching(guest) as latecomer:
                assert "secret" not in {item["channel"] for item in next(latecomer)}

            venue.call(venue.site.watchers.end, lambda watcher: watcher.keeper)
            assert list(bodies(console, "resume")) == []
            with pytest.raises(ConnectionClosed):
                drain(play)
            venue.call(feed.publish, call(2))
            heard = []
            while heard.count("announce") < 2:
                heard += [item["channel"] for item in next(stage)]
            assert "secret" not in heard


def test_floods_are_refused_and_a_page_that_vanishes_is_forgotten(tmp_path):
    limits = WebLimits(
        changes_per_s=1, socket_messages_per_s=1, watchers_per_address=2, stream_s=0, resume_within_s=1
    )
    pulse = 'pulse {"boot": "b", "clock": 0, "seats": []}'
    with Venue(tmp_path, seats=0, limits=limits) as venue, client(venue, venue.keeper_url) as web:
        assert 429 in {web.post("sound").status_code for _ in range(10)}
        with keyboard_socket(venue, web) as chatty, watching(web) as quiet:
            assert next(bodies(quiet, "state"))["table"] == "saloon"
            with pytest.raises(httpx.HTTPStatusError, match="429"):
                latest(web, "state")
            with pytest.raises(ConnectionClosed, match="messages a second"):  # noqa: PT012
                for _ in range(10):
                    chatty.send(pulse)
                drain(chatty)
        venue.until(lambda: not venue.site.tables["saloon"].feed.watchers)


@pytest.mark.parametrize(
    ("message", "code"), [('{"do": "abandon"}', 1008), (b"\0", 1008), ("x" * 16_001, 1009)], ids=range(3)
)
def test_a_socket_takes_only_a_seats_messages(venue, message, code):
    with client(venue, venue.keeper_url) as keeper, keyboard_socket(venue, keeper) as line:
        line.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            drain(line)
    assert closed.value.rcvd.code == code


def test_a_keeper_with_eight_tabs_can_still_work(tmp_path, visit):
    with Venue(tmp_path) as venue:
        tabs = [open_console(visit, venue)]
        for _ in range(7):
            tabs.append(tabs[0].context.new_page())
            tabs[-1].goto(f"{venue.stage_url}keeper#duel")
            expect(tabs[-1].get_by_text("The street is quiet")).to_be_visible()
        venue.start()
        go(tabs[0], "Duel")
        for tab in tabs:
            expect(tab.locator(".headline")).to_have_text("Facedown")
        go(tabs[-1], "History")
        expect(tabs[-1].get_by_text("Gary and Ed")).to_be_visible()


def test_a_frozen_link_is_shown_on_the_halls_screen(tmp_path, visit):
    with Venue(tmp_path, seats=0, walk_up=True) as venue:
        page = visit(f"{venue.site.url}/hall/", clock=True)
        expect(page.get_by_role("region", name="Leaderboard")).to_be_visible()
        with venue.frozen():
            page.clock.run_for(5000)
            page.clock.run_for(5000)  # A batch may have been on its way.
            expect(page.get_by_role("status")).to_contain_text("Lost the table")
        expect(page.get_by_role("status")).to_contain_text("Who is the fastest")
