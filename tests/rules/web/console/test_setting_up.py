"""The roster, the street and the seats, in Chromium."""

import pytest
from playwright.sync_api import expect

from rules.games import catalogue
from rules.store.dice_sets import DICE_SETS
from rules.wire.seats import Request, Response
from support.console import assert_usable, button, client, go, open_console, tap
from support.served import Venue

ADA, KID = "Marshal Ada Thorne", "The Sagebrush Kid"
ROSTER = b"Name,DEX,SIZ,HP,Handgun\n<script>alert(1)</script>,14,13,12,65\n__proto__,12,,,\n"


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as venue:
        yield venue


def upload(page, name, content):
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_a_long_roster_is_searched_and_whoever_is_picked_stays_in_sight(venue, visit):
    page = open_console(visit, venue)
    go(page, "Roster")
    tap(page, "Import")
    upload(page, "town.csv", "\n".join(["Name,DEX", *(f"Man {n},12" for n in range(59)), "Zoë,12"]).encode())
    expect(button(page, "Add all 60")).to_be_in_viewport()
    tap(page, "Add all 60")
    expect(page.get_by_text("The first 20 of 60")).to_be_visible()
    page.get_by_label("Find a fighter").fill("man 5")
    tap(page, "Man 55")
    expect(page.get_by_role("dialog")).to_be_visible()
    scrolled = page.evaluate("scrollY")
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert page.evaluate("scrollY") == scrolled > 0
    tap(page, "Man 56", "Close")
    expect(page.get_by_role("heading", name="Roster")).to_be_visible()

    page.go_back()
    expect(page.get_by_text("The first 20 of 60")).to_be_visible()
    for typed, name in (("zoe", "Zoë"), ("n 28", "Man 28")):
        page.get_by_label("Find a fighter").fill(typed)
        tap(page, name)
    expect(page.locator(".pickers").first.get_by_role("button")).to_have_text(["Man 28", "Zoë"])
    assert_usable(page)


def test_an_import_is_previewed_and_fighters_and_guns_are_edited(venue, visit):
    page = open_console(visit, venue)
    sheet = page.get_by_role("dialog")
    go(page, "Roster")
    tap(page, "Import")
    upload(page, "gang.csv", b"Name,DEX,SIZ\nSlow Joe,,12\n")
    expect(sheet.get_by_role("alert")).to_contain_text("Slow Joe has no DEX")
    upload(page, "posse.csv", ROSTER)
    expect(sheet).to_contain_text("No SIZ: using 13.")
    with client(venue, venue.keeper_url) as keeper:
        assert keeper.get("keeper/kit").json()["roster"] == []
    tap(sheet, "Add all 2")

    tap(page, "__proto__", "Edit the sheet")
    sheet.get_by_label("Name").fill("<SCRIPT>alert(1)</script>")
    tap(sheet, "Save")
    expect(sheet.locator("label", has_text="is taken").get_by_role("textbox")).to_be_visible()
    assert_usable(page)
    sheet.get_by_label("Name").fill("=1+1")
    sheet.get_by_label("Handgun").fill("80")
    tap(sheet, "7th edition")
    expect(sheet.get_by_label("SIZ")).to_have_value("65")
    sheet.get_by_label("DEX").fill("87")
    sheet.get_by_label("Say it as").fill("Two")
    tap(sheet, "Save")
    expect(button(page, "=1+1")).to_contain_text("DEX 17 · SIZ 13")
    expect(button(page, "__proto__")).to_have_count(0)
    venue.until(lambda: venue.site.announcer_setup.say_as == {"=1+1": "Two"})

    page.get_by_text("Guns", exact=True).click()
    tap(page, ".45 Peacemaker 1d10+2")
    sheet.get_by_label("Damage").fill("2d6")
    tap(sheet, "Save")
    expect(button(page, ".45 Peacemaker 2d6")).to_be_visible()
    tap(page, "A new gun")
    sheet.get_by_label("Name").fill(".44 army")
    tap(sheet, "Replace the .44 Army")

    tap(page, "Import")
    upload(page, "more.csv", f"Name,DEX\nTwin,10\nTwin,11\nTwin,12\n{ADA},9\n".encode())
    expect(sheet).to_contain_text(f"This replaces the ready-made {ADA}")
    tap(sheet.get_by_role("region", name="Twin 3"), "Replace")
    tap(sheet, "Add all 3")
    expect(button(page, "Twin")).to_contain_text(["DEX 11", "DEX 12"])

    go(page, "Set up")
    tap(page, "<script>alert(1)</script>", "=1+1", "Arm the duel")
    expect(page.locator(".headline")).to_have_text("Facedown")
    expect(page.get_by_role("heading", name="<script>alert(1)</script>")).to_be_visible()
    assert [(it["skill"], it["gun"]["damage"]) for it in venue.duel.setup["fighters"]] == [
        (65, "2d6"),
        (80, "2d6"),
    ]


