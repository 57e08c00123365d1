"""Slamcup as a user has it: a wheel, installed far from the checkout with only what it declares."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from support.programs import assert_stops_cleanly, read_until, running
from support.waiting import wait_until

ROOT = Path(__file__).resolve().parents[1]
# Each folder in the wheel, and where it comes from.
SHIPPED = {name: name for name in ("firmware_bridge", "hub", "rules", "vision")} | {
    "firmware_bridge/firmware": "hardware/firmware"
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output_of(program("uv"), "build", "--wheel", "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed(program, wheel, tmp_path_factory):
    """The command, and how to run it so that it cannot see the checkout."""
    home = tmp_path_factory.mktemp("home")
    own = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
    away = {"cwd": home, "env": os.environ | own | {"PYTHONPATH": ""}}
    output_of(program("uv"), "tool", "install", "--python", sys.executable, wheel, **away)
    return home / "bin" / "slamcup", away


def test_the_wheel_holds_every_file_of_its_packages(wheel):
    wanted = {
        f"{inside}/{path.relative_to(ROOT / source).as_posix()}"
        for inside, source in SHIPPED.items()
        for path in (ROOT / source).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_it_plays_a_duel(installed):
    slamcup, away = installed
    duel = json.loads(
        output_of(slamcup, "demo", "--headless", "--json", "--duels", "1", "--seed", "1", **away)
    )
    assert duel["first"] == duel["truth"]["first"]
    assert duel["dice"].items() & duel["truth"]["dice"].items()


def test_the_demo_opens_its_stage_with_scripts_and_fonts_and_leaves_nothing_behind(installed, tmp_path):
    slamcup, away = installed
    opened, scratch, opener = (tmp_path / name for name in ("opened", "scratch", "opener"))
    scratch.mkdir()
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    opener.chmod(0o755)
    own = {"BROWSER": str(opener), "TMPDIR": str(scratch), "SLAMCUP_DATA": str(scratch)}
    with (
        running("demo", program=[slamcup], cwd=away["cwd"], env=away["env"] | own) as demo,
        httpx.Client(trust_env=False) as browser,
    ):
        stage = read_until(demo, "Stage:").split()[1]
        read_until(demo, "Step up")
        wait_until(lambda: opened.exists() and opened.read_text().strip() == stage)
        wanted = [httpx.URL(stage)]
        for url in wanted:
            text = browser.get(url).raise_for_status().text
            if not url.path.endswith(".ttf"):
                named = re.findall(r"""["(]([./][\w./@-]+\.(?:css|js|svg|ttf))[")]""", text)
                # A table that knows of no Wi-Fi has no code for it.
                wanted += set(map(url.join, named)) - {*wanted, url.join("/wifi.svg")}
        assert {Path(url.path).suffix for url in wanted} == {"", ".css", ".js", ".svg", ".ttf"}
        assert_stops_cleanly(demo, signal.SIGINT)
    assert list(scratch.iterdir()) == []
