"""Backup and restore, of sound journals and of damaged ones, on disks that are full or read-only."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing, suppress
from random import Random

import pytest
from typer.testing import CliRunner

from hub.cli.app import build
from hub.errors import HubError
from hub.server.backups import add_backup, copy_journal, keep_backups
from rules.access.certificate import TableCertificate
from rules.announcer.service import SAY_AS
from rules.background import in_background
from rules.store.errors import DamageError
from rules.store.store import FILE_NAME, Store
from support.stored import old_data
from support.table import Saloon

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")


def slamcup(*words):
    return CliRunner().invoke(build(), [str(word) for word in words])


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A data folder in format 1."""
    folder = old_data(tmp_path).data
    monkeypatch.setenv("SLAMCUP_DATA", str(folder))
    return folder


@pytest.fixture
def journal(data):
    """The same, in today's format."""
    with Store(data / FILE_NAME) as store:
        return store.path


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved.zip"


def select(journal, query):
    with closing(sqlite3.connect(journal)) as db:
        return db.execute(query).fetchall()


def contents(journal):
    tables = ("duels", "entries", "pictures", "documents", "hall_facts", "hall_scores")
    columns = {
        "duels": "id, game, players, outcome",
        "entries": "duel, place, entry",
        "documents": "name, body",
    }
    return {table: set(select(journal, f"SELECT {columns.get(table, '*')} FROM {table}")) for table in tables}


def change_bytes(journal, old, new):
    with closing(sqlite3.connect(journal)) as db:
        db.execute("VACUUM")  # So that no stale copy of the row is met first.
    before = journal.read_bytes()
    assert old in before
    journal.write_bytes(before.replace(old, new, 1))


def test_a_backup_made_during_play_restores_everything_and_nothing_newer(data, journal, saved):
    with Store(journal) as store:
        certificate = asyncio.run(TableCertificate.load(store))
        before = contents(journal)
        (data / "guns.toml").rename(data / "slamcup.toml")
        assert slamcup("backup", saved).exit_code == 0
        assert "Stop it" in str(slamcup("restore", saved).exception)
    assert "exists already" in str(slamcup("backup", saved).exception)
    (data / "slamcup.toml").rename(data / "guns.toml")
    journal.write_bytes(b"scrambled" * 999)
    assert "damaged" in str(slamcup("replay").exception)
    assert "nothing can be saved" in str(slamcup("backup", saved.with_name("other.zip")).exception)

    assert slamcup("restore", saved).exit_code == 0
    assert contents(journal) == before
    with Store(journal) as store:
        assert asyncio.run(TableCertificate.load(store)) == certificate
    assert [path.name for path in data.glob("*.toml")] == ["slamcup.toml"]
    (aside,) = data.glob("replaced-*")
    assert (aside / FILE_NAME).read_bytes() == b"scrambled" * 999
    assert (aside / "guns.toml").exists()


@pytest.mark.parametrize(
    ("folder", "old", "new", "named", "table"),
    [
        ("data", b'"kind":"given"', b'"kind":"gaven"', "The duel 2e9bdd096a1c1207", "duels"),
        ("data", b'"secret"', b'"secrel"', "The Keeper's key", "documents"),
        ("journal", b'"value":[90,7]', b'"value":[10,7]', "The duel ", "duels"),
        ("journal", b"WiJGKd3", b"WiJGKd\xff", "The Keeper's key", "documents"),
        ("journal", b"Zoey Kwill", b"Zoey Swill", "How to say Zoë Quill", "documents"),
        ("journal", b"JFIF", b"JFIG", "A picture of dice", "pictures"),
        (
            "journal",
            b'"name":"Ann","won":true',
            b'"name":"Ana","won":true',
            "1 of the hall's results",
            "hall_facts",
        ),
    ],
)
def test_one_changed_byte_is_named_and_the_rest_is_saved(
    request, data, tmp_path, saved, folder, old, new, named, table
):
    request.getfixturevalue(folder)
    journal = data / FILE_NAME
    copy_journal(journal, tmp_path / "before.db", "It")
    change_bytes(journal, old, new)
    damaged = journal.read_bytes()
    with zipfile.ZipFile(tmp_path / "unchecked.zip", "w") as archive:
        archive.writestr(FILE_NAME, damaged)

    told = [slamcup("backup", saved)]
    assert journal.read_bytes() == damaged
    told.append(slamcup("restore", tmp_path / "unchecked.zip"))
    assert [(it.exit_code, named in it.stderr) for it in told] == [(1, True)] * 2
    assert slamcup("restore", saved).exit_code == 0
    before, after = contents(tmp_path / "before.db"), contents(journal)
    assert (len(before[table] - after[table]), after[table] - before[table]) == (1, set())


