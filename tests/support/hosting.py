"""`slamcup table` on loopback, and plain MQTT clients to try on it."""

import asyncio
import os
import re
import socket
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import paho.mqtt.client as mqtt

from hub.seat.pairing.file import OWN_FILE, Pairing
from hub.seat.pairing.follow import knock
from hub.server import table
from hub.settings import Settings
from rules.access import pairing
from rules.background import in_background
from rules.referee.commands import Start
from rules.web.site import Site
from rules.wire.connection import Connection
from rules.wire.message import decode
from rules.wire.pinning import any_certificate
from rules.wire.public import Player
from rules.wire.seats import TO_HUB
from support.table import ScriptedHub, showdown
from support.waiting import until, wait_until

LOOPBACK = "127.0.0.1"
ON_LOOPBACK = ("--host", LOOPBACK, "--port", 0, "--broker-port", 0)


def machine(folder):
    """Within it, we are the machine whose data folder this is."""
    return patch.dict(os.environ, SLAMCUP_DATA=str(folder))


@dataclass
class Hosted:
    site: Site
    code: str | None
    folder: Path

    @property
    def own(self):
        return Pairing.load(self.folder / OWN_FILE)

    @property
    def plain_port(self):
        return self.own.port - 1

    async def admits(self, username, password):
        await welcomed(self.own, username=username, password=password)

    async def plant(self, digits):
        """Opens a pairing code with these digits."""
        code = pairing.Code(digits=digits, table=self.own.table, made=pairing.uptime())
        await pairing.CODES.put(self.site.store, digits[:2], code)


async def welcomed(own, **login):
    """Waits until the broker has taken in a new login."""
    async with asyncio.timeout(30):
        while await knock(own.model_copy(update=login)) != "welcome":
            await asyncio.sleep(0.02)


@asynccontextmanager
async def hosted(folder, *tables, **settings):
    keys = {"tables": tables, "board": {"host": LOOPBACK, "port": 0}, "network": {"broker_port": 0}}
    ready = asyncio.get_running_loop().create_future()
    hosting = table.host_tables(Settings(**keys | settings), folder, lambda *it: ready.set_result(it))
    async with in_background(hosting) as task:
        await asyncio.wait([task, ready], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            task.result()
        site, _, code = ready.result()
        yield Hosted(site, code, folder)


async def duel(table, broker):
    """Gary outdraws Ed, on a scripted hub called pi that joins this broker."""
    referee = table.site.tables["saloon"].referee
    hub = ScriptedHub("pi", ["red", "blue"], referee.now, None)
    connection = Connection(
        broker,
        ["slamcup/v1/saloon/to/pi/+"],
        lambda topic, payload, _at: hub.receive(decode(TO_HUB, topic.rpartition("/")[2], payload)),
        status=("slamcup/v1/saloon/hub/pi/status", hub.boot),
    )
    hub.send = lambda message: connection.publish(f"slamcup/v1/saloon/hub/pi/{message.channel}", message)
    async with connection:
        seats = dict(zip(("Gary", "Ed"), hub.seats.values(), strict=True))
        players = [
            Player(name=name, seat=it.id, dice="rolled", follow_ups="rolled") for name, it in seats.items()
        ]
        await referee.command(Start(game="draw", setup=showdown(), players=players))
        await until(lambda: referee.state.duel.phase == "facedown")
        for seat in seats.values():
            await asyncio.sleep(0.05)
            seat.slam()
        await until(lambda: all(seat.order.due for seat in seats.values()))
        for seat in seats.values():
            seat.lift()
        await until(lambda: referee.state.duel.outcome)
        outcome = referee.state.duel.outcome
        await referee.command(Start(game="draw", setup=showdown(), players=players))
        return outcome


def code_in(line):
    return re.search(r"\d{4}-\d{4}", line)[0]


class Client(mqtt.Client):
    """Listens to all that it may. It does not reconnect."""

    def __init__(self, username, password):
        super().__init__(mqtt.CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        self.heard, self.admitted = [], None
        self.username_pw_set(username, password)
        self.on_message = lambda _client, _data, it: self.heard.append((it.topic, it.payload.decode()))
        self.on_subscribe = lambda *_: setattr(self, "admitted", True)
        self.on_connect = self._connected
        self.on_socket_open = lambda _client, _data, it: it.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )

    def _connected(self, _client, _data, _flags, reason, _properties):
        if reason.is_failure:
            self.admitted = False
        else:
            self.subscribe("#", qos=1)

    def say(self, topic, payload):
        self.publish(topic, payload, qos=1).wait_for_publish(10)


@contextmanager
def client(port, username=None, password=None, tls=False):
    """It blocks, but Mosquitto answers without our loop."""
    it = Client(username, password)
    if tls:
        it.tls_set_context(any_certificate())
    it.connect(LOOPBACK, port)
    it.loop_start()
    try:
        wait_until(lambda: it.admitted is not None)
        yield it
    finally:
        it.disconnect()
        it.loop_stop()