def test_the_cold_is_explained_and_choices_and_wounds_are_kept_for_next_time(venue, visit):
    page = open_console(visit, venue)
    tap(page, ADA, KID)
    ada, kid = (page.get_by_role("article", name=name) for name in (ADA, KID))
    expect(button(ada, "Chance to hit")).to_contain_text("61%")
    page.get_by_role("spinbutton", name="Temperature").fill("-25")
    ada.get_by_text("Clothing and cold").click()
    ada.get_by_label("In heavy clothing").check()
    expect(button(ada, "Chance to hit")).to_contain_text("16%")  # (61 - 10 - 20) / 2, past 11.25 yards.
    for cause in ("−25 °C", "heavy clothing", "range of 11.25"):
        expect(ada.get_by_role("list")).to_contain_text(cause, ignore_case=True)
    for scale, degrees in (("°F", "-13"), ("°C", "-25")):
        tap(page, scale)
        expect(page.get_by_role("spinbutton", name="Temperature")).to_have_value(degrees)
    kid.get_by_label("Declares").select_option("Fan three shots")
    kid.get_by_text("camera reads").click()
    kid.get_by_role("combobox", name="Seat").select_option("Cup (hub0)")
    expect(ada).to_contain_text("Cup (hub1) · camera reads")
    tap(page, "Work out the odds")
    expect(page.get_by_role("heading", name="Everybody outdraws")).to_be_visible(timeout=60_000)
    assert_usable(page)

    page = open_console(visit, venue)
    tap(page, ADA, KID, "Arm the duel")
    expect(page.locator(".headline")).to_have_text("Facedown")
    first, second = venue.duel.setup["fighters"]
    assert (venue.duel.setup["temperature_c"], first["bundled"], second["fan"]) == (-25, True, 3)
    assert [player.seat for player in venue.duel.players] == ["hub1/cup", "hub0/cup"]

    kids, adas = venue.seats
    venue.slam(kids, adas)
    venue.lift(kids, 9, 8, 8, 8)
    venue.lift(adas, 10, 0)
    venue.lift(adas, 1)
    tap(page, "End the fight", "New fight", ADA, KID)
    kid = page.get_by_role("article", name=KID)
    expect(kid).to_contain_text("8/11")
    expect(kid).to_contain_text("3 of 6")
    tap(kid, "Wounds and cartridges")
    tap(page, "Heal fully", "Close")
    expect(kid).to_contain_text("11/11")
    tap(page, "Reload everyone")
    expect(kid).to_contain_text("6 of 6")


def test_the_dice_owned_for_a_showdown_do_not_follow_a_name_to_another_game(venue, visit):
    names = [it["name"] for it in catalogue.find("d20").example()["fighters"]]
    with client(venue, venue.keeper_url) as keeper:
        players = [{"name": name, "dice": "typed", "owns": [10]} for name in names]
        keeper.patch("keeper/choices", json={"game": "d20", "players": players})
    page = open_console(visit, venue)
    tap(page, "Start")
    venue.until(lambda: venue.duel)
    assert {(it.dice, 20 in it.owns) for it in venue.duel.players} == {("typed", True)}


def test_a_seats_health_is_shown_and_its_camera_is_aimed_and_taught(venue, visit):
    seat, asked = venue.seats[0], []
    hub, others = seat.hub, seat.hub.receive
    blurred = {"name": "focus", "passed": False, "measured": "3.1 px", "advice": "Turn the lens."}
    step = {
        "instruction": "Which number is on top?",
        "wants_number": True,
        "done": 0,
        "total": 1,
        "finished": False,
    }

    def receive(message):
        if not isinstance(message, Request):
            return others(message)
        asked.append((message.action, message.args.get("lesson") or message.args.get("number")))
        if "number" in message.args:
            step.update(instruction="Learnt.", wants_number=False, finished=True, dice_set={"version": 1})
        result = {"passed": False, "checks": [blurred]} if message.action == "aim" else step
        return hub.send(Response(id=message.id, result=result))

    hub.receive = receive
    page = open_console(visit, venue)
    sheet, card = page.get_by_role("dialog"), page.get_by_role("article", name="hub0")
    venue.call(lambda: seat.set(battery=0.1, faults=("the tilt switch is stuck",)))
    expect(page.get_by_role("link", name="Seats needs you")).to_be_visible()
    go(page, "Seats")
    expect(card).to_contain_text("The tilt switch is stuck")
    expect(card).to_contain_text("10%")
    assert_usable(page)

    tap(card, "Aim camera")
    expect(sheet).to_contain_text("Turn the lens.")
    tap(sheet, "Close")
    tap(card, "Teach dice")
    sheet.get_by_label("Whose dice").fill(ADA)
    sheet.get_by_role("combobox", name="Teach").select_option("A d8")
    tap(sheet, "Begin", "7")
    expect(sheet).to_contain_text("Learnt.")
    assert [it for it in asked if it[1]] == [("teach", "d8"), ("lesson", 7)]
    assert venue.run(DICE_SETS.get(venue.site.store, ADA)) == {"version": 1}
