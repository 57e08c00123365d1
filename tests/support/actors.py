"""The processes of a fault run: `actors.py referee URL FOLDER` or `actors.py hub URL NAME SEED`."""

import asyncio
import itertools
import json
import math
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

from rules.wire.connection import Broker, now

TABLE = "saloon"
HUBS = {"Gary": "west", "Ed": "east"}
PATIENCE_S = 1.0


async def rule(url, folder):
    """Starts each duel, and has the referee roll any die in doubt. Every third has a Keeper."""
    from rules.errors import RulesError
    from rules.games import catalogue
    from rules.referee.commands import Again, Roll, Start
    from rules.referee.service import Referee
    from rules.referee.settings import RefereeSettings
    from rules.store.store import FILE_NAME, Store
    from rules.wire.public import Player

    setup = {**catalogue.find("draw").example(), "after_round": "stop"}
    players = [Player(name=name, seat=f"{hub}/cup") for name, hub in HUBS.items()]
    news, keepers = asyncio.Event(), itertools.cycle([False, False, True])
    with Store(Path(folder, FILE_NAME)) as store:
        async with Referee(TABLE, Broker(url=url), store, RefereeSettings(patience_s=PATIENCE_S)) as referee:
            referee.listen(lambda _: news.set())
            while True:
                news.clear()
                duel = referee.state.duel
                if duel is None or duel.outcome:
                    await referee.command(
                        Start(game="draw", setup=setup, players=players, window_s=0.3, keeper=next(keepers))
                    )
                    continue
                with suppress(RulesError):  # The table may have moved on, and news of that is coming.
                    if doubted := [ask for ask in duel.asks if ask.by != "cup"]:
                        await referee.command(Roll(ask=doubted[0].id))
                    elif duel.phase == "stalled":
                        await referee.command(Again(ask=duel.asks[0].id))
                await news.wait()


async def serve(url, name, seed):
    """The real daemon, with a simulated cup, camera and player. It prints the truth as it happens."""
    from hub.seat.daemon import Daemon
    from hub.seat.group import SetLamp
    from hub.settings import Settings
    from hub.sim.player import BRISK, SimPlayer
    from hub.sim.rig import SimRig
    from rules.wire.seats import Pulse

    rng, readied = Random(seed), set()
    rig = SimRig(["cup"], rng)
    player = SimPlayer(rig.hands["cup"], BRISK, rng)

    def tell(**truth):
        print(json.dumps(truth), flush=True)

    def choose():
        """Both players go by one beat, so that most draws are close. Now and then one holds their cup."""
        beat = math.ceil((now() + 0.3) / 0.1) * 0.1
        player.cue(beat + rng.uniform(0, 0.03) + 0.7 * (rng.random() < 0.1))

    class Watched(Daemon):
        """The player sees the seat itself, so that no fault of the network blinds them."""

        def _carry_out(self, output):
            super()._carry_out(output)
            if isinstance(output, SetLamp):
                player.hear(self._group._seats["cup"].order)
            for report in output.seats if isinstance(output, Pulse) else ():
                if report.ready and report.ask not in readied:
                    readied.add(report.ask)
                    tell(at=now(), ready=report.ask)
                player.hear(report)

    tell(at=now(), seed=seed)
    player.on_armed = choose
    player.on_thrown = lambda _, thrown: tell(at=thrown.at, values=thrown.values)
    async with Watched(Settings(table=TABLE, hub=name, broker=Broker(url=url), seat=rig.seats), rig.hardware):
        await player.play()


if __name__ == "__main__":
    asyncio.run({"referee": rule, "hub": serve}[sys.argv[1]](*sys.argv[2:]))
