"""The HTTP interface, as a program with a token meets it."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.web.limits import WebLimits
from support.access import new_token
from support.console import client, passes
from support.feeds import watching
from support.manual import ROOT, code
from support.served import Venue


@pytest.fixture
def program(venue, keeper):
    with client(venue, headers=new_token(keeper)) as program:
        yield program


def ask(program, **body):
    return program.post("api/rolls", json=body).raise_for_status().json()


def test_the_manuals_example(venue, keeper, throw):
    (example,) = (it for it in code(ROOT / "docs" / "integrations.md") if "urlopen" in it)
    assert len([line for line in example.splitlines() if line]) <= 10
    token = new_token(keeper)["authorization"].split()[1]
    command = [sys.executable, "-I", "-S", "-c", example, venue.stage_url.rstrip("/"), "Gary", "2d6+1"]
    environment = os.environ | {"SLAMCUP_TOKEN": token, "no_proxy": "*"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as script:
        throw(venue.seats[0], 3)  # One set of dice has one d6.
        throw(venue.seats[0], 4)
        assert script.communicate(timeout=20)[0] == "Gary rolls 8 on 2d6+1.\n"


def test_a_list_of_dice_is_thrown_in_turns_and_waited_for(venue, keeper, program, throw):
    seat = venue.seats[1]
    listed = program.get("api/seats").json()
    assert listed["seats"][1] == {"id": seat.id, "online": True, "reads_dice": True}
    assert listed["players"][1] == {"name": "Ed", "seat": seat.id}
    keeper.post("keeper/rolls/roller", json={"name": "Ed", "owned": {"tens": 2}}).raise_for_status()
    roll = ask(program, seat=seat.id, dice=["tens", "tens", "tens", "d10"])
    assert (roll["who"], roll["prompt"]) == ("Ed", "Throw two tens dice and one d10.")
    assert program.get(f"api/rolls/{roll['id']}?wait=0.01").json() == roll
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(program.get, f"api/rolls/{roll['id']}?wait=20")
        throw(seat, 0, 70, 10)
        throw(seat, 30)
        done = waiting.result().json()
    assert (done["status"], [die["value"] for die in done["dice"]]) == ("done", [0, 70, 30, 10])
    assert program.delete(f"api/rolls/{roll['id']}").json() == done


def test_cancelling_frees_the_seat_and_whoever_waits(venue, program):
    path = f"api/rolls/{ask(program, player='Gary')['id']}"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(program.get, f"{path}?wait=20")
        assert [program.delete(path).json()["status"] for _ in range(2)] == ["cancelled"] * 2
        assert waiting.result().json()["status"] == "cancelled"
    venue.until(lambda: venue.seats[0].ask is None)


def test_a_program_cannot_cancel_the_keepers_roll(keeper, program):
    (roll,) = keeper.post("keeper/rolls", json={"character": "Gary", "dice": "d10"}).raise_for_status().json()
    assert program.delete(f"api/rolls/{roll}").status_code == 403
    assert program.get(f"api/rolls/{roll}").json()["status"] == "waiting"


def test_the_referee_rolls_for_a_character_with_no_seat(keeper, program):
    ann = {"name": "Ann", "dex": 9, "siz": 9, "hp": 9, "handgun": 20, "rifle": 25, "gun": ".38 revolver"}
    keeper.post("keeper/roster", json={"items": [ann]}).raise_for_status()
    assert {"name": "Ann", "seat": None} in program.get("api/seats").json()["players"]
    roll = ask(program, player="ANN", dice="d6")
    assert (roll["status"], roll["who"]) == ("done", "Ann")


def test_a_roll_that_its_program_forgets_is_cancelled_even_after_a_restart(tmp_path):
    with Venue(tmp_path, seats=1) as venue, client(venue, venue.keeper_url) as keeper:
        venue.until(lambda: venue.referee.seats.seats)
        token = new_token(keeper)
        with client(venue, headers=token) as program:
            forgotten, awaited = (ask(program, seat=venue.seats[0].id)["id"] for _ in range(2))
        keeper.post("keeper/rolls/roller", json={"name": "The Keeper", "dice": "typed"})
        (keepers,) = keeper.post("keeper/rolls", json={"dice": "d6"}).json()
    with (
        Venue(tmp_path, seats=1, limits=WebLimits(forgotten_roll_s=0.5)) as venue,
        client(venue, headers=token) as program,
    ):
        while venue.referee.roll(forgotten):
            assert program.get(f"api/rolls/{awaited}?wait=0.02").json()["status"] == "waiting"
        assert [roll.id for roll in venue.referee.rolls.rolls] == [awaited, keepers]
        assert program.get(f"api/rolls/{forgotten}").json()["status"] == "cancelled"


def test_a_hidden_roll_reaches_a_phone_only_from_a_program_and_at_its_own_seat(venue, keeper, program):
    def hidden_rolls_at(seat):
        with client(venue, passes(venue).link(seat.id)) as phone, watching(phone) as batches:
            news = [item for item in next(batches) if item["channel"] in ("seat-rolls", "hidden-rolls")]
        return [[roll["id"] for roll in item["body"]["rolls"]] for item in news]

    gary, ed = venue.seats
    keeper.post("keeper/rolls/roller", json={"name": "The Keeper", "seat": ed.id, "dice": "typed"})
    keeper.post("keeper/rolls", json={"dice": "d6", "hidden": True}).raise_for_status()
    roll = ask(program, player="Gary", hidden=True)
    assert (hidden_rolls_at(gary), hidden_rolls_at(ed)) == ([[roll["id"]]], [])


def test_results_follow_in_order_with_corrections_and_no_hidden_roll(venue, keeper, program, throw):
    start = program.get("api/results").json()["next"]
    with ThreadPoolExecutor() as pool:
        following = pool.submit(program.get, f"api/results?after={start}&wait=20")
        hidden = ask(program, player="Gary", hidden=True)
        throw(venue.seats[0], 10, 1)
        roll = ask(program, player="Gary", skill=50, label="Listen")
        throw(venue.seats[0], 20, 2)
        page = following.result().json()
    assert program.get(f"api/rolls/{hidden['id']}").json()["total"] == 11
    assert [it["id"] in keeper.get("keeper/results.csv").text for it in (hidden, roll)] == [False, True]
    assert [(it["id"], it["data"]["level"]) for it in page["results"]] == [(roll["id"], "hard")]
    keeper.post(
        "keeper/command", json={"do": "correct", "duel": roll["id"], "key": "throw", "value": [90, 2]}
    )
    later = program.get(f"api/results?after={page['next']}").json()["results"]
    assert [it["text"] for it in later] == [None, "Gary rolls 92 against Listen 50: a failure."]


def test_refusals(venue, program):
    for body, status, words in (
        ({}, 400, "Name a seat"),
        ({"player": "Nobody"}, 400, "is called Nobody"),
        ({"seat": "no/such"}, 404, "no seat"),
        ({"player": "Gary", "dice": "1000d6"}, 400, "at most 100"),
        ({"player": "Gary", "dice": ["d6"] * 101}, 400, "at most 100"),
        ({"player": "Gary", "dice": ["2d6"]}, 400, "one die"),
    ):
        refused = program.post("api/rolls", json=body)
        assert (refused.status_code, words in refused.json()["error"]) == (status, True), refused.text
    venue.start()
    assert program.delete(f"api/rolls/{venue.duel.id}").status_code == 404
    assert venue.duel


def test_the_description_holds_this_interface_alone(venue):
    with client(venue) as stranger:
        assert stranger.get("api/seats").status_code == 401
        reply = stranger.get("api/openapi.json")
    paths = {path.removeprefix("/t/{table}/api/"): set(it) for path, it in reply.json()["paths"].items()}
    assert paths == {
        "seats": {"get"},
        "rolls": {"post"},
        "rolls/{roll}": {"get", "delete"},
        "results": {"get"},
    }
    assert set(re.findall(r'schemas/(\w+)"', reply.text)) == set(reply.json()["components"]["schemas"])
