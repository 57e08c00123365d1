"""A TCP proxy on loopback that does to MQTT what a crowded hall does."""

import asyncio
import math
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from rules.wire.connection import Broker, now

PUBLISH = 3


@dataclass(frozen=True)
class Weather:
    """A packet's delay, each way: a floor, lognormal jitter with this mean, and stalls of 0.1 to 0.3 s."""

    floor: float = 0.0
    jitter: float = 0.0
    stalls: float = 0.0

    def delay(self, rng):
        stall = rng.uniform(0.1, 0.3) if rng.random() < self.stalls else 0
        return self.floor + self.jitter * rng.lognormvariate(-(0.9**2) / 2, 0.9) + stall


CALM = Weather()
CROWDED = Weather(floor=0.0005, jitter=0.002, stalls=0.01)


async def _read_packet(reader):
    packet, length = await reader.readexactly(1), 0
    for shift in range(0, 28, 7):
        packet += await reader.readexactly(1)
        length |= (packet[-1] & 127) << shift
        if packet[-1] < 128:
            break
    return packet + await reader.readexactly(length)


class Proxy:
    """As on any TCP link, a late packet holds up those behind it."""

    _read = staticmethod(_read_packet)

    def __init__(self, broker, weather=CALM, seed=0, port=0):
        self._port = port
        self._upstream, self._weather, self._rng = broker.address, weather, Random(seed)
        self._ends, self._deaf, self._links = set(), set(), set()
        self._stalled_until = self._repeating_until = -math.inf

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", self._port)
        self.broker = Broker(url=f"mqtt://127.0.0.1:{self._server.sockets[0].getsockname()[1]}")
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self._stalled_until = -math.inf
        self.cut()
        await asyncio.gather(*self._links)

    def cut(self):
        """Both ends of every connection are told."""
        for end in self._ends:
            end.transport.abort()

    def half_open(self):
        """Today's connections carry nothing more, and neither end is told. New ones work."""
        self._deaf |= self._ends

    def stall(self, seconds):
        self._stalled_until = now() + seconds

    def repeat(self, seconds):
        """Every message comes again, up to half a second later and so out of order."""
        self._repeating_until = now() + seconds

    async def _link(self, reader, writer):
        try:
            far_reader, far_writer = await asyncio.open_connection(*self._upstream)
        except OSError:
            writer.close()
            return
        ends = {writer, far_writer}
        self._ends |= ends
        self._links.add(asyncio.current_task())
        await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
        self._links.discard(asyncio.current_task())
        self._ends -= ends
        self._deaf -= ends
        for end in ends:
            end.close()

    async def _carry(self, reader, writer):
        loop, queue = asyncio.get_running_loop(), asyncio.Queue()
        delivering = asyncio.create_task(self._deliver(queue, writer))
        with suppress(OSError, asyncio.IncompleteReadError):
            while packet := await self._read(reader):
                queue.put_nowait((now() + self._weather.delay(self._rng), packet))
                if now() < self._repeating_until and packet[0] >> 4 == PUBLISH:
                    loop.call_later(self._rng.uniform(0, 0.5), queue.put_nowait, (0, packet))
        queue.put_nowait(None)
        await delivering

    async def _deliver(self, queue, writer):
        while parcel := await queue.get():
            due, packet = parcel
            while (wait := max(due, self._stalled_until) - now()) > 0:
                await asyncio.sleep(min(wait, 0.05))  # A stall can be called off.
            if writer not in self._deaf and not writer.is_closing():
                writer.write(packet)
        if writer not in self._deaf:
            writer.close()


class SlowLink(Proxy):
    """Delays any protocol, on its way from `port` to `far_port`."""

    def __init__(self, port, far_port, each_way_s):
        super().__init__(Broker(url=f"mqtt://127.0.0.1:{far_port}"), Weather(floor=each_way_s), port=port)

    @staticmethod
    async def _read(reader):
        return await reader.read(65536)
