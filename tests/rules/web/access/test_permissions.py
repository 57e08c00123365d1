"""Every route and socket, tried in every role and in none, against the table of who may do what."""

import re
from contextlib import ExitStack

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from websockets.exceptions import InvalidStatus

from rules.access.sessions import EVERY_ROLE
from rules.web import permissions
from rules.web.app import add_routes
from rules.web.limits import WebLimits
from rules.web.permissions import PERMISSIONS
from support.access import devices_in_every_role, socket
from support.served import Venue

REFUSALS = {it.refusal for it in vars(permissions).values() if isinstance(it, permissions.Permission)}
RENEWAL = "POST /access/key"  # It ends the others' sessions, so it is tried last.


def test_every_route_has_a_row_and_every_row_a_route():
    app = FastAPI(openapi_url=None)
    add_routes(app)
    routes = [it for it in iter_route_contexts(app.routes) if it.endpoint]
    rows = {f"{method} {it.path}" for it in routes for method in it.methods or ["SOCKET"]}
    assert rows == set(PERMISSIONS), "See rules/web/permissions.py."


def test_all_that_lies_behind_the_console_and_the_organisers_page_is_the_keepers():
    behind = {it.roles for row, it in PERMISSIONS.items() if re.search(r"/(keeper|organiser)\b", row)}
    assert behind == {frozenset({"keeper"})}


def is_let_through(device, row):
    """A route's own refusal, of a body or a name that it does not know, counts as through."""
    method, template = row.split()
    path = re.sub(r"{.*?}", "1", template.replace("{table}", "saloon"))
    if method == "SOCKET":
        try:
            with socket(device, path):
                return True
        except InvalidStatus as refusal:
            return not any(it and it.encode() in refusal.response.body for it in REFUSALS)
    with device.stream(method, device.base_url.join(path), follow_redirects=False) as response:
        assert response.status_code < 500, row
        if response.status_code not in (401, 403):
            return True
        response.read()
        return response.json()["error"] not in REFUSALS


@pytest.mark.parametrize("public_url", [None, "http://saloon.example"])
def test_each_role_reaches_what_its_rows_say_and_nothing_else(tmp_path, public_url):
    limits = WebLimits(changes_per_s=10_000)
    with (
        Venue(tmp_path, seats=0, hall=True, limits=limits, public_url=public_url) as venue,
        ExitStack() as stack,
    ):
        devices = devices_in_every_role(venue, stack)
        assert set(devices) == {None, *EVERY_ROLE}
        keeper_last = sorted(devices, key=lambda role: role == "keeper")
        for role in keeper_last:
            held = {role}
            if role == "visitor" and public_url:
                held = {None}  # Without the invitation that it came by, it is nobody.
            for row in sorted(PERMISSIONS, key=lambda row: row == RENEWAL):
                rule = PERMISSIONS[row]
                unasked = rule.public or (rule.strangers and not public_url)
                cookies = dict(devices[role].cookies)
                assert is_let_through(devices[role], row) == bool(unasked or held & rule.roles), (role, row)
                devices[role].cookies = cookies  # The queue's page makes anyone a visitor.
