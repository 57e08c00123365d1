"""How soon real dice are announced from each kind of tray and from a photograph, and what idling costs.

The referee, its pages, its reading process and a hub all share one core. The pictures are rendered. A script
stands in for the browser, at a page's fifteen frames a second. The first photograph is the table's first
picture. Nothing here can write HEIC, so give such a file of percentile dice with --photograph.
"""

import argparse
import asyncio
import io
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
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.seat.daemon import Daemon, Hardware
from hub.server.dice_reader import START_AFTER_S, open_dice_reader
from hub.settings import Settings
from hub.sim.camera import SimCamera
from hub.sim.clock import DriftingClock, true_time
from rules.background import unwatched, wait_at_most
from rules.referee.commands import Abandon, Answer, Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.wire.in_process import InProcessBroker
from rules.wire.public import Player, State
from support.decks import noisy
from support.live import Subscriber
from support.table import showdown
from support.trays import TABLE, jpeg, pair
from vision.render import render

TRAY = replace(TABLE, size=(1280, 720), view_mm=220)
GARY_FIRST = {"first": "Gary", "slammed": ["Gary"], "false_starts": []}
IDLE_S = 3
SCENES = 4  # Rendering is slow, so the throws take turns.


def takes(*tosses, seed=0):
    """Two JPEGs of one scene, which differ only in their noise."""
    frame = render(TRAY, tosses, cover="bare", seed=seed).frame
    return [jpeg(noisy(frame, 2, take)) for take in range(2)]


def photograph(scene, kind, **options):
    """Twelve megapixels, with about as much grain as a phone leaves."""
    frame = cv2.resize(
        cv2.imdecode(np.frombuffer(scene[0], np.uint8), cv2.IMREAD_COLOR)[:, 160:1120], (4032, 3024)
    )
    grain = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 32, frame.shape[:2], np.uint8), (0, 0), 1)
    frame = cv2.addWeighted(frame, 1, cv2.merge([grain] * 3), 1, -16)
    Image.fromarray(frame[..., ::-1]).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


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
        values = [[10 * self.rng.randrange(10), self.rng.randrange(10)] for _ in range(SCENES)]
        scenes = [(it, takes(*pair(*it, x=self.rng.uniform(-30, 60)))) for it in values]
        self.throws = list(itertools.islice(itertools.cycle(scenes), count))

    async def ask(self, **how):
        await self.referee.command(Start(game="draw", setup=showdown(), players=[Player(name="Gary", **how)]))
        await self.referee.command(Answer(ask=self.referee.state.duel.asks[0].id, value=GARY_FIRST))
        self.heard.heard.clear()
        return self.referee.state.duel.asks[0].id

    async def since(self, began, values):
        said = await self.heard.call("dice")
        assert values in (None, said.body["data"]["values"])
        return said.at - began

    async def time_tray(self, camera, **how):
        times = []
        for values, scene in self.throws:
            camera.show(self.empty, true_time())
            await self.ask(**how)
            rests = true_time() + 0.6 + self.rng.uniform(0, 0.1)
            for step in range(8):
                camera.show(self.rolling[step % 2], rests - (8 - step) / 30)
            camera.show(scene, rests)
            times.append(await self.since(rests, values))
        await self.referee.command(Abandon())
        return times

    async def time_photographs(self, keeper, file, values):
        times = []
        for _ in self.throws:
            # One file cannot answer two throws, so each gets an ending that every format skips.
            picture = file + b"\0\0\0\x10free" + self.rng.randbytes(8)
            ask, began = await self.ask(dice="typed"), true_time()
            (await keeper.post("keeper/photo", params={"ask": ask}, content=picture)).raise_for_status()
            times.append(await self.since(began, values))
        return times


async def browse(keeper, camera, referee):
    news = asyncio.Event()
    referee.listen(lambda it: isinstance(it, State) and news.set())
    while True:
        news.clear()
        frame = (await asyncio.to_thread(camera.read)).frame
        await keeper.post("keeper/tray?left=keyboard/a&right=keyboard/l", content=frame)
        if not referee.unread_throws:
            await wait_at_most(1, news)


async def share_of_a_core():
    def used():
        return sum(sum(it.cpu_times()[:2]) for it in (psutil.Process(), *psutil.Process().children()))

    await asyncio.sleep(0.5)
    before = used()
    await asyncio.sleep(IDLE_S)
    return (used() - before) / IDLE_S


def report(what, times, idle=None):
    figures = "".join(f"{1000 * it:6.0f}" for it in (times[0], *np.percentile(times, (50, 95))))
    print(f"{what:28}{figures}{'' if idle is None else f'{idle:8.1%}'}", flush=True)


async def measure(folder, count, files):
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
        bench = await asyncio.to_thread(Bench, referee, heard, count)
        values, scene = bench.throws[0]
        await asyncio.sleep(START_AFTER_S)
        print(f"{f'ms, over {count} throws':28} first   p50   p95    idle")
        for kind, options in (("JPEG", {"quality": 92}), ("AVIF", {"speed": 10})):
            file = await asyncio.to_thread(photograph, scene, kind, **options)
            report(f"A 12-megapixel {kind}", await bench.time_photographs(keeper, file, values))
        for path in files:
            report(path.name, await bench.time_photographs(keeper, path.read_bytes(), None))
        table_alone = await share_of_a_core()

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=12)
    parser.add_argument("--photograph", type=Path, action="append", default=[])
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    with TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), options.throws, options.photograph))


if __name__ == "__main__":
    main()
