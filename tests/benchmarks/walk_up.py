"""How long a pair of newcomers holds a walk-up table, on a simulated clock.

Brisk people take 6 to 14 s to step up, 3 to 7 s to rattle again and 1.5 to 4 s to lift. Slow ones double it.
"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.midway import Midway

PAIRS = 300


def turns(hall):
    """Seconds from each call to the next."""
    for number in range(PAIRS + 1):
        hall.join(f"Left {number}", f"Right {number}")
        yield hall.run(until=lambda: not hall.tables["saloon"].queue)


if __name__ == "__main__":
    for crowd, dawdle in (("Brisk", 1), ("Slow", 2)):
        with TemporaryDirectory() as folder, Midway(Path(folder), dawdle=dawdle) as hall:
            _, *seconds = turns(hall)
        cuts = statistics.quantiles(seconds, n=20)
        print(f"{crowd}: mean {statistics.mean(seconds):.0f} s, 95% within {cuts[-1]:.0f} s", end=", ")
        print(f"longest {max(seconds):.0f} s")
