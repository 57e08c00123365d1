"""`slamcup replay`."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from rules.referee.commands import Correct
from rules.store.checksums import checksum
from rules.store.store import Store
from support.table import Saloon


def slamcup(*words):
    return CliRunner().invoke(build(), [str(word) for word in words])


@pytest.fixture
def data(tmp_path, monkeypatch):
    folder = tmp_path / "data"
    monkeypatch.setenv("SLAMCUP_DATA", str(folder))
    saloon = Saloon()
    gary, ed = saloon.start()
    saloon.outdraw(gary, ed)
    gary.lift(40, 7, picture="/9j/AA==")
    ed.lift(90, 1)
    saloon.wait()
    gary.lift(10)
    saloon.wait()
    saloon.command(Correct(key=saloon.duel.answers[-1].key, value=[1]))
    with Store(folder / "journal.db") as store:
        asyncio.run(store.journal.append("saloon", saloon.journal, saloon.pictures))
    return folder


def test_replay_shows_the_evidence_and_the_corrected_result(data, tmp_path):
    duel = json.loads(slamcup("replay", "--json").stdout)["id"]
    shown = slamcup("replay", duel, "--pictures", tmp_path / "out")
    assert shown.exit_code == 0
    for words in (
        "Gary slammed between",
        "50.0 ms apart",
        "47 (camera",
        "1 (corrected",
        "replays to the same",
    ):
        assert words in shown.stdout
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"\xff\xd8\xff\0"]


def test_replay_catches_an_answer_that_was_tampered_with(data):
    with closing(sqlite3.connect(data / "journal.db")) as db, db:
        db.execute("""UPDATE entries SET entry = replace(entry, '"value":[40,7]', '"value":[90,7]')""")
        db.create_function("checksum", -1, checksum)
        db.execute("UPDATE entries SET checksum = checksum(duel, place, written, entry)")
    shown = slamcup("replay", "last")
    assert (shown.exit_code, "does NOT replay" in shown.stdout) == (1, True)
