"""Keys and phones as cups, in Chromium."""

import time

import pytest
from playwright.sync_api import expect

from rules.referee.commands import Correct, Start
from rules.web.routes.play.keyboard import play_url
from rules.wire.public import Player
from support.browser import LAPTOP, PHONE
from support.console import BAD_WIFI, HOLD_MS, assert_usable, button, open_console, passes, tap, type_dice
from support.served import Venue
from support.table import showdown
from support.waiting import wait_until

STILL = {"reduced_motion": "reduce"}
# Keeps the page busy until an input event is waiting behind it, and then until its request is answered.
FREEZE = """void setTimeout(() => {
  const tell = (path) => { const it = new XMLHttpRequest(); it.open("GET", path, false); it.send(); };
  tell("/freezing");
  while (!navigator.scheduling.isInputPending());
  tell("/let-go");
})"""


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, seats=0) as venue:
        yield venue


def phones(visit, venue, count=2):
    pages = [
        visit(passes(venue).link(), PHONE, script=BAD_WIFI, has_touch=True, **STILL) for _ in range(count)
    ]
    venue.until(lambda: len(venue.referee.seats.seats) == count)
    return pages


def start(venue, dice, **options):
    players = [
        Player(name=name, seat=f"phone-{n}/cup", dice=dice) for n, name in enumerate(["Gary", "Ed"], 1)
    ]
    venue.command(Start(game="draw", setup=showdown(), players=players, **options))


def hold(page):
    button(page, "Hold to rattle").hover()
    page.mouse.down()


def test_two_people_duel_on_one_keyboard_and_a_rematch_is_one_key(venue, visit):
    page = visit(play_url(venue.site, "saloon"), LAPTOP, **STILL)
    expect(button(page, "Me against the referee")).to_be_focused()
    assert_usable(page)
    page.keyboard.press("Tab")
    with venue.frozen():  # So the keys go down before the duel has begun.
        page.keyboard.press("Enter")
        page.keyboard.down("a")
        page.keyboard.down("l")

    rounds = 0
    while rounds == 0 or not venue.duel.outcome:
        if rounds:
            expect(button(page, "Hold L to rattle")).to_be_visible()
            page.keyboard.down("a")
            page.keyboard.down("l")
        rounds += 1
        expect(button(page, "Let go to draw")).to_have_count(2)
        page.wait_for_timeout(HOLD_MS)
        page.keyboard.up("l")
        expect(button(page, "Let go to outdraw")).to_be_visible()
        page.keyboard.up("a")
        venue.until(lambda: venue.duel.phase == "asking")
        assert venue.duel.answers[-1].race, "no dice are shown until a cup is lifted"
        page.keyboard.press("a")
        page.keyboard.press("l")
        venue.until(lambda: venue.duel.phase != "asking")

    left, right = (player.name for player in venue.duel.players)
    draws = [answer.value for answer in venue.duel.answers if answer.race]
    assert draws == [{"first": right, "slammed": [right, left], "false_starts": []}] * rounds
    expect(page.frame_locator("iframe").get_by_text(left).first).to_be_visible()
    expect(button(page, "Rematch R")).to_be_visible()
    assert_usable(page)
    ended = venue.duel.id
    page.keyboard.press("r")
    expect(button(page, "Hold A to rattle")).to_be_visible()
    assert venue.duel.id != ended


def test_the_console_deals_phones_to_fighters_before_keys(venue, visit):
    visit(play_url(venue.site, "saloon"), LAPTOP, **STILL)
    venue.until(lambda: len(venue.referee.seats.seats) == 2)
    visit(passes(venue).link(), PHONE, **STILL)
    venue.until(lambda: [seat.online for seat in venue.referee.seats.seats] == [True] * 3)
    tap(open_console(visit, venue), "Marshal Ada Thorne", "The Sagebrush Kid", "Arm the duel")
    venue.until(lambda: venue.duel)
    assert [player.seat for player in venue.duel.players] == ["phone-1/cup", "keyboard/a"]


