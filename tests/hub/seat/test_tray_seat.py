"""A hub's tray: the real daemon, tray and referee, with mock pins and rendered frames."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from random import Random

import pytest

from hub.seat.daemon import Daemon
from hub.settings import SeatSettings, Settings
from hub.sim.camera import SimCamera
from hub.sim.clock import true_time
from hub.sim.rig import SimRig
from rules.errors import RulesError
from rules.referee.commands import Answer, Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.in_process import InProcessBroker
from rules.wire.public import Player
from support.live import LiveTable, Subscriber
from support.table import showdown
from support.trays import pair, table
from vision.cameras import CameraSettings


def tray(half=None, **more):
    return CameraSettings(device="usb:0", view="above", half=half, **more)


@asynccontextmanager
async def hub_with_tray(folder, seats_of):
    broker, heard, rig = InProcessBroker(), Subscriber(), SimRig(["red", "blue"], Random(0), cameras=False)
    camera = SimCamera(table(*pair(10, 1, x=-55, y=-45)), rig.clock, 30)
    settings = Settings(hub="pi", broker=None, seat=seats_of(*rig.seats)).model_copy(
        update={"broker": broker}
    )
    with Store(folder / "journal.db") as store:
        async with (
            heard.connect(broker),
            Referee("saloon", broker, store) as referee,
            Daemon(settings, replace(rig.hardware, open_camera=lambda _: camera)),
        ):
            await heard.seat("pi/red")
            live = LiveTable(referee, store, heard, {"pi/red": rig, "pi/blue": rig}, Random(0))
            yield live, lambda *tosses: camera.show(table(*pair(10, 1, x=-55, y=-45), *tosses), true_time())


async def draw(live, *players):
    await live.referee.command(Start(game="draw", setup=showdown(), players=players, window_s=0.3))
    for seat in live.rigs:
        live.hand(seat).rattle()
    await live.subscriber.call("armed")
    live.cupfuls = dict.fromkeys(live.rigs)
    live.draw({"pi/red": 0, "pi/blue": 0.03})
    return (await live.subscriber.call("drawn")).body["data"]


async def shown_by(live, who):
    said = await live.subscriber.find(lambda it: it.announces("dice") and it.body["data"]["who"] == who)
    return said.body["data"]


def test_two_cups_share_one_tray(tmp_path):
    def halves(red, blue):
        return [
            red.model_copy(update={"camera": tray("left")}),
            blue.model_copy(update={"camera": tray("right")}),
        ]

    async def duel():
        async with hub_with_tray(tmp_path, halves) as (live, lay):
            await live.subscriber.seat("pi/red", reads_dice=True, tray=True)
            with pytest.raises(RulesError, match="needs no lessons"):
                await live.referee.request("pi/red", "teach", {"lesson": "d8"})
            drawn = await draw(live, Player(name="Gary", seat="pi/red"), Player(name="Ed", seat="pi/blue"))
            lay(*pair(70, 5, x=-55, y=20), *pair(90, 2, x=55))
            shown = [await shown_by(live, who) for who in ("Gary", "Ed")]
            await live.subscriber.call("over")
            lay(*pair(70, 5, x=-55, y=20), pair(90, 2, x=55)[0], pair(90, 7, x=65)[1])
            assert (await live.subscriber.call("changed")).body["data"]["who"] == "Ed"
            assert live.referee.state.duel.answers[2].value == [90, 2]
            return drawn["first"], shown, await live.referee.request("pi/blue", "aim", {})

    first, shown, aimed = asyncio.run(duel())
    assert (first, [it["values"] for it in shown]) == ("Gary", [[70, 5], [90, 2]])
    assert all(it["picture"] and it["source"] == "camera" for it in shown)
    assert aimed["checks"][0]["measured"].endswith("of 6 read for sure")


def test_a_tray_with_no_cup_reads_for_another_seat_and_learns_which_d10_is_the_tens(tmp_path):
    def plain_d10s(tens, units, y):
        return [replace(toss, kind="d10") for toss in pair(tens, units, y=y)]

    async def duel(live, lay, *tosses):
        live.subscriber.heard.clear()
        gary = Player(name="Gary", seat="pi/red", tray="pi/tray")
        await draw(live, gary, Player(name="Ed", seat="pi/blue", dice="rolled"))
        live.hand("pi/red").lift()
        live.hand("pi/blue").lift()
        lay(*tosses)

    async def duels():
        async with hub_with_tray(
            tmp_path, lambda *cups: [*cups, SeatSettings(name="tray", camera=tray())]
        ) as at:
            live = at[0]
            await duel(*at, *plain_d10s(9, 5, y=10))
            await live.subscriber.call("doubt")
            asking = next(it for it in live.referee.state.duel.asks if it.by == "confirming")
            await live.referee.command(Answer(ask=asking.id, value=[50, 9]))
            await duel(*at, *plain_d10s(2, 8, y=50))
            return len(asking.pictured), await shown_by(live, "Gary")

    pictured, shown = asyncio.run(duels())
    assert (pictured, shown["values"], shown["source"]) == (2, [80, 2], "camera")


@pytest.mark.parametrize(
    "other", [tray(), tray("left"), tray("right", fps=15), CameraSettings(device="usb:0")]
)
def test_a_shared_camera_must_be_halved(other):
    with pytest.raises(ValueError, match='half = "left"'):
        Settings(
            seat=[SeatSettings(name="red", camera=tray("left")), SeatSettings(name="blue", camera=other)]
        )
