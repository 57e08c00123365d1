"""What each kind of client may do on the broker."""

from collections.abc import Iterator, Sequence
from typing import Literal

from rules.wire.hall import HALL, IN_HALL
from rules.wire.message import Status
from rules.wire.public import PUBLIC
from rules.wire.seats import FROM_HUB, TO_HUB, Pulse
from rules.wire.topics import Topics

Role = Literal["hub", "referee", "reader"]
Right = tuple[Literal["read", "write", "readwrite"], str]


def rights(role: Role, tables: Sequence[str], hub: str) -> Iterator[Right]:
    """No tables means every table. `hub` is the name of the client, if it is a hub."""
    for news_of_hall in IN_HALL if role == "referee" else ():
        yield "readwrite", HALL.public(news_of_hall.channel)
    for topics in map(Topics, tables or ("+",)):
        for public in PUBLIC:
            yield "readwrite" if role == "referee" else "read", topics.public(public.channel)
        if role == "referee":
            yield "read", topics.from_hub("+", "+")
            yield "write", topics.to_hub("+", "+")
        elif role == "hub":
            for order in TO_HUB:
                yield "read", topics.to_hub(hub, order.channel)
            for news in FROM_HUB:
                # It watches its status for a late will, and simulated players watch its pulse.
                yield "readwrite" if news in (Status, Pulse) else "write", topics.from_hub(hub, news.channel)
