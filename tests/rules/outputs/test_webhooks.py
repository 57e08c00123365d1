"""A real journal, written by a table on a simulated clock, is delivered to a real server on loopback."""

import asyncio
import base64
import hashlib
import json
import logging
import threading
from contextlib import asynccontextmanager

import pytest

from rules.errors import RulesError
from rules.outputs.webhooks import discord
from rules.outputs.webhooks.courier import DeliveryTiming
from rules.outputs.webhooks.events import WebhookEvent
from rules.outputs.webhooks.service import open_webhooks
from rules.outputs.webhooks.settings import Webhook
from rules.referee.commands import Answer, Correct, Start, Undo
from rules.store.checksums import with_checksum
from rules.store.store import Store
from rules.wire.public import Player
from support.table import Saloon
from support.waiting import until
from support.webhooks import SECRET, Receiver

QUICK = DeliveryTiming(gather_s=0, first_retry_s=0.005, longest_retry_s=0.02)


def jpeg(words):
    return b"\xff\xd8\xff" + words.encode()


def pictured(words):
    return {"picture": base64.b64encode(jpeg(words)).decode()}


class Evening(Saloon):
    """What is played reaches the store when it is saved."""

    def __init__(self, folder, name="saloon"):
        super().__init__()
        self.store, self.name, self._saved = Store(folder / "journal.db"), name, 0

    async def save(self):
        fresh, self._saved = self.journal[self._saved :], len(self.journal)
        await self.store.journal.append(self.name, fresh, self.pictures)

    async def roll(self, *values, game="roll", name="Gary", **setup):
        setup = {"name": name} | (setup or {"dice": "1d20"})
        roll = self.command(
            Start(game=game, setup=setup, players=[Player(name=name, dice="typed", owns=(10, 20))])
        )
        view = next(it for it in self.rolls + self.hidden_rolls if it.id == roll)
        self.command(Answer(ask=view.asks[0].id, value=list(values)))
        await self.save()
        return roll

    @asynccontextmanager
    async def telling(self, *receivers, timing=QUICK, **keys):
        hooks = [Webhook(url=receiver.url, **keys) for receiver in receivers]
        async with open_webhooks(self.store, [self.name], hooks, timing) as webhooks:
            yield webhooks


@pytest.fixture
def evening(tmp_path):
    with (evening := Evening(tmp_path)).store:
        yield evening


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def rolled(*values):
    return [f"Gary rolls {value} on 1d20." for value in values]


def trouble(webhooks):
    return next(iter(webhooks.couriers.values())).trouble


@pytest.mark.parametrize("fault", ["down", "slow", 301, 400, 404, 429, 500])
def test_every_result_arrives_once_and_in_order_after_an_outage_and_a_restart(evening, fault, caplog):
    caplog.set_level(logging.DEBUG)
    mended = threading.Event()

    def answer(_post):
        if fault == "slow" and not mended.is_set():
            return mended.wait() and 504
        return None if mended.is_set() else fault

    async def play(receiver):
        await evening.roll(20)
        timing = DeliveryTiming(0, 0.001, 0.002, answer_s=0.05 if fault == "slow" else 30)
        async with evening.telling(receiver, timing=timing) as webhooks:
            for value in (1, 2, 3):
                await evening.roll(value)
            await until(lambda: trouble(webhooks) and (isinstance(fault, str) or len(receiver.tried) > 10))
            assert SECRET not in trouble(webhooks)
        mended.set()
        if fault == "down":
            receiver.listen()
        for value in (4, 5):
            async with evening.telling(receiver):
                await evening.roll(value)
                await until(lambda value=value: len(receiver.posts) >= value)

    with Receiver(listening=fault != "down") as receiver:
        receiver.answer = answer
        asyncio.run(play(receiver))
    assert receiver.texts == rolled(1, 2, 3, 4, 5)
    assert "Webhook 1: Its server" in caplog.text
    assert SECRET not in caplog.text
    assert str(receiver.server_port) not in caplog.text


