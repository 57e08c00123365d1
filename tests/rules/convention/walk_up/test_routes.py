"""Who may join, how often, and what a visitor can and cannot do."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from rules.convention.names import LONGEST_NAME
from rules.referee.commands import Abandon, Undo
from rules.web.routes.hall import organiser_url
from rules.wire.public import Announcement
from support.console import client, passes
from support.feeds import latest
from support.hall import person, visitor, walk_up_venue
from support.waiting import wait_until

JSON = {"content-type": "application/json"}


@pytest.fixture
def venue(tmp_path):
    with walk_up_venue(tmp_path) as venue:
        yield venue


def overview(device):
    return latest(device, "hall", "/hall/feed")


def scores(device):
    return {it["name"]: (it["wins"], it["duels"]) for it in overview(device)["leaders"]}


def refusal(response):
    assert response.is_client_error
    return response.json()["error"]


def socket_of(device, path):
    cookies = "; ".join(f"{name}={value}" for name, value in device.cookies.items())
    url = str(device.base_url.join(path)).replace("http", "ws", 1)
    return connect(url, additional_headers={"cookie": cookies}, proxy=None)


def practise(venue):
    venue.slam(*venue.seats)
    for seat in venue.seats:
        venue.lift(seat, 50, 5)
    venue.until(lambda: venue.duel.game == "draw")


def ann_wins(venue):
    """Ann hits while Bob misses, until Bob falls or the tiebreak comes."""
    ann, bob = venue.seats
    while not venue.duel.outcome:
        if venue.duel.phase != "asking":
            venue.until(lambda: venue.duel.bell_rung)
            venue.slam(ann, bob, gap=0.12)
        venue.until(lambda: venue.duel.phase == "asking")
        while venue.duel.phase == "asking":
            seat = ann if venue.duel.asks[0].seat == ann.id else bob
            venue.lift(seat, *((0, 1) if seat is ann else (90, 0)))


def test_names_and_places_are_limited(venue):
    with visitor(venue, "Ann") as ann, visitor(venue, "Bob"), visitor(venue) as phone:
        venue.until(lambda: venue.duel)

        def join(name, **more):
            return phone.post("queue/place", json={"name": name} | more)

        assert "at most 24" in refusal(join("x" * (LONGEST_NAME + 1)))
        assert "nothing invisible" in refusal(join("Cat\u202e"))
        assert "a letter or a digit" in refusal(join("..."))
        half = phone.post("queue/place", content=rb'{"name": "a\ud800"}', headers=JSON)
        assert "cannot be stored" in refusal(half)
        assert "has that name" in refusal(join(" \uff21NN "))
        assert "no such fighter" in refusal(join("Cat", fighter="Godzilla"))
        assert ann.post("queue/place", json={"name": "Annie"}).json()["who"] == person("Ann").who
        for name in ("Cat", "", "Eve", "Fay"):  # One phone that clears its cookies each time.
            phone.cookies.clear()
            phone.get("queue")
            last = join(name)
        assert "3 places" in refusal(last)
        assert len(overview(phone)["tables"][0]["queue"]) == 3


def test_nobody_but_the_organiser_can_change_the_hall(venue):
    deeds = {
        "mode": {"tables": ["saloon"], "mode": "keeper"},
        "name": {"who": person("Ann").who, "shown": "Ann", "do": "hide"},
        "bracket": {"entrants": ["Ann", "Bob"]},
        "match": {"key": "1-1", "pair": [person("Ann").who, person("Bob").who], "do": "replay"},
        "event": None,
    }
    organiser_page = f"{venue.site.trusted_url}/hall/organiser"
    with (
        visitor(venue, "Ann") as ann,
        client(venue) as spectator,
        client(venue, passes(venue).kiosk_link()) as kiosk,
    ):
        for device in (ann, spectator, kiosk):
            tried = [device.post(f"{organiser_page}/{deed}", json=body) for deed, body in deeds.items()]
            tried += [
                device.get(url)
                for url in (organiser_page, f"{organiser_page}/feed", f"{venue.site.url}/hall/key/guess")
            ]
            tried += [
                device.post(path, json={"do": "abandon"}) for path in ("keeper/command", "kiosk/command")
            ]
            assert {response.status_code for response in tried} == {403}
        assert {ann.get(path).status_code for path in ("kiosk", "kiosk/key/guess")} == {403}
        assert ann.post("kiosk/place", json={"name": "Sneak"}).status_code == 403
        assert "key/" not in json.dumps(overview(spectator))
    with client(venue, organiser_url(venue.site)) as organiser:
        assert {
            organiser.post(f"{organiser_page}/{deed}", json=body).status_code for deed, body in deeds.items()
        } == {200}


def test_a_phone_slams_only_for_its_owner_and_only_in_their_turn(tmp_path):
    with (
        walk_up_venue(tmp_path, seats=0) as venue,
        visitor(venue, "Ann") as ann,
        visitor(venue, "Bob") as bob,
        visitor(venue, "Cat") as cat,
    ):
        venue.until(lambda: venue.duel)
        seats = [phone.get("cup/seat").json()["seat"] for phone in (ann, bob)]
        assert seats == [player.seat for player in venue.duel.players]
        with pytest.raises(InvalidStatus):
            socket_of(cat, "cup/socket")
        report = {"seat": "cup", "link": "touch", "sensors": []}
        slam = {
            "boot": "b",
            "seq": 1,
            "seat": seats[1],
            "ask": "a",
            "earliest": 1,
            "latest": 1,
            "timed_by": "touch",
        }
        with socket_of(ann, "cup/socket") as line:
            line.send("pulse " + json.dumps({"boot": "b", "clock": 1, "seats": [report]}))
            venue.until(lambda: [seat.id for seat in venue.referee.seats.seats] == seats[:1])
            line.send("slam " + json.dumps(slam))
            with pytest.raises(ConnectionClosed, match="not a message from your seat"):
                list(line)
        venue.command(Abandon())
        venue.until(lambda: venue.duel is None and not venue.site.hall.queue_services["saloon"].state.on)
        assert ann.get("cup/seat").status_code == 403


def test_dice_stay_covered_and_only_their_thrower_confirms_them(venue):
    venue.site.hall.waits.second_look_s = 100
    red, blue = venue.seats
    with visitor(venue, "Ann") as ann, client(venue, passes(venue).kiosk_link()) as kiosk:
        kiosk.post("kiosk/place", json={"name": "Bob"}).raise_for_status()
        venue.until(lambda: venue.duel and venue.duel.phase == "facedown")
        bobs, anns = red, blue  # Whoever has no phone is seated first.
        venue.call(anns.slam)
        venue.call(lambda: anns.lift(70, 3, doubted=[1]))  # A hub that speaks too soon.
        venue.slam(bobs)
        venue.until(lambda: venue.duel.phase == "asking")
        duel = latest(kiosk, "state")["duel"]
        assert [(ask["by"], ask["guess"]) for ask in duel["asks"]] == [("cup", [])] * 2
        venue.lift(anns, 70, 3, doubted=[1])
        venue.lift(bobs, 20, 8, doubted=[1])
        wait_until(lambda: venue.call(lambda: venue.site.hall.tables["saloon"].troubles))
        assert overview(ann)["tables"][0]["troubles"] == []
        for_ann, for_bob = ({"do": "answer", "ask": ask.id} for ask in venue.duel.asks)
        assert "not yours" in refusal(ann.post("cup/command", json=for_bob | {"value": [20, 9]}))
        assert "not yours" in refusal(kiosk.post("kiosk/command", json=for_ann | {"value": [70, 9]}))
        assert "camera was sure" in refusal(ann.post("cup/command", json=for_ann | {"value": [0, 3]}))
        ann.post("cup/command", json=for_ann | {"value": [70, 4]}).raise_for_status()
        assert venue.duel.answers[-1].value == [70, 4]
        kiosk.post("kiosk/command", json=for_bob | {"value": [20, 8]}).raise_for_status()
        venue.until(lambda: venue.duel.game == "draw")


def test_one_cups_odd_dice_are_shown_until_that_cup_is_read_surely(venue):
    queue_service = venue.site.hall.queue_services["saloon"]

    def troubles_after(kind, **data):
        said = Announcement(id="1", duel="1", game="draw", kind=kind, text="Teach it that die.", data=data)
        venue.call(lambda: queue_service.hear(said))
        return venue.call(lambda: queue_service.report("http://table/").troubles)

    with visitor(venue, "Ann"), visitor(venue, "Bob"):
        venue.until(lambda: venue.duel)
        anns_dice = venue.duel.players[0].dice_set
        assert troubles_after("mismatch", dice_set=anns_dice) == ("Teach it that die.",)
        assert troubles_after("dice", who="Bob", source="camera") == ("Teach it that die.",)
        assert troubles_after("dice", who="Ann", source="camera") == ()


def test_a_result_follows_an_undo_and_outlasts_a_restart_with_the_queue(tmp_path):
    with (
        walk_up_venue(tmp_path) as venue,
        visitor(venue, "Ann") as ann,
        visitor(venue, "Bob"),
        visitor(venue, "Cat") as cat,
    ):
        cookies = cat.cookies
        venue.until(lambda: venue.duel)
        practise(venue)
        ann_wins(venue)
        wait_until(lambda: scores(ann) == {"Ann": (1, 1), "Bob": (0, 1)})
        venue.command(Undo(key="r1.draw"))
        wait_until(lambda: not scores(ann))
        assert overview(ann)["fastest"] == []
        ann_wins(venue)
        wait_until(lambda: scores(ann) == {"Ann": (1, 1), "Bob": (0, 1)})
    with walk_up_venue(tmp_path) as venue, visitor(venue) as phone:
        assert scores(phone) == {"Ann": (1, 1), "Bob": (0, 1)}
        assert "another phone" in refusal(phone.post("queue/place", json={"name": "ann"}))
        phone.cookies = cookies
        assert phone.get("queue/place").json() == {"who": person("Cat").who, "seat": None}


@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("/hall/organiser", 403, "link"),
        ("/t/saloon/kiosk", 403, "link"),
        ("/t/nowhere/", 404, "Check the address"),
        ("/nothing", 404, "Check the address"),
    ],
)
def test_a_refused_page_says_what_to_do_and_a_script_still_gets_json(venue, path, status, advice):
    with client(venue) as device:
        page, plain = (
            device.get(venue.site.url + path, headers={"accept": it}) for it in ("text/html", "*/*")
        )
    assert (page.status_code, page.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert advice in page.text
    assert refusal(plain)
