"""The manual stays short, its commands work as they are written, and its links lead somewhere."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
import typer
from typer.testing import CliRunner

from hub.cli.app import build
from hub.sim.playlist import playlist_for
from support.manual import PAGES, ROOT, anchors, code, links
from support.served import Venue

MOST_WORDS = 24_000
MANUAL = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
TESTS = ROOT / "tests"
COMMAND = re.compile(r"(?<![\w/.-])slamcup( [^`#\n]+)")
MENTIONS = sorted(
    {found.strip() for page in PAGES for text in code(page) for found in COMMAND.findall(text)} - {"--help"}
)

# These are slow, or wait for Ctrl-C, a table or hardware. The test beside each runs it.
RUN_ELSEWHERE = {
    "aim": "vision/test_aim.py",
    "capture": "hub/tools/test_capture.py",
    "code": "hub/server/test_command.py",
    "demo": "hub/test_demo.py",
    "flash": "firmware_bridge/test_flash.py",
    "hub": "hub/test_processes.py",
    "init": "hub/tools/test_init.py",
    "odds": "hub/cli/test_draw_commands.py",
    "pair": "hub/server/test_command.py",
    "play": "hub/server/test_play.py",
    "record": "firmware_bridge/test_recording.py",
    "table": "hub/server/test_command.py",
}
WITHOUT_HARDWARE = {"--list", "--play", "--score"}

# What stands in for the files that the pages name.
SCENARIO, PICTURE = "rules/files/samples/example.toml", "vision/fixtures/path-traced/pair.jpg"
BACKUP = "hub/samples/journal-format-1.zip"
SAMPLES = {
    "capture": {"my-dice": "hub/tools/samples/capture-1"},
    "fighter": {"FILE": "rules/files/samples/roster.csv"},
    "read": {"IMAGE": PICTURE, "throw.jpg": PICTURE},
    "record": {"slams.jsonl": "firmware_bridge/version-1.jsonl"},
    "resolve": {"FILE": SCENARIO},
    "restore": {"saturday.zip": BACKUP},
    "schemas": {"docs": "../docs"},
}
AFTER_PLAY = {"backup", "logins", "replay"}


@cache
def commands():
    return typer.main.get_command(build()).commands


def slamcup(*words):
    result = CliRunner().invoke(build(), list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def only_names_it(name, *words):
    """As in "`slamcup read` takes a picture"."""
    return not words and any(parameter.required for parameter in commands()[name].params)


def runs_alone(name, *words):
    waits = name in RUN_ELSEWHERE and WITHOUT_HARDWARE.isdisjoint(words)
    return name in commands() and not waits and not only_names_it(name, *words)


def test_the_manual_is_short():
    """Words are counted as `wc -w` counts them."""
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in MANUAL) <= MOST_WORDS


def test_nobody_is_taken_to_be_a_man():
    said = {
        page.name: re.findall(r"(?i)\b(?:he|him|his|himself)\b", page.read_text("utf-8")) for page in PAGES
    }
    assert {name: words for name, words in said.items() if words} == {}


def test_the_keepers_script_starts_a_showdown(tmp_path):
    (script,) = (it for it in code(ROOT / "docs/integrations.md") if "httpx" in it)
    with Venue(tmp_path) as venue:
        command = [sys.executable, "-c", script, venue.keeper_url]
        printed = subprocess.check_output(command, env=os.environ | {"no_proxy": "*"}, timeout=60)
    assert [ask["id"] for ask in json.loads(printed) if ask["race"]]


def test_every_file_in_the_tour_is_there():
    """A bare name lies beside the last whole path."""
    folder = ROOT
    for name in filter(re.compile(r"[\w/]+(\.py|\.js|/)").fullmatch, code(ROOT / "docs/architecture.md")):
        path = ROOT / name if "/" in name else folder / name
        assert path.exists()
        folder = path if path.is_dir() else path.parent


def test_every_command_is_in_the_manual():
    assert {mention.split()[0] for mention in MENTIONS} == set(commands())


@pytest.mark.parametrize("mention", MENTIONS)
def test_a_command_is_one_that_slamcup_takes(mention):
    name, *words = shlex.split(re.sub(r" [A-Z]\b", " 1", mention))  # A lone capital stands for a number.
    if not only_names_it(name, *words):
        given = commands()[name].make_context(name, words).params
        if given.get("game") not in (None, "NAME"):
            playlist_for(given["game"], headless=False)


@pytest.mark.parametrize("mention", [mention for mention in MENTIONS if runs_alone(*shlex.split(mention))])
def test_a_command_that_needs_no_hardware_runs(mention, tmp_path, monkeypatch):
    name, *words = shlex.split(mention)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path / "data"))
    for called, sample in SAMPLES.get(name, {}).items():
        (shutil.copytree if (TESTS / sample).is_dir() else shutil.copy)(TESTS / sample, called)
    if name in AFTER_PLAY:
        slamcup("restore", TESTS / BACKUP)
    if "--revoke" in words:
        slamcup("logins", "--add-reader", words[-1])
    slamcup(name, *words)


@pytest.mark.parametrize(("name", "test"), RUN_ELSEWHERE.items())
def test_any_other_command_has_a_test_of_its_own(name, test):
    assert f'"{name}"' in (TESTS / test).read_text(encoding="utf-8")


def every_option():
    parameters = [parameter for command in commands().values() for parameter in command.params]
    return {option for parameter in parameters for option in (*parameter.opts, *parameter.secondary_opts)}


def test_an_option_that_stands_alone_belongs_to_some_program():
    """As in a table of options. Those of the project's scripts are looked for in their source."""
    pages = set(PAGES) - {ROOT / "CHANGELOG.md"}  # It also names options that have gone.
    named = {found[0] for page in pages for text in code(page) if (found := re.match(r"--[\w-]+", text))}
    scripts = ("hardware/pi/install.sh", "hardware/kit/__main__.py", "vision/training/__main__.py")
    sources = [*(ROOT / script for script in scripts), TESTS / "conftest.py", *TESTS.glob("benchmarks/*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    theirs = {
        *re.findall(r"--[\w-]+", text),
        *(f"--{name}" for name in re.findall(r"(\w+): Annotated", text)),
    }
    assert named - every_option() - theirs == set()


def targets(page):
    """The file and anchor of each link and picture that stays within the project."""
    parts = [urlsplit(link) for link in links(page)]
    return [
        ((page.parent / unquote(part.path or page.name)).resolve(), unquote(part.fragment))
        for part in parts
        if not part.scheme
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_and_pictures_are_there(page):
    assert [path for path, _ in targets(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in targets(page) if anchor and anchor not in anchors(path)] == []


def test_the_readme_leads_to_every_page():
    reached = [ROOT / "README.md"]
    for page in reached:
        reached += {path for path, _ in targets(page) if path in PAGES} - set(reached)
    assert set(PAGES) - set(reached) == set()
