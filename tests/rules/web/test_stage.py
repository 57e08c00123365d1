"""The stage and the overlay, in Chromium, on a real referee."""

import base64
import io
import re
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

from rules.announcer import sounds
from rules.games.catalogue import games
from rules.referee.commands import Abandon, Correct, Start, Undo
from rules.wire.public import Player
from support.browser import PHONE, TELEVISION, serious_faults
from support.console import BAD_WIFI, client
from support.served import Venue
from support.table import fighter, showdown

# Headless Chromium has no loudspeaker and no voice, so these note what would have been heard.
RECORD_SOUND = """
window.heard = { speech: [], effects: 0, awake: 0 };
speechSynthesis.speak = (line) => { heard.speech.push(line.text); setTimeout(() => line.onend?.({})); };
AudioBufferSourceNode.prototype.start = () => heard.effects++;
navigator.wakeLock.request = async () => (heard.awake++, { release() {} });
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () { if (this.src) window.music = this; return play.call(this); };
"""

# Everything that each part has ever shown, since a beat may pass between two looks.
WATCH = """
window.shown = [];
new MutationObserver(() => shown.push(document.body?.innerText))
  .observe(document, { subtree: true, childList: true, characterData: true });
"""


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as running:
        yield running


def picture():
    file = io.BytesIO()
    Image.new("RGB", (36, 36), "tan").save(file, "JPEG")
    return base64.b64encode(file.getvalue()).decode()


def poster(page, name):
    return page.get_by_role("article", name=name, exact=True)


def eventually(page, expression):
    page.evaluate(f"async () => {{ while (!({expression})) await new Promise((go) => setTimeout(go, 20)); }}")


def test_drawing_the_same_again_touches_nothing_that_the_browser_would_repaint(venue, visit):
    touched = visit(venue.stage_url).evaluate(
        """async () => {
          const { el, redraw, showPage } = await pageModule("lib/render.js");
          showPage(() => el("p", null, "Gary", "", ["Ed", [""]]));
          await Promise.resolve();
          const changes = [];
          new MutationObserver((more) => changes.push(...more))
            .observe(document.body, { subtree: true, childList: true, characterData: true });
          redraw();
          await new Promise((go) => setTimeout(go));
          return changes.length;
        }"""
    )
    assert touched == 0


def test_a_portrait_is_not_compared_stroke_by_stroke_at_every_drawing(venue, visit):
    compared = visit(venue.stage_url).evaluate(
        """async () => {
          const { el, redraw, showPage } = await pageModule("lib/render.js");
          const { portrait } = await pageModule("lib/portrait.js");
          const { options } = await pageModule("lib/vendor/preact.js");
          showPage(() => el("p", null, portrait("Gary")));
          await Promise.resolve();
          const compared = [];
          options.diffed = ({ type }) => typeof type === "string" && compared.push(type);
          redraw();
          await Promise.resolve();
          return compared;
        }"""
    )
    assert compared == ["p"]


