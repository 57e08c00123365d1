"""Kills processes and spoils connections at random moments of play, on real Mosquitto."""

import argparse
import asyncio
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.broker import installed_mosquitto
from support.faults import KINDS, fault_run
from support.inquest import CALLS, complaints


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="an empty folder for the journal and the logs")
    options = parser.parse_args()
    with TemporaryDirectory() as name, installed_mosquitto(folder := options.keep or Path(name)) as mosquitto:
        evidence, recoveries = asyncio.run(fault_run(mosquitto, folder, options.faults, options.seed))
    print("Seconds from the fault's end, median / worst.\n")
    print("| Fault | Times | Both hubs answer | The next play is called |\n|---|---|---|---|")
    for kind in KINDS:
        if times := [(it.linked, it.played) for it in recoveries if it.kind == kind]:
            figures = (f"{statistics.median(it):.2f} / {max(it):.2f}" for it in zip(*times, strict=True))
            print(f"| {kind} | {len(times)} | {' | '.join(figures)} |")
    counts = {"results": ["over"], "calls": CALLS, "readings": ["dice"], "new facedowns": ["refacedown"]}
    print("", ", ".join(f"{len(evidence.told(*kinds))} {what}" for what, kinds in counts.items()), sep="\n")
    print(f"A subscriber heard {len({it.id for it in evidence.heard})} of {len(evidence.told())} in all.")
    found = complaints(evidence)
    print(f"Lost, changed, counted twice, wrong or timed out by a stall: {len(found)}", *found, sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
