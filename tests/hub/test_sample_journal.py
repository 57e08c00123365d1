"""Every release must read whole, replay and play on from the data folders that earlier ones wrote."""

import asyncio
import hashlib

import httpx
import pytest

from hub.seat.pairing.file import OWN_FILE, PAIRED_FILE, Pairing
from rules.announcer.service import SAY_AS
from rules.campaign.characters import ROSTER
from rules.campaign.guns import GUNS, stock_guns
from rules.convention.overview import overview
from rules.referee.commands import Answer
from rules.store.audit import discrepancy
from rules.store.dice_sets import DICE_SETS
from rules.store.documents import DECLARED, declare_all
from rules.store.entries import Given
from rules.store.record import DuelRecord
from rules.store.store import FILE_NAME, Store
from support.hosting import client, hosted
from support.stored import old_data
from vision.sets import DiceSet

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


@pytest.fixture(params=[1, 2])
def old(request, tmp_path):
    return old_data(tmp_path, request.param)


@pytest.fixture
def store(old):
    with Store(old.data / FILE_NAME) as store:
        yield store


def test_every_duel_replays_to_what_was_announced(store):
    duels = asyncio.run(store.journal.duels())
    assert ({duel.game for duel in duels}, len(duels)) == (GAMES, 24)
    kinds, mended = set(), set()
    for duel in duels:
        entries = asyncio.run(store.journal.entries(duel.id))
        assert discrepancy(DuelRecord(duel.id, entries), entries) is None, duel
        kinds |= (its_kinds := {entry.kind for entry in entries})
        if "undone" in its_kinds and any(
            isinstance(it, Given) and it.answer.source == "corrected" for it in entries
        ):
            mended.add(duel.game)
    assert (kinds >= ENTRIES, mended) == (True, GAMES)


def test_its_picture_and_every_document_open(store):
    async def read():
        entries = [it.entry for it in await store.journal.following(0, limit=-1)]
        (picture,) = {it.answer.picture for it in entries if isinstance(it, Given)} - {None}
        assert hashlib.sha256(await store.journal.picture(picture)).hexdigest().startswith(picture)
        assert DiceSet.load(await DICE_SETS.get(store, "Gary")).taught
        assert await SAY_AS.all(store) == {"Gary": "Garry", "Zoë Quill": "Zoey Kwill"}
        assert await ROSTER.names(store) == ["marshal ada thorne", "zoë quill", "slow joe"]
        assert stock_guns(store.folder)["Old Betsy"].damage == "1d8+1"
        assert (await GUNS.get(store, ".44 army")).malfunction == 100
        stored = await store.read(
            lambda it: it.sql.execute("SELECT collection, name FROM documents").fetchall()
        )
        assert len(stored) == 18
        declare_all("rules")
        for collection, name in stored:
            assert await DECLARED[collection].get(store, name) is not None

    asyncio.run(read())


def test_a_table_goes_on_with_its_duel_its_hall_its_keeper_and_its_hub(old, program):
    program("mosquitto")
    own, paired = Pairing.load(old.data / OWN_FILE), Pairing.load(old.hub / PAIRED_FILE)

    async def play_on():
        async with (
            hosted(old.data, "saloon", "corral") as table,
            httpx.AsyncClient(base_url=table.site.url, trust_env=False, follow_redirects=True) as device,
        ):
            hall = (await overview(table.site.hall, {})).model_dump(mode="json")
            assert [(it["name"], it["wins"]) for it in hall["leaders"]] == [
                ("Ann", 1),
                ("Gary", 1),
                ("Rob", 0),
                ("Ed", 0),
            ]
            (corral,) = (it for it in hall["tables"] if it["table"] == "corral")
            assert [it["name"] for it in corral["playing"] + corral["queue"]] == ["Cat", "Dan", "Jo", "Ivy"]
            assert [it["name"] for it in hall["rounds"][1][0]["sides"] if it] == ["Eve"]

            await device.get(old.seat["link"])
            assert (await device.get("/t/saloon/cup/seat")).json()["seat"] == "west/red"
            await device.get(old.keeper["link"])
            kit = (await device.get("/t/saloon/keeper/kit")).json()
            (kid,) = (it for it in kit["ready_made"] if it["name"] == "The Sagebrush Kid")
            assert (kid["hp"], kid["gun_states"][".44 Army"]["loaded"]) == (8, 3)

            referee = table.site.tables["saloon"].referee
            assert referee.state.duel.answers[1].value == [90, 7]
            await referee.command(Answer(ask=referee.state.duel.asks[0].id, value=[90, 1]))
            assert referee.state.duel.outcome

            for login in (own, paired):
                with client(table.own.port, login.username, login.password, tls=True) as hub:
                    assert hub.admitted

    asyncio.run(play_on())
