"""Who drew first over real sockets: `python tests/benchmarks/socket_draws.py [DRAWS [SEED]]`."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.broker import installed_mosquitto
from support.socket_draws import close_draw, crowded_table

GAPS_MS = (20, 1)


async def measure(broker, folder, draws, seed):
    async with crowded_table(broker, folder, seed) as table:
        return [(gap, *await close_draw(table, gap / 1000)) for _ in range(draws // 2) for gap in GAPS_MS]


def main(draws=300, seed=1):
    with TemporaryDirectory() as name, installed_mosquitto(Path(name)) as mosquitto:
        results = asyncio.run(measure(mosquitto.broker, Path(name), draws, seed))
    print(
        "| Gap | Draws | Called | Wrong | Outside its bound | Error, p50 / p99 ms | Bound, p50 / p99 ms",
        end="",
    )
    print(" | Wrong by arrival |\n|---|---|---|---|---|---|---|---|")
    faults = 0
    for gap in GAPS_MS:
        rows = []
        for first, verdict in (draw for meant, *draw in results if meant == gap):
            error = abs(verdict.gap_ms * (1 if verdict.slams[0].who == first else -1) - gap)
            by_arrival = min(verdict.slams, key=lambda slam: slam.arrived_ms).who
            counts = verdict.first == first, first not in verdict.leaders, error > verdict.uncertainty_ms
            if any(counts[1:]):
                print(first, gap, verdict, file=sys.stderr)
            rows.append((*counts, by_arrival != first, error, verdict.uncertainty_ms))
        called, wrong, outside, misled = np.sum(rows, axis=0)[:4].astype(int)
        spreads = " | ".join(f"{a:.2f} / {b:.2f}" for a, b in np.percentile(rows, (50, 99), axis=0).T[4:])
        print(f"| {gap} ms | {len(rows)} | {called} | {wrong} | {outside} | {spreads} | {misled} |")
        faults += wrong + outside
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
