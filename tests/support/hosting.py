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
from hub.server import table
from hub.settings import Settings
from rules.background import in_background
from rules.web.site import Site
from support.waiting import wait_until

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
def client(port, username=None, password=None):
    """It blocks, but Mosquitto answers without our loop."""
    it = Client(username, password)
    it.connect(LOOPBACK, port)
    it.loop_start()
    try:
        wait_until(lambda: it.admitted is not None)
        yield it
    finally:
        it.disconnect()
        it.loop_stop()
