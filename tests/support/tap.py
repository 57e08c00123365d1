"""A listener on the wire. It stands at a second loopback address, and passes given ports on to the first."""

import asyncio
import base64
from contextlib import AsyncExitStack, suppress

from support.hosting import LOOPBACK


class Tap:
    """`async with Tap(pages_port, broker_port) as tap:` Give clients `tap.host` as the table's address."""

    host = "127.0.0.2"

    def __init__(self, *ports):
        self.streams = {port: [] for port in ports}  # Each way of each connection.
        self._ends, self._links = [], []

    async def __aenter__(self):
        self._servers = AsyncExitStack()
        for port in self.streams:
            await self._servers.enter_async_context(await asyncio.start_server(self._link, self.host, port))
        return self

    async def __aexit__(self, *_):
        for end in self._ends:
            end.transport.abort()
        await self._servers.aclose()
        await asyncio.gather(*self._links)

    def size(self, port):
        return sum(map(len, self.streams[port]))

    def found(self, *secrets):
        """Those that have passed, as they are, in hexadecimal or in base64."""
        streams = [stream for each in self.streams.values() for stream in each]
        return [it for it in secrets if any(form in stream for form in _forms(it) for stream in streams)]

    async def _link(self, reader, writer):
        self._links.append(asyncio.current_task())
        port = writer.get_extra_info("sockname")[1]
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
            self._ends += [writer, far_writer]
            await asyncio.gather(self._carry(port, reader, far_writer), self._carry(port, far_reader, writer))
        writer.close()

    async def _carry(self, port, reader, writer):
        self.streams[port].append(stream := bytearray())
        with suppress(OSError):
            while (chunk := await reader.read(65536)) and not writer.is_closing():
                stream += chunk
                writer.write(chunk)
        writer.close()


def _forms(secret):
    raw = secret.encode()
    yield from (raw, raw.hex().encode())
    for shift in range(3):  # Base64 spells a text in three ways, by where it starts.
        whole = raw[shift:][: (len(raw) - shift) // 3 * 3]
        yield from (base64.b64encode(whole), base64.urlsafe_b64encode(whole))
