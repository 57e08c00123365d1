"""Runs the examples in the games' pages."""

import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import rules.games
from hub.cli.app import build
from rules.games import catalogue
from support.games import check_contract, play_defaults, playthroughs

PAGES = Path(__file__).parents[3] / "docs" / "games"


def block(page, language):
    text = (PAGES / f"{page}.md").read_text(encoding="utf-8")
    (found,) = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return found


def resolved(page, folder):
    scenario = folder / "scenario.toml"
    scenario.write_text(block(page, "toml"), encoding="utf-8")
    return CliRunner().invoke(build(), ["resolve", str(scenario)], catch_exceptions=False).stdout


def test_the_general_form_prints_what_its_page_shows(tmp_path):
    assert resolved("answers", tmp_path) == block("answers", "text")


@pytest.mark.parametrize(
    ("game", "options"), [("d20", []), ("solo", []), ("coffins", []), ("cold", ["--why"])]
)
def test_a_worked_scenario_is_told_in_full(game, options):
    scenario = Path(__file__).with_name("samples") / f"{game}.toml"
    told = CliRunner().invoke(build(), ["resolve", str(scenario), *options], catch_exceptions=False).stdout
    assert scenario.with_suffix(".txt").read_text(encoding="utf-8") in told


@pytest.fixture
def _sixth_game(tmp_path, monkeypatch):
    (tmp_path / "tin_can.py").write_text(block("adding", "python"), encoding="utf-8")
    monkeypatch.setattr(rules.games, "__path__", [*rules.games.__path__, str(tmp_path)])
    catalogue.games.cache_clear()
    yield
    catalogue.games.cache_clear()
    sys.modules.pop("rules.games.tin_can", None)


@pytest.mark.usefixtures("_sixth_game")
def test_a_sixth_game_is_one_new_module(tmp_path):
    assert resolved("adding", tmp_path) == block("adding", "text")
    check_contract(play_defaults("tin-can", catalogue.find("tin-can").example(), seed=1))

    setups = st.fixed_dictionaries({"shooters": st.just(["Ann", "Bob"]), "needs": st.integers(1, 10)})

    @settings(max_examples=40)
    @given(playthroughs("tin-can", setups))
    def any_game_keeps_to_the_contract(played):
        check_contract(played)

    any_game_keeps_to_the_contract()
