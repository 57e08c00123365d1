"""Halls that earlier releases stored go on, with their people, phones, queue and bracket."""

import hashlib
import json
from pathlib import Path

import pytest

from rules.convention.register import HOLDERS
from rules.convention.walk_up.queue import QUEUES
from rules.errors import RulesError
from support.midway import TWO_CUPS, Midway
from support.stored import old_data


def phone_of(device):
    return hashlib.sha256(device["cookies"]["visitor"].encode()).hexdigest()[:32]


@pytest.fixture(params=[1, 2])
def old(request, tmp_path):
    return old_data(tmp_path, request.param)


@pytest.fixture
def hall(old):
    with Midway(old.data, {"corral": TWO_CUPS}, dawdle=0.2) as hall:
        yield hall


def test_scores_names_and_phones_are_as_they_were(hall, old):
    assert hall.scores == {"Ann": (1, 1), "Gary": (1, 1), "Rob": (0, 1), "Ed": (0, 1)}
    assert hall.person("bob") == hall.person("Rob")
    assert hall.join("", phone=phone_of(old.visitor), at="corral") == hall.person("Ivy").who
    with pytest.raises(RulesError, match="another phone"):
        hall.join("Ann", phone="a stranger's", at="corral")
    hall.join("Ann", phone=phone_of(old.winner), at="corral")
    assert hall.tables["corral"].queue == ["Jo", "Ivy", "Ann"]


def test_a_new_event_frees_an_old_name(hall):
    hall.step()
    hall.do(hall.organiser.begin_event())
    hall.join("Ann", phone="a new one", at="corral")
    assert hall.tables["corral"].queue == ["Ann"]


def test_the_bracket_plays_on(hall):
    hall.run(until=lambda: hall.decisions.matches["1-2"].winner)
    eve, winner = hall.decisions.matches["2-1"].people
    assert (eve.name, hall.scores[winner.name]) == ("Eve", (1, 1))


def test_the_documents_of_this_release_open_whole():
    """Never write the sample again: a new version gets one of its own."""
    sample = json.loads(Path(__file__).with_name("samples").joinpath("walk-up-3.json").read_text("utf-8"))
    state = QUEUES.format.parse_with_version(sample["queue"], "The queue")
    assert [it.name for it in state.everyone] == ["Ann", "Bob", "Ann", "Dan"]
    assert (state.seat_of("Ann's phone"), state.attendance.match) == ("pi/left", state.matchup.match)
    assert [it.reason for it in state.endings.values()] == ["removed"]
    assert HOLDERS.format.parse_with_version(sample["holder"], "The name").device == "Ann's phone"
