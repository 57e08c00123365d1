"""Devices that have been let in, each in its own role."""

import httpx
from websockets.sync.client import connect

from rules.web.site import GUEST_LINK
from rules.wire.pinning import any_certificate
from support.console import client, passes


def direct(venue, link):
    """The same link, at the table's own plain address."""
    return venue.site.addresses.plain + httpx.URL(link).raw_path.decode()


def at(device, path):
    """For a path that does not start at the table."""
    return device.base_url.join(path)


def new_token(keeper, name="Foundry"):
    """Gives the header that a program sends."""
    token = keeper.post(at(keeper, "/access/tokens"), json={"name": name}).raise_for_status().json()["token"]
    return {"authorization": f"Bearer {token}"}


def sessions(keeper, role=None):
    listed = keeper.get("keeper/access").raise_for_status().json()["sessions"]
    return [it for it in listed if role in (None, it["role"])]


def end(keeper, session):
    keeper.delete(at(keeper, f"/access/sessions/{session['id']}")).raise_for_status()


def socket(device, path):
    url = at(device, path)
    sent = device.build_request("GET", url).headers
    return connect(
        str(url).replace("http", "ws", 1),
        additional_headers={name: sent[name] for name in ("cookie", "authorization") if name in sent},
        ssl=any_certificate() if url.scheme == "https" else None,
        proxy=None,
    )


def devices_in_every_role(venue, stack):
    """By role, and None for a stranger. Each holds that one session, and calls the table directly."""

    def device(*links):
        it = stack.enter_context(client(venue))
        it.base_url = direct(venue, venue.stage_url)
        for link in links:
            it.get(direct(venue, link)).raise_for_status()
        return it

    invitation = f"{venue.site.url}/watch/{venue.site.admissions.secret_of(GUEST_LINK)}"
    devices = {
        None: device(),
        "keeper": device(venue.keeper_url),
        "kiosk": device(passes(venue).kiosk_link()),
        "player": device(passes(venue).link()),
        "guest": device(invitation),
        "visitor": device(invitation, f"{venue.stage_url}queue"),
        "token": device(),
    }
    devices["visitor"].cookies = {"visitor": devices["visitor"].cookies["visitor"]}
    devices["token"].headers.update(new_token(devices["keeper"]))
    return devices
