"""A link is exchanged for a session, and everything that lets anyone in can be ended."""

import asyncio
import json
import sqlite3
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from rules.access.origins import origin_of
from rules.access.sessions import DAY_S
from rules.errors import RulesError
from rules.referee.commands import Abandon, Recast, Start
from rules.store.documents import DECLARED
from rules.store.store import FILE_NAME, Store
from rules.web.limits import WebLimits
from rules.wire.public import Player
from support.access import at, end, new_token, sessions, socket
from support.console import client, passes
from support.feeds import watching
from support.served import Venue
from support.table import showdown

FOUNDRY = "https://foundry.example"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("sessions"), hall=True, tables=("saloon", "stable")) as venue:
        yield venue


@pytest.fixture
def keeper(venue):
    with client(venue, venue.keeper_url) as device:
        yield device


def is_cut_off(batches):
    """Reads to the feed's end. One that goes on has a batch each second."""
    return len(deque(zip(range(6), batches, strict=False))) < 6


def test_each_device_has_a_secret_of_its_own_which_the_journal_lacks(venue, keeper):
    with client(venue, venue.keeper_url) as second, client(venue, passes(venue).link()) as phone:
        token = new_token(keeper, "Lights")["authorization"].split()[1]
        secrets = [*keeper.cookies.values(), *second.cookies.values(), *phone.cookies.values(), token]
        before = sessions(keeper)
        second.get(venue.keeper_url)
        assert sessions(keeper) == before
    assert len({*secrets, venue.site.admissions.key.secret}) == 5
    with closing(sqlite3.connect(venue.site.store.path)) as journal:
        stored = [str(body) for (body,) in journal.execute("SELECT CAST(body AS TEXT) FROM documents")]
    assert not [it for it in secrets if it in "".join(stored)]
    for known in (before[0]["id"], before[-1]["id"], venue.site.admissions.key.secret, token):
        with client(venue, cookies=dict.fromkeys(keeper.cookies, known)) as thief:
            assert thief.get("keeper/kit").status_code == 403


def test_ending_a_session_cuts_its_stream_and_leaves_the_others(venue, keeper):
    with client(venue, venue.keeper_url) as lost, watching(lost) as batches:
        next(batches)
        end(keeper, sessions(keeper)[0])
        assert is_cut_off(batches)
        assert lost.get("keeper/kit").status_code == 403
    assert keeper.get("keeper/kit").is_success


def test_ending_a_phone_closes_its_socket_and_its_link(venue, keeper):
    link = passes(venue).link()
    with client(venue, link) as friend, client(venue, link) as pest, socket(pest, "cup/socket") as line:
        line.recv(timeout=20)
        end(keeper, sessions(keeper)[0])
        with pytest.raises(ConnectionClosed):
            any(line.recv(timeout=20) is None for _ in range(100))
        assert [pest.get(it).status_code for it in ("cup/seat", link)] == [403, 403]
        assert friend.get("cup/seat").is_success
        assert friend.get("../stable/cup/seat").status_code == 403


def test_a_session_outlasts_a_restart_and_ends_by_itself(tmp_path):
    with Venue(tmp_path, seats=0) as venue, client(venue, venue.keeper_url) as keeper:
        cookies, now = dict(keeper.cookies), [time.time() + 89 * DAY_S]
    with (
        Venue(tmp_path, seats=0, clock=lambda: now[0]) as venue,
        client(venue, cookies=cookies) as keeper,
        watching(keeper) as batches,
    ):
        next(batches)
        assert keeper.get("keeper/kit").is_success
        now[0] += 2 * DAY_S
        assert keeper.get("keeper/kit").status_code == 403
        assert is_cut_off(batches)
        keeper.get(venue.keeper_url)
        assert len(sessions(keeper)) == 1


def test_one_address_cannot_fill_the_journal_with_visitors(tmp_path):
    with (
        Venue(tmp_path, seats=0, hall=True, limits=WebLimits(sessions_per_address=3)) as venue,
        client(venue, venue.keeper_url) as keeper,
        client(venue) as pest,
    ):
        for _ in range(6):
            pest.cookies.clear()
            pest.get("queue").raise_for_status()
        assert [it["role"] for it in sessions(keeper)] == ["visitor"] * 3 + ["keeper"]


def test_a_visitor_is_the_same_device_in_their_next_session(venue, keeper):
    with client(venue, f"{venue.stage_url}queue") as phone:
        end(keeper, first := sessions(keeper)[0])
        assert phone.get("queue/place").status_code == 403
        phone.get("queue")
        assert (sessions(keeper)[0]["id"], phone.get("queue/place").status_code) == (first["id"], 200)


def start_with(venue, first):
    setup = showdown()
    setup["fighters"][0]["name"] = first
    venue.start(setup, each={"dice": "typed"})


