"""A reply that comes late leaves alone whatever dialog the user has gone on to."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from rules.web.routes.hall import organiser_url
from support.console import go, open_console, tap
from support.hall import walk_up_venue
from support.served import Venue

# Counts the requests whose replies the page has yet to read.
COUNTING = """
const realFetch = fetch;
window.unread = 0;
window.fetch = async (url, options) => {
  if (url.includes("feed")) return realFetch(url, options);
  unread++;
  const reply = await realFetch(url, options), json = reply.json.bind(reply);
  reply.json = () => json().finally(() => setTimeout(() => unread--));
  return reply;
};
"""


@pytest.fixture
def console(tmp_path, visit):
    with Venue(tmp_path, seats=0) as venue:
        yield open_console(visit, venue, script=COUNTING)


@contextmanager
def slow(page, path):
    """The reply comes, and is acted on, as the block ends."""
    held = []
    page.route(f"**/{path}", lambda route: held.append(route), times=1)
    yield
    (route,) = held
    with page.expect_response(route.request.url) as reply:
        route.continue_()
    assert reply.value.ok
    page.evaluate("async () => { while (unread) await new Promise((go) => setTimeout(go, 20)); }")


def assert_open(page, title):
    expect(page.get_by_role("dialog", name=title)).to_be_visible()


def test_the_organisers_next_dialog_stays_open(tmp_path, visit):
    with walk_up_venue(tmp_path) as venue:
        page = visit(organiser_url(venue.site), script=COUNTING)
        tap(page, "Draw a bracket")
        page.get_by_role("dialog").get_by_role("textbox").fill("Ann\nCat")
        with slow(page, "organiser/bracket"):
            tap(page, "Draw it", "Close", "New event", exact=True)
        assert_open(page, "Begin a new event?")


def test_a_change_to_the_campaign_closes_only_its_own_dialog(console):
    tap(console, "Lola Quintero", "Save as an encounter")
    console.get_by_role("dialog").get_by_label("Name").fill("The ambush")
    with slow(console, "keeper/encounters"):
        tap(console, "Save", "Close", "Save as an encounter", exact=True)
    assert_open(console, "Save as an encounter")


def test_a_roll_closes_no_dialog_that_was_opened_after_it(console):
    go(console, "Rolls")
    tap(console, "Lola Quintero")
    with slow(console, "keeper/rolls"):
        tap(console, "Luck")
        go(console, "Roster")
        tap(console, "Import")
    assert_open(console, "Import")


def test_a_dialog_that_was_slow_to_open_does_not_replace_a_later_one(console):
    go(console, "Roster")
    with slow(console, "sound/say-as"):
        tap(console, "New fighter", "Import")
    assert_open(console, "Import")
