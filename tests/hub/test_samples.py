"""Documents and duels as 0.2.0 stores them. Never make a sample again: a new version gets one of its own."""

import asyncio
import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from hub.tools.backup import restore
from rules.access.admissions import Admissions
from rules.access.sessions import Link
from rules.store.audit import discrepancy
from rules.store.documents import DECLARED, declare_all
from rules.store.entries import Entry, Revealed
from rules.store.record import DuelRecord
from rules.store.store import FILE_NAME, Store
from support.hosting import machine
from support.stored import old_data

TESTS = Path(__file__).parents[1]


def sample(name):
    return json.loads((TESTS / name).read_text(encoding="utf-8"))


def loose_documents():
    """The collection, version and body of every sample that is kept outside a journal."""
    walk_up = sample("rules/convention/samples/walk-up-3.json")
    rows = [
        *sample("hub/samples/documents-0.2.0.json"),
        *sample("rules/campaign/documents.json"),
        *sample("rules/web/access/let-in-1.json")["documents"],
    ]
    return [
        *((it["collection"], it["version"], it["body"]) for it in rows),
        ("certificate", 1, sample("hub/samples/certificate-1.json")),
        ("rolls", 1, sample("rules/referee/rolls-1.json")["memory"]),
        ("walk-up", walk_up["queue"].pop("version"), walk_up["queue"]),
        ("walk-up names", walk_up["holder"].pop("version"), walk_up["holder"]),
    ]


@pytest.fixture(scope="module", autouse=True)
def _declared():
    declare_all("rules")


def test_the_newest_version_of_every_collection_has_a_sample_that_opens(tmp_path):
    with Store(old_data(tmp_path).data / FILE_NAME) as store:
        query = "SELECT collection, version FROM documents"
        sampled = set(asyncio.run(store.read(lambda it: it.sql.execute(query).fetchall())))
    for collection, version, body in loose_documents():
        DECLARED[collection].format.parse(body, version, collection)
        sampled.add((collection, version))
    newest = {(name, it.format.version) for name, it in DECLARED.items() if not name.startswith("test ")}
    assert newest - sampled == set()


def test_a_pairing_code_a_photograph_and_a_webhook_open_whole():
    opened = {
        it["collection"]: DECLARED[it["collection"]].format.parse(it["body"], it["version"], "The sample")
        for it in sample("hub/samples/documents-0.2.0.json")
    }
    code = opened["pairing codes"]
    assert (code.digits, code.made, code.guesses, len(code.keys)) == ("47123456", 7312.5, 1, 1)
    assert opened["photographs"].key == "r1.f1.shot1.attack"
    assert opened["webhooks"].url == "https://example.org/duels"
    assert opened["webhooks delivered"] == {"saloon": 12}


def duel(game):
    return TypeAdapter(list[Entry]).validate_python(sample("hub/samples/duels-rules-2.json")[game])


@pytest.mark.parametrize("game", ["draw", "coffins", "solo"])
def test_a_duel_by_the_second_version_of_its_rules_replays_to_what_was_announced(game):
    entries = duel(game)
    assert (entries[0].game, entries[0].setup["rules_version"]) == (game, 2)
    assert discrepancy(DuelRecord("sample", entries), entries) is None


def test_a_doubt_in_a_tray_keeps_the_dice_to_tap_and_what_they_teach():
    entries = duel("draw")
    assert [player.tray for player in entries[0].players] == ["west/tray", None]
    doubted = next(it for it in entries if isinstance(it, Revealed))
    assert [die.worth for die in doubted.pictured] == [(90, None), (None, 7)]
    assert [(it.value, it.keys) for it in doubted.teaches] == [(90, {"tens_colour": [45, 62, 40]})]


def test_a_whole_backup_restores_and_its_list_of_what_was_revoked_still_holds(tmp_path):
    """Gary's typed throw was undone, and then photographed. A phone's session was ended after the backup."""
    beside = sample("hub/samples/backup-0.2.0.json")
    (tmp_path / "revoked.log").write_text(beside["revoked.log"], encoding="utf-8")
    with machine(tmp_path):
        assert restore(TESTS / "hub/samples/backup-0.2.0.zip").lost == []

    async def read(store):
        records = {}
        for past in await store.journal.duels(kinds="all"):
            entries = await store.journal.entries(past.id)
            records[past.game] = record = DuelRecord(past.id, entries)
            assert discrepancy(record, entries) is None
        assert len(records) == 2
        assert "taken_back" in [it.kind for it in await store.journal.entries(records["draw"].id)]
        assert records["draw"].standing[-1].value == [70, 5]
        held = [it for it in DECLARED.values() if await it.all(store)]
        assert {"roster", "encounters", "photographs", "certificate", "logins"} <= {it.name for it in held}
        await (admissions := Admissions(store, clock=lambda: 0)).start()
        found = [admissions.find(beside[device]) for device in ("keeper", "token", "ended_phone")]
        assert [it and it.role for it in found] == ["keeper", "token", None]
        assert not admissions.opens(Link(role="player", table="saloon"), beside["ended_link"])

    with Store(tmp_path / FILE_NAME) as store:
        asyncio.run(read(store))
