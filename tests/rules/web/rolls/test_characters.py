"""Rolls from the roster: what they do to characters, and who may start and see them."""

import base64

import pytest

from rules.campaign.characters import Character
from support.console import client, passes
from support.feeds import watching

PICTURE = base64.b64encode(b"\xff\xd8\xff dice").decode()


@pytest.fixture
def phone(venue, keeper):
    with client(venue, passes(venue).link(venue.seats[0].id)) as phone:
        yield phone


def roll(keeper, **wish):
    return keeper.post("keeper/rolls", json={"character": "Gary"} | wish).raise_for_status().json()[0]


def gary(keeper):
    return Character.model_validate(keeper.get("keeper/kit").json()["roster"][0])


def correct(keeper, roll, key, value):
    keeper.post(
        "keeper/command", json={"do": "correct", "duel": roll, "key": key, "value": value}
    ).raise_for_status()


def test_a_sanity_loss_reaches_the_character_and_a_correction_changes_it(venue, keeper, throw):
    seat = venue.seats[0]
    first = roll(keeper, skill="Sanity", sanity_loss="1/1d6")
    throw(seat, 70, 5)
    throw(seat, 4)
    assert gary(keeper).sanity == 56
    second = roll(keeper, skill="Sanity", sanity_loss="0/2")
    throw(seat, 50, 8)
    assert "against Sanity 56" in venue.referee.roll(second).outcome.text
    assert gary(keeper).sanity == 54
    correct(keeper, first, "loss", [6])
    assert gary(keeper).sanity == 52
    correct(keeper, first, "throw", [10, 5])
    assert gary(keeper).sanity == 57


def test_luck_is_spent_only_while_there_is_some(venue, keeper, throw):
    rolls = [roll(keeper, skill="Spot Hidden") for _ in range(2)]
    for _ in rolls:
        throw(venue.seats[0], 70, 5)
    spent = [keeper.post("keeper/rolls/afterwards", json={"roll": it, "choice": "regular"}) for it in rolls]
    assert (spent[0].status_code, spent[1].json()) == (200, {"error": "Gary has only 10 Luck left."})
    assert gary(keeper).luck == 10
    correct(keeper, rolls[0], "afterwards", {"choice": "stand"})
    assert gary(keeper).luck == 30


def test_the_weather_stays_with_the_character(venue, keeper, throw):
    seat = venue.seats[0]
    keeper.post("keeper/rolls/ground", json={"temperature_c": -25}).raise_for_status()
    keeper.post("keeper/rolls/roller", json={"name": "Gary", "bundled": True}).raise_for_status()
    against = []
    for skill in ("Spot Hidden", "Climb", "Climb", "Climb", "Climb"):
        latest = roll(keeper, skill=skill)
        throw(seat, 10, 9)
        against.append(venue.referee.roll(latest).outcome.text.split(":")[0].split()[-1])
    assert against == ["55", "20", "20", "20", "40"]
    roll(keeper, deed="shoot")
    throw(seat, 90, 5)
    assert gary(keeper).gun_states[".38 revolver"].condition == "ruined"
    assert [deed for deed, _ in keeper.get("keeper/rolls?character=Gary").json()["deeds"]] == ["acclimatise"]


def test_a_hidden_roll_reaches_only_the_keeper(venue, keeper, phone, throw):
    screen = {"name": "The Keeper", "seat": venue.seats[1].id, "dice": "camera"}
    keeper.post("keeper/rolls/roller", json=screen).raise_for_status()
    with watching(phone) as batches:
        hidden = roll(keeper, skill="Psychology", hidden=True)
        throw(venue.seats[1], 30, 3, picture=PICTURE)
        public = roll(keeper, dice="d6")
        told = ""
        while public not in told:
            told += str(next(batches))
    with watching(phone) as batches:
        told += str(next(batches))
    assert not any(secret in told for secret in (hidden, "Psychology", "hidden"))
    picture = f"pictures/{venue.referee.roll(hidden).answers[0].picture}"
    assert (phone.get(picture).status_code, keeper.get(picture).status_code) == (404, 200)
    assert [it["id"] for it in keeper.get("keeper/history").json()["duels"]] == [public, hidden]


def test_a_player_starts_and_pushes_only_their_own_roll(venue, keeper, phone, throw):
    assert phone.post("cup/rolls", json={"skill": "Sanity"}).status_code == 403
    assert [phone.post("cup/rolls", json={"skill": "Listen"}).status_code for _ in range(2)] == [200, 400]
    eds = roll(keeper, character="Ed", skill="Listen")
    for seat in venue.seats:
        throw(seat, 70, 0)
    own = venue.referee.rolls.rolls[0]
    assert own.outcome.text == "Gary rolls 70 against Listen 20: a failure."
    pushes = [
        phone.post("cup/rolls/afterwards", json={"roll": it, "choice": "push"})
        for it in (eds, own.id, own.id)
    ]
    assert [it.status_code for it in pushes] == [400, 200, 400]


def test_a_renamed_character_keeps_their_dice_clothing_and_place_in_the_party(keeper):
    habits = {"owned": {"d6": 3}, "bundled": True, "in_party": False}
    keeper.post("keeper/rolls/roller", json={"name": "Gary"} | habits).raise_for_status()
    seen = {"character": gary(keeper).id, "revision": gary(keeper).revision}
    keeper.post("keeper/roster/edit", json=seen | {"fields": {"name": "Garry"}}).raise_for_status()
    (roller,) = keeper.get("keeper/rolls?character=Garry").json()["rollers"]
    assert (roller["owned"]["d6"], roller["bundled"], roller["in_party"]) == (3, True, False)


def test_whoever_last_took_a_gun_that_has_left_the_rack_shoots_their_own_in_the_cold(venue, keeper):
    picks = [{"character": gary(keeper).id, "gun": "Betsy"}]
    keeper.patch("keeper/choices", json={"picks": picks}).raise_for_status()
    keeper.post("keeper/rolls/ground", json={"temperature_c": -25}).raise_for_status()
    shot = venue.referee.roll(roll(keeper, deed="shoot"))
    assert shot.setup["cold"]["fighter"]["gun"]["name"] == ".38 revolver"
