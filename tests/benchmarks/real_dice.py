"""How soon real dice are announced from each kind of tray and from a photograph, and what idling costs.

The referee, its pages, its reading process and a hub all share one core. The pictures are rendered, and come
as JPEG. A script stands in for the browser, at a page's fifteen frames a second.
"""

import argparse
import asyncio
import itertools
import os
import sys
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import httpx
import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.seat.daemon import Daemon, Hardware
from hub.server.dice_reader import open_dice_reader
from hub.settings import Settings
from hub.sim.camera import SimCamera
from hub.sim.clock import DriftingClock, true_time
from rules.background import unwatched
from rules.referee.commands import Abandon, Answer, Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.wire.in_process import InProcessBroker
from rules.wire.public import Player
from support.decks import noisy
from support.live import Subscriber
from support.table import showdown
from support.trays import TABLE, jpeg, pair
from vision.render import render

TRAY = replace(TABLE, size=(1280, 720), view_mm=220)
GARY_FIRST = {"first": "Gary", "slammed": ["Gary"], "false_starts": []}
IDLE_S = 5


def takes(*tosses, seed=0):
    """Two JPEGs of one scene, which differ only in their noise."""
    frame = render(TRAY, tosses, cover="bare", seed=seed).frame
    return [jpeg(noisy(frame, 2, take)) for take in range(2)]


class Webcam(SimCamera):
    def __init__(self, scene, decodes):
        super().__init__(scene, DriftingClock(0, 0), 30 if decodes else 15)
        self._takes, self._decodes = itertools.cycle((0, 1)), decodes

    def read(self):
        exposure = super().read()
        take = exposure.frame[next(self._takes)]
        frame = cv2.imdecode(np.frombuffer(take, np.uint8), cv2.IMREAD_COLOR) if self._decodes else take
        return replace(exposure, frame=frame)


class Bench:
    def __init__(self, referee, heard, count):
        self.referee, self.heard, self.rng = referee, heard, Random(1)
        self.empty = takes()
        self.rolling = [
            takes(*(replace(it, pose="moving") for it in pair(0, 0, x=x)), seed=-x) for x in (-90, -50)
        ]
        self.values = [[10 * self.rng.randrange(10), self.rng.randrange(10)] for _ in range(count)]
        self.throws = [takes(*pair(*values, x=self.rng.uniform(-30, 60))) for values in self.values]

    async def ask(self, **how):
        await self.referee.command(Start(game="draw", setup=showdown(), players=[Player(name="Gary", **how)]))
        await self.referee.command(Answer(ask=self.referee.state.duel.asks[0].id, value=GARY_FIRST))
        self.heard.heard.clear()
        return self.referee.state.duel.asks[0].id

    async def since(self, began, values):
        said = await self.heard.call("dice", "doubt")
        assert said.body["data"].get("values", values) == values
        return said.at - began

    async def time_tray(self, camera, **how):
        times = []
        for values, scene in zip(self.values, self.throws, strict=True):
            camera.show(self.empty, true_time())
            await self.ask(**how)
            rests = true_time() + 0.8 + self.rng.uniform(0, 0.1)
            for step in range(8):
                camera.show(self.rolling[step % 2], rests - (8 - step) / 30)
            camera.show(scene, rests)
            times.append(await self.since(rests, values))
        await self.referee.command(Abandon())
        return times

    async def time_photographs(self, keeper):
        times = []
        for values, scene in zip(self.values, self.throws, strict=True):
            frame = cv2.imdecode(np.frombuffer(scene[0], np.uint8), cv2.IMREAD_COLOR)[:, 160:1120]
            picture = jpeg(noisy(cv2.resize(frame, (4032, 3024)), 3, 0))
            ask, began = await self.ask(dice="typed"), true_time()
            (await keeper.post("keeper/photo", params={"ask": ask}, content=picture)).raise_for_status()
            times.append(await self.since(began, values))
        return times


async def browse(keeper, camera, referee):
    while True:
        frame = (await asyncio.to_thread(camera.read)).frame
        await keeper.post("keeper/tray?left=keyboard/a&right=keyboard/l", content=frame)
        idle_until = true_time() + 1
        while not referee.unread_throws and true_time() < idle_until:
            await asyncio.sleep(0.05)


async def share_of_a_core():
    def used():
        return sum(sum(it.cpu_times()[:2]) for it in (psutil.Process(), *psutil.Process().children()))

    await asyncio.sleep(1)
    before = used()
    await asyncio.sleep(IDLE_S)
    return (used() - before) / IDLE_S


def report(what, times, idle=None):
    p50, p95 = 1000 * np.percentile(times, (50, 95))
    print(f"{what:28}{p50:6.0f}{p95:6.0f}{'' if idle is None else f'{idle:8.1%}'}", flush=True)


async def measure(folder, count):
    broker, heard = InProcessBroker(), Subscriber()
    async with AsyncExitStack() as stack:
        enter, store = stack.enter_async_context, stack.enter_context(Store(folder / "journal.db"))
        await enter(heard.connect(broker))
        referee, reader = await enter(Referee("saloon", broker, store)), await enter(open_dice_reader())
        site = await enter(serve([referee], store, WebSettings(host="127.0.0.1", port=0), dice_reader=reader))
        keeper = await enter(
            httpx.AsyncClient(base_url=site.stage_url("saloon"), trust_env=False, timeout=60)
        )
        await keeper.get(site.keeper_url("saloon"))
        await reader.get_ready()
        bench, table_alone = Bench(referee, heard, count), await share_of_a_core()
        print(f"{f'ms, over {count} throws':28}   p50   p95    idle")

        camera = Webcam(bench.empty, decodes=True)
        seat = {"name": "tray", "camera": {"device": "usb:0", "view": "above"}}
        settings = Settings(hub="pi", seat=seat).model_copy(update={"broker": broker})
        async with Daemon(settings, Hardware(true_time, open_camera=lambda _: camera)):
            await heard.seat("pi/tray", reads_dice=True)
            times = await bench.time_tray(camera, tray="pi/tray")
            report("A hub's tray", times, await share_of_a_core() - table_alone)

        webcam = Webcam(bench.empty, decodes=False)
        async with unwatched(browse(keeper, webcam, referee)):
            times = await bench.time_tray(webcam, seat="keyboard/a", dice="typed")
            report("A browser's tray", times, await share_of_a_core() - table_alone)
        report("A 12-megapixel photograph", await bench.time_photographs(keeper))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=40)
    count = parser.parse_args().throws
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    with TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), count))


if __name__ == "__main__":
    main()
