"""Floods, garbage and bugs are refused or contained, and the other tables play on."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.games.draw import GAME
from rules.games.game import Event
from rules.referee.commands import Abandon, Again, Correct, Start
from rules.referee.service import Referee
from rules.referee.settings import USUAL_LIMITS, RefereeLimits
from rules.referee.transport import HUB_MESSAGES_PER_S, TOO_FAST
from rules.store.store import Store
from rules.validation import validate
from rules.wire.connection import Connection
from rules.wire.message import MAX_NESTING, BadMessageError, decode
from rules.wire.seats import FROM_HUB
from rules.wire.topics import Topics
from support.crowd import HASTY, START, Crowd
from support.table import Saloon, fighter, showdown
from support.waiting import until


class Raw:
    qos, retained = 1, False

    def __init__(self, payload):
        self.model_dump_json = lambda: payload


@asynccontextmanager
async def two_tables(broker, folder, limits=USUAL_LIMITS):
    """Yields their referees, and a way to speak for a hub of the first."""
    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store(folder / "journal.db"))
        await stack.enter_async_context(Crowd([([90, 1], b"")], HASTY).gather(broker, ["loud", "quiet"]))
        loud, quiet = [
            await stack.enter_async_context(Referee(it, broker, store, limits=limits))
            for it in ("loud", "quiet")
        ]
        mouth = await stack.enter_async_context(Connection(broker, [], print))
        await until(lambda: len(loud.seats.seats) == 2)
        yield (
            loud,
            quiet,
            lambda channel, payload: mouth.publish(Topics("loud").from_hub("west", channel), Raw(payload)),
        )


async def play(referee):
    await referee.command(START)
    await until(lambda: referee.state.duel.outcome)


def faults(referee):
    return {seat.id: seat.faults for seat in referee.seats.seats}


def test_a_flood_is_shown_as_that_seats_fault_and_the_next_table_plays_on(mosquitto, tmp_path):
    limits = RefereeLimits(refusal_shown_s=0.3)

    async def run():
        async with two_tables(mosquitto.broker, tmp_path, limits) as (loud, quiet, send):
            playing = asyncio.create_task(play(quiet))
            while not (playing.done() and faults(loud)["west/cup"]):
                for _ in range(HUB_MESSAGES_PER_S):
                    send("response", '{"id": "nobody-asked"}')
                await asyncio.sleep(0.1)  # Any faster, and a busy machine falls ever further behind.
            await playing
            assert faults(loud) == {"west/cup": (TOO_FAST,), "east/cup": ()}
            await until(lambda: not faults(loud)["west/cup"])
            await play(loud)

    asyncio.run(run())


KEYS = sorted({name for kind in FROM_HUB for name in kind.model_fields})
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["cup", "", "\udc00", "switch"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=3,
)
sound = {"boot": "b", "seq": 1, "seat": "cup", "ask": "a", "id": "i", "clock": 1, "seats": [], "online": True}
payloads = st.binary(max_size=20) | st.dictionaries(st.sampled_from(KEYS), values, max_size=3).map(
    lambda changes: json.dumps(sound | changes)
)
channels = st.sampled_from([*(kind.channel for kind in FROM_HUB), "order", "", "é"])


def test_no_malformed_message_raises_or_spoils_the_next_duel(mosquitto, tmp_path, caplog):
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        loud, _, send = runner.run(stack.enter_async_context(two_tables(mosquitto.broker, tmp_path)))

        @settings(max_examples=150)
        @given(channels, payloads)
        def feed(channel, payload):
            send(channel, payload)
            runner.run(asyncio.sleep(0.001))
            assert [it.message for it in caplog.records if it.levelname == "ERROR"] == []

        try:
            feed()
            runner.run(until(lambda: "was dropped" in "".join(faults(loud).get("west/cup", ()))))
            runner.run(play(loud))
        finally:
            runner.run(stack.aclose())
    assert "ERROR" not in caplog.text


@pytest.mark.parametrize(
    ("seen", "complaint"),
    [("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1), "nest at most"), ('{"a": [NaN]}', "finite")],
)
def test_what_the_journal_could_not_read_back_is_refused(seen, complaint):
    with pytest.raises(BadMessageError, match=complaint):
        decode(FROM_HUB, "reveal", json.dumps(sound)[:-1] + f', "seen": {seen}}}')


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"setup": showdown(fighter("Gary\ud83e"), fighter("Ed"))}, "half of a character"),
        ({"players": [{"name": "\ud83e"}]}, "Players 1, Name"),
        ({"setup": {"notes": "x" * 70_000}}, "at most 64000 bytes"),
    ],
)
def test_a_start_that_the_journal_could_not_hold_is_refused(changes, complaint):
    with pytest.raises(RulesError, match=complaint):
        validate(Start, {"game": "draw", "setup": showdown()} | changes, "The duel")


def test_a_clock_at_the_end_of_time_breaks_nothing():
    saloon = Saloon({"pi": ["red", "blue"]})
    gary, _ = saloon.seats
    gary.hub.clock = lambda: min(1e10, 1e10 - 101 + saloon.now)
    saloon.wait(0.3)
    saloon.start()
    gary.slam()
    saloon.wait(0.2)
    assert saloon.duel.verdict.first == "Gary"


def test_a_duel_that_never_ends_is_called_off():
    saloon = Saloon(limits=RefereeLimits(entries=60))
    saloon.start()
    while saloon.duel:
        saloon.command(Again(ask=saloon.duel.asks[0].id))
    assert "lines in the journal" in saloon.heard("abandoned")[0].text
    assert len(saloon.journal) < 75


def test_a_result_stands_however_often_it_has_been_corrected():
    saloon = Saloon(limits=RefereeLimits(entries=60))
    saloon.outdraw(*saloon.start())
    for seat in saloon.seats:
        seat.lift(90, 1)
    saloon.wait()
    correction = Correct(key=saloon.duel.answers[1].key, value=[90, 2])
    while len(saloon.journal) < 60:
        saloon.command(correction)
    with pytest.raises(RulesError, match="result stands"):
        saloon.command(correction)
    assert saloon.duel.outcome


def test_a_bug_in_a_game_calls_off_that_duel_alone(mosquitto, tmp_path, monkeypatch, caplog):
    async def run():
        async with two_tables(mosquitto.broker, tmp_path) as (loud, _, _):
            said = []
            loud.listen(said.append)
            with monkeypatch.context() as broken:
                broken.setattr(GAME, "scene", lambda _: 1 / 0)
                await loud.command(START)
            assert loud.state.duel is None
            assert any("lost the thread" in getattr(it, "text", "") for it in said)
            await play(loud)

    asyncio.run(run())
    assert caplog.text.count("ZeroDivisionError") == 1


def test_an_event_that_is_not_json_calls_off_its_duel_and_is_no_fault_of_the_disk(tmp_path, monkeypatch):
    def play(_):
        yield Event("odd", "Something odd.", {"what": object()})

    async def run(store):
        async with Referee("saloon", None, store) as referee:
            with monkeypatch.context() as broken:
                broken.setattr(GAME, "play", play)
                await referee.command(Start(game="draw", setup=showdown()))
            assert (referee.state.duel, referee.state.fault) == (None, None)
            await referee.command(Start(game="draw", setup=showdown()))
            await referee.command(Abandon())
        assert len(await store.journal.duels("saloon")) == 2

    with Store(tmp_path / "journal.db") as store:
        asyncio.run(run(store))
