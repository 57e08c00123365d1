"""One TCP connection to a broker. paho speaks the protocol, and asyncio carries the bytes.

paho's own loop takes a thread for each connection. A hundred of those fight the referee for the interpreter,
and queue up a flood faster than it can be refused. Here each connection gets one short read in its turn.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any, cast

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion

READ_BYTES = 32_768
BEAT_S = 0.3
# Silence is counted in beats, so that a busy loop is not mistaken for a dead link.
PING_AFTER_BEATS, DEAD_AFTER_BEATS, LOGIN_BEATS = 2, 5, 15

# The monotonic clock itself on Linux and macOS. On Windows that one can tick as seldom as every 16 ms.
now = time.perf_counter

# Called on the loop with a topic, its payload, and the time of receipt by `now`.
Receiver = Callable[[str, bytes, float], None]


class _Client(mqtt.Client):
    def __init__(self, name: str, session: "MqttSession") -> None:
        super().__init__(CallbackAPIVersion.VERSION2, name)
        self._session = session

    def _create_socket(self) -> Any:
        return self._session

    def _handle_on_message(self, message: mqtt.MQTTMessage) -> None:
        """paho's own matches it against filters that we do not use, and leaves the collector a cycle."""
        self._session.deliver(message)

    def ping(self) -> None:
        self._send_pingreq()


class MqttSession(asyncio.BufferedProtocol):
    """To asyncio it is a protocol, and to its `client` a socket. Nothing outlives it to be sent again."""

    def __init__(self, name: str, receive: Receiver) -> None:
        self._loop = asyncio.get_running_loop()
        self._receive = receive
        self._inbox = memoryview(bytearray(READ_BYTES))  # TLS fills slices of it, which must not be copies.
        self._unread = memoryview(b"")
        self._unsent: list[bytes] = []
        self._received = 0.0
        self._silent_beats = 0
        self._ended: asyncio.Future[None] = self._loop.create_future()
        self.client = _Client(name, self)
        self.client.max_inflight_messages_set(0)

    async def run(self) -> None:
        """Returns once the link has closed or fallen silent. Cancelled, it takes its leave first."""
        try:
            while not self._transport.is_closing():
                await self._wait_a_beat()
                self._silent_beats += 1
                if self._silent_beats > (DEAD_AFTER_BEATS if self.client.is_connected() else LOGIN_BEATS):
                    return
                if self._silent_beats == PING_AFTER_BEATS + 1 and self.client.is_connected():
                    self.client.ping()
                self.client.loop_misc()
        except asyncio.CancelledError:
            self.client.disconnect()
            await self._wait_a_beat()
            raise
        finally:
            self._transport.abort()

    async def _wait_a_beat(self) -> None:
        await asyncio.wait([self._ended], timeout=BEAT_S)

    def deliver(self, message: mqtt.MQTTMessage) -> None:
        self._loop.call_soon(self._receive, message.topic, bytes(message.payload), self._received)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """asyncio has set TCP_NODELAY, without which a slam can be held back for 40 ms."""
        self._transport = cast(asyncio.Transport, transport)

    def get_buffer(self, _wanted: int) -> memoryview:
        return self._inbox

    def buffer_updated(self, count: int) -> None:
        self._received, self._silent_beats = now(), 0
        self._unread = self._inbox[:count]
        while self._unread and self.client.loop_read() == mqtt.MQTT_ERR_SUCCESS:
            pass
        if self.client.want_write():
            self.client.loop_write()

    def connection_lost(self, _fault: Exception | None) -> None:
        self._ended.set_result(None)

    def recv(self, count: int) -> bytes:
        if not self._unread:
            raise BlockingIOError
        taken, self._unread = self._unread[:count], self._unread[count:]
        return bytes(taken)

    def send(self, packet: bytes) -> int:
        """Packets of one turn of the loop leave together, since each write costs more than a message."""
        if not self._unsent:
            self._loop.call_soon(self.flush)
        self._unsent.append(packet)
        return len(packet)

    def flush(self) -> None:
        if self._unsent and not self._transport.is_closing():
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def setblocking(self, _blocking: bool) -> None:
        """It never blocks."""

    def close(self) -> None:
        self.flush()
        if not self._transport.is_closing():
            self._transport.close()
