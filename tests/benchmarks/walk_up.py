"""How long a pair of newcomers holds a walk-up table, on a simulated clock.

Brisk people take 6 to 14 s to step up, 3 to 7 s to rattle again and 1.5 to 4 s to lift. Slow ones double it.
"""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.hall import Midway

PAIRS = 300


def turns(table):
    """Seconds from each call to the next."""
    for number in range(PAIRS + 1):
        table.join(f"Left {number}", f"Right {number}")
        yield table.run(until=lambda: not table.queue_state.queue)


if __name__ == "__main__":
    for crowd, dawdle in (("Brisk", 1), ("Slow", 2)):
        _, *seconds = turns(Midway(dawdle=dawdle))
        cuts = statistics.quantiles(seconds, n=20)
        print(f"{crowd}: mean {statistics.mean(seconds):.0f} s, 95% within {cuts[-1]:.0f} s", end=", ")
        print(f"longest {max(seconds):.0f} s")