@pytest.mark.parametrize("how", ["another duel", "a change of seats", "a roll", "a new event"])
def test_a_seats_pass_ends_with_its_player(venue, keeper, how):
    start_with(venue, "Gary")
    invitation = keeper.get("keeper/invitation", params={"seat": "hub0/cup"}).json()
    assert invitation["player"] == "Gary"
    with client(venue, invitation["url"]) as gary, client(venue, passes(venue).link()) as cup:
        start_with(venue, "Gary")
        assert gary.get("cup/seat").json()["seat"] == "hub0/cup"
        if how == "another duel":
            start_with(venue, "Louis")
        elif how == "a change of seats":
            for player in (Player(name="Gary"), Player(name="Ed", seat="hub0/cup")):
                venue.command(Recast(player=player))
        elif how == "a roll":
            louis = Player(name="Louis", seat="hub0/cup", dice="typed")
            start = Start(game="roll", setup={"name": "Louis", "dice": "1d100"}, players=[louis])
            roll = venue.run(venue.referee.command(start))
            assert gary.get("cup/seat").status_code == 403
            venue.command(Abandon(duel=roll))
        else:
            keeper.post(at(keeper, "/hall/organiser/event")).raise_for_status()
        assert gary.post("cup/command", json={"do": "roll", "ask": "any"}).status_code == 403
        assert gary.get(invitation["url"]).status_code == 403
        start_with(venue, "Gary")
        assert gary.get("cup/seat").status_code == 403
        assert cup.get("cup/seat").is_success  # A phone that is a cup is its own seat.


def test_a_pass_for_an_empty_seat_is_for_whoever_sits_there_first(tmp_path):
    with Venue(tmp_path) as venue, client(venue, passes(venue).link("hub0/cup")) as gary:
        start_with(venue, "Gary")
        assert gary.get("cup/seat").is_success
        cookies = dict(gary.cookies)
    with Venue(tmp_path) as venue, client(venue, cookies=cookies) as gary:
        assert gary.get("cup/seat").is_success
        start_with(venue, "Louis")
        assert gary.get("cup/seat").status_code == 403


def test_a_token_works_until_it_is_ended(venue, keeper):
    with client(venue, headers=new_token(keeper, " Discord bot ")) as program, watching(program) as batches:
        assert program.get(at(program, "/access/token")).json()["name"] == "Discord bot"
        again = keeper.post(at(keeper, "/access/tokens"), json={"name": "Discord bot"})
        assert "There is a token called Discord bot" in again.json()["error"]
        next(batches)
        end(keeper, sessions(keeper, "token")[0])
        assert is_cut_off(batches)
        refused = program.get(at(program, "/access/token"))
        assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_a_programs_long_wait_ends_with_its_token(venue, keeper):
    listeners = venue.site.admissions.listeners
    with client(venue, headers=new_token(keeper, "Patient")) as program, ThreadPoolExecutor() as pool:
        idle = len(listeners)
        waiting = pool.submit(program.get, "../stable/api/results", params={"after": 10**6, "wait": 60})
        venue.until(lambda: len(listeners) > idle)
        end(keeper, sessions(keeper, "token")[0])
        assert waiting.result(timeout=20).json() == {"error": "The Keeper has ended this token."}


def test_a_listed_site_may_call_with_a_token_and_never_with_a_cookie(venue, keeper):
    token, site, url = new_token(keeper), {"origin": FOUNDRY}, at(keeper, "/access/token")
    asking = site | {
        "access-control-request-method": "GET",
        "access-control-request-headers": "authorization",
    }
    assert not keeper.options(url, headers=asking).is_success
    assert keeper.get(url, headers=site | token).status_code == 403

    origins = at(keeper, "/access/origins")
    keeper.post(origins, json={"origin": "HTTPS://Foundry.example:443/game"}).raise_for_status()
    allowed = keeper.options(url, headers=asking).raise_for_status().headers
    assert allowed["access-control-allow-headers"] == "authorization"
    assert "access-control-allow-credentials" not in allowed
    answer = keeper.get(url, headers=site | token)
    assert (answer.json()["name"], answer.headers["access-control-allow-origin"]) == ("Foundry", FOUNDRY)
    assert keeper.get(url, headers=site).status_code == 401
    assert keeper.get("keeper/kit", headers=site | token).status_code == 403

    with client(venue, headers=site | token) as page, watching(page) as batches:
        next(batches)
        keeper.delete(origins, params={"origin": FOUNDRY}).raise_for_status()
        assert is_cut_off(batches)


@pytest.mark.parametrize("typed", ["", "*", "null", "foundry.example", "https://*.example", "file:///game"])
def test_only_one_whole_site_can_be_listed(typed):
    with pytest.raises(RulesError, match="whole address"):
        origin_of(typed)


def test_whoever_was_let_in_under_the_first_format_still_is(tmp_path):
    sample = json.loads(Path(__file__).with_name("let-in-1.json").read_text(encoding="utf-8"))
    with Store(tmp_path / FILE_NAME) as store:
        for it in sample["documents"]:
            collection = DECLARED[it["collection"]]
            asyncio.run(
                collection.put(store, it["name"], collection.format.parse(it["body"], it["version"], "It"))
            )
    token = {"authorization": f"Bearer {sample['token']}", "origin": FOUNDRY}
    with (
        Venue(tmp_path, seats=0, hall=True, clock=lambda: sample["documents"][0]["body"]["since"]) as venue,
        client(venue, cookies=sample["cookies"]) as device,
    ):
        assert device.get("keeper/kit").is_success
        assert device.get("cup/seat").json()["seat"] == "north/red"
        assert device.get(at(device, "/access/token"), headers=token).json()["name"] == "Foundry"


def test_a_script_is_told_to_send_json_and_a_head_request_is_held_to_the_row_of_its_get(venue, keeper):
    assert "Content-Type" in keeper.post("keeper/command", data={"do": "abandon"}).json()["error"]
    with client(venue) as stranger:
        assert [it.head("keeper/kit").status_code for it in (keeper, stranger)] == [200, 403]
