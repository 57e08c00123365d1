"""Seats a page as a hub: each text on its socket is a channel, a space, and one of the wire's messages."""

from collections.abc import Collection

from fastapi import WebSocket
from starlette.status import WS_1008_POLICY_VIOLATION

from rules.web.site import ServedTable, Site
from rules.wire.message import BadMessageError, decode
from rules.wire.seats import FROM_HUB, FromHub, Pulse, Reveal, Slam


async def serve_seats(
    socket: WebSocket, site: Site, at: ServedTable, hub: str, seats: Collection[str]
) -> None:
    async with site.watchers.socket(at.feed, socket) as (watcher, texts):
        with at.referee.attach(hub, watcher.send) as receive:
            async for text in texts:
                received = at.referee.now()
                message = _read(text, seats)
                if message is None:
                    await socket.close(WS_1008_POLICY_VIOLATION, "That is not a message from your seat.")
                    return
                receive(message, received)


def _read(text: str, seats: Collection[str]) -> FromHub | None:
    channel, _, payload = text.partition(" ")
    try:
        message = decode(FROM_HUB, channel, payload)
    except BadMessageError:
        return None
    return message if _is_touch(message, seats) else None


def _is_touch(message: FromHub, seats: Collection[str]) -> bool:
    """A page has no camera and no switch, so it may claim neither, and can show no dice."""
    if isinstance(message, Pulse):
        return all(
            it.seat in seats
            and it.link == "touch"
            and not (it.sensors or it.reads_dice)
            and it.dice != "spoilt"
            for it in message.seats
        )
    if isinstance(message, Slam):
        return message.seat in seats and message.timed_by == "touch"
    return isinstance(message, Reveal) and message.seat in seats and not (message.dice or message.picture)
