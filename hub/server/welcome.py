"""What `slamcup table` prints once it is ready."""

import sys

import segno

from hub.server.terminal import print_calls
from rules.access.pairing import LIFE_MINUTES
from rules.web.routes.hall import organiser_url
from rules.web.site import Site
from rules.wire.connection import Broker


def welcome(site: Site, broker: Broker, code: str | None) -> None:
    first, *others = site.tables
    print(f"Stage:  {site.url + '/' if others else site.stage_url(first)}")
    print(f"Keeper: {site.keeper_url(first)}")
    if others:
        print(f"        Once opened, it lets that browser keep all {len(site.tables)} tables.")
    if sys.stdout.encoding.lower().startswith("utf"):
        segno.make_qr(site.keeper_url(first), error="L").terminal(compact=True, border=2)
    print(f"Hall:   {organiser_url(site)}")
    print("        That is the organiser's page, for walk-up duels, scores and a bracket.")
    if code is None:
        print(f"Hubs:   they join {broker.url}, and get their logins from whoever runs it.")
    else:
        print(f"Hubs:   slamcup pair {code}")
        print(f"        That seats one hub at {first}, within {LIFE_MINUTES} minutes.", end=" ")
        print(f"For another, run `slamcup code{' --table NAME' if others else ''}` here.")
    print("Ctrl-C stops it.", flush=True)
    if not others:
        print_calls(site.tables[first].referee)
