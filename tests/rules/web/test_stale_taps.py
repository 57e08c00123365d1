"""No control acts on a tap or a key that was meant for what stood there before."""

import pytest
from playwright.sync_api import expect

from rules.referee.commands import Start
from rules.web.routes.hall import organiser_url
from rules.web.routes.play.keyboard import play_url
from rules.wire.public import Player
from support.browser import PHONE
from support.console import button, go, open_console, passes, tap
from support.hall import walk_up_venue
from support.served import Venue
from support.table import fighter, showdown


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, seats=0) as running:
        yield running


def draw(venue, seats=(None, None), slammed=("Gary", "Ed")):
    """Starts a duel of typed dice, and rules on its draw."""
    players = [
        Player(name=name, seat=seat, dice="typed") for name, seat in zip(("Gary", "Ed"), seats, strict=True)
    ]
    venue.command(Start(game="draw", setup=showdown(fighter("Gary"), fighter("Ed")), players=players))
    venue.answer({"first": slammed[0], "slammed": list(slammed), "false_starts": []})


def thrown(venue):
    return [answer.value for answer in venue.duel.answers if answer.throw]


def centre(control):
    expect(control).not_to_have_attribute("data-settling", "")  # Or Playwright scrolls about to reach it.
    control.click(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, control, next_ask):
    """The page's clock makes the gap 180 ms, however long the server takes over the first tap."""
    spot = centre(control)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.touchscreen.tap(*spot)
    expect(page.get_by_role("region").first).to_have_accessible_name(next_ask)
    page.clock.run_for(180)
    page.touchscreen.tap(*spot)
    page.clock.run_for(500)
    page.clock.resume()
    return page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent", spot)


def test_a_double_tap_on_a_phone_does_not_answer_the_damage(venue, visit):
    page = visit(passes(venue).link("pi/red"), PHONE, has_touch=True, clock=True)
    draw(venue, ("pi/red", "pi/blue"), slammed=("Gary",))
    tap(page, "30", "9", exact=True)
    enter = button(page, "Enter 39")
    # Where the next pad's keys fall depends on the fonts, so put them under the finger for certain.
    under = ".pad :is(form > .primary, form > .keys:only-child :first-child)"
    page.evaluate(
        f"document.styleSheets[0].insertRule('{under} {{ position: fixed; inset: 600px 20px auto }}')"
    )
    assert double_tap(page, enter, "Gary: damage to Ed") == "1"
    tap(page, "5", exact=True)
    venue.until(lambda: len(thrown(venue)) > 1)
    assert thrown(venue)[:2] == [[30, 9], [5]]


def double_tap_sends_once(page, control, path):
    """The network is slow: no reply comes between the taps."""
    held = []
    page.route(f"**/{path}", lambda route: held.append(route))
    control.click(trial=True)
    page.mouse.dblclick(*centre(control))
    page.evaluate("fetch('/tables').then((reply) => reply.ok)")  # Earlier requests have been seen by now.
    assert len(held) == 1
    held[0].continue_()


def test_a_double_tap_on_a_slow_network_makes_one_roll(venue, visit):
    page = open_console(visit, venue)
    go(page, "Rolls")
    tap(page, "Lola Quintero")
    double_tap_sends_once(page, button(page, "Luck"), "keeper/rolls")
    expect(page.get_by_role("region", name="Lola Quintero · Luck")).to_have_count(1)


def test_a_double_tap_saves_one_encounter(venue, visit):
    page = open_console(visit, venue)
    tap(page, "Lola Quintero", "Save as an encounter")
    page.get_by_role("dialog").get_by_label("Name").fill("The ambush")
    double_tap_sends_once(page, button(page, "Save", exact=True), "keeper/encounters")
    expect(button(page, "The ambush 1 fighter")).to_be_visible()


def test_a_double_tap_draws_one_bracket(tmp_path, visit):
    with walk_up_venue(tmp_path) as venue:
        page = visit(organiser_url(venue.site))
        tap(page, "Draw a bracket")
        page.get_by_role("dialog").get_by_role("textbox").fill("Ann\nCat")
        double_tap_sends_once(page, button(page, "Draw it"), "organiser/bracket")
        expect(button(page, "Draw again")).to_be_visible()


def test_a_double_tap_in_the_console_answers_one_die(venue, visit):
    page = open_console(visit, venue, has_touch=True, clock=True)
    draw(venue, ("pi/red", "pi/blue"))
    venue.answer([30, 5])
    venue.answer([30, 5])
    go(page, "Duel")
    expect(page.get_by_role("region")).to_have_count(2)
    assert double_tap(page, button(page, "2", exact=True).first, "Ed: damage to Gary") == "2"
    tap(page, "4", exact=True)
    venue.until(lambda: len(thrown(venue)) > 3)
    assert thrown(venue)[2:4] == [[2], [4]]


def test_enter_sends_what_was_typed_and_quick_typing_is_not_slowed(venue, visit):
    page = visit(play_url(venue.site, "saloon"), has_touch=True, clock=True, reduced_motion="reduce")
    expect(button(page, "Me against the referee")).to_be_visible()
    draw(venue, ("keyboard/a", "keyboard/l"))
    garys, eds = (page.get_by_role("region", name=name) for name in ("Gary", "Ed"))
    tap(garys, "30")
    page.keyboard.type("9\n")
    venue.until(lambda: thrown(venue))

    expect(garys).to_have_count(0)
    spot = centre(button(eds, "70"))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.touchscreen.tap(*spot)
    page.touchscreen.tap(*spot)
    page.keyboard.press("Enter")
    venue.until(lambda: len(thrown(venue)) > 1)
    assert thrown(venue)[:2] == [[30, 9], [70, 7]]


def test_keys_that_come_between_two_drawings_each_take_their_own_die(venue, visit):
    page = visit(play_url(venue.site, "saloon"), reduced_motion="reduce")
    expect(button(page, "Me against the referee")).to_be_visible()
    draw(venue, ("keyboard/a", "keyboard/l"))
    pad = page.get_by_role("region", name="Gary").locator(".pad")
    expect(pad).to_be_visible()
    expect(pad.locator("[data-settling]")).to_have_count(0)
    pad.evaluate(
        "pad => ['8', '8', 'Enter'].forEach(key => pad.dispatchEvent(new KeyboardEvent('keydown', { key })))"
    )
    venue.until(lambda: thrown(venue))
    assert thrown(venue)[0] == [80, 8]


def test_a_control_that_only_moves_loses_no_tap_and_takes_none_from_its_neighbour(venue, visit):
    page = visit(venue.stage_url + "cup", clock=True)
    expect(page.get_by_role("alert")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.evaluate(
        """async () => {
          const { el, redraw, showPage } = await pageModule("lib/render.js");
          let top = 0;
          window.tapped = [];
          window.move = (to) => { top = to; redraw(); };
          const key = (name, n) => {
            const style = { position: "fixed", left: 0, top: `${top + 100 * n}px`, height: "100px" };
            return el("button", { style, onClick: () => tapped.push(name) }, name);
          };
          showPage(() => ["Arm", "Undo"].map(key));
        }"""
    )
    page.clock.run_for(500)
    page.evaluate("move(20)")
    page.mouse.click(20, 110)  # Where Undo stood.
    assert page.evaluate("tapped") == []
    page.mouse.click(20, 50)
    page.mouse.down()
    page.evaluate("move(120)")
    page.mouse.up()
    assert page.evaluate("tapped") == ["Arm", "Arm"]
