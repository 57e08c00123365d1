"""Webhooks as users set them up: in the settings file, and in the console."""

import signal
import subprocess
import sys
import zipfile

import httpx
import pytest
from playwright.sync_api import expect

from hub.errors import HubError
from hub.settings import load
from hub.tools.doctor.bundle import write_bundle
from rules.referee.commands import Start
from support.console import assert_usable, button, go, open_console, tap
from support.served import Venue
from support.table import showdown
from support.waiting import wait_until
from support.webhooks import SECRET, Receiver

ROLL = {"do": "start", "game": "roll", "setup": {"name": "Gary", "dice": "2d6"}}
ROLL["players"] = [{"name": "Gary", "dice": "rolled"}]


def test_the_settings_are_forgiving_and_never_quote_an_address(tmp_path):
    (file := tmp_path / "slamcup.toml").write_text(
        f'[webhook]\nurl = " https://discord.com/api/webhooks/1/{SECRET}"\ntell = "Everything"'
    )
    settings = load(file)
    assert [(it.format, it.tell) for it in settings.webhooks] == [("discord", "everything")]
    assert SECRET not in repr(settings)
    write_bundle(tmp_path / "bundle.zip", [], file)
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert not any(SECRET.encode() in bundle.read(name) for name in bundle.namelist())
    for url in (f"example.com/{SECRET}", f"https://host:{SECRET}/", f"file:///{SECRET}"):
        file.write_text(f'[[webhook]]\nurl = "{url}"')
        with pytest.raises(HubError, match="webhook 1 url: paste the whole address") as refusal:
            load(file)
        assert SECRET not in str(refusal.value)


@pytest.mark.parametrize("command", [["play", "--no-browser"], ["table", "--broker-port", "0"]])
def test_both_commands_post_to_the_webhook_in_the_settings(command, tmp_path, monkeypatch, program):
    program("mosquitto")
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path))
    words = [sys.executable, "-m", "hub", *command, "--host", "127.0.0.1", "--port", "0"]
    with Receiver() as receiver, httpx.Client(trust_env=False, follow_redirects=True, timeout=30) as keeper:
        (tmp_path / "slamcup.toml").write_text(f'[[webhook]]\nurl = "{receiver.url}"\nformat = "json"')
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as table:
            try:
                link = next(line.split()[-1] for line in table.stdout if line.startswith("Keeper:"))
                keeper.post(f"{keeper.get(link).url}/command", json=ROLL).raise_for_status()
                wait_until(lambda: receiver.posts)
            finally:
                table.send_signal(signal.SIGTERM)
    assert receiver.posts[0].body["data"]["who"] == "Gary"


def test_the_keeper_adds_tests_and_removes_one_and_copies_a_summary(tmp_path, visit):
    with Venue(tmp_path) as venue, Receiver() as receiver:
        no_clipboard = "window.board = navigator.clipboard; delete Navigator.prototype.clipboard"
        page = open_console(visit, venue, script=no_clipboard, permissions=["clipboard-read"])
        go(page, "History")
        tap(page, "Webhooks")
        page.get_by_label("Address").first.fill(receiver.url)
        tap(page, "Add the webhook")
        receiver.answer = lambda _post: 403
        tap(page, "Test Webhook 1")
        expect(page.get_by_text("The test did not arrive. Its server refuses")).to_be_visible()
        receiver.answer = lambda _post: None
        tap(page, "Test Webhook 1")
        expect(page.get_by_text("The test arrived.")).to_be_visible()
        assert_usable(page)
        assert SECRET not in page.content() + page.evaluate("fetch('/webhooks').then((it) => it.text())")

        venue.command(Start(game="draw", setup=showdown()))
        venue.answer({"first": "Gary", "slammed": ["Gary", "Ed"], "false_starts": []})
        wait_until(lambda: len(receiver.posts) == 2)
        tap(page, "Remove Webhook 1", "Remove now")
        expect(button(page, "Test Webhook 1")).to_have_count(0)
        tap(page, "Close")

        result = receiver.posts[1].body
        tap(page, result["text"], "Copy summary")
        expect(button(page, "Copied")).to_be_visible()
        assert page.evaluate("board.readText()").splitlines() == [result["text"], *result["details"]]
        tap(page, "Close")
        go(page, "Duel")
        tap(page, "Copy summary")
        expect(button(page, "Copied")).to_be_visible()
