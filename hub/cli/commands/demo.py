from typing import Annotated

import typer

LONGEST_GAP_MS = 10_000


def command(
    headless: Annotated[bool, typer.Option("--headless", help="No browser and no pauses.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each duel.")] = False,
    duels: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many (headless: 10).")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeats the same draws and dice.")] = None,
    gap_ms: Annotated[
        float | None, typer.Option(metavar="N", help="Make every duel an outdraw with this gap.")
    ] = None,
    broker: Annotated[
        str | None, typer.Option(metavar="URL", help="Use this broker (mqtt://HOST:PORT).")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Play this game's example.")] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The stage's port; 0 is any free one.")
    ] = 0,
) -> None:
    """Watch simulated showdowns. Only the hardware and the players are simulated."""
    from hub.errors import HubError
    from hub.games import load_outside_games
    from hub.lifetime import run_until_stopped
    from hub.sim.demo import Options, run_demo

    if gap_ms is not None and not 0 <= gap_ms <= LONGEST_GAP_MS:
        raise HubError(f"Give --gap-ms from 0 to {LONGEST_GAP_MS}.")
    load_outside_games()
    run_until_stopped(run_demo(Options(headless, as_json, duels, seed, gap_ms, broker, game, port)))
