"""Plays duel after duel on real processes and sockets, while one thing after another goes wrong."""

import asyncio
import json
import signal
import subprocess
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass
from random import Random

from hub.server.backups import copy_journal
from rules.referee.patience import LONGER
from rules.store.store import FILE_NAME, Store
from rules.wire.connection import Connection, now
from rules.wire.public import Announcement, State
from rules.wire.seats import Pulse
from rules.wire.topics import Topics
from support import actors
from support.inquest import Evidence
from support.proxy import Proxy

KINDS = ("kill hub", "kill referee", "stop referee", "kill broker", "cut", "stall", "half-open", "repeat")
PLAY = ("armed", "first", "dead_heat", "dice")  # Calls that only a hub's news can bring about.
GIVE_UP_S = 40


@dataclass(frozen=True)
class Recovery:
    """Seconds from the end of a fault until both hubs answer the referee again, and until the next play."""

    kind: str
    linked: float
    played: float


class Actor:
    def __init__(self, name, folder, proxy, arguments):
        self.proxy, self._arguments = proxy, arguments
        self.output, self.errors = folder / f"{name}.out", folder / f"{name}.err"

    def start(self):
        with self.output.open("a") as output, self.errors.open("a") as errors:
            command = [sys.executable, "-P", actors.__file__, *map(str, self._arguments())]
            self._process = subprocess.Popen(command, stdout=output, stderr=errors)

    async def stop(self, seconds):
        self._process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        self._process.kill()
        self._process.wait()


class Witness:
    """A subscriber that no fault but the broker's own can reach."""

    def __init__(self):
        self.heard = []
        self.after_stops = []  # What the referee said on waking, until play went on.
        self.duel = None
        self._echoed = dict.fromkeys(actors.HUBS.values(), 0.0)
        self._played = 0.0
        self._news = asyncio.Event()

    def connect(self, broker):
        topics = Topics(actors.TABLE)
        heard = [topics.public("announce"), topics.public("state"), topics.from_hub("+", "pulse")]
        return Connection(broker, heard, self._hear)

    def _hear(self, topic, payload, received):
        if topic.endswith("announce"):
            self.heard.append(Announcement.model_validate_json(payload))
            if self.heard[-1].kind in PLAY:
                self._played = received
        elif topic.endswith("state"):
            self.duel = State.model_validate_json(payload).duel
        elif probe := Pulse.model_validate_json(payload).probe:
            self._echoed[topic.split("/")[-2]] = probe
        self._news.set()

    async def until(self, holds):
        async with asyncio.timeout(GIVE_UP_S):
            while not holds():
                self._news.clear()
                await self._news.wait()
        return now()

    async def recovery(self, kind):
        """Every process here reads one monotonic clock, so a probe's stamp says when it was sent."""
        since = now()
        linked = await self.until(lambda: min(self._echoed.values()) > since)
        return Recovery(kind, linked - since, await self.until(lambda: self._played > linked) - since)


async def _stop_referee(referee, witness):
    """For longer than its patience, while dice are due at a table with no Keeper."""
    await witness.until(lambda: witness.duel and witness.duel.phase == "asking" and not witness.duel.keeper)
    await referee.stop(LONGER * actors.PATIENCE_S + 0.3)
    before = len(witness.heard)
    recovery = await witness.recovery("stop referee")
    witness.after_stops += witness.heard[before:]
    return recovery


async def _inflict(kind, cast, mosquitto, rng, longest):
    """Returns when the process is started again, or when nothing hinders a connection."""
    hubs, seconds = [cast[hub] for hub in actors.HUBS.values()], rng.uniform(0.1, longest)
    proxy = rng.choice([*cast.values()]).proxy
    victims = {"kill hub": rng.choice(hubs), "kill referee": cast["referee"], "kill broker": mosquitto}
    if kind in victims:
        victims[kind].kill()
        await asyncio.sleep(seconds / 3)
        victims[kind].start()
    elif kind in ("stall", "repeat"):
        getattr(proxy, kind)(seconds)
        await asyncio.sleep(seconds)
    elif kind == "cut":
        proxy.cut()
    else:
        proxy.half_open()


async def fault_run(mosquitto, folder, faults, seed, longest=3.0):
    """Deals the kinds of fault in shuffled rounds. Returns the evidence, and each recovery."""
    rng, witness, cast, recoveries = Random(seed), Witness(), {}, []
    kinds = [kind for _ in range(0, faults, len(KINDS)) for kind in rng.sample(KINDS, len(KINDS))]

    def arguments(name, url):
        if name == "referee":
            return lambda: ("referee", url, folder)
        return lambda: ("hub", url, name, rng.getrandbits(32))

    async with AsyncExitStack() as stack:
        await stack.enter_async_context(witness.connect(mosquitto.broker))
        for name in ("referee", *actors.HUBS.values()):
            proxy = await stack.enter_async_context(Proxy(mosquitto.broker, seed=seed))
            cast[name] = Actor(name, folder, proxy, arguments(name, proxy.broker.url))
            cast[name].start()
            stack.callback(cast[name].kill)
        await witness.recovery("start")
        for kind in kinds[:faults]:
            await asyncio.sleep(rng.uniform(0, longest / 3))
            if kind == "stop referee":
                recoveries.append(await _stop_referee(cast["referee"], witness))
                continue
            await _inflict(kind, cast, mosquitto, rng, longest)
            recoveries.append(await witness.recovery(kind))
        await witness.until(lambda: {"dice", "over"} <= {said.kind for said in witness.heard})
    return await _gather_evidence(folder, witness, cast), recoveries


async def _gather_evidence(folder, witness, cast):
    with Store(folder / FILE_NAME) as store:
        assert copy_journal(store.path, folder / "checked.db", "The journal") == []
        duels = await store.journal.duels(limit=-1)
        entries = {duel.id: await store.journal.entries(duel.id) for duel in duels}
    return Evidence(
        heard=witness.heard,
        after_stops=witness.after_stops,
        entries=entries,
        outcomes={duel.id: duel.outcome for duel in duels},
        truth={
            hub: [*map(json.loads, cast[hub].output.read_text().splitlines())] for hub in actors.HUBS.values()
        },
        errors="".join(actor.errors.read_text() for actor in cast.values()),
    )
