"""The Keeper pairs and revokes a hub from their phone, and nobody else can."""

import httpx
import pytest
from playwright.sync_api import expect

from hub.errors import HubError
from hub.network_settings import NetworkSettings
from hub.seat.pairing.pair import pair
from hub.server.own_broker import own_broker
from rules.access.logins import all_logins
from support.browser import PHONE, serious_faults
from support.hosting import LOOPBACK, code_in, machine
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

        at, offer = f"{venue.site.url}/pair/begin", {"label": code[:2], "message": "f" * 66}
        assert httpx.post(at, json=offer, headers={"origin": "http://elsewhere.example"}).status_code == 403
        assert "wrong" in httpx.post(at, json=offer).json()["error"]
        with machine(tmp_path / "pi"):
            with pytest.raises(HubError, match="in use"):
                venue.run(pair(code, "hub0", venue.site.url, LOOPBACK))
            assert venue.run(pair(code, "north", venue.site.url, LOOPBACK)).username == "saloon/north"
        refusals = [httpx.get(hubs), httpx.post(hubs), httpx.delete(f"{hubs}/north")]
        assert [it.status_code for it in refusals] == [403] * 3

        page.get_by_role("button", name="Revoke north").click()
        assert not serious_faults(page)
        page.get_by_role("button", name="Revoke now").click()
        expect(page.get_by_text("No hub is paired")).to_be_visible()
        assert venue.run(all_logins(store)) == []
        venue.run(broker.__aexit__(None, None, None))
