"""Times the odds and `slamcup resolve`, and checks the odds: `python tests/benchmarks/draw.py`."""

import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).parents[1]
sys.path.insert(0, str(TESTS))

from rules.games.draw.odds import options, weigh  # noqa: E402
from support.showdowns import GUNS, ed, gary, louis  # noqa: E402

SEEDS = 5
REFERENCE_ROUNDS = 30_000


def gun(name):
    return GUNS[name].model_dump()


THREE_SHOTS = {"gun": gun(".32 revolver"), "shots": 3}
GANG = [louis(name=f"Louis {n}", side="Gang", gun=gun(".38 revolver"), shots=2) for n in range(3)]
LAW = [gary(name=f"Gary {n}", side="Law", fan=3, targets=[one["name"] for one in GANG]) for n in range(3)]
SIX_A_SIDE = [gary(name=f"{side} {n}", side=side) for side in ("Law", "Gang") for n in range(6)]
SETUPS = {
    "Two six-guns": {"fighters": [gary(), ed()]},
    "Two fans at point blank": {"fighters": [gary(fan=3), ed(fan=3)], "distance_yards": 3},
    "Three shots each, at −25 °C": {
        "fighters": [gary(**THREE_SHOTS), ed(**THREE_SHOTS)],
        "temperature_c": -25,
    },
    "Gatling against shotgun": {
        "fighters": [gary(gun=gun("1882 Gatling"), burst=20), ed(gun=gun("12-gauge double"), barrels=2)]
    },
    "Three against three": {"fighters": LAW + GANG},
    "Six against six, targets spread": {"fighters": SIX_A_SIDE},
    "Six against six, at the leaders": {
        "fighters": [
            one | {"targets": ["Law 0" if one["side"] == "Gang" else "Gang 0"]} for one in SIX_A_SIDE
        ]
    },
}


def timed(work, *arguments, **keywords):
    began = time.perf_counter()
    return work(*arguments, **keywords), time.perf_counter() - began


def shares(row):
    return [
        *(side["wins"] for side in row["sides"]),
        row["nobody"],
        row["undecided"],
        *row["standing"].values(),
    ]


def main():
    print(f"| Fighters | First row | All rows | Worst error in {SEEDS} runs |\n|---|---|---|---|")
    for name, setup in SETUPS.items():
        courses = options(setup)
        rows = [timed(weigh, course, random.Random(0))[1] for course in courses]
        truth = shares(weigh(courses[0], random.Random(SEEDS), REFERENCE_ROUNDS))
        runs = (shares(weigh(courses[0], random.Random(seed))) for seed in range(SEEDS))
        error = max(abs(found - true) for run in runs for found, true in zip(run, truth, strict=True))
        print(f"| {name} | {rows[0]:.2f} s | {sum(rows):.1f} s | {error:.1f} points |")
    example = TESTS / "rules" / "files" / "samples" / "example.toml"
    command = [Path(sys.executable).with_name("slamcup"), "resolve", example, "--json"]
    seconds = [timed(subprocess.run, command, check=True, capture_output=True)[1] for _ in range(20)]
    print(f"\nresolve, as a process: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
