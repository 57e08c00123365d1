"""A hub with two decks at 30 frames a second: what watching costs, and how soon still dice are read.

The real daemon runs in a process of its own, which is what is measured. This process stands in for the
referee, through Mosquitto, and moves the cups. Each frame differs from the last by sensor noise.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import shutil
import sys
import threading
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import psutil

from hub.seat.daemon import Daemon, Hardware
from hub.settings import Settings
from hub.sim.camera import SimCamera
from hub.sim.clock import DriftingClock, true_time
from rules.games.asks import PERCENTILE
from rules.wire.seats import Order, Probe
from rules.wire.topics import Topics

sys.path.insert(0, str(Path(__file__).parents[1]))

SEATS = ("red", "blue")
THROWS = 4
TOPICS = Topics("saloon")


def film(size, noise):
    """Each scene as a few JPEGs that differ only in their noise."""
    from support.decks import RED, RIG, WHITE, noisy
    from vision.render import Toss, render

    def takes(*shots):
        return [cv2.imencode(".jpg", noisy(shot.frame, noise, i))[1] for i, shot in enumerate(shots)]

    def pair(face, pose="flat"):
        return [Toss("d100", 10 * face, RED, pose), Toss("d10", 9 - face, WHITE, pose)]

    rig = replace(RIG, size=size, noise=0)
    return {
        "bare": takes(*[render(rig, cover="bare")] * 2),
        "busy": takes(*(render(rig, cover="hand", cup_at=(20 * i, 0), hover_mm=150) for i in range(2))),
        "rolling": takes(*(render(rig, pair(i, "moving"), seed=50 + i) for i in range(3))),
    } | {i: takes(*[render(rig, pair(i), seed=i)] * 2) for i in range(THROWS)}


class Reel(SimCamera):
    """Its scenes are several takes each, which it copies or decodes as a driver would."""

    _count = 0

    def read(self):
        exposure = super().read()
        self._count += 1
        take = exposure.frame[self._count % len(exposure.frame)]
        return replace(
            exposure, frame=take.copy() if take.ndim == 3 else cv2.imdecode(take, cv2.IMREAD_COLOR)
        )


def run_hub(broker, scenes, mjpeg, moves):
    if not mjpeg:
        scenes = {
            name: [cv2.imdecode(take, cv2.IMREAD_COLOR) for take in takes] for name, takes in scenes.items()
        }
    cameras = {seat: Reel(scenes["bare"], DriftingClock(0, 0), 30) for seat in SEATS}

    def move():
        for seat, scene, at in iter(moves.get, None):
            cameras[seat].show(scenes[scene], at)

    async def serve():
        seats = [{"name": seat, "camera": {"device": seat}, "trust_standard_dice": True} for seat in SEATS]
        settings = Settings(hub="pi", broker=broker, seat=seats)
        async with Daemon(settings, Hardware(true_time, open_camera=lambda camera: cameras[camera.device])):
            await asyncio.Event().wait()

    threading.Thread(target=move, daemon=True).start()
    asyncio.run(serve())


class Keeper:
    def __init__(self, subscriber, connection, moves):
        self._hear, self._connection, self._moves = subscriber, connection, moves
        self._serial, self._rng = itertools.count(1), Random(0)

    async def probe(self):
        while True:
            self._connection.publish(TOPICS.to_hub("pi", "probe"), Probe(sent=true_time(), referee="bench"))
            await asyncio.sleep(0.25)

    async def arm(self, scene="bare"):
        serial = next(self._serial)
        for seat in SEATS:
            self._moves.put((seat, "bare", true_time()))
        await asyncio.sleep(0.15)
        self._hear.heard.clear()
        for seat in SEATS:
            order = Order(
                referee="bench", serial=serial, seat=seat, ask=f"a{serial}", race=True, dice=PERCENTILE
            )
            self._connection.publish(TOPICS.to_hub("pi", "order"), order)
            await self._hear.seat(f"pi/{seat}", serial=serial, ready=True)
            self._moves.put((seat, scene, true_time()))
        self._hear.heard.clear()

    async def throw(self, number):
        """Seconds from each cup's dice coming to rest to the news that they have settled."""
        await self.arm()
        rests = [true_time() + 0.25 + self._rng.uniform(0, 1 / 30) for _ in SEATS]
        for seat, rest in zip(SEATS, rests, strict=True):
            self._moves.put((seat, "rolling", rest - 0.2))
            self._moves.put((seat, number % THROWS, rest))
        heard = [await self._hear.seat(f"pi/{seat}", dice="settled") for seat in SEATS]
        return [each.at - rest for each, rest in zip(heard, rests, strict=True)]


async def share_of_a_core(hub, seconds):
    await asyncio.sleep(0.5)
    hub.cpu_percent()
    await asyncio.sleep(seconds)
    return hub.cpu_percent()


async def measure(broker, hub, moves, film_bytes, options):
    from support.live import Subscriber

    subscriber = Subscriber()
    async with subscriber.connect(broker) as connection:
        keeper = Keeper(subscriber, connection, moves)
        probing = asyncio.create_task(keeper.probe())
        await subscriber.seat("pi/red")
        delays = 1000 * np.array([await keeper.throw(number) for number in range(options.throws)])
        figures = ", ".join(
            f"{name} {np.percentile(delays, at):.0f}" for name, at in (("p50", 50), ("max", 100))
        )
        print(f"stillness to reading, {delays.size} throws: {figures} ms")
        print(f"CPU, cups down: {await share_of_a_core(hub, options.seconds):.1f}% of a core")
        for scene, name in (("bare", "bare decks"), ("busy", "hands waving over both")):
            await keeper.arm(scene)
            print(f"CPU, {name}: {await share_of_a_core(hub, options.seconds):.1f}% of a core")
        held = hub.memory_info().rss - film_bytes
        print(f"memory: {held / 1e6:.0f} MB, besides {film_bytes / 1e6:.0f} MB of rendered frames")
        probing.cancel()


def main():
    from support.broker import Mosquitto

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--size", type=int, nargs=2, default=(640, 480))
    parser.add_argument("--noise", type=float, default=5, help="in grey levels")
    parser.add_argument("--mjpeg", action="store_true", help="decode every frame, as for a USB camera")
    options = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
    with TemporaryDirectory() as folder, Mosquitto(program, Path(folder)) as mosquitto:
        moves, scenes = spawn.Queue(), film(tuple(options.size), options.noise)
        hub = spawn.Process(
            target=run_hub, args=(mosquitto.broker, scenes, options.mjpeg, moves), daemon=True
        )
        takes = [take for takes in scenes.values() for take in takes]
        film_bytes = sum(take.size if options.mjpeg else 3 * np.prod(options.size) for take in takes)
        hub.start()
        try:
            asyncio.run(measure(mosquitto.broker, psutil.Process(hub.pid), moves, film_bytes, options))
        finally:
            hub.terminate()


if __name__ == "__main__":
    main()
