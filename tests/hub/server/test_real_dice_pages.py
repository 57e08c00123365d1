"""Each way in for real dice, in Chromium, on rendered pictures from above."""

from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from hub.server.dice_reader import open_dice_reader
from rules.referee.commands import Abandon, Answer, Start
from rules.web.routes.play.keyboard import play_url
from rules.wire.public import Player
from support.browser import LAPTOP, PHONE
from support.browser_camera import CAMERA, lay
from support.console import assert_usable, button, open_console, passes, tap
from support.decks import BLUE
from support.served import Venue
from support.table import showdown
from support.trays import jpeg, pair, table, with_hand

STILL = {"reduced_motion": "reduce"}
OLD = pair(30, 2, x=-55, y=-45)

REFUSED = (
    "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));"
)
GAMEPAD = "window.pedal = { pressed: false }; navigator.getGamepads = () => [{ index: 0, buttons: [pedal] }];"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("real-dice"), seats=0, window_s=20, reader=open_dice_reader) as venue:
        yield venue


@pytest.fixture
def venue(served):
    yield served
    served.command(Abandon())


def frames_pass(page, count=4):
    for _ in range(count):
        page.wait_for_event("response", lambda response: "/tray" in response.url)


def photograph(page, frame):
    with page.expect_file_chooser() as opened:
        page.get_by_text("Photograph the dice").first.click()
    assert opened.value.element.get_attribute("capture") == "environment"
    with page.expect_request("**/photo?*") as sent:
        opened.value.set_files({"name": "dice.jpg", "mimeType": "image/jpeg", "buffer": jpeg(frame)})
    return sent.value


def throws(venue, count=1):
    venue.until(lambda: sum(bool(answer.throw and answer.picture) for answer in venue.duel.answers) >= count)
    return {
        answer.throw.who: (answer.value, answer.source) for answer in venue.duel.answers if answer.picture
    }


def gary_has_drawn(venue, seat=None):
    players = [Player(name="Gary", seat=seat, dice="typed")]
    venue.command(Start(game="draw", setup=showdown(), players=players))
    venue.command(
        Answer(ask=venue.duel.asks[0].id, value={"first": "Gary", "slammed": ["Gary"], "false_starts": []})
    )


def test_two_pads_and_a_shared_webcam_make_a_table(venue, visit):
    page = visit(play_url(venue.site, "saloon"), LAPTOP, script=CAMERA + GAMEPAD, **STILL)
    lay(page, table(*OLD))
    tap(page, "Slam real cups, on pads")
    page.keyboard.press("b")
    expect(page.get_by_role("alert")).to_contain_text("does not report being held")
    page.keyboard.press("b", delay=350)
    page.evaluate("pedal.pressed = true")
    page.wait_for_timeout(400)
    page.evaluate("pedal.pressed = false")
    tap(page, "Dice by webcam")
    expect(page.get_by_role("img", name="What the camera sees").first).to_be_visible()
    assert_usable(page)
    tap(page, "Two on this keyboard")

    expect(button(page, "Knock on your pad")).to_have_count(2)
    frames_pass(page, 2)
    page.reload()  # The pads, the camera and the tray's memory all carry on.
    expect(button(page, "Knock on your pad")).to_have_count(2)
    page.keyboard.press("b")
    page.evaluate("pedal.pressed = true; setTimeout(() => (pedal.pressed = false), 50)")
    expect(button(page, "Slam to draw")).to_have_count(2)
    page.wait_for_timeout(200)
    page.keyboard.down("b")
    expect(button(page, "Slam to outdraw")).to_be_visible()
    page.evaluate("pedal.pressed = true")
    expect(page.get_by_text("Those dice lay there already")).to_be_visible()
    page.keyboard.up("b")
    page.evaluate("pedal.pressed = false")
    lay(page, with_hand(table(*OLD), x=-55, y=-45))
    frames_pass(page)
    lay(page, table(*OLD))
    frames_pass(page, 6)
    assert_usable(page)
    assert [bool(answer.race) for answer in venue.duel.answers] == [True]

    lay(page, table(*OLD, *pair(90, 5, x=-55, y=20), *pair(90, 2, x=55)))
    left, right = (player.name for player in venue.duel.players)
    assert throws(venue, 2) == {left: ([90, 5], "camera"), right: ([90, 2], "camera")}
    assert venue.duel.answers[0].value == {"first": left, "slammed": [left, right], "false_starts": []}
    expect(page.frame_locator("iframe").get_by_role("img", name="as the camera saw").first).to_be_visible()


