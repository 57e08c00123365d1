"""A broker inside this process, for play that needs nothing installed. It is not fit for a real table."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from amqtt.broker import Broker as Amqtt
from amqtt.errors import ProtocolHandlerError

from rules.wire.connection import Broker


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _worth_logging(record: logging.LogRecord) -> bool:
    """When a client leaves straight after its goodbye, amqtt turns its own cancellation into an error."""
    return not (record.exc_info and isinstance(record.exc_info[1], ProtocolHandlerError))


@asynccontextmanager
async def embedded_broker() -> AsyncIterator[Broker]:
    """On loopback only: amqtt hands retained messages to anyone, whatever its access list says."""
    for chatty in ("amqtt", "transitions"):
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    logging.getLogger("asyncio").addFilter(_worth_logging)
    address = f"127.0.0.1:{free_port()}"
    server = Amqtt(
        {
            "listeners": {"default": {"type": "tcp", "bind": address}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        }
    )
    await server.start()
    try:
        yield Broker(url=f"mqtt://{address}")
    finally:
        await server.shutdown()
