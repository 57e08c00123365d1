"""A campaign as its Keeper runs it, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from rules.referee.commands import Recast
from rules.wire.public import Player
from support.browser import LAPTOP, PHONE
from support.campaign import keeping, sheet, shoot_out
from support.console import assert_usable, button, go, open_console, passes, tap
from support.served import Venue

POSSE = ["Ann", "Bea", "Cal", "Dot"]
STAT_BLOCK = (Path(__file__).parents[2] / "files" / "samples" / "stat-block.txt").read_text(encoding="utf-8")
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++, true);"


def typed_dice(keeper, *names):
    players = [{"name": name, "dice": "typed"} for name in names]
    keeper.device.patch("keeper/choices", json={"players": players}).raise_for_status()


def test_from_a_pasted_stat_block_to_four_against_four_in_fifteen_taps(tmp_path, visit):
    with keeping(tmp_path) as keeper:
        venue, gang = keeper.venue, [f"Jeb Colter {n}" for n in range(1, 5)]
        keeper.post("roster", items=[sheet(name) for name in POSSE])
        typed_dice(keeper, *POSSE, *gang)
        page = open_console(visit, venue, script=COUNT_TAPS)
        tap(page, "Import")
        page.get_by_label("Stat blocks").click()
        page.keyboard.insert_text(STAT_BLOCK)
        tap(page, "Add Jeb Colter")
        tap(page, *POSSE, "Against…", "Jeb Colter", exact=True)
        tap(page, *["Another Jeb Colter"] * 3)
        expect(page.get_by_role("article", name="Jeb Colter 4")).to_contain_text("at Dot")
        assert page.evaluate("document.documentElement.scrollHeight") < 1500
        assert_usable(page)
        tap(page, "Arm all 8")
        venue.until(lambda: venue.duel)
        assert page.evaluate("taps") == 13
        fighters = venue.duel.setup["fighters"]
        assert [(it["name"], it["side"]) for it in fighters] == [
            *((name, "Posse") for name in POSSE),
            *((name, "Gang") for name in gang),
        ]
        assert (fighters[-1]["dex"], fighters[-1]["skill"], fighters[-1]["gun"]["damage"]) == (
            14,
            60,
            "1d10+2",
        )

        shoot_out(venue, {})
        tap(page, "Somebody joins")
        page.get_by_role("combobox", name="Who joins").select_option("Lola Quintero")
        page.get_by_role("combobox", name="Side").select_option("Gang")
        page.get_by_label("Reason").fill("from the hotel")
        tap(page, "Done", "Change a fighter", "Bea", "Change guns", "Done", exact=True)
        page.get_by_role("combobox", name="Gun").select_option("12-gauge double")
        tap(page, "Done", exact=True)
        venue.until(lambda: venue.duel.events[-1].text == "Bea takes up the 12-gauge double.")
        assert venue.duel.events[-2].text == "Lola Quintero joins the fight: from the hotel."

        phone = visit(passes(venue).link(), PHONE, reduced_motion="reduce")
        venue.until(lambda: venue.referee.seats.seats)
        venue.command(Recast(player=Player(name="Ann", seat="phone-1/cup", dice="typed")))
        for name in ("A new facedown", "Done"):
            with page.expect_response("**/command") as reply:  # It scrolls the page, which would spoil a tap.
                tap(page, name, exact=True)
            reply.value.finished()
        declarations = page.get_by_role("region", name="Declarations")
        expect(declarations.locator("summary")).to_have_count(9)
        tap(page, "As listed, for those with no seat")
        tap(phone, "Flee", exact=True)
        expect(phone.get_by_role("group", name="Target")).to_have_count(0)
        tap(phone, "Fire one shot", "Jeb Colter 3", "Done", exact=True)
        venue.until(lambda: venue.duel.asks[0].race)
        assert {"plan": "shots1", "target": "Jeb Colter 3"} in [
            it.value for it in venue.duel.answers if it.choice and it.choice.who == "Ann"
        ]

        go(page, "Set up")
        tap(page, "The same 8 as last time")
        tap(page, *POSSE, exact=True)
        tap(page, "Save as an encounter")
        page.get_by_role("dialog").get_by_label("Name").fill("The ambush")
        tap(page.get_by_role("dialog"), "Save")
        expect(button(page, "The ambush 4 fighters")).to_be_visible()
        page.reload()
        expect(page.get_by_role("region", name="Gang").get_by_role("article")).to_have_count(4)
        tap(page, "Jeb Colter", exact=True)
        expect(page.get_by_role("article")).to_have_count(0)
        tap(page, "The ambush")
        tap(page, "Cal", exact=True)
        expect(page.get_by_role("region", name="Gang").get_by_role("article")).to_have_count(4)
        expect(page.get_by_role("region", name="Posse")).to_contain_text("at Jeb Colter 1")


def test_two_evenings_with_two_consoles_and_a_restart_between(tmp_path, visit):
    with keeping(tmp_path) as keeper:
        venue = keeper.venue
        keeper.post("roster", items=[sheet("Ann", sanity=60), sheet("Bea")])
        typed_dice(keeper, "Ann", "Bea")
        phone, laptop = open_console(visit, venue), open_console(visit, venue, LAPTOP)
        go(laptop, "Roster")
        tap(laptop, "Ann", "Edit the sheet")
        laptop.get_by_role("dialog").get_by_label("Handgun").fill("70")

        tap(phone, "Ann", "Bea", "Arm the duel")
        venue.until(lambda: venue.duel)
        shoot_out(venue, {"Ann": 1, "Bea": 4})
        tap(phone, "End the fight")
        tap(laptop, "Save")
        expect(button(laptop, "Ann")).to_contain_text("6/12")
        tap(laptop, "Ann", "Raise Hit points", "Lower Sanity", "Lower Sanity")
        laptop.get_by_role("spinbutton", name="Luck").fill("41")
        laptop.get_by_label("Reason").fill("A bad night")
        tap(laptop, "Adjust")
        expect(laptop.get_by_role("listitem").first).to_contain_text("Hit points +1; Luck −9; Sanity −2")
        assert_usable(laptop)
        tap(laptop, "Close")
        go(phone, "Roster")
        expect(button(phone, "Ann")).to_contain_text("7/12")
        port = keeper.device.base_url.port

    with Venue(tmp_path, seats=0, port=port) as venue:
        go(laptop, "Set up")
        expect(laptop.get_by_role("alert")).to_have_count(0)
        tap(laptop, "Ann", "Bea", "Arm the duel")
        venue.until(lambda: not venue.duel.outcome)
        numbers = [(it["hp"], it["loaded"], it["luck"], it["skill"]) for it in venue.duel.setup["fighters"]]
        assert numbers == [(7, 5, 41, 70), (9, 5, 50, 65)]
        shoot_out(venue, {"Ann": 7})
        expect(button(phone, "Bea")).to_contain_text("0/12dead")
        expect(button(phone, "Ann")).to_contain_text("Luck 41 · Sanity 58")

        tap(laptop, "Rematch")
        expect(laptop.get_by_role("dialog")).to_contain_text("Bea is dead")
        tap(laptop, "As it began, just for fun")
        venue.until(lambda: venue.duel.setup["just_for_fun"])
