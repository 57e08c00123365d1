"""The Foundry module, installed from its manifest into a stand-in on another origin, against a real table."""

import io
import shutil
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from rules.referee.commands import Abandon
from support.access import new_token
from support.console import client, tap
from support.served import Venue

DIGITAL = -1


@contextmanager
def foundry_with_module(venue, folder):
    """Gives its origin."""
    with client(venue) as installer:
        manifest = installer.get(f"{venue.site.url}/foundry/module.json").json()
        assert installer.get(manifest["manifest"]).json() == manifest
        zipfile.ZipFile(io.BytesIO(installer.get(manifest["download"]).content)).extractall(
            folder / "modules"
        )
    shutil.copy(Path(__file__).with_name("stand-in.js"), folder)
    (folder / "index.html").write_text('<!doctype html><body><script src="stand-in.js"></script>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def throw(venue, *values):
    """Lifts the first cup on these dice, once it is asked for that many."""
    seat = venue.seats[0]
    venue.until(lambda: seat.order.due and len(seat.order.dice) == len(values))
    asked = seat.ask
    venue.call(lambda: seat.lift(*values))
    venue.until(lambda: seat.ask != asked)


def waiting_rolls(venue):
    return [roll for roll in venue.referee.hidden_rolls.rolls if roll.outcome is None]


def test_foundrys_rolls_are_thrown_at_a_seat_or_else_typed(tmp_path, visit):
    with (
        Venue(tmp_path, seats=1) as venue,
        client(venue, venue.keeper_url) as keeper,
        foundry_with_module(venue, tmp_path / "foundry") as origin,
    ):
        token = new_token(keeper)["authorization"].removeprefix("Bearer ")
        page = visit(origin)
        settings = {"address": venue.stage_url, "token": f" {token}", "seat": venue.seats[0].id}
        page.evaluate("(it) => launch(it)", {f"slamcup.{key}": value for key, value in settings.items()})
        roll, status = partial(page.evaluate, "(it) => roll(it)"), page.get_by_role("status")

        roll("2d6")
        expect(status).to_contain_text(f"has not allowed the site {origin}. Type the numbers")
        page.get_by_role("spinbutton").first.fill("4")
        tap(page, "Submit")
        assert page.evaluate("rolled") == [[4, DIGITAL]]
        keeper.post(f"{venue.site.url}/access/origins", json={"origin": origin}).raise_for_status()

        for formula, throws, results in [
            ("1d100", [(0, 0)], [[100]]),
            ("1dt+1d10", [(0, 0)], [[10], [10]]),
            ("1dt+1d10+2do", [(70, 5), (0,), (10,)], [[7], [5], [10, 1]]),
            ("1d10x", [(10,), (10,), (3,)], [[10, 10, 3]]),
        ]:
            roll(formula)
            for values in throws:
                throw(venue, *values)
            assert page.evaluate("rolled") == results

        roll("1d10")
        expect(status).to_contain_text("Throw")
        tap(page, "Submit")
        assert page.evaluate("rolled") == [[DIGITAL]]
        venue.until(lambda: not waiting_rolls(venue))

        roll("1d10")
        venue.until(lambda: waiting_rolls(venue))
        venue.command(Abandon(duel=waiting_rolls(venue)[0].id))
        expect(status).to_contain_text("called off at the table")
        tap(page, "Submit")

        assert not venue.referee.rolls.rolls
        for setting in (["slamcup.shown", True], ["core.messageMode", "gm"]):
            page.evaluate("(it) => void game.settings.settings.set(...it)", setting)
            roll("1d10")
            throw(venue, 6)
            assert page.evaluate("rolled") == [[6]]
            assert len(venue.referee.rolls.rolls) == 1

        roll("1d10")
        expect(status).to_contain_text("Throw")
    expect(status).to_contain_text("Type the numbers")
    expect(page.get_by_role("spinbutton")).to_be_editable()