def test_a_newcomer_can_follow_a_duel_without_colour_sound_or_motion(venue, visit):
    page = visit(venue.site.url, reduced_motion="reduce", clock=True)
    banner = page.locator("#banner")
    expect(banner).to_contain_text("Who’s next?")
    gary, ed = venue.seats
    venue.call(lambda: ed.set(ready=False, waiting_for="rattle the cup"))
    venue.call(lambda: gary.set(rattling=True))
    venue.start(window_s=30)
    expect(banner).to_contain_text("Waiting for Ed")
    expect(poster(page, "Ed")).to_contain_text("Not readyRattle the cup")
    expect(poster(page, "Gary")).to_contain_text("Rattling")
    assert page.evaluate("document.getAnimations().length") == 0

    venue.call(lambda: ed.set(ready=True))
    venue.slam(gary)
    expect(banner).to_contain_text("Gary draws first!Ed: slam now to outdraw, or hold")
    left = float(page.get_by_role("timer").inner_text().removesuffix(" s"))
    expect(page.get_by_role("timer")).not_to_have_text(f"{left} s")
    assert 0 < float(page.get_by_role("timer").inner_text().removesuffix(" s")) < left <= 30
    assert serious_faults(page) == []

    venue.slam(ed)
    expect(page.locator("#slam .gap")).to_have_text(re.compile(r"[\d.]+ m?s ± [\d.]+ apart"))
    venue.lift(gary, 30, 1, picture=picture())
    expect(poster(page, "Gary").get_by_alt_text("The dice")).to_have_js_property("naturalWidth", 36)
    expect(poster(page, "Ed").locator(".die")).to_have_count(0)
    venue.lift(ed, 20, 9)
    page.clock.run_for(2500)
    expect(page.locator("#asks")).to_have_text("Ed Damage to Gary: throw one d10, plus two")
    venue.lift(ed, 10)
    page.clock.run_for(2500)
    expect(banner).to_have_text("Ed winsGary slammed first, but Ed has the higher total: 26 to 21.")
    expect(page.locator("#shots li")).to_have_text(["26Ed at GaryHit!Rolled 29, needed ≤ 50−12 hit points"])
    expect(poster(page, "Gary")).to_contain_text("dead")
    expect(poster(page, "Ed")).to_contain_text("Winner")
    assert serious_faults(page) == []

    page.get_by_role("button", name="Evidence").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Ed: Quick Draw 17 + 9 on the units die = 26")
    expect(page.get_by_role("dialog").get_by_role("row")).to_have_count(3)
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_game_in_the_cold_is_staged_as_a_showdown(venue, visit):
    page = visit(venue.stage_url, reduced_motion="reduce")
    venue.slam(*venue.start(showdown(temperature_c=-25), game="cold", window_s=30))
    expect(page.locator("#totals")).to_contain_text("decide who fires first")
    expect(page.locator("body.cold")).to_be_visible()


