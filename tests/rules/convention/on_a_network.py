"""A match as visitors meet it. `test_network.py` runs this, in a network namespace of its own."""

import re
import subprocess

import cv2
import numpy as np
from playwright.sync_api import expect

from rules.convention.organiser import Organiser
from rules.web.routes.play.keyboard import play_url
from rules.wire.addresses import EVERY_NETWORK, own_addresses
from support.browser import LAPTOP, PHONE
from support.console import assert_usable, tap
from support.hall import walk_up_venue

STILL = {"reduced_motion": "reduce"}


def scan(stage):
    picture = stage.get_by_role("img", name="QR code that joins").screenshot()
    frame = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetector().detectAndDecode(np.pad(frame, 20, constant_values=255))[0]


def test_the_only_entrant_picks_up_the_others_cup(tmp_path, visit, program):
    assert own_addresses() == ["192.168.77.2"], "Only test_network.py may run this."
    with walk_up_venue(tmp_path, host=EVERY_NETWORK) as venue:
        hall, hall_feed, (anns_cup, bobs_cup) = venue.site.hall, venue.site.hall_feed, venue.seats
        organiser = Organiser(hall)

        def final():
            return hall.facts.decisions.matches["1-1"]

        def rattle_until_time_is_up(cup):
            venue.call(lambda: cup.set(rattling=True))
            venue.until(lambda: hall.queue_services["saloon"].state.attendance.rattled)
            venue.call(lambda: cup.set(rattling=False))
            hall.waits.entrants_s = 0
            venue.until(lambda: not final().due)
            hall.waits.entrants_s = 999

        for cup in venue.seats:
            venue.call(lambda cup=cup: cup.set(sensors=("switch", "tilt", "camera"), ready=False))
        stage = visit(venue.stage_url.replace("192.168.77.2", "localhost"), LAPTOP, **STILL)
        assert scan(stage).startswith("http://192.168.77.2:")

        play = visit(play_url(venue.site, "saloon").replace("192.168.77.2", "localhost"), LAPTOP, **STILL)
        invitation = play.get_by_role("link", name="this link")
        expect(invitation).to_be_visible()

        # The laptop joins another network, and every link follows.
        printed = []
        venue.site.on_new_links.append(lambda: printed.append(venue.site.keeper_url("saloon")))
        with stage.expect_response("**/queue/code.svg?*192.168.5.9*"):
            for change in ("add 192.168.5.9/24", "del 192.168.77.2/24"):
                subprocess.run([program("ip"), "address", *change.split(), "dev", "wifi"], check=True)
        address = scan(stage)
        links = [address, *printed, hall.tables["saloon"].url, hall_feed.kiosks["saloon"]]
        assert [link.split(":")[1] for link in links] == ["//192.168.5.9"] * 4
        expect(invitation).to_have_attribute("href", re.compile("//192.168.5.9:"))
        play.close()

        ann = visit(address, PHONE, **STILL)
        ann.get_by_role("textbox").fill("Ann")
        tap(ann, "Join the queue")
        expect(ann.get_by_role("heading", level=1)).to_have_text("You are next")

        venue.run(organiser.draw_bracket(["Ann", "Bob"]))
        expect(stage.locator("#lobby")).to_contain_text("Ann rattles the hub0 cup. Bob rattles the hub1 cup.")
        expect(ann.get_by_role("alert")).to_have_text("Your match is called here.")
        tap(ann, "I am Ann")
        expect(ann.get_by_role("main")).to_contain_text("Rattle the hub0 cup, and no other.")
        assert_usable(ann)
        rattle_until_time_is_up(bobs_cup)
        expect(ann.get_by_role("status")).to_contain_text("Your match with Bob has no result.")
        assert (final().winner, venue.duel) == (None, None)

        venue.run(organiser.replay("1-1", final().pair))
        tap(ann, "I am Ann")
        expect(ann.get_by_role("heading", level=1)).to_have_text("Checked in")
        rattle_until_time_is_up(anns_cup)
        expect(ann.get_by_role("status")).to_contain_text("Bob did not play, so you go through")
        assert (final().winner.name, venue.duel) == ("Ann", None)

        # Both come, and the cups start the match before Ann has touched the phone.
        venue.run(organiser.replay("1-1", final().pair))
        # Until the match is called, whoever rattles a cup is a passer-by.
        expect(ann.get_by_role("alert")).to_have_text("Your match is called here.")
        for cup in venue.seats:
            venue.call(lambda cup=cup: cup.set(rattling=True))
        expect(ann.get_by_role("alert")).to_have_text("You’re up! Take the hub0 cup.")
        expect(ann.locator("iframe")).to_have_count(0)
        tap(ann, "I am Ann")
        expect(ann.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text("Ann")
