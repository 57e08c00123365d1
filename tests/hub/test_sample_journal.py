"""A backup in format 1, which every release must restore, read whole, replay and play on from.

Never make it again. A new format gets a sample of its own beside it.
"""

import asyncio
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from rules.campaign.roster import GUNS, ROSTER
from rules.referee.commands import Answer
from rules.store.dice_sets import DICE_SETS
from rules.store.entries import Given
from rules.store.store import FILE_NAME, Store
from support.crowd import hosted
from vision.sets import DiceSet

SAMPLE = Path(__file__).parent / "samples" / "journal-format-1.zip"
GAMES = {"coffins", "cold", "cold-rolls", "d20", "draw", "practice", "solo"}
ENTRIES = {
    "started",
    "asked",
    "revealed",
    "planned",
    "given",
    "undone",
    "moved",
    "told",
    "ended",
    "abandoned",
}


def slamcup(*words):
    result = CliRunner().invoke(build(), [str(word) for word in words])
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path / "data"))
    slamcup("restore", SAMPLE)
    return tmp_path / "data" / FILE_NAME


def test_every_duel_replays_to_what_was_announced(path):
    listed = [json.loads(line) for line in slamcup("replay", "--json").splitlines()]
    assert ({duel["game"] for duel in listed}, len(listed)) == (GAMES, 10)
    replayed = [json.loads(slamcup("replay", duel["id"], "--json")) for duel in listed]
    assert [duel["differs"] for duel in replayed] == [None] * 10
    entries = [entry for duel in replayed for entry in duel["entries"]]
    assert {entry["kind"] for entry in entries} == ENTRIES
    assert "corrected" in {entry["answer"]["source"] for entry in entries if entry["kind"] == "given"}


def test_its_picture_and_shelves_open(path):
    async def read():
        entries = [
            entry for duel in await store.journal.duels() for entry in await store.journal.entries(duel.id)
        ]
        (picture,) = {it.answer.picture for it in entries if isinstance(it, Given)} - {None}
        assert cv2.imdecode(
            np.frombuffer(await store.journal.picture(picture), np.uint8), cv2.IMREAD_COLOR
        ).any()
        assert DiceSet.load(await DICE_SETS.get(store, "Gary")).dump() != DiceSet.load(None).dump()
        assert [len(await shelf.all(store)) for shelf in (ROSTER, GUNS)] == [1, 1]

    with Store(path) as store:
        asyncio.run(read())


def test_its_unfinished_duel_goes_on_and_its_leaderboard_stands(path, mosquitto):
    async def play_on():
        async with hosted(mosquitto.broker, path, ["saloon"]) as site:
            referee = site.tables["saloon"].referee
            assert referee.state.duel.answers[1].value == [90, 7]
            await referee.command(Answer(ask=referee.state.duel.asks[0].id, value=[90, 1]))
            assert referee.state.duel.outcome
            leaders = (await site.hall.fact_store.best())["leaders"]
            assert [(it.name, it.wins) for it in leaders] == [("Gary", 1), ("Ed", 0)]

    asyncio.run(play_on())