def test_a_refused_camera_leaves_the_photograph_and_a_mouse_can_be_a_pad(venue, visit):
    page = visit(play_url(venue.site, "saloon"), LAPTOP, script=REFUSED, **STILL)
    tap(page, "Slam real cups, on pads")
    page.mouse.click(640, 20, button="right", delay=350)
    tap(page, "One pad is enough", "Dice by webcam")
    expect(page.get_by_role("alert")).to_contain_text("may not use the camera")
    tap(page, "Me against the referee")
    expect(button(page, "Knock on your pad")).to_be_visible()
    page.mouse.click(640, 20, button="right")
    expect(button(page, "Slam to")).to_be_visible()
    page.wait_for_timeout(200)
    page.mouse.click(640, 20, button="right")
    ours = venue.duel.players[0].name
    venue.until(lambda: venue.duel.verdict and ours in [slam.who for slam in venue.duel.verdict.slams])
    gary_has_drawn(venue, "keyboard/a")
    photograph(page, table(*pair(60, 1)))
    assert throws(venue) == {"Gary": ([60, 1], "camera")}


def test_a_phone_photographs_plain_d10s_and_then_is_its_own_tray(venue, visit):
    def d10s(red, blue):
        tens, units = pair(0, 0)
        return table(replace(tens, kind="d10", face=red), replace(units, face=blue, colour=BLUE))

    page = visit(passes(venue).link(), PHONE, script=CAMERA, has_touch=True, **STILL)
    seat = page.evaluate("fetch('cup/seat').then((it) => it.json())")["seat"]
    gary_has_drawn(venue, seat)
    photograph(page, table())
    expect(page.get_by_role("alert")).to_contain_text("No dice were found")
    sent = photograph(page, cv2.resize(d10s(7, 5), (3200, 2400)))
    expect(page.get_by_text("Tap the tens die")).to_be_visible()
    assert int(sent.all_headers()["content-length"]) < 400_000
    assert_usable(page)
    tap(page, "showing 5")
    assert throws(venue) == {"Gary": ([50, 7], "confirmed")}

    gary_has_drawn(venue, seat)
    lay(page, table())
    tap(page, "Read dice with this camera")
    expect(page.get_by_text("under the camera")).to_be_visible()
    lay(page, d10s(2, 8))
    assert throws(venue) == {"Gary": ([80, 2], "camera")}
    heard = []
    venue.referee.listen(heard.append)
    lay(page, d10s(2, 4))
    venue.until(lambda: any(getattr(it, "kind", None) == "changed" for it in heard))
    assert throws(venue) == {"Gary": ([80, 2], "camera")}


def test_the_keeper_photographs_too_many_dice_and_taps_the_one_that_counts(venue, visit):
    gary_has_drawn(venue)
    page = open_console(visit, venue, **STILL)
    photograph(page, table(*pair(70, 5), pair(0, 3, y=45)[1]))
    expect(page.get_by_text("Tap the units die")).to_be_visible()
    tap(page, "showing 3")
    assert throws(venue) == {"Gary": ([70, 3], "confirmed")}
    page.locator("button.line", has_text="confirmed").click()
    expect(page.get_by_role("img", name="did not count")).to_have_accessible_name("5 did not count")


def test_the_keeper_gives_a_hubs_tray_to_one_player_at_a_time(tmp_path, visit):
    with Venue(tmp_path, seats=3) as venue:
        *cups, tray = venue.seats
        for cup in cups:
            cup.set(sensors=("switch",))
        tray.set(link="camera", sensors=("camera",), tray=True)
        venue.until(lambda: any(seat.tray for seat in venue.referee.seats.seats))
        page, names = open_console(visit, venue, **STILL), ("Marshal Ada Thorne", "The Sagebrush Kid")
        tap(page, *names)
        cards = [page.get_by_role("article", name=name) for name in names]
        for card in cards:
            card.get_by_text("· typed").click()
            card.get_by_role("combobox", name="Tray").select_option("Cup (hub2)")
            expect(card).to_contain_text("camera reads at Cup (hub2)")
        tap(page, "Arm the duel")
        expect(page.locator(".headline")).to_have_text("Facedown")
        assert [(it.tray, it.dice) for it in venue.duel.players] == [(None, "typed"), (tray.id, "camera")]
