"""What players are told on the play page and on phones, in Chromium."""

import re

from playwright.sync_api import expect

from rules.referee.commands import Abandon, Start
from rules.web.routes.play.keyboard import play_url
from rules.wire.public import Player
from support.browser import PHONE
from support.console import HOLD_MS, button, client, passes, tap
from support.served import Venue
from support.table import fighter, showdown

STILL = {"reduced_motion": "reduce"}
BAD_SHOTS = (fighter("Gary", skill=1), fighter("Ed", skill=1))
STAMPS_OF_ZERO = "Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 0 })"


def start(venue, seats, dice, setup, **options):
    players = [
        Player(name=name, seat=seat, dice=dice) for name, seat in zip(("Gary", "Ed"), seats, strict=True)
    ]
    venue.command(Start(**{"game": "draw", "setup": setup, "players": players, "keeper": False} | options))


def test_on_one_keyboard_a_call_outlasts_a_reload_and_a_round_is_told_before_the_next(tmp_path, visit):
    with Venue(tmp_path, seats=0, patience_s=100) as venue:
        start(
            venue,
            ("keyboard/a", "keyboard/l"),
            "rolled",
            showdown(*BAD_SHOTS, after_round="auto"),
            window_s=30,
        )
        page = visit(play_url(venue.site, "saloon"), (1366, 768), **STILL)
        stage = page.frame_locator("iframe")
        expect(button(page, "Hold L to rattle")).to_be_visible()
        page.keyboard.press("l")
        page.keyboard.down("a")
        expect(button(page, "Let go to draw")).to_be_visible()
        page.wait_for_timeout(HOLD_MS)
        page.keyboard.up("a")
        expect(button(page, "Tap L to outdraw")).to_be_visible()
        page.reload()
        expect(button(page, "Tap L to outdraw")).to_be_visible()
        expect(stage.locator("#banner h2")).to_have_text("Gary draws first!")
        button(page, "Tap L to outdraw").dispatch_event("click")
        venue.until(lambda: venue.duel.phase == "asking")
        assert venue.duel.answers[0].value == {"first": "Gary", "slammed": ["Gary", "Ed"], "false_starts": []}

        page.keyboard.type("al")
        expect(button(page, "Watch the street")).to_have_count(2)
        page.keyboard.down("a")
        page.keyboard.press("l")  # An impatient tap readies nothing.
        expect(stage.locator("#banner h2")).to_have_text("Rattle your cups")
        expect(stage.locator("#shots strong")).to_have_text(["Miss", "Miss"])
        expect(button(page, "Waiting for Ed")).to_be_visible()
        page.keyboard.press("l")
        venue.until(lambda: venue.duel.phase == "facedown")

        page.keyboard.type("me")
        expect(stage.get_by_text("Turn sound on")).to_be_attached()
        evidence = page.get_by_role("dialog")
        expect(evidence.locator("h3")).to_have_text(["Round 2", "Round 1", "How it stands"])
        expect(evidence).to_contain_text(re.compile(r"Rolled \d+ and needed 1 or less"))
        venue.command(Abandon())
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("The fight's off.")


def test_a_phone_with_bad_stamps_draws_and_its_rival_cannot_reload_the_call_away(tmp_path, visit):
    with Venue(tmp_path, seats=0, patience_s=100) as venue:
        gary, ed = (visit(passes(venue).link(), PHONE, script=it, **STILL) for it in (STAMPS_OF_ZERO, None))
        seats = ("phone-1/cup", "phone-2/cup")
        start(venue, seats, "typed", showdown(), window_s=30)
        button(gary, "Hold to rattle").hover()
        gary.mouse.down()
        tap(ed, "Hold to rattle")
        expect(button(gary, "Let go to draw")).to_be_visible()
        gary.wait_for_timeout(2 * HOLD_MS)
        gary.mouse.up()
        expect(button(ed, "Tap to outdraw")).to_be_visible()
        ed.reload()
        button(ed, "Tap to outdraw").dispatch_event("click")
        venue.until(lambda: venue.duel.phase == "asking")
        assert venue.duel.verdict.first == "Gary"

        expect(gary.get_by_role("timer")).to_have_text(
            re.compile(r"The referee rolls in 2([0-8]\d|9[0-6]) s")
        )
        deadline = venue.duel.asks[0].deadline
        gary.keyboard.press("3")
        venue.until(lambda: venue.duel.asks[0].deadline > deadline)
        gary.reload()
        tap(gary, "9", exact=True)
        tap(gary, "Enter 39")
        venue.until(lambda: len(venue.duel.asks) == 1)
        venue.answer([90, 1])
        expect(gary.get_by_role("list", name="Your shot")).to_have_text("Hit!")

        start(venue, seats, "typed", showdown(settings={"bell": True}))
        venue.answer({"first": "Ed", "slammed": ["Ed"], "false_starts": ["Gary"]})
        expect(button(gary, "False start!")).to_be_visible()


def test_a_phone_says_that_time_ran_out_and_calls_a_rematch(tmp_path, visit):
    with Venue(tmp_path, seats=0, patience_s=1) as venue:
        page = visit(passes(venue).link("pi/red"), PHONE, **STILL)
        stage = visit(venue.stage_url, **STILL)
        start(venue, ("pi/red", "pi/blue"), "typed", showdown(*BAD_SHOTS))
        venue.answer({"first": "Gary", "slammed": ["Gary", "Ed"], "false_starts": []})
        expect(
            page.get_by_text(re.compile(r"Time ran out, so the referee rolled \d+ for the first"))
        ).to_be_visible()
        ended = venue.duel.id
        tap(page, "Rematch")
        venue.until(lambda: not venue.duel or venue.duel.id != ended)
        expect(stage.locator("#banner")).to_contain_text("Called offNobody's drawing.")
        expect(page.get_by_role("status")).to_contain_text("Nobody's drawing.")


def test_a_phone_calls_a_rematch_only_of_its_own_finished_fight_with_no_keeper(tmp_path):
    def rematch(seat, duel=None):
        with client(venue, passes(venue).link(seat)) as phone:
            return phone.post("cup/rematch", params={"duel": duel or venue.duel.id}).status_code

    with Venue(tmp_path, seats=0) as venue:
        for keeper, status in ((True, 403), (False, 200)):
            start(venue, ("pi/red", "pi/blue"), "typed", showdown(), keeper=keeper)
            venue.answer({"first": "Gary", "slammed": ["Gary", "Ed"], "false_starts": []})
            assert rematch("pi/red") == 403
            venue.answer([90, 1])
            venue.answer([90, 1])
            assert [rematch("pi/green"), rematch("pi/red", "old"), rematch("pi/red")] == [403, 400, status]
        assert venue.duel.phase == "readying"
