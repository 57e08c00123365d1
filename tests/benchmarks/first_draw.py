"""Who drew first on simulated networks: `python tests/benchmarks/first_draw.py [DRAWS [SEED]]`."""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.network import CONDITIONS, simulate


def main(draws=100_000, seed=1):
    print(f"{draws:,} draws each. Errors are in the gap, p50 / p99 ms.\n")
    print("| Conditions | Wrong | 12 ms called | Error | RotorHazard's median | Arrival order |")
    print("|---|---|---|---|---|---|")
    faults = 0
    for name, conditions in CONDITIONS.items():
        results = simulate(conditions, draws, seed)
        ours, *others = (
            (score.wrong, f"{score.error_ms(50):.2f} / {score.error_ms(99):.2f}")
            for score in (results.ours, results.median, results.arrival)
        )
        beside = " | ".join(f"{wrong / draws:.1%}, {error}" for wrong, error in others)
        print(
            f"| {name} | {ours[0]} | {statistics.mean(results.called_at_12_ms):.2%} | {ours[1]} | {beside} |"
        )
        faults += results.ours.wrong + results.outside_bound
    print(f"\nWrong calls, and gaps outside their stated bound: {faults}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