@pytest.mark.parametrize("status", [400, 500])
def test_a_message_that_is_never_accepted_does_not_block_the_rest(evening, receiver, status):
    async def play():
        async with evening.telling(receiver) as webhooks:
            for value in (1, 13, 3):
                await evening.roll(value)
            await until(lambda: len(receiver.posts) == 3)
            assert [it.left_out for it in webhooks.couriers.values()] == [1]

    receiver.answer = lambda post: status if "13" in post.text else None
    asyncio.run(play())
    assert [post.body["kind"] for post in receiver.posts] == ["result", "refused", "result"]
    assert receiver.texts[::2] == rolled(1, 3)


def test_corrections_follow_their_results_and_hidden_rolls_are_never_told(evening, receiver):
    async def play():
        async with evening.telling(receiver):
            await evening.roll(7, game="hidden-roll")
            roll = await evening.roll(4)
            evening.command(Correct(duel=roll, key="throw", value=[14]))
            evening.command(Undo(duel=roll))
            evening.command(Answer(ask=evening.rolls[-1].asks[0].id, value=[9]))
            failed = await evening.roll(60, 1, label="Ride", skill=55, luck=50)
            evening.command(Correct(duel=failed, key="afterwards", value={"choice": "regular"}))
            await evening.save()
            await until(lambda: len(receiver.posts) == 6)

    asyncio.run(play())
    first, corrected, undone, afresh, failure, lucky = (post.body for post in receiver.posts)
    assert (first["kind"], first["data"]["total"], first["table"]) == ("result", 4, "saloon")
    assert (corrected["text"], corrected["replaces"]) == (f"Correction: {rolled(14)[0]}", first["id"])
    assert (undone["text"], undone["replaces"]) == (f"Taken back: {rolled(14)[0]}", corrected["id"])
    assert (afresh["text"], afresh["replaces"]) == (*rolled(9), None)
    assert (lucky["kind"], lucky["replaces"], lucky["data"]["luck_spent"]) == ("result", failure["id"], 6)


def test_discord_gets_a_summary_with_the_dice_and_no_die_before_it_is_lifted(evening, receiver):
    async def play(chatty):
        async with evening.telling(receiver, format="discord") as webhooks:
            await webhooks.add(Webhook(url=chatty.url, format="discord", tell="everything"))
            await evening.roll(7, game="hidden-roll", name="Spy")
            gary, ed = evening.start(each={"follow_ups": "rolled"})
            evening.wait()
            evening.outdraw(gary, ed)
            for seat, dice in ((gary, (90, 7)), (ed, (90, 8))):
                await evening.save()
                await until(lambda: any("draws first" in text for text in chatty.texts))
                assert not any("98" in text for text in chatty.texts)
                seat.lift(*dice, **pictured(seat.id))
                evening.wait()
            await evening.save()
            await until(
                lambda: receiver.posts and chatty.texts[-1].startswith("**") | ("\n**" in chatty.texts[-1])
            )
            return gary, ed

    with Receiver() as chatty:
        seats = asyncio.run(play(chatty))
    (post,) = receiver.posts
    lines = post.text.splitlines()
    assert lines[:2] == [f"**{evening.duel.outcome.text}**", "Draw! at the saloon table: Gary and Ed."]
    assert "Gary drew first; the slams were 50." in lines[2]
    assert list(post.files.values()) == [jpeg(seat.id) for seat in seats]
    assert [it["id"] for it in post.body["attachments"]] == [0, 1]
    assert (post.body["allowed_mentions"], post.path.endswith("?wait=true")) == ({"parse": []}, True)
    told = "\n".join(chatty.texts)
    assert ("Ed shows 98." in told, "Spy" in told) == (True, False)
    assert len(chatty.posts) < len(evening.said) / 2


def test_pictures_that_are_too_large_are_left_off(evening, receiver):
    async def play():
        async with evening.telling(receiver, format="discord"):
            seat = evening.seats[0]
            setup = {"name": "Gary", "dice": "1d20"}
            evening.command(
                Start(game="roll", setup=setup, players=[Player(name="Gary", seat=seat.id, owns=(20,))])
            )
            seat.lift(12, **pictured("large"))
            evening.wait()
            await evening.save()
            await until(lambda: receiver.posts)

    receiver.answer = lambda post: 413 if post.files else None
    asyncio.run(play())
    assert [len(post.files) for post in receiver.tried] == [1, 0]
    assert rolled(12)[0] in receiver.texts[0]


