"""Rolls on the console, a phone, the stage and the overlay."""

import base64

from playwright.sync_api import expect

from support.access import new_token
from support.browser import PHONE, serious_faults
from support.console import assert_usable, button, go, open_console, passes, tap, type_dice
from support.trays import jpeg, pair, table


def result(page, title):
    return page.get_by_role("region", name=title).first


def test_the_keepers_rolls(venue, keeper, throw, visit):
    gary, ed = venue.seats
    page, stage = open_console(visit, venue), visit(venue.stage_url, PHONE, reduced_motion="reduce")
    go(page, "Rolls")
    tap(page, "Gary", "Spot Hidden")  # With the tab, three taps. The player has only to throw.
    expect(stage.get_by_role("list", name="Rolls")).to_contain_text("Throw the tens die and the units die")
    throw(gary, 60, 5, picture=base64.b64encode(jpeg(table(*pair(60, 5)))).decode())
    expect(stage.get_by_role("list", name="Rolls")).to_contain_text("65Failure")
    assert serious_faults(stage) == []
    stage.goto(f"{venue.stage_url}overlay")
    assert_usable(page)
    tap(page, "Spend 10 Luck")
    expect(result(page, "Gary · Spot Hidden")).to_contain_text("55Success, 10 Luck spent")
    expect(button(page, "Luck 20")).to_be_visible()

    tap(page, "Everyone", "+1", "Listen", exact=True)
    throw(gary, 90, 1)
    throw(gary, 10)
    throw(ed, 20, 0)
    throw(ed, 40)
    expect(stage.get_by_role("listitem").filter(has_text="Listen")).to_have_count(2)

    tap(page, "The Keeper")
    page.get_by_role("checkbox", name="Hidden").check()
    page.get_by_label("Dice", exact=True).fill("3d6+100")
    tap(page, "Roll", exact=True)
    expect(result(page, "3d6+100 (hidden)")).to_be_visible()
    expect(stage.get_by_text("3d6+100")).to_have_count(0)

    go(page, "History")
    tap(page, "spends 10 Luck")
    expect(page.get_by_role("dialog").get_by_role("img").first).to_be_visible()
    tap(page, "Correct the roll")
    type_dice(page.get_by_role("dialog"), "00", then="Correct to 5")
    expect(button(page, "Gary rolls 5 against Spot Hidden 55: an extreme success.")).to_be_visible()


def test_a_phone_is_seated_and_makes_its_own_roll(venue, keeper, visit):
    phone = visit(passes(venue).link(), PHONE)
    page = open_console(visit, venue)
    go(page, "Rolls")
    tap(page, "Gary", "Change")
    page.get_by_role("dialog").get_by_label("Seat").select_option("Phone 1")
    page.get_by_label("Their dice are").select_option("Typed or photographed")
    assert_usable(page)
    tap(page, "Save")
    expect(button(page, "Phone 1 · typed")).to_be_visible()

    tap(phone, "Make a roll")
    expect(button(phone, "Climb 40")).to_be_visible()
    assert_usable(phone)
    tap(phone, "Climb")
    type_dice(phone, "80", "1", then="Enter 81")
    tap(phone, "Push")
    type_dice(phone, "10", "9", then="Enter 19")
    expect(result(phone, "Your last roll")).to_contain_text("19Hard, pushed")

    asked = keeper.post(
        "api/rolls", json={"player": "Gary", "hidden": True}, headers=new_token(keeper)
    ).json()
    type_dice(phone, "40", "2", then="Enter 42")
    venue.until(lambda: venue.referee.roll(asked["id"]).outcome)

    keeper.post("keeper/rolls/roller", json={"name": "Gary", "dice": "rolled"}).raise_for_status()
    tap(page, "Sanity", "0/1")
    tap(phone, "Tap to throw")
    expect(result(page, "Gary · Sanity")).to_be_visible()


def test_a_choice_that_has_left_the_screen_is_no_part_of_a_roll(venue, keeper, visit):
    page = open_console(visit, venue)
    go(page, "Rolls")
    tap(page, "Gary", "Hard", "The Keeper")
    expect(button(page, "Hard")).to_have_count(0)
    page.get_by_label("Dice", exact=True).fill("2d6")
    tap(page, "Roll", exact=True)
    expect(result(page, "The Keeper · 2d6")).to_be_visible()

    tap(page, "+1", exact=True)
    tap(page, "Edition and weather", "Classic", "Save")
    expect(page.get_by_text("Penalty")).to_have_count(0)
    page.get_by_label("Dice", exact=True).fill("d100")
    tap(page, "Roll", exact=True)
    expect(result(page, "The Keeper · 1d100")).to_be_visible()


def test_a_phones_bonus_die_goes_with_its_keys(venue, keeper, visit):
    phone = visit(passes(venue).link(), PHONE)
    venue.until(lambda: len(venue.referee.seats.seats) == 3)
    seating = {"name": "Gary", "seat": "phone-1/cup", "dice": "typed"}
    keeper.post("keeper/rolls/roller", json=seating).raise_for_status()
    tap(phone, "Make a roll", "+1", "Never mind", exact=True)
    keeper.post("keeper/rolls/ground", json={"edition": "classic"}).raise_for_status()
    tap(phone, "Make a roll", "Climb")
    type_dice(phone, "30", "1", then="Enter 31")
    expect(result(phone, "Your last roll")).to_contain_text("31Success")
