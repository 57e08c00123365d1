"""Seats a page as a hub: its socket carries the wire's own messages, each as `{"channel", "body"}`."""

from collections.abc import Collection
from typing import Annotated, Literal

from fastapi import WebSocket
from pydantic import Field, TypeAdapter, ValidationError
from starlette.status import WS_1008_POLICY_VIOLATION

from rules.web.site import ServedTable, Site
from rules.wire.message import Part
from rules.wire.seats import Pulse, Reveal, Slam


class _Pulse(Part):
    channel: Literal["pulse"]
    body: Pulse


class _Slam(Part):
    channel: Literal["slam"]
    body: Slam


class _Reveal(Part):
    channel: Literal["reveal"]
    body: Reveal


_ITEM: TypeAdapter[_Pulse | _Slam | _Reveal] = TypeAdapter(
    Annotated[_Pulse | _Slam | _Reveal, Field(discriminator="channel")]
)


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


def _read(text: str, seats: Collection[str]) -> Pulse | Slam | Reveal | None:
    try:
        message = _ITEM.validate_json(text).body
    except ValidationError:
        return None
    return message if _is_touch(message, seats) else None


def _is_touch(message: Pulse | Slam | Reveal, seats: Collection[str]) -> bool:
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
    return message.seat in seats and not message.dice and message.picture is None