def test_two_phones_duel_with_typed_dice_through_a_cut_link_and_a_reload(venue, visit):
    gary, ed = phones(visit, venue)
    start(venue, "typed", window_s=20)
    hold(gary)
    hold(ed)
    for page in (gary, ed):
        expect(button(page, "Let go to draw")).to_be_visible()

    # Gary's slam is stamped on the phone, so it is still first when it arrives long after Ed's.
    gary.wait_for_timeout(HOLD_MS)
    gary.evaluate("wifi.cut()")
    expect(gary.get_by_role("alert")).to_contain_text("Lost the table")
    gary.mouse.up()
    gary.wait_for_timeout(150)
    ed.mouse.up()
    expect(button(ed, "Tap to lift")).to_be_visible()
    assert venue.duel.verdict is None
    gary.evaluate("wifi.down = false")
    venue.until(lambda: venue.duel.phase == "asking")
    first, second = venue.duel.verdict.slams
    assert (venue.duel.verdict.first, first.who) == ("Gary", "Gary")
    assert first.arrived_ms > second.arrived_ms

    ed.reload()
    expect(ed.get_by_role("region")).to_have_accessible_name("Ed: the first shot")
    assert_usable(ed)
    type_dice(ed, "00", "0", then="Enter 100")
    type_dice(gary, "30", "2", then="Enter 32")
    expect(gary.get_by_role("region")).to_have_accessible_name("Gary: damage to Ed")
    expect(ed.get_by_role("region")).to_have_count(0)
    tap(gary, "0=10")
    expect(button(gary, "You win")).to_be_visible()
    expect(ed.get_by_text("0 of 12 hit points, dead")).to_be_visible()
    assert_usable(gary)


def test_a_lost_slam_is_sent_again_and_a_reloaded_cup_stays_down_until_it_is_lifted(venue, visit):
    gary, ed = phones(visit, venue)
    start(venue, "rolled", window_s=0.2)
    hold(gary)
    gary.mouse.up()  # Letting go before the facedown is only a feint.
    expect(button(gary, "Waiting for Ed")).to_be_visible()
    button(ed, "Hold to rattle").focus()
    ed.keyboard.down("Space")

    gary.evaluate("wifi.lose = 'slam'")
    button(gary, "Tap to draw").tap()
    wait_until(lambda: gary.evaluate("wifi.lost") > 2)  # By then the window would have closed.
    assert venue.duel.verdict is None
    gary.evaluate("wifi.lose = ''")
    venue.until(lambda: venue.duel.phase == "asking")
    assert venue.duel.answers[0].value["slammed"] == ["Gary"]

    gary.reload()
    expect(button(gary, "Tap to lift")).to_be_visible()
    assert len(venue.duel.answers) == 1
    button(gary, "Tap to lift").tap()
    expect(gary.get_by_text("for the first shot")).to_be_visible()
    assert venue.duel.answers[1].throw.who == "Gary"

    venue.command(Correct(key=venue.duel.answers[1].key, value=[90, 0]))  # Whatever was rolled, it misses.
    expect(button(ed, "Let go to throw")).to_be_visible()
    ed.keyboard.up("Space")
    venue.until(lambda: any(it.throw and it.throw.who == "Ed" for it in venue.duel.answers))


def test_a_tab_that_has_lost_its_seat_to_another_does_not_take_it_back_when_it_reconnects(venue, visit):
    old = visit(passes(venue).link(), PHONE, clock=True, **STILL)
    venue.until(lambda: venue.referee.seats.seats)
    feed = venue.site.tables["saloon"].feed
    (olds_link,) = feed.watchers
    visit(old.url, PHONE, storage_state=old.context.storage_state(), **STILL)
    venue.until(lambda: len(feed.watchers) == 2)
    for _ in range(20):
        if not button(old, "Play here").count():
            venue.call(olds_link.wake)  # A heartbeat, so that it stays online as its clock is wound on.
            old.clock.run_for(1000)
    venue.call(olds_link.end)
    venue.until(lambda: len(feed.watchers) == 2)
    assert sorted(it.connection.scope["type"] for it in feed.watchers) == ["http", "websocket"]
    expect(button(old, "Play here")).to_be_visible()


