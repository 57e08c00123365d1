"""A spectator can do nothing, and a player nothing but their own part."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from support.console import client, passes
from support.served import Venue


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("rights"), tables=("saloon", "stable")) as venue:
        yield venue


@pytest.fixture
def gary(venue):
    """The phone of a player at a real cup."""
    with client(venue, passes(venue).link("hub0/cup")) as device:
        yield device


def socket(venue, device, path):
    cookies = "; ".join(f"{name}={value}" for name, value in device.cookies.items())
    url = venue.stage_url.replace("http", "ws") + path
    return connect(url, additional_headers={"cookie": cookies}, proxy=None)


def test_a_seat_takes_its_own_secret(venue, gary):
    secret = passes(venue).link("hub0/cup").rpartition("/")[2]
    invitation = passes(venue).link().rpartition("/")[2]
    with client(venue) as stranger:
        for path in (f"seat/hub1/cup/{secret}", f"seat/phone-1/cup/{invitation}", f"join/{secret}", "join/é"):
            assert stranger.get(path).status_code == 403
        assert stranger.get(f"../stable/seat/hub0/cup/{secret}").status_code == 403
        assert stranger.get(f"play/key/{invitation}").status_code == 403
        for name, value in gary.cookies.items():
            stranger.cookies.set(name, value[::-1])
        assert stranger.get("cup/seat").status_code == 403
        for device in (stranger, gary):
            with pytest.raises(InvalidStatus):
                socket(venue, device, "cup/socket")
    assert gary.get("cup/seat").json() == {"seat": "hub0/cup", "touch": False}


def test_phones_that_join_together_get_seats_of_their_own_and_keep_them(venue):
    def join(_):
        with client(venue, passes(venue).link()) as phone:
            seat = phone.get("cup/seat").json()["seat"]
            phone.get(passes(venue).link())
            assert phone.get("cup/seat").json()["seat"] == seat
            return seat

    with ThreadPoolExecutor(4) as crowd:
        assert len(set(crowd.map(join, range(4)))) == 4


EVENT = {"boot": "b", "seq": 1, "seat": "cup", "ask": "a"}
SLAM = EVENT | {"earliest": 1, "latest": 1, "timed_by": "touch"}


@pytest.mark.parametrize(
    ("channel", "body"),
    [
        ("slam", SLAM | {"seat": "other"}),
        ("slam", SLAM | {"timed_by": "switch"}),
        ("reveal", EVENT | {"dice": [{"value": 0}, {"value": 1}]}),
        ("pulse", {"boot": "b", "clock": 1, "seats": [{"seat": "cup", "link": "gpio", "sensors": []}]}),
        ("status", {"online": False, "boot": "b"}),
    ],
)
def test_a_phone_can_be_only_a_touch_at_its_own_seat(venue, channel, body):
    with client(venue, passes(venue).link()) as phone, socket(venue, phone, "cup/socket") as line:
        line.send(f"{channel} {json.dumps(body)}")
        with pytest.raises(ConnectionClosed, match="not a message from your seat"):
            any(line.recv(timeout=30) is None for _ in range(40))


def test_a_phones_slam_under_anothers_ask_counts_for_nobody(venue):
    gary, _ = venue.start()
    venue.until(lambda: venue.duel.phase == "facedown")
    with client(venue, passes(venue).link()) as phone, socket(venue, phone, "cup/socket") as line:
        line.send("slam " + json.dumps(SLAM | {"ask": gary.ask, "boot": gary.hub.boot}))
        while '"ack"' not in line.recv(timeout=30):
            pass
    assert (venue.duel.phase, venue.duel.verdict) == ("facedown", None)


def test_a_player_settles_their_own_doubted_die_and_nothing_else(venue, gary):
    def command(do, who="Gary", **fields):
        (asking,) = (it for it in venue.duel.asks if it.race or it.throw.who == who)
        return gary.post("cup/command", json={"do": do, "ask": asking.id, **fields})

    garys, eds = venue.start()
    ruling = {"first": "Gary", "slammed": ["Gary"], "false_starts": []}
    assert command("answer", value=ruling).status_code == 403
    venue.slam(garys, eds)
    venue.until(lambda: venue.duel.phase == "asking")
    for covered in (command("answer", value=[0, 1]), command("roll"), command("again")):
        assert covered.json() == {"error": "Throw that with your cup."}

    venue.lift(eds, 10, 1, doubted=[0])
    venue.lift(garys, 30, 2, doubted=[0])
    assert command("answer", "Ed", value=[90, 1]).json() == {"error": "That is not yours to answer."}
    assert "camera was sure" in command("answer", value=[30, 9]).json()["error"]
    for keepers in ({"do": "undo"}, {"do": "abandon"}, {"do": "correct", "key": "r1.draw", "value": ruling}):
        assert gary.post("cup/command", json=keepers).status_code == 403
    assert len(venue.duel.answers) == 1

    assert [command(do).status_code for do in ("again", "roll")] == [403, 403]  # Those are the Keeper's.
    garys, eds = venue.start(keeper=False)
    venue.slam(garys, eds)
    venue.lift(garys, 30, 2, doubted=[0])
    assert [command("entering", who).status_code for who in ("Gary", "Ed")] == [200, 403]
    assert [asking.patience_s for asking in venue.duel.asks] == [60, 60]
    assert command("again").status_code == 200
    venue.lift(garys, 60, 4, doubted=[0])
    assert command("answer", value=[90, 4]).status_code == 200
    assert (venue.duel.answers[1].value, venue.duel.answers[1].source) == ([90, 4], "confirmed")
