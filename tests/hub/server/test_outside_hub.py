"""A bridge for Bluetooth dice, with a button. It is written from docs/mqtt.md, and uses none of our code."""

import asyncio
import hashlib
import itertools
import json
import socket
import ssl
import time

import paho.mqtt.client as mqtt
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from hub.seat.pairing.pair import pair
from rules.background import in_background
from rules.referee.commands import Start
from support.hosting import LOOPBACK, hosted, machine
from support.table import showdown
from support.waiting import until


class DiceBridge:
    """`dice` gives what each seat's dice show, by their role."""

    def __init__(self, pairing_file, dice):
        self.login, self.dice = json.loads(pairing_file.read_text()), dice
        self.orders = {seat: {} for seat in dice}
        self.slams, self.revealed, self.unacknowledged = {}, set(), {}
        self.seq = itertools.count()

    async def run(self):
        login, loop = self.login, asyncio.get_running_loop()
        self.client = client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        client.username_pw_set(login["username"], login["password"])
        client.tls_set(cert_reqs=ssl.CERT_NONE)
        client.on_socket_open = self.check_broker
        client.on_connect = lambda *_: client.subscribe(f"slamcup/v1/{login['table']}/to/{login['hub']}/+", 1)
        client.on_message = lambda _client, _data, it: loop.call_soon_threadsafe(self.hear, it)
        client.connect(login["host"], login["port"])
        client.loop_start()
        try:
            while True:
                self.pulse()
                for channel, event in self.unacknowledged.values():
                    self.send(channel, event)
                await asyncio.sleep(0.2)
        finally:
            client.disconnect()
            client.loop_stop()

    def check_broker(self, _client, _data, link):
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        key = x509.load_der_x509_certificate(link.getpeercert(True)).public_key()
        found = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).hexdigest()
        assert found == self.login["fingerprint"]

    def send(self, channel, body):
        topic = f"slamcup/v1/{self.login['table']}/hub/{self.login['hub']}/{channel}"
        self.client.publish(topic, json.dumps({"boot": "first", **body}), qos=int(channel != "pulse"))

    def hear(self, message):
        channel, body = message.topic.split("/")[-1], json.loads(message.payload)
        if channel == "probe":
            self.pulse(probe=body["sent"], referee=body["referee"])
        elif channel == "ack" and body["boot"] == "first":
            self.unacknowledged.pop(body["seq"], None)
        elif channel == "order":
            held = self.orders[body["seat"]]
            if held.get("referee") != body["referee"] or body["serial"] >= held["serial"]:
                self.follow(body)

    def follow(self, order):
        seat, ask = order["seat"], order["ask"]
        self.orders[seat] = order
        self.pulse()
        if order["due"] and ask not in self.revealed:
            self.revealed.add(ask)
            self.post("reveal", seat, dice=[{"value": self.dice[seat][die["role"]]} for die in order["dice"]])

    def press(self, seat):
        at = self.slams[self.orders[seat]["ask"]] = time.monotonic()
        self.post("slam", seat, earliest=at, latest=at, timed_by="switch")

    def post(self, channel, seat, **fields):
        event = {"seq": next(self.seq), "seat": seat, "ask": self.orders[seat]["ask"], **fields}
        self.unacknowledged[event["seq"]] = channel, event
        self.send(channel, event)

    def pulse(self, **echo):
        now = time.monotonic()
        seats = [
            {
                "seat": seat,
                "link": "other",
                "sensors": [],
                "reads_dice": True,
                "ready": bool(order.get("ask")),
            }
            | {key: order[key] for key in ("referee", "serial", "ask") if order}
            | {"complete": self.slams.get(order.get("ask"), now)}
            for seat, order in self.orders.items()
        ]
        self.send("pulse", {"clock": now, "seats": seats, **echo})


def test_a_hub_with_dice_and_no_camera_takes_seats_and_answers_throws(program, tmp_path):
    program("mosquitto")
    dice = {"red": {"tens": 20, "units": 3, "plain": 2}, "blue": {"tens": 90, "units": 1, "plain": 1}}
    players = [{"name": "Gary", "seat": "bridge/red"}, {"name": "Ed", "seat": "bridge/blue"}]

    async def play():
        async with hosted(tmp_path, "saloon") as table:
            await pair(table.code, "bridge", table.site.url, LOOPBACK)
            referee = table.site.tables["saloon"].referee
            bridge, awaited = DiceBridge(tmp_path / "pi" / "pairing.json", dice), set()
            async with in_background(bridge.run()):
                await referee.command(Start(game="draw", setup=showdown(), players=players, window_s=10))
                referee.listen(lambda _: awaited.update(it.by for it in referee.state.duel.asks if it.throw))
                await until(lambda: all(order.get("lamp") == "ready" for order in bridge.orders.values()))
                for seat in dice:
                    bridge.press(seat)
                    await asyncio.sleep(0.05)
                await until(lambda: referee.state.duel.outcome and not bridge.unacknowledged)
            return referee.state.duel, awaited

    with machine(tmp_path / "pi"):
        duel, awaited = asyncio.run(play())
    thrown = [(it.throw.who, it.value) for it in duel.answers if it.source == "camera"]
    assert duel.verdict.first == "Gary"
    assert {("Gary", (20, 3)), ("Gary", (2,)), ("Ed", (90, 1))} <= {(who, tuple(it)) for who, it in thrown}
    assert awaited == {"cup"}  # Nobody was ever asked to type.
