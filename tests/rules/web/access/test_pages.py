"""The Keeper's panel of who is let in, the organiser's move to HTTPS, and what stands beside a QR code."""

from playwright.sync_api import expect

from rules.web.qr import qr_code
from rules.web.routes.hall import organiser_url
from support.access import at, end
from support.browser import PHONE, TELEVISION
from support.console import assert_usable, client, passes, tap
from support.served import Venue

WIFI = {"name": "Dodge; City", "password": "high:noon"}


def test_the_keeper_ends_a_phone_and_makes_a_token(visit, tmp_path):
    with Venue(tmp_path) as venue, client(venue, passes(venue).link("hub0/cup")) as phone:
        page = visit(f"{venue.keeper_url}#seats", PHONE)
        tap(page, "Access")
        page.get_by_role("textbox", name="Program").fill("Foundry")
        tap(page, "Make a token")
        token = {"authorization": f"Bearer {page.get_by_label('The new token').input_value()}"}
        page.get_by_label("Site’s address").fill("http://localhost:30000/game")
        tap(page, "Allow the site")
        expect(page.get_by_text("http://localhost:30000", exact=True)).to_be_visible()
        assert phone.get(
            at(phone, "/access/token"), headers=token | {"origin": "http://localhost:30000"}
        ).is_success
        assert_usable(page)

        seated = visit(passes(venue).link(), PHONE)
        expect(seated.get_by_text("You have a seat")).to_be_visible()
        (touch,) = (it for it in venue.site.admissions.sessions if it.role == "player" and not it.link.seat)
        with client(venue, venue.keeper_url) as keeper:
            end(keeper, {"id": touch.id})
        expect(seated.get_by_text("This device's session has ended. You have no seat")).to_be_visible()

        tap(page, "End Player", "End now")
        expect(page.get_by_role("button", name="End Player")).to_have_count(0)
        assert phone.get("cup/seat").status_code == 403
        tap(page, "Replace the Keeper’s link", "Replace now")
        assert page.get_by_label("The Keeper’s new link").input_value() == venue.site.keeper_url("saloon")
        assert phone.get(venue.keeper_url).status_code == 403

        page.get_by_role("textbox", name="Program").fill("Lights")
        page.context.set_offline(True)
        tap(page, "Make a token")
        expect(page.get_by_text("The table does not answer")).to_be_visible()
        with client(venue, venue.site.keeper_url("saloon")) as other:
            other.post(at(other, "/access/key")).raise_for_status()
        page.context.set_offline(False)
        ended = page.get_by_text("This device's session has ended. Only the Keeper")
        expect(ended).to_be_attached()
        page.context.request.get(venue.site.keeper_url("saloon"))  # As in another tab.
        expect(ended).to_have_count(0)
        expect(page.get_by_text("The table does not answer")).to_have_count(0)


def test_an_organiser_moves_to_https_and_visitors_are_told_how_to_reach_the_table(visit, tmp_path):
    with Venue(tmp_path, hall=True, host="127.0.0.2", wifi=WIFI) as venue, client(venue) as spectator:
        assert spectator.get(at(spectator, "/wifi.svg")).status_code == 404  # It holds the password.
        page = visit(organiser_url(venue.site), PHONE)
        tap(page, "Walk-up off")
        expect(page.get_by_text("Your browser will warn")).to_be_visible()
        heard = {it["name"]: it["value"] for it in page.context.cookies()}
        page.get_by_role("link", name="Open the encrypted page").click()
        page.wait_for_url(lambda url: url.startswith("https:"))
        tap(page, "Walk-up off")
        expect(page.get_by_role("button", name="Walk-up on")).to_be_visible()
        with client(venue, cookies=heard) as listener:
            assert listener.get("keeper/kit").status_code == 403
        page.reload()
        expect(page.get_by_role("link", name="Kiosk")).to_have_attribute("href", passes(venue).kiosk_link())

        for url in (venue.stage_url, f"{venue.stage_url}queue/sign"):
            screen = visit(url, TELEVISION, reduced_motion="reduce")
            expect(screen.get_by_text("First join the network Dodge; City.")).to_be_visible()
            expect(screen.get_by_text("turn mobile data off")).to_be_visible()
        wanted = qr_code(r"WIFI:T:WPA;S:Dodge\; City;P:high\:noon;;")
        assert spectator.get(at(spectator, "/wifi.svg")).content == wanted.body