def test_discords_pauses_are_kept_and_a_deleted_webhook_is_left_alone(evening, receiver):
    answers = [
        (429, {}, {"retry_after": 0.15}),
        (429, {"retry-after": "0.15"}, None),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "0.15"}, None),
        (404, {}, {"code": 10015}),
    ]

    async def play():
        async with evening.telling(receiver, format="discord") as webhooks:
            await evening.roll(1)
            await evening.roll(2)
            await until(lambda: "no such webhook" in (trouble(webhooks) or ""))
            await asyncio.sleep(10 * QUICK.longest_retry_s)
            assert len(receiver.tried) == 4
            await next(iter(webhooks.couriers.values())).test()
            await until(lambda: len(receiver.posts) == 3)

    receiver.answer = lambda _post: answers.pop(0) if answers else None
    asyncio.run(play())
    times = [post.at for post in receiver.tried]
    assert all(times[n + 1] - times[n] >= 0.15 for n in range(3))
    assert rolled(2)[0] in receiver.texts[-1]


def test_two_processes_on_one_data_folder_deliver_each_result_once(evening, receiver, tmp_path):
    async def play(parlour):
        async with evening.telling() as ours, parlour.telling() as theirs:
            await ours.add(webhook := Webhook(url=receiver.url))
            with pytest.raises(RulesError, match="here already"):
                await theirs.add(webhook)
            await until(lambda: theirs.couriers)
            for value in (1, 2, 3):
                await evening.roll(value)
                await parlour.roll(10 + value)
            await until(lambda: len(receiver.posts) >= 6)
            await theirs.remove(webhook.id)
            await until(lambda: not ours.couriers)
            await evening.roll(20)
            await ours.add(webhook)
            await evening.roll(4)
            await until(lambda: len(receiver.posts) >= 7)

    with (parlour := Evening(tmp_path, "parlour")).store:
        asyncio.run(play(parlour))
    assert sorted(receiver.texts) == sorted(rolled(1, 2, 3, 4, 11, 12, 13))


def test_a_webhook_stored_as_version_1_goes_on_where_it_stopped(evening, receiver):
    def as_version_1(transaction, number):
        key = hashlib.sha256(receiver.url.encode()).hexdigest()[:16]
        for collection, body in (
            ("webhooks", {"url": receiver.url, "format": "json", "tell": "results"}),
            ("webhooks delivered", {"saloon": number, "parlour": 0}),
        ):
            row = with_checksum(collection, key, 1, json.dumps(body))
            transaction.sql.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row)

    async def play():
        await evening.roll(1)
        number = await evening.store.journal.last_number()
        await evening.roll(2)
        await evening.store.transact(lambda transaction: as_version_1(transaction, number))
        async with evening.telling():
            await until(lambda: receiver.posts)

    asyncio.run(play())
    assert receiver.texts == rolled(2)


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("*Doc* _Holliday_", r"\*Doc\* \_Holliday\_"),
        ("@everyone <@1>", r"\@everyone \<\@1>"),
        ("# Big\n> ||Ed||", r"\# Big > \|\|Ed\|\|"),
        ("1. [a](https://b) :gun:", r"1\. \[a](https\://b) \:gun:"),
    ],
)
def test_a_name_stays_text_in_discord(name, sent):
    assert discord.payload([WebhookEvent(id="a", kind="shot", text=name)])["content"] == sent


def test_no_message_passes_discords_length():
    long = WebhookEvent(id="a", kind="result", text="*🎲" * 900, details=["_" * 3000], final=True)
    lines = [WebhookEvent(id="b", kind="shot", text="🎲" * 300)] * 7
    sent = [discord.payload(message)["content"] for message in discord.in_messages([*lines, long])]
    assert [text.count("\n") + 1 for text in sent] == [3, 3, 1, 2]
    assert max(len(text.encode("utf-16-le")) for text in sent) <= 4000
