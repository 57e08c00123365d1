"""Any game is set up from its schema and played through its asks, with no page of its own."""

from typing import Literal

import pytest
from playwright.sync_api import expect
from pydantic import BaseModel, Field

from rules.games import catalogue
from support.console import assert_usable, button, go, open_console, tap
from support.served import Venue

SHORT = {"Most turns": "1", "Most rounds": "2"}


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as venue:
        yield venue


def answer(page, asking):
    """Nobody touches a cup: the Keeper rules on draws, answers throws, and takes each choice's defaults."""
    ask = page.locator(f"[data-ask='{asking.id}']")
    expect(ask).to_be_attached()
    if asking.by == "cup":
        ask.locator("summary").click()
    elif not ask.is_visible():  # One of several declarations, which have a line each.
        page.locator("details", has=ask).last.locator("> summary").click()
    if asking.race:
        tap(ask, "Slammed", "Rule so")
    elif asking.throw and len(asking.throw.dice) > 1:
        tap(ask, "Referee rolls")
    elif asking.throw:
        ask.locator(".keys button").last.click()
    else:
        ask.locator("form > .primary, :scope > :not(form) [aria-pressed=true]").click()
    expect(ask).to_have_count(0)


def test_every_game_is_played_to_its_end(venue, visit):
    page = open_console(visit, venue)
    for game in (it for it in catalogue.menu().values() if it.in_console):
        go(page, "Set up")
        page.get_by_label("Game", exact=True).select_option(game.title)
        if page.get_by_role("group", name="Fighters").get_by_role("button", name="Lola").count():
            tap(page, "Lola")
            with page.expect_response("**/line-up") as line_up:
                tap(page, "Ezra")
            line_up.value.finished()
            assert_usable(page)
            tap(page, "Arm the duel")
        else:
            expect(page.get_by_role("heading", name="The game")).to_be_visible()
            for label, few in SHORT.items():
                for box in page.get_by_label(label).all():
                    box.fill(few)
            assert_usable(page)
            tap(page, "Start")
        venue.until(lambda game=game: venue.duel and venue.duel.game == game.name)
        if venue.duel.asks[0].race:
            expect(page.locator(".headline")).to_have_text("Facedown")
        while not venue.duel.outcome:
            answer(page, venue.duel.asks[0])
        expect(page.locator(".headline")).to_have_text(venue.duel.outcome.text)
        assert any(given.source == "typed" for given in venue.duel.answers), game.name


class Horse(BaseModel):
    name: str = "Dobbin"
    gait: Literal["trot", "gallop"] = "trot"


class Derby(BaseModel):
    horses: list[Horse] = Field([Horse()], min_length=1, max_length=2)
    favourite: Horse | None = None
    stakes: dict[str, int] = {}
    handicap: float | None = None
    muddy: bool = False
    going: int | Literal["soft"] = 1


@pytest.fixture
def derby_form(venue, visit):
    page = visit(venue.stage_url + "cup")
    expect(page.get_by_role("alert")).to_be_visible()
    page.evaluate(
        """async (schema) => {
          const { showPage } = await pageModule("lib/render.js");
          const { schemaFields } = await pageModule("lib/schema-form.js");
          window.setup = {};
          showPage(() => schemaFields(schema, schema, setup, (key, it) => (setup[key] = it)));
        }""",
        Derby.model_json_schema(),
    )
    return page


def test_a_sixth_games_form_gives_what_its_model_takes(derby_form):
    page = derby_form
    tap(page, "Add another to Horses")
    expect(button(page, "Add another to Horses")).to_have_count(0)
    page.get_by_text("Dobbin").last.click()
    page.get_by_label("Name").last.fill("Bess")
    page.get_by_label("Gait").last.select_option("Gallop")
    tap(page, "Remove Bess", "Add: Favourite", "Add another to Stakes")
    page.get_by_label("Name 1").fill("Doc")
    page.get_by_role("spinbutton", name="Doc").fill("5")
    page.get_by_label("Handicap").fill("-1.5")
    page.get_by_label("Muddy").check()
    page.get_by_label("Going").fill("soft")
    wanted = Derby(favourite=Horse(), stakes={"Doc": 5}, handicap=-1.5, muddy=True, going="soft")
    assert Derby.model_validate(page.evaluate("setup"), strict=True) == wanted


def stake(page, *names):
    """Adds a row for each, worth 1, 2 and so on. The names are typed a key at a time."""
    for number, name in enumerate(names, 1):
        tap(page, "Add another to Stakes")
        page.get_by_role("group", name="Stakes").get_by_role("spinbutton").last.fill(str(number))
        page.get_by_label(f"Name {number}").press_sequentially(name)


@pytest.mark.parametrize("names", [("Doc", "Doc Holliday"), ("Doc", "7 up"), ("", "Doc")])
def test_a_table_keeps_every_row_whatever_a_name_passes_through(derby_form, names):
    stake(derby_form, *names)
    assert derby_form.evaluate("setup.stakes") == {names[0]: 1, names[1]: 2}


def test_a_name_that_is_taken_stays_with_its_row_until_that_gives_it_up(derby_form):
    stake(derby_form, "Ike", "Doc")
    derby_form.get_by_label("Name 1").fill("Doc")
    expect(derby_form.get_by_text("That name is taken, so this row is “Doc (2)”.")).to_be_visible()
    assert derby_form.evaluate("setup.stakes") == {"Doc (2)": 1, "Doc": 2}
    derby_form.get_by_label("Name 2").fill("Ike")
    expect(derby_form.get_by_text("That name is taken")).to_have_count(0)
    assert derby_form.evaluate("setup.stakes") == {"Doc": 1, "Ike": 2}
