"""A photograph answers a throw: the real routes, referee, journal and reading process."""

import io
from pathlib import Path

import pytest
from PIL import Image

from hub.server.dice_reader import open_dice_reader
from rules.games.asks import Race
from rules.referee.commands import Answer, Start, Undo
from rules.wire.public import Player
from support.console import client, passes
from support.served import Venue
from support.table import showdown
from support.trays import jpeg, pair, table

THREE_DICE = Path(__file__).parents[2] / "vision/fixtures/three-dice.heic"  # Rendered: 70, 5 and a d20.


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("photographs"), reader=open_dice_reader) as venue:
        yield venue


def throw_due(venue, dice="typed"):
    """Gary has drawn first. Returns the asking of that throw."""
    players = [
        Player(name=name, seat=seat.id, dice=dice)
        for name, seat in zip(("Gary", "Ed"), venue.seats, strict=True)
    ]
    venue.command(Start(game="draw", setup=showdown(), players=players))
    venue.command(
        Answer(ask=venue.duel.asks[0].id, value={"first": "Gary", "slammed": ["Gary"], "false_starts": []})
    )
    return venue.duel.asks[0].id


def send(venue, ask, picture, seat=None):
    with client(venue, passes(venue).link(seat.id) if seat else venue.keeper_url) as device:
        return device.post(f"{'cup' if seat else 'keeper'}/photo", params={"ask": ask}, content=picture)


def test_a_photograph_answers_and_only_its_dice_are_kept(venue):
    heic = THREE_DICE.read_bytes()
    assert b"A secret make of phone" in heic
    assert send(venue, throw_due(venue), heic).json()["answered"]
    answer = venue.duel.answers[1]
    assert (answer.value, answer.source, answer.undersides) == ([70, 5], "camera", ())
    with client(venue) as spectator:
        evidence = spectator.get(f"pictures/{answer.picture}").content
    assert Image.open(io.BytesIO(evidence)).size == (600, 345)
    assert b"secret" not in evidence


@pytest.mark.parametrize(
    ("picture", "says"),
    [
        (b"", "not a picture"),
        (b"%PDF" + bytes(5_000_000), "not a picture"),
        (jpeg(table())[:900], "damaged"),
        (jpeg(table()), "No dice were found"),
        (jpeg(table(pair(70, 5)[0])), "needs one tens die and one d10"),
    ],
    ids=["empty", "a large document", "cut short", "no dice", "too few"],
)
def test_a_picture_that_will_not_do_leaves_the_throw_open(venue, picture, says):
    ask = throw_due(venue)
    refused = send(venue, ask, picture)
    assert (refused.status_code, says in refused.json()["error"]) == (400, True)
    assert [(it.id, it.by) for it in venue.duel.asks] == [(ask, "typing")]


def test_a_doubt_leaves_a_guess_and_a_better_photograph_takes_its_place(venue):
    ask, gary = throw_due(venue), venue.seats[0]
    assert not send(venue, ask, jpeg(table(*pair(70, 5), pair(0, 3, y=45)[1])), gary).json()["answered"]
    (asking,) = venue.duel.asks
    assert (asking.id, asking.by, [bool(die.doubt) for die in asking.guess]) == (
        ask,
        "confirming",
        [False, True],
    )
    assert sorted(die.worth[1] or 0 for die in asking.pictured) == [0, 3, 5]
    assert send(venue, ask, jpeg(table(*pair(70, 3))), gary).json()["answered"]
    assert venue.duel.answers[1].value == [70, 3]


def test_an_answer_keeps_the_places_of_dice_that_did_not_count(venue):
    ask = throw_due(venue)
    send(venue, ask, jpeg(table(*pair(70, 5), pair(0, 4, y=45)[1])))
    venue.answer([70, 4])
    assert sorted(die.worth[1] or 0 for die in venue.duel.answers[1].pictured) == [0, 4, 5]


def test_a_player_photographs_only_their_own_dice_and_never_in_place_of_a_hubs_reading(venue):
    picture, (gary, ed) = jpeg(table(*pair(20, 1))), venue.seats
    assert send(venue, throw_due(venue), picture, ed).status_code == 403
    ask = throw_due(venue, dice="camera")
    assert "with your cup" in send(venue, ask, picture, gary).json()["error"]
    with client(venue) as spectator:
        assert spectator.post("keeper/photo", params={"ask": ask}, content=picture).status_code == 403
    assert send(venue, ask, picture).json()["answered"], "the Keeper may, as when a camera dies"


def test_a_race_takes_no_photograph(venue):
    venue.start()
    assert isinstance(venue.duel.asks[0].race, Race)
    assert "only a throw" in send(venue, venue.duel.asks[0].id, jpeg(table())).json()["error"]


def test_one_file_answers_one_throw_even_after_a_restart(tmp_path):
    picture = jpeg(table(*pair(90, 4)))
    with Venue(tmp_path, reader=open_dice_reader) as venue:
        assert send(venue, throw_due(venue), picture).is_success
        venue.command(Undo(key=venue.duel.answers[1].key))
        assert send(venue, venue.duel.asks[0].id, picture).is_success, "it is the same throw"
    with Venue(tmp_path, reader=open_dice_reader) as venue:
        assert "used for another throw" in send(venue, throw_due(venue), picture).json()["error"]
