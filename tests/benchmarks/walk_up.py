"""How long a pair of newcomers holds a walk-up table, on a simulated clock.

python tests/benchmarks/walk_up.py [PAIRS]
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.hall import Midway


def main(pairs):
    table, seconds, rounds = Midway(), [], Counter()
    for number in range(pairs + 1):
        table.join(f"Left {number}", f"Right {number}")
        waited = table.run(until=lambda: not table.sheet.queue)
        if number:
            seconds.append(waited)
            rounds[table.heard("result")[-1].data["round"]] += 1
    cuts = statistics.quantiles(seconds, n=20)
    print(f"{pairs} pairs, from one call to the next: mean {statistics.mean(seconds):.0f} s", end=", ")
    print(f"5% {cuts[0]:.0f} s, median {cuts[9]:.0f} s, 95% {cuts[-1]:.0f} s, longest {max(seconds):.0f} s")
    print("Rounds fought:", dict(sorted(rounds.items())))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
