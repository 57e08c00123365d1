from typing import Annotated

import typer

from hub.cli.options import HubName, SettingsFile


def command(
    settings: SettingsFile = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table's name.")] = None,
    name: HubName = None,
    broker: Annotated[
        str | None, typer.Option(metavar="URL", help="Join this broker, not the paired table's.")
    ] = None,
    simulate: Annotated[bool, typer.Option("--simulate", help="Simulate cups, cameras and players.")] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="With --simulate, repeats the players' luck.")
    ] = None,
) -> None:
    """Run the cups and cameras of a Raspberry Pi."""
    import asyncio
    from contextlib import AsyncExitStack, nullcontext

    from hub.lifetime import run_until_stopped, start_up_ends
    from hub.seat.daemon import Daemon
    from hub.seat.pairing.follow import follow_table
    from hub.settings import Settings, load
    from hub.tools.hardware_lock import hub_holds_the_rig

    async def serve(chosen: Settings) -> None:
        async with AsyncExitStack() as stack:
            if simulate:
                from hub.sim.hub import simulated_hub

                seats = await stack.enter_async_context(simulated_hub(chosen, seed))
            else:
                await stack.enter_async_context(Daemon(chosen))
                seats = [f"{chosen.hub}/{seat.name}" for seat in chosen.seats]
            start_up_ends()
            print(f"Serving {', '.join(seats)} at the table {chosen.table}. Ctrl-C stops it.", flush=True)
            await asyncio.Event().wait()

    with nullcontext() if simulate else hub_holds_the_rig():
        run_until_stopped(follow_table(load(settings, table=table, hub=name, broker=broker), serve))
