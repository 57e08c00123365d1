"""What the console's pages rely on: the menu, odds, history and exports."""

import csv
import io
from random import Random

import pytest

from rules.games.draw import odds
from rules.referee.commands import Correct, Start
from rules.web.limits import WebLimits
from support.console import client
from support.served import Venue
from support.table import fighter, showdown


@pytest.fixture
def venue(tmp_path):
    limits = WebLimits(history_rows=4, csv_rows_at_once=4)
    with Venue(tmp_path, tables=("saloon", "stable"), limits=limits) as venue:
        yield venue


@pytest.fixture
def keeper(venue):
    with client(venue, venue.keeper_url) as device:
        yield device


def test_the_odds_are_the_engines_own_and_come_from_another_process(keeper, monkeypatch):
    setup = showdown()
    courses = odds.options(setup)
    expected = odds.weigh(courses[1], Random(0))
    monkeypatch.delattr(odds, "Round")  # Nothing in this process can play a round for them now.
    answer = keeper.post("keeper/odds", json={"setup": setup, "option": 1}).json()
    assert answer == {"options": len(courses), "row": expected}
    assert keeper.post("keeper/odds", json={"setup": setup, "option": 99}).status_code == 400


def test_the_menu_holds_only_games_that_people_may_pick(keeper):
    assert {"d20", "practice"} & {game["name"] for game in keeper.get("keeper/kit").json()["games"]} == {
        "d20"
    }


def test_the_log_tells_a_corrected_fight_as_it_stands(venue, keeper):
    gary, ed = venue.start()
    venue.slam(ed, gary)
    venue.lift(gary, 30, 2)
    venue.lift(ed, 90, 0)
    venue.lift(gary, 1)
    told = [event.text for event in venue.duel.events]
    venue.command(Correct(key=venue.duel.answers[-1].key, value=[10]))
    stands = [event.text for event in venue.duel.events]

    log = keeper.get(f"keeper/history/{venue.duel.id}/log.txt")
    assert log.headers["content-type"].startswith("text/plain")
    head, story, draws = log.text.split("\n\n")
    assert head.startswith("Draw! at the saloon table")
    assert head.endswith("Gary and Ed")
    assert [line for line in story.splitlines() if not line.startswith(" ")] == stands != told
    assert "Ed drew first; the slams were" in draws
    assert keeper.get(f"../stable/keeper/history/{venue.duel.id}").status_code == 404


def test_history_and_results_hold_every_duel_and_names_stay_text(venue, keeper):
    names = ["=1+1", "@SUM(A1)", "+44", "-Kid", 'a;=cmd|"x"', "Zoë, a/+/#"]
    for name in names:
        venue.command(Start(game="draw", setup=showdown(fighter(name), fighter("Ed"))))

    newer = keeper.get("keeper/history").json()
    older = keeper.get("keeper/history", params={"before": newer["duels"][-1]["id"]}).json()
    assert [duel["fighters"][0] for duel in newer["duels"] + older["duels"]] == names[::-1]
    assert (newer["more"], older["more"]) == (True, False)

    rows = list(csv.DictReader(io.StringIO(keeper.get("keeper/results.csv").content.decode("utf-8-sig"))))
    guarded = ["'=1+1", "'@SUM(A1)", "'+44", "'-Kid", 'a;\'=cmd|"x"', "Zoë, a/+/#"]
    assert [row["fighters"] for row in reversed(rows)] == [f"{name} | Ed" for name in guarded]
    assert {row["result"] for row in rows} == {"Not finished."}
