"""The referee on a real broker and a real journal."""

import asyncio
import base64
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import pytest

from rules.errors import RulesError
from rules.referee.commands import Roll, Start
from rules.referee.entries import Told
from rules.referee.journal import Journal
from rules.referee.service import Referee
from rules.wire.client import Connection
from rules.wire.message import decode
from rules.wire.public import Announcement, Player
from rules.wire.seats import TO_HUB, Request, Response
from rules.wire.topics import Topics
from support.table import ScriptedHub, showdown

TOPICS = Topics("saloon")
PLAYERS = [Player(name="Gary", seat="pi/red"), Player(name="Ed", seat="pi/blue")]


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


async def join(stack, broker):
    def receive(topic, payload, _):
        message = decode(TO_HUB, topic.rpartition("/")[2], payload)
        if isinstance(message, Request):
            hub.send(Response(id=message.id, result={"dice_set": {"after": message.args["dice_set"]}}))
        hub.receive(message)

    def send(message):
        connection.publish(TOPICS.from_hub("pi", message.channel), message)

    hub = ScriptedHub("pi", ["red", "blue"], time.monotonic, send)
    status = TOPICS.from_hub("pi", "status"), hub.boot
    connection = Connection(broker, [TOPICS.to_hub("pi", "+")], receive, status=status)
    await stack.enter_async_context(connection)
    return hub.seats.values()


@pytest.fixture
def at_the_table(mosquitto, tmp_path):
    def play(script):
        async def run():
            async with AsyncExitStack() as stack:
                journal = stack.enter_context(Journal(tmp_path / "journal.db"))
                referee = await stack.enter_async_context(Referee("saloon", mosquitto.broker, journal))
                await script(referee, journal, *await join(stack, mosquitto.broker))

        asyncio.run(run())

    return play


async def draw(referee, gary, ed):
    await referee.command(Start(game="draw", setup=showdown(), players=PLAYERS))
    await until(lambda: referee.state.duel.phase == "facedown")
    await asyncio.sleep(0.05)
    gary.slam()
    await until(lambda: referee.state.duel.phase == "window")
    ed.slam()
    await until(lambda: gary.order.due and ed.order.due)


def test_every_announcement_is_on_disk_before_it_is_made(at_the_table, tmp_path):
    stored = []

    def look(message):
        if isinstance(message, Announcement):
            with closing(sqlite3.connect(tmp_path / "journal.db")) as other:
                rows = other.execute("SELECT 1 FROM entries WHERE instr(entry, ?)", [f'"{message.id}"'])
                stored.append(bool(rows.fetchall()))

    async def script(referee, journal, gary, ed):
        referee.listen(look)
        await draw(referee, gary, ed)
        gary.lift(90, 7)
        ed.lift(90, 1)
        await until(lambda: referee.state.duel.outcome)
        (past,) = await journal.duels("saloon")
        assert past.outcome["text"] == referee.state.duel.outcome.text
        assert stored == [True] * sum(isinstance(it, Told) for it in await journal.entries(past.id))

    at_the_table(script)


def test_the_duel_goes_on_after_the_broker_and_then_the_referee_restart(at_the_table, mosquitto):
    async def before(referee, _, gary, ed):
        await draw(referee, gary, ed)
        mosquitto.kill()
        await until(lambda: not referee.seats.seats[0].online)
        mosquitto.start()
        await until(lambda: referee.seats.seats[0].online)
        gary.lift(90, 7)
        await until(lambda: len(referee.state.duel.asks) == 1)

    async def after(referee, *_):
        assert referee.state.duel.answers[1].value == [90, 7]
        await referee.command(Roll(ask=referee.state.duel.asks[0].id))
        assert referee.state.duel.answers[2].source == "referee"

    at_the_table(before)
    at_the_table(after)


def test_a_set_of_dice_goes_to_the_seat_unopened_and_a_new_one_is_kept(at_the_table):
    async def script(referee, journal, gary, ed):
        await journal.put("dice", "Gary", {"any": ["shape"]})
        await until(lambda: referee.seats.seats)
        await referee.request(gary.id, "teach", {}, dice_set="Gary")
        await draw(referee, gary, ed)
        assert (gary.order.dice_set, ed.order.dice_set) == ({"after": {"any": ["shape"]}}, None)
        with pytest.raises(RulesError, match="not connected"):
            await referee.request("nowhere/red", "aim", {})

    at_the_table(script)


def test_a_second_referee_for_one_table_is_turned_away(at_the_table, mosquitto, tmp_path):
    async def script(referee, journal, gary, ed):
        with Journal(tmp_path / "elsewhere" / "journal.db") as other:
            for books in (journal, other):
                with pytest.raises(RulesError, match="the table saloon"):
                    await Referee("saloon", mosquitto.broker, books).__aenter__()
        await draw(referee, gary, ed)
        heard = []
        async with Connection(mosquitto.broker, [TOPICS.public("status")], lambda *it: heard.append(it[1])):
            await until(lambda: heard and b'"ruling":true' in heard[-1])

    at_the_table(script)


def test_of_referees_that_start_together_exactly_one_rules(mosquitto, tmp_path):
    async def run():
        async with AsyncExitStack() as stack:
            journals = [stack.enter_context(Journal(tmp_path / f"{n}.db")) for n in range(4)]
            starts = [stack.enter_async_context(Referee("saloon", mosquitto.broker, it)) for it in journals]
            return await asyncio.gather(*starts, return_exceptions=True)

    assert sorted(type(it).__name__ for it in asyncio.run(run())) == ["Referee"] + ["RulesError"] * 3


def test_a_full_disk_stops_the_table_and_nothing_is_said_or_lost_until_there_is_room(at_the_table):
    async def script(referee, journal, gary, ed):
        await draw(referee, gary, ed)
        said = []
        referee.listen(lambda it: isinstance(it, Announcement) and said.append(it.text))
        await journal._sql("PRAGMA max_page_count = 1")  # SQLite then fails just as it does on a full disk.
        gary.lift(90, 7, picture=base64.b64encode(b"\xff\xd8\xff" + bytes(50_000)).decode())
        await until(lambda: referee.state.fault)
        with pytest.raises(RulesError, match="disk is full"):
            await referee.command(Roll(ask=ed.ask))
        assert (said, len(gary.hub.acked)) == ([], 2)
        await journal._sql("PRAGMA max_page_count = 100000")
        await until(lambda: said)
        assert (said, referee.state.fault) == (["Gary shows 97."], None)

    at_the_table(script)
