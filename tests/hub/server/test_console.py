"""The Keeper pairs and revokes a hub from his phone, and nobody else can."""

import httpx
from playwright.sync_api import expect

from hub.network_settings import NetworkSettings
from hub.server.own_broker import own_broker
from rules.access.logins import all_logins
from support.browser import PHONE, serious_faults
from support.hosting import LOOPBACK, code_in
from support.served import Venue


def test_the_keeper_alone_pairs_and_revokes_a_hub(program, visit, tmp_path):
    program("mosquitto")
    with Venue(tmp_path) as venue:
        store, hubs = venue.site.store, f"{venue.stage_url}keeper/hubs"
        page = visit(f"{venue.keeper_url}#seats", PHONE)
        page.get_by_role("button", name="Hubs").click()
        page.get_by_role("button", name="Pair a hub").click()
        expect(page.get_by_role("alert")).to_contain_text("outside broker")

        broker = own_broker(store, LOOPBACK, NetworkSettings(broker_port=0), ["saloon"])
        venue.run(broker.__aenter__())
        page.get_by_role("button", name="Pair a hub").click()
        code = code_in(page.get_by_text("slamcup pair").inner_text())

        def pair(hub, **headers):
            return httpx.post(f"{venue.site.url}/pair", json={"code": code, "hub": hub}, headers=headers)

        assert "in use" in pair("hub0").json()["error"]
        assert pair("north\ntopic #").status_code == 400
        assert pair("north", origin="http://elsewhere.example").status_code == 403
        assert pair("north").json()["username"] == "saloon/north"
        refusals = [httpx.get(hubs), httpx.post(hubs), httpx.delete(f"{hubs}/north")]
        assert [it.status_code for it in refusals] == [403] * 3

        page.get_by_role("button", name="Revoke north").click()
        assert not serious_faults(page)
        page.get_by_role("button", name="Cut north off now").click()
        expect(page.get_by_text("No hub is paired")).to_be_visible()
        assert venue.run(all_logins(store)) == []
        venue.run(broker.__aexit__(None, None, None))
