"""`slamcup resolve`, `odds` and `fighter`, and the examples on their pages."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from rules.files.guns import gun_table

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "tests" / "rules" / "files" / "samples"


def slamcup(*arguments):
    result = CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def saved(name, language, folder):
    path = folder / f"example.{language}"
    path.write_text(block(name, language), encoding="utf-8")
    return path


def block(name, language):
    return re.search(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)[1]


def test_resolve_prints_only_json_and_loads_no_camera_or_web_code():
    command = [sys.executable, "-X", "importtime", "-m", "hub", "resolve", SAMPLES / "example.toml", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout)
    assert [(shot["by"], shot["count"], shot["damage"]) for shot in answer["shots"]] == [
        ("Gary", 27, 9),
        ("Gary", 18, 0),
        ("Louis", 18, 0),
        ("Gary", 9, 0),
    ]
    assert answer["fighters"]["Ed"]["state"] == "dropped"
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "pydantic" in loaded
    assert not loaded & {"cv2", "numpy", "fastapi", "starlette", "uvicorn", "paho"}


def test_a_bad_scenario_exits_2_with_one_line(tmp_path):
    (tmp_path / "bad.toml").write_text("distance_yards = 15", encoding="utf-8")
    command = [sys.executable, "-m", "hub", "resolve", tmp_path / "bad.toml", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_the_scenario_page_shows_what_its_example_prints(tmp_path):
    assert slamcup("resolve", saved("scenarios", "toml", tmp_path)) == block("scenarios", "text")


def test_the_fighters_page_shows_what_its_roster_imports_as(tmp_path):
    assert slamcup("fighter", saved("fighters", "csv", tmp_path)) == block("fighters", "text")


def test_the_draw_page_lists_the_guns_as_they_are_and_its_own_table_loads(tmp_path):
    for gun in gun_table().values():
        damage = " / ".join(band.damage for band in gun.bands)
        yards = " / ".join(f"{band.range_yards:g}" for band in gun.bands)
        cells = (f"{gun.action}, {gun.size}", damage, yards, gun.shots, gun.holds, gun.malfunction)
        row = re.escape(f"| {' | '.join(map(str, cells))} |")
        assert re.search(rf"\| {re.escape(gun.name)}( \(stand-in\))? {row}", page("games/draw"))
    assert "Pepperbox" in gun_table(saved("games/draw", "toml", tmp_path))


def test_the_keepers_guns_are_found_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path))
    shutil.copy(SAMPLES / "guns.toml", tmp_path)
    (tmp_path / "roster.csv").write_text("Name,DEX,Gun\nZeke,9,mi-go gun", encoding="utf-8")
    assert json.loads(slamcup("fighter", tmp_path / "roster.csv", "--json"))["gun"] == "Mi-Go gun"


def test_fighter_prints_a_line_for_each():
    sheet = json.loads(slamcup("fighter", SAMPLES / "dholes.json", "--json"))
    keys = ("name", "dex", "siz", "hp", "handgun", "rifle")
    assert [sheet[key] for key in keys] == ["Inés Calloway", 14, 11, 9, 62, 31]
    lines = slamcup("fighter", SAMPLES / "roster.csv", "--json", "--edition", "7th").splitlines()
    assert [json.loads(line)["dex"] for line in lines] == [2, 2, 2]
    assert slamcup("fighter").count("(Ready-made)") == 6


@pytest.mark.parametrize("form", ["csv", "json"])
def test_fighter_exports_a_roster_that_it_reads_back(form, tmp_path):
    exported = tmp_path / f"roster.{form}"
    exported.write_text(slamcup("fighter", SAMPLES / "stat-block.txt", "--export", form), encoding="utf-8")
    again = slamcup("fighter", exported, "--json")
    assert again == slamcup("fighter", SAMPLES / "stat-block.txt", "--json")
    weapon = json.loads(again)["weapons"][0]
    assert [weapon[key] for key in ("name", "damage", "range_yards", "skill")] == [
        ".45 revolver",
        "1d10+2",
        15,
        60,
    ]


@pytest.fixture
def duel(tmp_path):
    entry = (
        '[[fighter]]\nname = "{}"\ndex = 7\nsiz = 13\nhp = 3\nskill = 50\ngun = "Peacemaker"\ndoing = "{}"\n'
    )
    path = tmp_path / "duel.toml"
    path.write_text(
        "distance_yards = 15\n" + entry.format("[red]", "draw") + entry.format("Ed", "nothing"), "utf-8"
    )
    return path


def test_odds_as_json_and_as_a_table_in_which_names_stay_text(duel):
    (row,) = json.loads(slamcup("odds", duel, "--json"))
    assert row["sides"] == [{"names": ["[red]"], "wins": 50}, {"names": ["Ed"], "wins": 0}]
    assert re.search(r"\[red\].*Ed.*50%.*0%", slamcup("odds", duel), re.DOTALL)
    assert row["standing"] == {"[red]": 100, "Ed": 50}
