"""Works the console and the players' pages as people do."""

from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

from rules.web.passes import Passes
from rules.wire.pinning import any_certificate
from support.browser import PHONE, serious_faults

HOLD_MS = 250  # Any shorter, and a press is a tap.

# Lets a test pull a page's network cable, or lose chosen messages on the way out.
BAD_WIFI = """
const Real = WebSocket, realFetch = fetch, sockets = [];
window.wifi = { down: false, lose: "", lost: 0 };
wifi.cut = () => { wifi.down = true; sockets.forEach((it) => it.close()); };
window.fetch = (url, options) => {
  if (!url.includes("/feed?")) return realFetch(url, options);
  const cable = new AbortController();
  sockets.push({ close: () => cable.abort() });
  if (wifi.down) cable.abort();
  return realFetch(url, { signal: AbortSignal.any([cable.signal, options.signal]) });
};
window.WebSocket = class extends Real {
  constructor(url) { super(url); sockets.push(this); if (wifi.down) this.close(); }
  send(text) { wifi.lose && text.startsWith(wifi.lose) ? wifi.lost++ : super.send(text); }
};
"""


def button(place, name, exact=False):
    return place.get_by_role("button", name=name, exact=exact)


def tap(place, *names, exact=False):
    for name in names:
        button(place, name, exact).first.click()


def type_dice(place, *faces, then):
    tap(place, *faces, exact=True)
    tap(place, then)


def open_console(visit, venue, size=PHONE, **options):
    page = visit(venue.keeper_url, size, **options)
    expect(page.get_by_role("navigation")).to_be_visible()
    return page


def go(page, tab):
    page.get_by_role("navigation").get_by_role("link", name=tab).click()


def assert_usable(page):
    assert serious_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def passes(venue, table="saloon"):
    return Passes(venue.site, table)


@contextmanager
def client(venue, link=None, **options):
    """A device that has followed this link, or a spectator's. Its paths start at the table."""
    options = {
        "follow_redirects": True,
        "trust_env": False,
        "timeout": 30,
        "verify": any_certificate(),
    } | options
    with httpx.Client(base_url=venue.stage_url, **options) as device:
        if link:
            there = device.get(link).raise_for_status().url
            device.base_url = there.join(device.base_url.path)  # With walk-up on, it may be HTTPS.
        yield device
