"""The referee on a real broker and a real journal."""

import asyncio
import base64
import getpass
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

from rules.errors import RulesError
from rules.referee.commands import Answer, Roll, Start
from rules.referee.service import Referee
from rules.referee.settings import RefereeLimits
from rules.store.dice_sets import DICE_SETS
from rules.store.entries import Told
from rules.store.store import Store
from rules.wire.connection import Connection
from rules.wire.public import Announcement, Player
from rules.wire.seats import Request, Response
from rules.wire.topics import Topics
from support.broker import Mosquitto
from support.proxy import Proxy
from support.table import connected_hub, showdown
from support.waiting import until

TOPICS = Topics("saloon")
PLAYERS = [Player(name="Gary", seat="pi/red"), Player(name="Ed", seat="pi/blue")]


def obey(hub, message):
    if isinstance(message, Request):
        result = {"dice_set": {"after": message.args["dice_set"]}, "mismatch": "Teach the d10."}
        hub.send(Response(id=message.id, result=result))
    hub.receive(message)


@pytest.fixture
def at_the_table(mosquitto, tmp_path):
    def play(script):
        async def run():
            async with AsyncExitStack() as stack:
                store = stack.enter_context(Store(tmp_path / "journal.db"))
                # The hub comes first, so the referee has only its retained status to find it by.
                hub = await stack.enter_async_context(
                    connected_hub(mosquitto.broker, "saloon", "pi", ["red", "blue"], obey)
                )
                referee = await stack.enter_async_context(Referee("saloon", mosquitto.broker, store))
                await script(referee, store, *hub.seats.values())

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

    async def script(referee, store, gary, ed):
        referee.listen(look)
        await draw(referee, gary, ed)
        gary.lift(90, 7)
        ed.lift(90, 1)
        await until(lambda: referee.state.duel.outcome)
        (past,) = await store.journal.duels("saloon")
        assert past.outcome["text"] == referee.state.duel.outcome.text
        assert stored == [True] * sum(isinstance(it, Told) for it in await store.journal.entries(past.id))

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
    async def script(referee, store, gary, ed):
        await DICE_SETS.put(store, "Gary", {"any": ["shape"]})
        await until(lambda: referee.seats.seats)
        await referee.request(gary.id, "teach", {}, dice_set="Gary")
        await draw(referee, gary, ed)
        assert (gary.order.dice_set, ed.order.dice_set) == ({"after": {"any": ["shape"]}}, None)
        with pytest.raises(RulesError, match="not connected"):
            await referee.request("nowhere/red", "aim", {})

    at_the_table(script)


def test_a_confirmed_die_that_breaks_its_table_is_announced(at_the_table):
    async def script(referee, _, gary, ed):
        await draw(referee, gary, ed)
        gary.lift(90, 7, doubted=[1], seen="throw")
        await until(lambda: referee.state.duel.asks[0].guess)
        said = []
        referee.listen(lambda it: isinstance(it, Announcement) and said.append((it.kind, it.text)))
        await referee.command(Answer(ask=gary.ask, value=[90, 3]))
        await until(lambda: ("mismatch", "Gary's dice: Teach the d10.") in said)

    at_the_table(script)


def test_a_login_that_may_not_write_the_table_is_told_so(program, tmp_path):
    async def run():
        with Store(tmp_path / "journal.db") as store:
            await Referee("saloon", mosquitto.broker, store, limits=RefereeLimits(claim_s=0.2)).__aenter__()

    mosquitto = Mosquitto(program("mosquitto"), tmp_path)
    (tmp_path / "rights").write_text("topic read #\n")
    with (tmp_path / "mosquitto.conf").open("a") as config:
        config.write(f"user {getpass.getuser()}\nacl_file {tmp_path / 'rights'}\n")
    with mosquitto, pytest.raises(RulesError, match="does not let this login rule the table saloon"):
        asyncio.run(run())


def test_a_second_referee_for_one_table_is_turned_away(at_the_table, mosquitto, tmp_path):
    async def script(referee, store, gary, ed):
        heard = []
        async with Connection(mosquitto.broker, [TOPICS.public("status")], lambda *it: heard.append(it[1])):
            with Store(tmp_path / "elsewhere" / "journal.db") as other:
                for each in (store, other):
                    with pytest.raises(RulesError, match="the table saloon"):
                        await Referee("saloon", mosquitto.broker, each).__aenter__()
            await draw(referee, gary, ed)
            await until(lambda: heard and b'"ruling":true' in heard[-1])
        assert not any(b'"online":false' in status for status in heard)

    at_the_table(script)


def test_a_referee_that_was_cut_off_finds_its_table_taken_and_stands_down(mosquitto, tmp_path):
    limits = RefereeLimits(challenge_s=0.3)

    async def run():
        async with AsyncExitStack() as stack:
            old, new = (stack.enter_context(Store(tmp_path / f"{n}.db")) for n in range(2))
            proxy = await stack.enter_async_context(Proxy(mosquitto.broker))
            first = await stack.enter_async_context(Referee("saloon", proxy.broker, old, limits=limits))
            proxy.stall(60)
            second = await stack.enter_async_context(Referee("saloon", mosquitto.broker, new, limits=limits))
            proxy.stall(0)
            proxy.cut()
            await until(lambda: first.state.fault)
            with pytest.raises(RulesError, match="Another referee"):
                await first.command(Start(game="draw", setup=showdown()))
            await second.command(Start(game="draw", setup=showdown()))

    asyncio.run(run())


def test_of_referees_that_start_together_exactly_one_rules(mosquitto, tmp_path):
    async def run():
        async with AsyncExitStack() as stack:
            stores = [stack.enter_context(Store(tmp_path / f"{n}.db")) for n in range(4)]
            starts = [stack.enter_async_context(Referee("saloon", mosquitto.broker, it)) for it in stores]
            return await asyncio.gather(*starts, return_exceptions=True)

    assert sorted(type(it).__name__ for it in asyncio.run(run())) == ["Referee"] + ["RulesError"] * 3


def test_a_full_disk_stops_the_table_and_nothing_is_said_or_lost_until_there_is_room(at_the_table):
    async def script(referee, store, gary, ed):
        await draw(referee, gary, ed)
        said = []
        referee.listen(lambda it: isinstance(it, Announcement) and said.append(it.text))
        await store.read(lambda it: it.sql.execute("PRAGMA max_page_count = 1").fetchall())  # As a full disk.
        gary.lift(90, 7, picture=base64.b64encode(b"\xff\xd8\xff" + bytes(50_000)).decode())
        await until(lambda: referee.state.fault)
        with pytest.raises(RulesError, match="disk is full"):
            await referee.command(Roll(ask=ed.ask))
        assert (said, len(gary.hub.acked)) == ([], 2)
        await store.read(lambda it: it.sql.execute("PRAGMA max_page_count = 100000").fetchall())
        await until(lambda: said)
        assert (said, referee.state.fault) == (["Gary shows 97."], None)

    at_the_table(script)
