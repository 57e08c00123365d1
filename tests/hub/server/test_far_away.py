"""The manual's recipe for friends far away, through a real nginx and a slow link."""

import re
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from hub.server.dice_reader import open_dice_reader
from rules.access.certificate import TableCertificate
from rules.errors import RulesError
from rules.referee.commands import Start
from rules.web.settings import WebSettings
from rules.wire.pinning import any_certificate
from rules.wire.public import Player
from support.access import at, sessions
from support.broker import free_port
from support.browser import PHONE
from support.browser_camera import CAMERA, lay
from support.console import button, client, passes, tap
from support.manual import ROOT, code
from support.programs import running
from support.proxy import SlowLink
from support.served import Venue
from support.table import showdown
from support.trays import pair, table
from support.waiting import wait_until

ROUND_TRIP_S = 0.15
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def nginx_configuration(folder, port, table_port):
    (recipe,) = (it for it in code(ROOT / "docs/table.md") if "proxy_pass" in it)
    recipe = re.sub(r"/etc/letsencrypt/\S+pem", str(folder / "site.pem"), recipe)
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8450", f":{table_port}")
    folders = "".join(f"{it}_temp_path {folder / it};" for it in TEMPORARY)
    return f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {folders} {recipe} }}"


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def far(tmp_path_factory, program):
    """`.venue` is reached by the slow link and then nginx. `.nginx` is the proxy's own address."""
    folder, public, port = tmp_path_factory.mktemp("far"), free_port(), free_port()
    board = {"public_url": f"https://localhost:{public}/", "wifi": {"name": "Home", "password": "high noon"}}
    with ExitStack() as stack:
        venue = stack.enter_context(Venue(folder, seats=1, window_s=20, reader=open_dice_reader, **board))
        (folder / "site.pem").write_text(venue.run(TableCertificate.load(venue.site.store)).pem)
        (folder / "nginx.conf").write_text(nginx_configuration(folder, port, venue.site.addresses.port))
        stack.enter_context(running("-e", "stderr", "-c", folder / "nginx.conf", program=[program("nginx")]))
        wait_until(lambda: listens(port))
        link = venue.run(SlowLink(public, port, ROUND_TRIP_S / 2).__aenter__())
        stack.callback(lambda: venue.run(link.__aexit__()))
        yield SimpleNamespace(venue=venue, nginx=f"https://localhost:{port}")


def test_only_the_invited_can_watch(far):
    venue = far.venue
    with client(venue) as stranger, client(venue, venue.keeper_url) as keeper:
        assert "invitation" in stranger.get("feed").json()["error"]
        assert stranger.post(at(stranger, "/pair/begin"), json={}).status_code == 403
        assert all(cookie.secure for cookie in keeper.cookies.jar)
        assert keeper.get(at(keeper, "/wifi")).json() == {"needed": False, "name": None}
        overlay = keeper.get("keeper/access").json()["overlay"]
        assert stranger.get(overlay.replace("then=", "then=//elsewhere.example")).status_code == 400
        assert stranger.get(overlay).raise_for_status().url == f"{venue.stage_url}overlay"


def test_each_caller_counts_by_their_real_address(far):
    venue = far.venue

    def call_from(address, site):
        transport = httpx.HTTPTransport(local_address=address, verify=any_certificate())
        with httpx.Client(transport=transport, headers={"x-forwarded-for": "192.0.2.1"}) as device:
            device.get(site + httpx.URL(passes(venue).link()).path)

    call_from("127.0.0.5", far.nginx.replace("localhost", "127.0.0.1"))
    call_from("127.0.0.6", venue.site.addresses.plain)
    with client(venue, venue.keeper_url) as keeper:
        assert [it["address"] for it in sessions(keeper, "player")[:2]] == ["127.0.0.6", "127.0.0.5"]


def test_a_friend_far_away_draws_first_and_shows_their_dice_to_their_own_camera(far, visit):
    venue, (at_home,) = far.venue, far.venue.seats
    page = visit(passes(venue).link(), PHONE, script=CAMERA, reduced_motion="reduce")
    lay(page, table())
    seat = page.evaluate("fetch('cup/seat').then((it) => it.json())")["seat"]

    def bound_ms():
        return next((it.bound_ms for it in venue.referee.seats.seats if it.id == seat), None)

    venue.until(bound_ms)
    assert bound_ms() >= 1000 * ROUND_TRIP_S / 2
    players = [
        Player(name="Gary", seat=seat, dice="typed"),
        Player(name="Ed", seat=at_home.id, dice="rolled"),
    ]
    venue.command(Start(game="draw", setup=showdown(), players=players))
    tap(page, "Read dice with this camera")
    expect(page.get_by_role("img", name="What the camera sees")).to_be_visible()
    button(page, "to rattle").hover()
    page.mouse.down()
    expect(button(page, "Let go to draw")).to_be_visible()
    page.wait_for_timeout(300)
    page.mouse.up()
    venue.until(lambda: venue.duel.verdict)
    venue.slam(at_home)
    expect(page.get_by_text("under the camera")).to_be_visible()
    lay(page, table(*pair(90, 5)))
    venue.until(lambda: any(answer.picture for answer in venue.duel.answers))
    race, *throws = venue.duel.answers
    assert race.value["first"] == "Gary"
    assert [(it.value, it.source) for it in throws if it.throw.who == "Gary"] == [([90, 5], "camera")]


@pytest.mark.parametrize(
    ("url", "advice"), [("saloon.example", "whole address"), ("https://a.example/b", "path")]
)
def test_a_public_url_that_cannot_work_is_refused(url, advice):
    with pytest.raises(RulesError, match=advice):
        WebSettings().at(url)
