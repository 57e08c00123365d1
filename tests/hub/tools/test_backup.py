"""Replay, backup and restore, as commands."""

import asyncio
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from rules.referee.commands import Correct
from rules.store.checksums import checksum
from rules.store.errors import StoreError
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
    (folder / "slamcup.toml").write_text('table = "saloon"')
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


def test_a_backup_restores_over_a_damaged_journal_which_is_kept(data, tmp_path):
    with Store(data / "journal.db"):
        assert slamcup("backup", tmp_path / "saved.zip").exit_code == 0
        assert "Stop it" in str(slamcup("restore", tmp_path / "saved.zip").exception)
    assert "exists already" in str(slamcup("backup", tmp_path / "saved.zip").exception)
    (data / "slamcup.toml").unlink()
    (data / "journal.db").write_bytes(b"scrambled" * 999)
    assert "damaged" in str(slamcup("replay").exception)
    assert slamcup("restore", tmp_path / "saved.zip").exit_code == 0
    assert slamcup("replay", "last").exit_code == 0
    assert (data / "slamcup.toml").read_text() == 'table = "saloon"'
    assert [path.read_bytes() for path in data.glob("replaced-*/journal.db")] == [b"scrambled" * 999]


@pytest.mark.parametrize("members", [["notes.txt"], ["journal.db"], ["journal.db", "../escape.toml"]])
def test_a_file_that_is_no_backup_changes_nothing(data, tmp_path, members):
    before = {path: path.read_bytes() for path in data.glob("*.*")}
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        for name in members:
            archive.writestr(name, "nonsense" * 200)
    assert "damaged" in str(slamcup("restore", tmp_path / "other.zip").exception)
    assert {path: path.read_bytes() for path in data.glob("*.*")} == before


@pytest.mark.parametrize(
    ("change", "complaint"), [("user_version = 99", "newer Slamcup"), ("application_id = 7", "not a Slamcup")]
)
def test_a_journal_that_is_not_ours_to_write_is_left_as_it_is(data, change, complaint):
    with closing(sqlite3.connect(data / "journal.db")) as db:
        db.execute(f"PRAGMA {change}")
    before = (data / "journal.db").read_bytes()
    with pytest.raises(StoreError, match=complaint):
        Store(data / "journal.db")
    assert (data / "journal.db").read_bytes() == before