def test_a_cursor_that_has_passed_a_lost_duel_still_meets_the_next(journal, saved):
    ((last,),) = select(journal, "SELECT max(number) FROM entries")
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute("UPDATE entries SET checksum = 0 WHERE number = ?", (last,))
    assert [slamcup(command, saved).exit_code for command in ("backup", "restore")] == [1, 0]
    saloon = Saloon()
    saloon.start()
    with Store(journal) as store:
        asyncio.run(store.journal.append("saloon", saloon.journal, {}))
        assert len(asyncio.run(store.journal.following(last))) == len(saloon.journal)


@pytest.mark.parametrize("seed", range(4))
def test_broken_pages_cost_only_what_they_held(journal, tmp_path, seed):
    before, spoilt, random = contents(journal), bytearray(journal.read_bytes()), Random(seed)
    ((root,),) = select(journal, "SELECT rootpage FROM sqlite_master WHERE name = 'entries'")
    leaves = [
        at
        for at in range(4096, len(spoilt), 4096)
        if spoilt[at] == 13 and b'"told"' in spoilt[at : at + 4096]
    ]
    if seed:
        at = random.choice([it for it in leaves if it > root * 4096])
        spoilt[at : at + 4096] = random.randbytes(4096)
    else:
        del spoilt[-5000:]
    journal.write_bytes(spoilt)
    assert copy_journal(journal, tmp_path / "sound.db", "It")
    after = contents(tmp_path / "sound.db")
    assert len(after["duels"]) >= 21
    assert all(after[table] <= before[table] for table in ("duels", "documents", "pictures"))
    assert copy_journal(tmp_path / "sound.db", tmp_path / "again.db", "It") == []


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("old", "new"),
    [(b"jpeg BLOB", b"jpek BLOB"), (b"TABLE duels", b"TAB\xffE duels"), (b"tableduels", b"tableduals")],
)
def test_a_changed_byte_in_the_files_own_definitions_loses_nothing(tmp_path, version, old, new):
    journal = old_data(tmp_path, version).data / FILE_NAME
    copy_journal(journal, tmp_path / "before.db", "It")
    change_bytes(journal, old, new)
    assert copy_journal(journal, tmp_path / "after.db", "It") == ["Some of the file's bookkeeping"]
    assert contents(tmp_path / "after.db") == contents(tmp_path / "before.db")
    with suppress(DamageError), Store(journal):
        pass


def test_a_damaged_zip_gives_up_its_sound_files(data, saved):
    with zipfile.ZipFile(saved, "w") as archive:
        for name in (FILE_NAME, "guns.toml"):
            archive.write(data / name, name)
    saved.write_bytes(saved.read_bytes().replace(b'name = "Old Betsy"', b'name = "Old Patsy"'))
    restored = slamcup("restore", saved)
    assert (restored.exit_code, restored.stderr.split()[-1]) == (1, "guns.toml")
    assert (len(select(data / FILE_NAME, "SELECT * FROM duels")), list(data.glob("*.toml"))) == (24, [])


