"""A real hub on simulated hardware, with a player at each seat."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from random import Random

from hub.seat.daemon import Daemon
from hub.settings import Settings
from hub.sim.clock import true_time
from hub.sim.player import SHOWY, Pace, SimPlayer
from hub.sim.rig import SimRig
from rules.background import unwatched
from rules.wire.connection import Broker, Connection
from rules.wire.message import BadMessageError, decode
from rules.wire.seats import Order, Pulse
from rules.wire.topics import Topics

SEAT_NAMES = ("red", "blue", "green", "black", "white", "gold", "grey", "brown")
STARE_S = (1.0, 3.5)
PATIENT, PATIENCE_S = 0.25, 6.0  # How often a player means to wait out the window, and for how long.


@asynccontextmanager
async def hub_with_players(
    settings: Settings, names: Sequence[str], pace: Pace, rng: Random
) -> AsyncIterator[dict[str, SimPlayer]]:
    """Yields the players, by their seats' ids."""
    rig = await asyncio.to_thread(SimRig, names, rng)
    players = {name: SimPlayer(hand, pace, Random(rng.getrandbits(64))) for name, hand in rig.hands.items()}

    def overhear(topic: str, payload: bytes, _received: float) -> None:
        with suppress(BadMessageError):
            message: Order | Pulse = decode((Order, Pulse), topic.rpartition("/")[2], payload)  # type: ignore[assignment]
            for news in message.seats if isinstance(message, Pulse) else (message,):
                if news.seat in players:
                    players[news.seat].hear(news)

    topics = Topics(settings.table)
    heard = [topics.to_hub(settings.hub, Order.channel), topics.from_hub(settings.hub, Pulse.channel)]
    async with (
        Connection(settings.broker or Broker(), heard, overhear),
        Daemon(settings.model_copy(update={"seats": rig.seats}), rig.hardware),
        unwatched(*(player.play() for player in players.values())),
    ):
        yield {f"{settings.hub}/{name}": player for name, player in players.items()}


@asynccontextmanager
async def simulated_hub(settings: Settings, seed: int | None) -> AsyncIterator[list[str]]:
    """Its players make up their own minds when to draw. Yields their seats' ids."""
    rng = Random(seed)
    names = [seat.name for seat in settings.seats] or SEAT_NAMES[:2]

    def choose(player: SimPlayer) -> None:
        player.cue(true_time() + rng.uniform(*STARE_S) + PATIENCE_S * (rng.random() < PATIENT))

    async with hub_with_players(settings, names, SHOWY, rng) as players:
        for player in players.values():
            player.on_armed = partial(choose, player)
        yield list(players)
