"""The demo: a real referee, hubs and pages, with only the hardware and the people simulated."""

import asyncio
import itertools
import json
import secrets
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Literal

from hub.server.terminal import print_announcements
from hub.settings import Settings
from hub.sim import dice
from hub.sim.director import Director, Staging
from hub.sim.hub import SEAT_NAMES, hub_with_players
from hub.sim.player import BRISK, SHOWY, SimPlayer
from hub.sim.playlist import DEFAULT_GAME, Playlist, playlist_for
from rules.referee.commands import Start
from rules.referee.service import Referee
from rules.referee.settings import RefereeSettings
from rules.store.store import FILE_NAME, Store
from rules.validation import validate
from rules.web.settings import WebSettings
from rules.wire import public
from rules.wire.connection import Broker, Connection
from rules.wire.in_process import InProcessBroker
from rules.wire.message import BadMessageError, decode
from rules.wire.public import State
from rules.wire.topics import Topics

HEADLESS = Staging(stare=(0.03, 0.06), gap=(0.015, 0.2), think=0)
HEADLESS_WINDOW_S = 0.3
HEADLESS_DUELS = 10
OPENER = Staging(stare=(0.8, 1.2), gap=(0.02, 0.06), think=1.5, waits=0)
SHOW = Staging(stare=(1.5, 4.5), gap=(0.002, 1.2), think=1.5)
APPLAUSE_S = 11.0  # The stage needs most of this to tell the last shots.


@dataclass(frozen=True)
class Options:
    headless: bool = False
    as_json: bool = False
    duels: int | None = None
    seed: int | None = None
    gap_ms: float | None = None
    broker: str | None = None
    game: str | None = None
    port: int = 0


async def run_demo(options: Options) -> None:
    rng = Random(options.seed)
    playlist = playlist_for(options.game, options.headless)
    # On a shared broker a name of its own keeps it from a real table, and from another demo.
    table = f"demo-{secrets.token_hex(3)}" if options.broker else "demo"
    broker = validate(Broker, {"url": options.broker}, "--broker") if options.broker else InProcessBroker()
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="slamcup-demo-"))
        store = stack.enter_context(Store(Path(folder) / FILE_NAME))
        referee = await stack.enter_async_context(Referee(table, broker, store, seed=rng.getrandbits(64)))
        if not options.headless:
            await _open_stage(stack, referee, store, options)
        if not options.as_json:
            print_announcements(referee)
        heard = await _subscribe(stack, table, broker)
        seats: dict[str, SimPlayer] = {}
        for number, name in zip(range(1, playlist.most_players + 1), itertools.cycle(SEAT_NAMES)):
            settings = Settings(table=table, hub=f"pi{number}", broker=broker)
            pace = BRISK if options.headless else SHOWY
            seats |= await stack.enter_async_context(hub_with_players(settings, [name], pace, rng))
        await _play(playlist, seats, referee, heard, options, rng)


async def _open_stage(stack: AsyncExitStack, referee: Referee, store: Store, options: Options) -> None:
    # A headless demo is spared the web server's start-up.
    from hub.server.browser import open_page
    from rules.web.server import serve

    site = await stack.enter_async_context(serve([referee], store, WebSettings(port=options.port)))
    url = site.stage_url(referee.table)
    print(f"Stage: {url}  (Ctrl-C stops the demo)", file=sys.stderr if options.as_json else None, flush=True)
    open_page(url)


async def _subscribe(stack: AsyncExitStack, table: str, broker: Broker) -> asyncio.Queue[State]:
    heard: asyncio.Queue[State] = asyncio.Queue()

    def hear(_topic: str, payload: bytes, _received: float) -> None:
        with suppress(BadMessageError):
            heard.put_nowait(decode([State], State.channel, payload))

    await stack.enter_async_context(Connection(broker, [Topics(table).public(State.channel)], hear))
    return heard


async def _play(
    playlist: Playlist,
    seats: dict[str, SimPlayer],
    referee: Referee,
    heard: asyncio.Queue[State],
    options: Options,
    rng: Random,
) -> None:
    duels = options.duels or (HEADLESS_DUELS if options.headless else None)
    for number, setup in enumerate(itertools.islice(playlist.in_turn(rng), duels)):
        staging = _staging(options, opener=number == 0)
        # The opener too is hurried, so that a newcomer soon sees a result.
        hurried = playlist.game == DEFAULT_GAME and (options.headless or number == 0)
        follow_ups: Literal["rolled", "thrown"] = "rolled" if hurried else "thrown"
        cast = dict(zip(playlist.players(setup), seats, strict=False))
        players = {who: seats[seat] for who, seat in cast.items()}
        director = Director(players, referee.command, staging, Random(rng.getrandbits(64)))
        seated = tuple(
            public.Player(name=who, seat=seat, owns=dice.OWNED, follow_ups=follow_ups)
            for who, seat in cast.items()
        )
        await referee.command(
            Start(game=playlist.game, setup=dict(setup), players=seated, window_s=_window(options))
        )
        assert referee.state.duel
        line = await director.run(referee.state.duel.id, heard)
        if options.as_json:
            print(json.dumps(line), flush=True)
        if not options.headless:
            await asyncio.sleep(APPLAUSE_S)


def _staging(options: Options, opener: bool) -> Staging:
    staging = HEADLESS if options.headless else OPENER if opener else SHOW
    if options.gap_ms is None:
        return staging
    return replace(staging, gap=(options.gap_ms / 1000,) * 2, waits=0)


def _window(options: Options) -> float:
    """Long enough for the gap that was asked for to be an outdraw."""
    usual = HEADLESS_WINDOW_S if options.headless else RefereeSettings().window_s
    return max(usual, (options.gap_ms or 0) / 1000 + 0.05)