def test_a_backup_that_was_cut_short_is_called_so_and_changes_nothing(data, saved):
    slamcup("backup", saved)
    before, whole = {path: path.read_bytes() for path in data.glob("*.*")}, saved.read_bytes()
    half = whole[: len(whole) // 2]
    for cut in (b"", whole[:3], half, whole[:-30], whole[:-1], half.ljust(len(whole), b"\0")):
        saved.write_bytes(cut)
        assert "is cut short" in str(slamcup("restore", saved).exception)
    assert {path: path.read_bytes() for path in data.glob("*.*")} == before


@pytest.mark.parametrize(
    ("journal_holds", "other", "says"),
    [
        (None, "notes.toml", "was not made by"),
        (b"", "guns.toml", "is empty"),
        (b"nonsense" * 200, "guns.toml", "nothing can be saved"),
        ("all", "../escape.toml", "was not made by"),
        ("all", "games/mine.py", "was not made by"),
        ("all", "mine.py", "was not made by"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_backup_changes_nothing(data, saved, journal_holds, other, says):
    before = {path: path.read_bytes() for path in data.glob("*.*")}
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr(other, "")
        if journal_holds is not None:
            archive.writestr(FILE_NAME, before[data / FILE_NAME] if journal_holds == "all" else journal_holds)
    assert says in str(slamcup("restore", saved).exception)
    assert {path: path.read_bytes() for path in data.glob("*.*")} == before


def test_a_backup_holds_no_code_and_none_is_made_of_an_emptied_journal(data, saved):
    (data / "games").mkdir()
    for name in ("games/mine.py", "games/mine.toml", "mine.py"):
        (data / name).touch()
    slamcup("backup", saved.parent)
    with zipfile.ZipFile(*saved.parent.glob("slamcup-*.zip")) as archive:
        assert archive.namelist() == [FILE_NAME, "guns.toml"]
    (data / FILE_NAME).write_bytes(b"")
    refused = slamcup("backup", saved.with_name("empty.zip")).exception
    assert (type(refused), "emptied" in str(refused)) == (DamageError, True)


def in_a_process(prefix, *commands):
    script = f"""
from hub.cli.app import build
for words in {[list(map(str, words)) for words in commands]}:
    build()(words, standalone_mode=False)"""
    return subprocess.run([*prefix, sys.executable, "-c", script], capture_output=True, text=True)


@linux_only
def test_a_read_only_folder_is_backed_up_and_replayed_with_what_its_log_holds(
    data, journal, tmp_path, saved, program
):
    with Store(journal) as store:
        asyncio.run(SAY_AS.put(store, "Ed", "Edward"))
        as_the_plug_was_pulled = {path: path.read_bytes() for path in data.glob("journal.db*")}
    for path, content in as_the_plug_was_pulled.items():
        if not path.name.endswith("-shm"):
            path.write_bytes(content)
    for path in (*data.rglob("*"), data):
        path.chmod(0o500)
    obeying = (
        [program("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"] if os.getuid() == 0 else []
    )
    try:
        ran = in_a_process(obeying, ["backup", saved], ["replay", "last"], ["restore", saved])
    finally:
        for path in (data, *data.rglob("*")):
            path.chmod(0o700)
    assert "replays to the same result" in ran.stdout
    assert "Cannot restore" in ran.stderr
    assert slamcup("restore", saved).exit_code == 0
    assert ("Ed", '"Edward"') in contents(journal)["documents"]


@linux_only
def test_a_full_disk_is_blamed_and_not_the_journal(journal, saved, program):
    ran = in_a_process([program("prlimit"), "--fsize=100000"], ["backup", saved])
    assert f"Cannot write {saved}" in ran.stderr.splitlines()[-1]
    assert sorted(path.name for path in saved.parent.iterdir()) == ["data", "hub"]


def test_a_running_table_backs_itself_up(data, journal):
    async def run():
        async with in_background(keep_backups(data, first_after_s=0)), asyncio.timeout(60):
            while not (made := list(data.glob("backups/*.zip"))):
                await asyncio.sleep(0.05)
        return made

    (made,) = asyncio.run(run())
    assert slamcup("restore", made).exit_code == 0
    assert made.exists()


def test_it_keeps_the_latest_two_and_two_earlier_days_and_damage_displaces_none(tmp_path):
    def kept_after(day, hour):
        add_backup(tmp_path, time.mktime((2030, 1, day, hour, 0, 0, 0, 0, -1)))
        return sorted(path.name[11:16] for path in (tmp_path / "backups").iterdir())

    with Store(tmp_path / FILE_NAME) as store:
        asyncio.run(SAY_AS.put(store, "Ed", "Edward"))
    kept = [kept_after(day, hour) for day in (1, 2, 5, 9) for hour in (18, 19, 20)][-1]
    assert kept == ["02-20", "05-20", "09-19", "09-20"]
    change_bytes(store.path, b"Edward", b"Edwart")
    with pytest.raises(HubError, match="How to say Ed"):
        kept_after(9, 21)
    assert len(list(tmp_path.glob("backups/*"))) == 4
