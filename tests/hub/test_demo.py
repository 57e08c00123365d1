import json

import pytest

from hub.sim.hub import SEAT_NAMES
from hub.sim.playlist import playlist_for
from rules.errors import RulesError
from rules.games import catalogue
from support.programs import run, run_here


def duels(*options):
    done = run("demo", "--headless", "--json", *options)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_true_to_life(line):
    truth = line["truth"]
    assert line["first"] == truth["first"]
    assert line["dice"] == truth["dice"]
    assert None not in line["dice"].values()  # The seeds are such that whoever waits lives to reply.
    if truth["gap_ms"] is None:
        assert line["gap_ms"] is None
    else:
        assert abs(line["gap_ms"] - truth["gap_ms"]) <= line["uncertainty_ms"] + 0.01


def test_the_headless_demo_finds_what_the_simulator_did():
    lines = duels("--duels", 3, "--seed", 1)
    assert len(lines) == 3
    assert {line["gap_ms"] is None for line in lines} == {True, False}  # Both a wait and an outdraw.
    for line in lines:
        assert list(line) == ["first", "gap_ms", "uncertainty_ms", "dice", "truth"]
        assert_true_to_life(line)


def test_a_gap_makes_every_duel_an_outdraw_on_any_broker(mosquitto):
    lines = duels("--duels", 2, "--seed", 1, "--gap-ms", 40, "--broker", mosquitto.url)
    assert [line["truth"]["gap_ms"] for line in lines] == [40, 40]
    for line in lines:
        assert_true_to_life(line)


@pytest.mark.parametrize("game", catalogue.menu())
def test_every_game_has_a_playlist(game):
    assert 0 < playlist_for(game, headless=False).most_players <= len(SEAT_NAMES)


def test_the_practice_slam_is_not_offered():
    with pytest.raises(RulesError, match=r"Choose from: (?!.*practice)"):
        playlist_for("practice", headless=False)


@pytest.mark.parametrize(
    ("option", "says"), [(("--game", "poker"), "Choose from"), (("--gap-ms", "nan"), "0 to")]
)
def test_a_bad_option_gets_one_message(option, says):
    done = run_here("demo", "--headless", *option)
    assert done.returncode == 2
    assert says in done.stderr