def test_a_burst_is_told_in_order_and_a_new_call_cuts_it_short(venue, visit):
    page = visit(venue.stage_url, clock=True)
    expect(page.locator("#banner")).to_contain_text("Slamcup")
    frail = showdown(fighter("Gary", dex=14, skill=65), fighter("Ed", hp=3))
    gary, ed = venue.start(frail, each={"follow_ups": "rolled"})
    venue.slam(gary, ed)
    expect(page.locator("#slam .gap")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
    venue.lift(gary, 30, 9)
    venue.lift(ed, 20, 1)
    assert venue.duel.outcome.winners == ("Gary",)

    expect(poster(page, "Ed").locator(".roll")).to_have_text("21")
    told = []
    while "Gary wins" not in told:
        # The page's clock outruns the heartbeat, so stand in for that.
        venue.call(venue.site.tables["saloon"].feed.publish, venue.referee.seats)
        page.clock.run_for(250)
        told.append(page.locator("#banner h2").inner_text())
        assert ("3/3" in poster(page, "Ed").inner_text()) == ("Ed is dead" not in told)
    assert list(dict.fromkeys(told))[-4:] == ["Gary fires first", "Hit!", "Ed is dead", "Gary wins"]
    assert len(told) * 0.25 <= 8

    venue.start(frail)
    venue.slam(ed)
    expect(page.locator("#banner h2")).to_have_text("Ed draws first!")  # With the page's clock stopped.


def test_a_page_that_reloads_or_drops_comes_back_to_the_duel(venue, visit):
    gary, ed = venue.start(window_s=30)
    page = visit(venue.stage_url, script=BAD_WIFI)
    venue.slam(gary)
    page.reload()
    expect(page.locator("#banner")).to_contain_text("Gary draws first!")
    expect(page.get_by_role("timer")).to_be_visible()

    page.evaluate("wifi.cut()")
    expect(page.get_by_role("alert")).to_contain_text("The wire is down")
    venue.slam(ed)
    venue.lift(gary, 90, 1)
    venue.lift(ed, 90, 2)
    page.evaluate("wifi.down = false")
    expect(page.locator("#shots strong")).to_have_text(["Miss", "Miss"])
    expect(page.get_by_role("alert")).to_be_hidden()
    venue.command(Undo())
    expect(page.locator("#shots li")).to_have_count(0)
    venue.command(Abandon())
    expect(page.locator("#banner")).to_contain_text("Who’s next?")
    expect(page.locator("#caption")).to_contain_text("The fight's off.")


def test_one_screen_speaks_and_a_correction_says_only_the_new_result(tmp_path, visit):
    (tmp_path / "Tune.WAV").write_bytes(sounds.wav("twang"))
    with Venue(tmp_path, music=tmp_path, say_as={"Gary": "Gair-ee"}) as venue:
        television, phone = (
            visit(venue.stage_url, script=RECORD_SOUND),
            visit(venue.stage_url, PHONE, script=RECORD_SOUND),
        )
        gary, ed = venue.start(showdown(fighter("Gary", dex=14, skill=65), fighter("Ed", hp=3)))
        expect(television.locator("#banner")).to_contain_text("Facedown")
        assert television.evaluate("heard") == {"speech": [], "effects": 0, "awake": 0}

        television.keyboard.press("s")
        eventually(television, "window.music?.currentTime > 0 && heard.awake")
        television.get_by_role("button", name="Sound check").click()
        eventually(television, "heard.speech.includes('Sound check. Can you hear me, Gair-ee and Ed?')")
        phone.evaluate("delete Navigator.prototype.wakeLock")  # As over plain HTTP.
        phone.get_by_role("button", name="Turn sound on").click()
        eventually(
            phone, "document.querySelector('video')?.videoWidth && !document.querySelector('video').paused"
        )
        expect(phone.get_by_role("status")).to_have_text("Another screen has the sound.")

        venue.slam(gary, ed)
        eventually(television, "music.paused && heard.effects && /Gair-ee.*!/.test(heard.speech)")
        venue.lift(gary, 30, 9)
        venue.lift(ed, 90, 1)
        venue.lift(gary, 5)
        venue.command(Correct(key="r1.f1.shot1.attack", value=[90, 9]))
        eventually(television, "heard.speech.at(-1).startsWith('Correction')")
        expect(television.locator("#shots strong")).to_have_text(["Miss", "Miss"])
        said = television.evaluate("heard.speech")
        assert said[-1].startswith("Correction. Ed is up, at 3 of 3. The smoke clears. Gair-ee and Ed are")
        assert phone.evaluate("[heard.speech.join(''), heard.effects]") == ["", 0]

        television.close()
        expect(phone.get_by_role("button", name="Sound check")).to_be_visible()


@pytest.mark.parametrize("lost", ["/sound", "/sound/effects/bell"])
def test_effects_that_were_lost_on_the_way_are_fetched_when_the_link_is_back(venue, visit, lost):
    page = visit(venue.stage_url, script=RECORD_SOUND + BAD_WIFI)
    venue.start()
    expect(page.locator("#banner")).to_contain_text("Facedown")
    page.route(venue.site.url + lost, lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed", lambda request: request.url.endswith(lost)):
        page.get_by_role("button", name="Turn sound on").click()
    with page.expect_response("**/sound/effects/bell") as bell:
        page.evaluate("wifi.cut(); wifi.down = false")
    assert bell.value.body() == sounds.wav("bell")


def test_the_overlay_is_clear_and_shows_no_prompt(venue, visit):
    page = visit(f"{venue.stage_url}overlay", script=WATCH, clock=True)
    gary, ed = venue.start(
        showdown(fighter("Gary", dex=14, skill=65), fighter("Ed", hp=3), after_round="ask")
    )
    expect(page.locator("#banner")).to_contain_text("Facedown")
    venue.slam(gary, ed)
    venue.lift(gary, 30, 9, doubted=[0])
    venue.lift(ed, 90, 1)
    expect(page.locator("#right .die")).to_have_count(2)
    venue.answer([30, 9])
    page.clock.run_for(2500)
    expect(page.locator("#banner h2")).to_have_text("Hit!")
    venue.lift(gary, 5)
    page.clock.run_for(2500)
    expect(page.locator(".banner.won h2")).to_have_text("Gary wins")
    assert not re.search(
        "second look|one d10|Keeper|cups, and", " ".join(filter(None, page.evaluate("shown")))
    )
    screen = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    assert screen.getpixel((640, 360))[3] == 0
    assert serious_faults(page) == []

    venue.start(showdown(*(fighter(f"Deputy {n}", side="ab"[n % 2]) for n in range(12))))
    for size in (TELEVISION, PHONE, PHONE[::-1]):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        expect(page.locator(".plate")).to_have_count(12)
        for side in ("#left", "#right"):
            expect(page.locator(side)).to_be_in_viewport(ratio=0.99)
        assert page.locator(".plate h2").first.bounding_box()["height"] >= 12


def test_the_overlay_alone_takes_custom_css_as_obs_adds_it_and_still_no_markup(venue, visit):
    page = visit(f"{venue.stage_url}overlay")
    seen = page.evaluate(
        """() => {
          const [older, newer, box] = ["style", "style", "div"].map((tag) => document.createElement(tag));
          older.innerHTML = "body > main { order: 3 } main::after { content: '<b>' }";
          newer.append("main { z-index: 4 }");
          document.head.append(older, newer);
          box.innerHTML = "<img src=x>";
          const main = document.querySelector("main"), { order, zIndex } = getComputedStyle(main);
          return [order, zIndex, getComputedStyle(main, "::after").content, box.children.length];
        }"""
    )
    assert seen == ["3", "4", '"<b>"', 0]
    with client(venue) as spectator:
        assert "unsafe" not in spectator.get("").headers["content-security-policy"]


def test_six_odd_names_stay_text_and_fit_a_phone_and_a_crowd_fits_an_upright_television(tmp_path, visit):
    names = ["<script>x()</script>", "<img src=x onerror=x()>", "=1+1", "a/+/#", "{who} $&", "W" * 40]
    with Venue(tmp_path, seats=6) as venue:
        page = visit(venue.stage_url, PHONE)
        seats = venue.start(showdown(*map(fighter, names)))
        venue.slam(*seats, gap=0.01)
        for seat in seats:
            venue.lift(seat, 90, 1)
        expect(page.locator("#totals .who")).to_have_text(names)
        expect(page.locator(".poster h3")).to_have_text(names)
        faces = page.locator(".poster .portrait").evaluate_all("(all) => all.map((one) => one.outerHTML)")
        assert len(set(faces)) == 6
        assert page.locator("body script, body img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        assert serious_faults(page) == []

        page.set_viewport_size({"width": TELEVISION[1], "height": TELEVISION[0]})
        assert page.evaluate("document.documentElement.scrollHeight") == TELEVISION[0]
        venue.start(showdown(*(fighter(f"Deputy {n}", side="ab"[n % 2]) for n in range(20))))
        expect(page.locator(".poster")).to_have_count(20)
        assert page.evaluate("document.documentElement.scrollHeight") == TELEVISION[0]


def test_every_other_game_is_staged_from_its_scene_and_events(tmp_path, visit):
    with Venue(tmp_path, seats=0, tables=("saloon", "corral")) as venue:
        page = visit(venue.site.url)
        page.get_by_role("link", name="saloon").click()
        dice = Random(4)
        for name in ("d20", "coffins", "solo"):
            game = games()[name]
            everyone = game(game.setup_model.model_validate(game.example())).players()
            players = [Player(name=who, dice="typed", owns=(6, 8, 20)) for who in everyone]
            venue.command(Start(game=name, setup=game.example(), players=players))
            for _ in range(5):
                ask = venue.duel.asks[0]
                venue.answer(
                    [dice.choice(die.faces) for die in ask.throw.dice] if ask.throw else ask.choice.defaults
                )
            page.reload()
            expect(page.locator(".latest")).to_have_text(venue.duel.events[-1].text)
            assert set(page.locator(".poster h3").all_inner_texts()) == {
                card.name for card in venue.duel.scene.cards
            }
            expect(page.locator("#asks li").first).to_be_visible()
            expect(page.locator(".die").first).to_be_visible()
        assert serious_faults(page) == []
