"""The queue, the stage, the kiosk and the hall's pages, in Chromium."""

import re

from playwright.sync_api import expect

from rules.web.routes.hall import organiser_url
from support.browser import LAPTOP, PHONE
from support.console import assert_usable, button, passes, tap
from support.hall import walk_up_venue

STILL = {"reduced_motion": "reduce"}
MARKUP = "<b>Bob</b>"


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def sign_up(page, name):
    page.get_by_role("textbox").fill(name)
    tap(page, "Join the queue")


def play_a_round(venue, cups):
    for cup in cups:
        button(cup, "Hold to rattle").click()
    venue.until(lambda: venue.duel.bell_rung)
    raced = venue.duel.id, len(venue.duel.answers)
    for cup in cups:
        cup.locator(".cup[data-stance=live]").click(delay=0)
    for cup in cups:
        button(cup, "Tap to lift").click()
    venue.until(lambda: (venue.duel.id, len(venue.duel.answers)) != raced and venue.duel.phase != "asking")


def test_two_newcomers_go_from_the_queue_to_the_leaderboard_with_no_keeper(tmp_path, visit):
    with walk_up_venue(tmp_path, seats=0, window_s=20) as venue:
        stage = visit(venue.stage_url, LAPTOP, **STILL)
        expect(region(stage, "How to play")).to_contain_text("Wait for the bell")
        ann, bob = phones = [visit(venue.stage_url + "queue", PHONE, **STILL) for _ in range(2)]
        tap(ann, "Lola Quintero")
        assert_usable(ann)
        sign_up(ann, "Ann")
        expect(ann.get_by_role("heading", level=1)).to_have_text("You are next")
        expect(region(stage, "The queue")).to_contain_text("Ann")
        assert_usable(ann)
        assert_usable(stage)

        sign_up(bob, MARKUP)
        expect(ann.get_by_role("alert")).to_have_text("You’re up!")
        expect(stage.get_by_role("heading", level=1)).to_have_text("Practice slam")
        cups = [phone.frame_locator("iframe") for phone in phones]
        play_a_round(venue, cups)
        venue.until(lambda: venue.duel.game == "draw")
        assert venue.duel.setup["fighters"][0]["dex"] == 16
        while not venue.duel.outcome:
            play_a_round(venue, cups)

        winners = venue.duel.outcome.winners
        expect(ann.get_by_role("status")).to_contain_text(
            f"You beat {MARKUP}!" if "Ann" in winners else MARKUP
        )
        for page in (stage, ann):
            rows = region(page, "Most wins today").get_by_role("listitem")
            for name in ("Ann", MARKUP):
                score = "1 win" if name in winners else "0 wins"
                expect(rows.filter(has_text=name)).to_contain_text(f"{score}in 1 duel")


def test_the_organiser_hides_a_name_and_runs_a_bracket(tmp_path, visit):
    with walk_up_venue(tmp_path) as venue:
        kiosk = visit(passes(venue).kiosk_link(), LAPTOP, **STILL)
        stage = kiosk.frame_locator("iframe").locator("body")
        organiser = visit(organiser_url(venue.site), PHONE)
        sign_up(kiosk, "Rude")
        expect(kiosk.locator("#sign-up")).to_contain_text("Rude is number 1.")
        kiosk.get_by_role("textbox").press("Enter")
        expect(stage.get_by_role("img", name="QR code")).to_be_visible()
        expect(stage.get_by_role("link", name="QR code")).to_have_count(0)
        sign_up(kiosk, "rude")
        expect(kiosk.get_by_role("alert")).to_contain_text("Rude has signed up already.")
        sign_up(kiosk, "Bob")
        screen = visit(f"{venue.site.url}/hall/")
        expect(screen.get_by_role("list", name="Tables")).to_contain_text("Rude v Bob")
        expect(stage).to_contain_text("Rude: the hub0 cup")

        tap(organiser, "Rude", "Hide it")
        expect(organiser.get_by_text("Rude is shown as")).to_be_visible()
        for place in (stage, screen.locator("body")):
            expect(place).not_to_contain_text("Rude")
        assert "Rude" not in venue.referee.state.model_dump_json()

        tap(organiser, "Walk-up on", "Draw a bracket")
        organiser.get_by_role("dialog").get_by_role("textbox").fill("Ann\nCat\n\nann")
        tap(organiser, "Draw it")
        expect(organiser.get_by_role("dialog")).to_contain_text("Ann is entered twice")
        organiser.get_by_role("dialog").get_by_role("textbox").fill("Ann\nCat\nDan")
        tap(organiser, "Draw it")
        expect(region(organiser, "Bracket")).to_contain_text("Switch walk-up on")
        tap(region(organiser, "Names"), "Dan")
        organiser.get_by_role("dialog").get_by_role("textbox").fill("Cat")
        tap(organiser, "Change to it")
        expect(organiser.get_by_role("dialog")).to_contain_text("Somebody else is called Cat")
        tap(organiser, "Close")
        organiser.get_by_label("Any other name").fill("dan")
        tap(organiser, "Find")
        organiser.get_by_role("dialog").get_by_role("textbox").fill("Don")
        tap(organiser, "Change to it")
        tap(organiser, "Walk-up off")
        organiser.get_by_text("Check-in codes").click()
        code = organiser.get_by_text(re.compile(r"^\d+ Cat$")).inner_text().split()[0]
        phone = visit(f"{venue.stage_url}queue", PHONE, **STILL)
        tap(phone, "I am Cat")
        phone.get_by_label("Check-in code").fill(code)
        tap(phone, "I am Cat", exact=True)
        expect(phone.get_by_role("heading", name="Checked in")).to_be_visible()
        for match, winner in (("Cat Don", "Don"), ("Ann Don", "Ann")):
            tap(organiser, re.compile(f"^{match}"), f"{winner} goes through")
        expect(region(screen, "The bracket")).to_contain_text("ChampionAnn")
        for page in (organiser, screen):
            assert_usable(page)
