"""What `slamcup table` prints once it is ready, and again when its links change."""

import sys

import segno

from hub.server.terminal import print_announcements
from rules.access.pairing import LIFE_MINUTES
from rules.web.routes.hall import organiser_url
from rules.web.site import Site
from rules.wire.connection import Broker

CHANGED = "\nThe links have changed. For a new pairing code, run `slamcup code`.\n"
ANDROID_ADVICE = """\
        If an Android phone opens nothing, tap its "no internet" notice and stay on this Wi-Fi,
        or turn its mobile data off."""
CERTIFICATE_ADVICE = """\
        Walk-up is on, so those two links are encrypted with this table's own certificate. Your browser
        will warn that the connection is not private: choose Advanced or Show Details, and go on.
        If it warns again today, stop: somebody may be posing as the table."""


def welcome(site: Site, broker: Broker, code: str | None) -> None:
    first, *others = site.tables
    _print_links(site)
    if code is None:
        print(f"Hubs:   they join {broker.url}, and get their logins from whoever runs it.")
    else:
        print(f"Hubs:   slamcup pair {code}")
        print(f"        That seats one hub at {first}, within {LIFE_MINUTES} minutes.", end=" ")
        print(f"For another, run `slamcup code{' --table NAME' if others else ''}` here.")
    print("Ctrl-C stops it.", flush=True)
    site.on_new_links.append(lambda: _print_links(site, CHANGED))
    if not others:
        print_announcements(site.tables[first].referee)


def _print_links(site: Site, heading: str = "") -> None:
    first, *others = site.tables
    print(f"{heading}Stage:  {site.watch_url('/' if others else f'/t/{first}/')}")
    print(f"Keeper: {site.keeper_url(first)}")
    if others:
        print("        Once opened, it lets that browser keep every table here.")
    if sys.stdout.encoding.lower().startswith("utf"):
        segno.make_qr(site.keeper_url(first), error="L").terminal(compact=True, border=2)
        if not site.settings.public_url:
            print(ANDROID_ADVICE)
    print(f"Hall:   {organiser_url(site)}")
    print("        That is the organiser's page, for walk-up duels, scores and a bracket.")
    if site.trusted_url != site.url:
        print(CERTIFICATE_ADVICE)
    sys.stdout.flush()