def test_a_phone_that_freezes_at_the_slam_still_beats_a_later_real_cup(tmp_path, visit):
    with Venue(tmp_path, seats=1) as venue:
        (eds,) = venue.seats
        gary = visit(passes(venue).link(), PHONE, **STILL)
        players = [Player(name="Gary", seat="phone-1/cup"), Player(name="Ed", seat=eds.id)]
        venue.command(Start(game="draw", setup=showdown(), players=players))
        hold(gary)
        expect(button(gary, "Let go to draw")).to_be_visible()
        gary.wait_for_timeout(HOLD_MS)

        def ed_slams_meanwhile(route):
            time.sleep(0.5 + sum(it.bound_ms for it in venue.referee.seats.seats) / 1000)
            slam = venue.call(eds.slam)
            venue.until(lambda: slam.seq in eds.hub.acked)
            route.fulfill()

        gary.route("**/freezing", lambda route: route.fulfill())
        gary.route("**/let-go", ed_slams_meanwhile)
        with gary.expect_request("**/freezing"):
            gary.evaluate(FREEZE)
        gary.mouse.up()
        venue.until(lambda: venue.duel.phase == "asking")
        assert venue.duel.verdict.first == "Gary"
        assert [slam.who for slam in sorted(venue.duel.verdict.slams, key=lambda it: it.arrived_ms)] == [
            "Ed",
            "Gary",
        ]


def test_a_cup_never_vouches_for_a_time_that_it_may_yet_slam_before(venue, visit):
    page = visit(venue.stage_url + "cup")
    seen = page.evaluate(
        """async () => {
          const { Cup } = await pageModule("lib/seat/cup.js");
          const play = (moves) => {
            const seen = [];
            const cup = new Cup("cup", (channel, { earliest }) => seen.push([channel, earliest ?? null]));
            const order = (more) => cup.obey({ referee: "r", serial: 5, ask: "a", race: true, ...more });
            order();
            cup.armed = true;
            moves(cup, (heard) => seen.push(["complete", cup.report(heard).complete]), order);
            return seen;
          };
          return {
            tap: play((cup, ask) => { cup.press(1); ask(1.1); cup.release(1.15); ask(9); }),
            hold: play((cup, ask) => { cup.press(1); ask(1.5); cup.release(2); ask(9); }),
            readying: play((cup, ask) => {
              cup.armed = false; cup.press(1); cup.armed = true; cup.release(1.1); ask(2);
            }),
            cancelled: play((cup) => { cup.press(1); cup.cancel(); cup.release(2); }),
            covered: play((cup, ask, order) => {
              cup.press(1); cup.release(2); cup.press(3); cup.release(3.1);
              order({ serial: 4, due: true }); ask(9);
              order({ serial: 6, due: true }); order({ serial: 7, due: true });
            }),
          };
        }"""
    )
    assert seen == {
        "tap": [["complete", 1], ["slam", 1], ["complete", 1]],
        "hold": [["complete", 1.5], ["slam", 2], ["complete", 2]],
        "readying": [["complete", 2]],
        "cancelled": [],
        "covered": [["slam", 2], ["complete", 2], ["reveal", None]],
    }
    expect(page.get_by_role("alert")).to_contain_text("You have no seat here")


def test_two_cups_beside_the_pads_have_room_for_their_names(venue, visit):
    page = visit(play_url(venue.site, "saloon"), **STILL)
    button(page, "By photo, or typed").click()
    button(page, "Two on this keyboard").click()
    names = page.locator(".with-pads .cup .whose")
    expect(names).to_have_count(2)
    page.evaluate("document.fonts.ready")
    assert names.evaluate_all("(all) => all.map((it) => it.scrollWidth - it.clientWidth)") == [0, 0]


def test_a_cup_that_grows_over_a_buttons_place_still_hears_a_press(venue, visit):
    (page,) = phones(visit, venue, 1)
    expect(button(page, "Make a roll")).to_be_visible()
    expect(page.locator("button.cup:not([data-settling])")).to_be_visible()
    assert not page.evaluate(
        """async () => {
            const { guardingTaps } = await pageModule("lib/stale-taps.js");
            guardingTaps(() => document.querySelectorAll("button:not(.cup)").forEach((it) => it.remove()));
            return document.querySelector(".cup").hasAttribute("data-settling");
        }"""
    )
