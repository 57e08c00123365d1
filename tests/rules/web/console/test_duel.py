"""A Keeper runs a fight from a phone, in Chromium."""

import base64
import io
import time

import pytest
from PIL import Image
from playwright.sync_api import expect

from rules.referee.commands import Answer
from support.console import BAD_WIFI, assert_usable, button, go, open_console, tap, type_dice
from support.served import Venue

ADA, KID = "Marshal Ada Thorne", "The Sagebrush Kid"


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, silence_s=1.5) as venue:
        yield venue


def jpeg():
    picture = io.BytesIO()
    Image.new("RGB", (64, 64)).save(picture, "JPEG")
    return base64.b64encode(picture.getvalue()).decode()


def test_three_taps_an_unsure_die_a_correction_an_undo_and_a_rematch(venue, visit):
    page = open_console(visit, venue, script=BAD_WIFI)
    sheet, headline = page.get_by_role("dialog"), page.locator(".headline")
    tap(page, ADA, KID, "Arm the duel")
    expect(headline).to_have_text("Facedown")
    assert [(it.name, it.seat, it.dice) for it in venue.duel.players] == [
        (ADA, "hub0/cup", "camera"),
        (KID, "hub1/cup", "camera"),
    ]

    ada, kid = venue.seats
    venue.slam(ada, kid)
    venue.lift(kid, 90, 2, changed=True)
    expect(page.locator("p.fault")).to_contain_text("moved after they landed")
    venue.lift(ada, 30, 2, doubted=[0], picture=jpeg())
    page.reload()
    expect(page.get_by_role("img", name="as the camera saw")).to_have_js_property("naturalWidth", 64)
    expect(button(page, "Confirm 32")).to_be_in_viewport()
    assert_usable(page)
    type_dice(page, "50", then="Confirm 52")
    expect(page.get_by_role("region", name=f"damage to {KID}")).to_be_visible()

    page.evaluate("wifi.cut()")
    expect(page.get_by_role("alert")).to_contain_text("Lost the table")
    venue.lift(ada, 1)
    page.evaluate("wifi.down = false")
    expect(page.get_by_role("article", name=KID)).to_contain_text("8/11")

    tap(page, f"{ADA}: damage to {KID}")
    tap(sheet, "9", exact=True)
    expect(headline).to_have_text(f"{ADA} wins.")
    tap(page, "Undo", "Take it back")
    expect(page.get_by_role("article", name=KID)).to_contain_text("11/11")
    venue.lift(ada, 10)
    expect(headline).to_have_text(f"{ADA} wins.")

    tap(page.get_by_role("article", name=ADA), "Quick Draw")
    expect(sheet).to_contain_text("DEX 13")
    page.keyboard.press("Escape")
    first = venue.duel
    tap(page, "Rematch", "Heal and reload everyone")
    expect(headline).to_have_text("Facedown")
    assert venue.duel.id != first.id
    assert (venue.duel.setup, venue.duel.players) == (first.setup, first.players)

    go(page, "History")
    tap(page, f"{ADA} wins.")
    for evidence in ("ms apart, give or take", "52, confirmed", "1, read by the camera", "9, corrected"):
        expect(sheet).to_contain_text(evidence)
    assert_usable(page)


def test_the_keeper_rules_on_a_stalled_draw_and_recasts_a_dead_seat_by_keyboard_alone(venue, visit):
    def press(name, role="button"):
        wanted = page.get_by_role(role, name=name).first
        expect(wanted).to_be_visible()
        for _ in range(60):
            if wanted.evaluate("(it) => it === document.activeElement"):
                expect(wanted).not_to_have_attribute("data-settling", "")  # A person reads it first.
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    page = open_console(visit, venue)
    for name in (ADA, KID, "Arm the duel"):
        press(name)
    venue.until(lambda: venue.duel and venue.duel.phase == "facedown")
    ada, kid = venue.seats
    kid.hub.send = lambda _: None
    venue.slam(ada)
    expect(page.locator(".headline")).to_have_text(f"No word from the table of {KID}")
    expect(page.get_by_role("article", name=KID)).to_contain_text("Not connected")
    assert_usable(page)

    press("Slammed")
    press("Rule so")
    venue.lift(ada, 90, 5)
    assert venue.duel.answers[0].value == {"first": ADA, "slammed": [ADA], "false_starts": []}
    press("Not connected")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("No")
    press("Carry on like this")
    expect(button(page, "No seat · typed")).to_be_visible()

    press("tens die")
    page.keyboard.type("00")
    press("Enter 100")
    press("End the fight")
    venue.until(lambda: venue.duel.outcome)
    assert [(it.value, it.source) for it in venue.duel.answers if it.throw][-1] == ([0, 0], "typed")


def test_a_disputed_call_is_ruled_on_and_undo_takes_back_just_what_it_lists(venue, visit):
    page = open_console(visit, venue)
    gary, ed = venue.start(each={"dice": "typed"}, window_s=0.1)
    go(page, "Duel")
    venue.slam()
    time.sleep(0.1)
    early = ed.hub.clock()
    venue.slam(gary, gap=0.2)
    venue.until(lambda: venue.duel.phase == "asking")
    venue.call(ed.slam, early)
    expect(page.get_by_role("region", name="disputed")).to_contain_text("that Ed drew first")
    tap(page, "Rule on it")
    sheet = page.get_by_role("dialog")
    tap(sheet.get_by_role("group", name="Ed"), "Slammed")
    sheet.get_by_label("First to draw").select_option("Ed")
    tap(sheet, "Rule so")
    expect(page.get_by_role("region", name="disputed")).to_have_count(0)
    assert venue.duel.answers[0].value["first"] == "Ed"

    garys, eds = venue.duel.asks
    venue.command(Answer(ask=eds.id, value=[90, 2]))
    venue.command(Answer(ask=garys.id, value=[30, 9]))
    expect(page.get_by_role("region", name="damage to Ed")).to_be_visible()
    tap(page, "Undo")
    expect(sheet.get_by_role("listitem")).to_have_text(["Gary: the first shot: 39"])
    venue.answer([1])
    expect(sheet.get_by_role("listitem")).to_have_text(["Gary: the first shot: 39", "Gary: damage to Ed: 1"])
    tap(sheet, "Take it back")
    expect(sheet).to_be_hidden()
    assert [it.value for it in venue.duel.answers if it.throw] == [[90, 2]]

    tap(page, "Call off")
    venue.start()
    tap(sheet, "Call it off")
    expect(page.get_by_role("alert")).to_contain_text("moved on to another fight")
    assert venue.duel
