"""A keyboard duel in the engines of Firefox and Safari."""

import time

import pytest

from rules.web.routes.play.keyboard import play_url
from support.console import HOLD_MS
from support.other_browsers import firefox, webkit
from support.served import Venue

TAB, ENTER = "\ue004", "\ue007"


def down(key):
    return {"type": "keyDown", "value": key}


def up(key):
    return {"type": "keyUp", "value": key}


def see(browser, words):
    deadline = time.monotonic() + 30
    while words not in (shown := browser.text()):
        assert time.monotonic() < deadline, f"{words!r} never came. The page says: {shown}"
        time.sleep(0.1)


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_two_people_draw_on_one_keyboard(launch, program, tmp_path):
    with Venue(tmp_path, seats=0, window_s=30) as venue, launch(program, tmp_path) as browser:
        browser.open(play_url(venue.site, "saloon"))
        see(browser, "Two on this keyboard")
        browser.act(down(TAB), up(TAB), down(ENTER), up(ENTER))
        see(browser, "Hold L to rattle")
        left, right = (player.name for player in venue.duel.players)

        browser.act(down("a"), up("a"), down("l"))  # WebKit's driver holds one letter at a time.
        see(browser, "Let go to draw")
        browser.act({"type": "pause", "duration": HOLD_MS}, up("l"))
        see(browser, f"{right} draws first!")  # On the stage, which has a feed of its own.
        browser.act(down("a"), up("a"))
        venue.until(lambda: venue.duel.phase == "asking")
        assert venue.duel.answers[0].value == {"first": right, "slammed": [right, left], "false_starts": []}

        see(browser, "Tap A to lift")
        browser.act(down("a"), up("a"), down("l"), up("l"))
        see(browser, "Rolled")
        assert {left, right} <= {answer.throw.who for answer in venue.duel.answers if answer.throw}
