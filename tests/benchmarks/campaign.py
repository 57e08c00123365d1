"""Times the console's actions on a large campaign: 500 characters of 60 skills, after 10,000 Sanity rolls.

Usage: python tests/benchmarks/campaign.py [ROLLS]
"""

import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from rules.referee.commands import Start
from rules.store.entries import Started
from rules.wire.public import Player
from support.campaign import keeping, sheet

CHARACTERS, SKILLS, PLAYERS, RUNS = 500, 60, 4, 9
PAUSE_S = 0.1  # The table takes only so many changes a second.


def fill(keeper, rolls):
    """Every roll costs one of four players some Sanity, which is the most work that they can make."""
    skills = {f"Skill {n}": n for n in range(SKILLS)}
    sheets = [sheet(f"Character {n}", sanity=99, skills=skills) for n in range(CHARACTERS)]
    ids = keeper.post("roster", items=sheets)
    venue, journal = keeper.venue, keeper.venue.site.store.journal
    setup = {"name": "Gary", "skill": 99, "sanity_loss": "1/1"}
    start = Start(game="roll", setup=setup, players=[Player(name="Gary", dice="rolled")])
    started, *rest = venue.run(journal.entries(venue.run(venue.referee.command(start))))
    for first in range(0, rolls, 500):
        rows = []
        for n in range(first, min(rolls, first + 500)):
            own = Started(**dict(started) | {"setup": started.setup | {"character": ids[n % PLAYERS]}})
            rows += [(f"roll{n}", place, entry) for place, entry in enumerate([own, *rest])]
        venue.run(journal.append("saloon", rows, {}))
        keeper.get("campaign")
    return ids


def actions(keeper, ids):
    """Each with whatever the console then fetches to show its effect."""
    stamp, numbers = [keeper.get("campaign")["stamp"]], count(1)
    picks = [{"character": it, "state": {"side": str(n % 2)}} for n, it in enumerate(ids[:8])]

    def change(path, **body):
        keeper.post(path, **body)
        stamp[0] = keeper.get("campaign", since=stamp[0])["stamp"]

    def arm():
        keeper.start(keeper.post("line-up", picks=picks, ground={})["setup"])

    def edit():
        change("roster/edit", character=ids[0], revision=(n := next(numbers)) + 1, skills={"Skill 1": n})

    return {
        "open the console": lambda: keeper.device.get("keeper/kit"),
        "adjust a character": lambda: change("roster/adjust", characters=ids[:1], luck=1),
        "edit a sheet": edit,
        "add a character": lambda: change("roster", items=[sheet(f"New {next(numbers)}")]),
        "list what has happened": lambda: keeper.get("roster/changes", character=ids[0]),
        "line up eight": lambda: keeper.post("line-up", picks=picks, ground={}),
        "arm eight": arm,
        "export as CSV": lambda: keeper.device.get("keeper/roster.csv"),
    }


def timed(work):
    """Milliseconds on the clock, and of this process's CPU, the client's included."""
    time.sleep(PAUSE_S)
    start, used = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - used)


def main(rolls=10_000):
    with tempfile.TemporaryDirectory() as folder:
        with keeping(Path(folder)) as keeper:
            ids = fill(keeper, int(rolls))
            for spare in ids[-RUNS:]:
                timed(lambda spare=spare: keeper.post("roster/remove", character=spare))
        start = time.perf_counter()
        with keeping(Path(folder)) as keeper:
            assert keeper["Character 0"]["sanity"] == max(0, 99 - len(range(0, int(rolls), PLAYERS)))
            print(f"from a restart to the whole roster: {time.perf_counter() - start:.2f} s")
            for name, action in actions(keeper, ids).items():
                clock, cpu = zip(*(timed(action) for _ in range(RUNS)), strict=True)
                print(f"{name}: {median(clock):.0f} ms, worst {max(clock):.0f}, CPU {median(cpu):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
