"""Runs the examples in the games' pages."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hub.cli.app import build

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
