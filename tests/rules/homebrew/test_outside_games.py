"""Games from the data folder and from installed packages, through the commands and the console."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from hub.games import outside_games
from rules.games import catalogue
from rules.homebrew.contract import ContractError, check_game
from rules.referee.commands import Start
from rules.wire.public import Player
from support.console import client
from support.served import Venue

PAGE = (Path(__file__).parents[3] / "docs" / "games" / "adding.md").read_text(encoding="utf-8")
TIN_CAN, SCENARIO, TOLD = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path / "data"))
    (folder := tmp_path / "data" / "games").mkdir(parents=True)
    yield folder
    catalogue.OUTSIDE.clear()


def slamcup(*words):
    return CliRunner().invoke(build(), list(map(str, words)), catch_exceptions=False)


def test_the_manuals_game_plays_from_the_data_folder(games, tmp_path):
    (games / "tin can.py").write_text("print('loading')\n" + TIN_CAN)
    (scenario := tmp_path / "scenario.toml").write_text(SCENARIO)
    assert slamcup("resolve", scenario).stdout == TOLD
    checked = slamcup("games", "--check")
    assert (checked.exit_code, "It keeps to the contract." in checked.stdout) == (0, True)


def test_the_game_in_the_first_manual_still_loads(games):
    (games / "tin_can.py").write_text(Path(__file__).with_name("tin_can_0.1.0.txt").read_text())
    (found,) = outside_games()
    check_game(found.game, {"shooters": ["Ann", "Bob", "Cy"], "needs": 9}, plays=10)
    assert "tin-can" in catalogue.menu()


def test_a_game_comes_from_an_installed_package(games, tmp_path, monkeypatch):
    (tmp_path / "cans.py").write_text(TIN_CAN)
    (about := tmp_path / "cans-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: cans\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[slamcup.games]\ncans = cans\nlost = no_such_module:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    cans, lost = outside_games()
    assert catalogue.find("tin-can") is cans.game
    assert "the entry point lost" in lost.source
    assert "no_such_module" in lost.fault


def test_each_broken_game_is_named_and_the_rest_load(games):
    broken = {
        "syntax": ("def (", "syntax.py, line 1"),
        "raises": ("\n1 / 0", "ZeroDivisionError: division by zero (raises.py, line 2)"),
        "exits": ("raise SystemExit(3)", "SystemExit"),
        "empty": ("", "names no game"),
        "usurper": (TIN_CAN.replace('"tin-can"', '"Draw"'), "called Draw already"),
        "untitled": (TIN_CAN.replace("    title =", "    titel ="), "Give it a title"),
        "tin.can": (TIN_CAN, "no other dot"),
        "abstract": (TIN_CAN.replace("def scene", "def view"), "scene"),
        "example": (TIN_CAN.replace('["Ann", "Bob"]', '["Ann"]'), "Its example: Shooters"),
    }
    for name, (code, _) in broken.items():
        (games / f"{name}.py").write_text(code)
    (games / "_shared.py").write_text(TIN_CAN)
    (games / "sound.py").write_text("from ._shared import GAME")
    listed = slamcup("games")
    assert listed.exit_code == 1
    for name, (_, fault) in broken.items():
        assert re.search(rf"BROKEN .*{name}\.py: .*{re.escape(fault)}", listed.stdout)
    assert list(catalogue.OUTSIDE) == ["tin-can"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("can{can}.again", "again", "asked twice"),
        ("{name} misses.", "{name} misses {id(self)}.", "another game"),
        ('{"by": name}', '{"by": {name}}', "not plain JSON"),
        ('.again", None', '.again", "Cy"', "not one of the players"),
        ('(yield from finish([], "The can still stands."))', "None", "no outcome"),
    ],
)
def test_the_check_finds_a_broken_contract(games, old, new, fault):
    (games / "tin_can.py").write_text(TIN_CAN.replace(old, new))
    with pytest.raises(ContractError, match=fault):
        check_game(outside_games()[0].game)


def test_history_opens_without_the_game_and_a_backup_holds_no_code(games, tmp_path, monkeypatch):
    (games / "tin_can.py").write_text(TIN_CAN)
    outside_games()
    with Venue(games.parent) as venue, client(venue, venue.keeper_url) as keeper:
        assert "tin-can" in [game["name"] for game in keeper.get("keeper/kit").json()["games"]]
        players = [Player(name=name, dice="typed") for name in ("Ann", "Bob")]
        venue.command(Start(game="tin-can", setup={"shooters": ["Ann", "Bob"]}, players=players))
        venue.answer({"first": "Bob", "slammed": ["Bob"], "false_starts": []})
        venue.answer([9])
        duel = venue.duel.id
    assert "It replays to the same result." in slamcup("replay", "last").stdout
    backup = tmp_path / "backup.zip"
    assert slamcup("backup", backup).exit_code == 0
    with zipfile.ZipFile(backup) as archive:
        assert archive.namelist() == ["journal.db"]

    monkeypatch.setenv("SLAMCUP_DATA", str(elsewhere := tmp_path / "elsewhere"))
    assert slamcup("restore", backup).exit_code == 0
    shown = slamcup("replay", "last")
    assert (shown.exit_code, "tin-can is not on this machine" in shown.stdout) == (0, True)
    assert "Bob sends the can flying." in shown.stdout
    assert json.loads(slamcup("replay", "last", "--json").stdout)["replays"] is None
    with Venue(elsewhere) as venue, client(venue, venue.keeper_url) as keeper:
        pages = ("", f"/{duel}", f"/{duel}/log.txt", f"/{duel}/summary")
        for path in ("results.csv", *(f"history{page}" for page in pages)):
            assert "Bob sends the can flying." in keeper.get(f"keeper/{path}").raise_for_status().text
        assert "Bob drew first" in keeper.get(f"keeper/history/{duel}/log.txt").text
        assert "no game called" in keeper.post("keeper/rematch").json()["error"]
