"""Times `slamcup play` and the console as people meet them: a whole process, and pages in Chromium.

Usage: python tests/benchmarks/console.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import httpx

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.browser import CHROMIUM, PHONE, launched, visiting
from support.console import tap
from support.table import fighter, showdown

RUNS = 5
SIX_A_SIDE = [fighter(f"{side} {n}", side=side) for side in ("Law", "Gang") for n in range(6)]


@contextmanager
def playing():
    command = [sys.executable, "-m", "hub", "play", "--no-browser", "--host", "127.0.0.1", "--port", "0"]
    with tempfile.TemporaryDirectory() as data:
        settings = os.environ | {"SLAMCUP_DATA": data}
        with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as table:
            try:
                yield table.stdout.readline().split()[1]
            finally:
                table.terminate()


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def to_a_duel(visit):
    start = time.perf_counter()
    with playing() as link:
        served = time.perf_counter() - start
        page = visit(link)
        tap(page, "Me against the referee")
        page.locator(".cup[data-stance=rattle]").wait_for()
        asked = time.perf_counter() - start
        page.close()
    return served, asked


def tap_to_chances(visit, link, crowd):
    """From the tap on the last fighter to their chance to hit, by the page's own clock."""
    page = visit(link.replace("/play/key/", "/key/") + "#setup", PHONE)
    page.locator(".pickers").wait_for()
    return page.evaluate(
        """async (crowd) => {
          const until = (met) => new Promise((done) => {
            const look = () => (met() ? done() : requestAnimationFrame(look));
            requestAnimationFrame(look);
          });
          const pick = (place) => document.querySelectorAll(".pickers button")[place].click();
          for (let place = 0; place < crowd - 1; place++) pick(place);
          const times = [];
          for (let run = 0; run < 9; run++) {
            await new Promise((done) => setTimeout(done, 200));
            const start = performance.now();
            pick(crowd - 1);
            await until(() => document.body.textContent.match(/\\d+% · /g)?.length === crowd);
            times.push(performance.now() - start);
            pick(crowd - 1);
          }
          return times;
        }""",
        crowd,
    )


def odds(link, fighters):
    """Seconds for each option, and how long the referee's loop took to answer meanwhile."""
    setup = showdown(*fighters)
    table = link.partition("play/key/")[0]
    with httpx.Client(base_url=table, trust_env=False, timeout=60) as keeper:
        keeper.get(link)
        times, waits = [], []

        def ask():
            for option in range(5):
                body = {"setup": setup, "option": option}
                times.append(
                    seconds(lambda body=body: keeper.post("keeper/odds", json=body).raise_for_status())
                )

        asking = threading.Thread(target=ask)
        asking.start()
        while asking.is_alive():
            waits.append(seconds(lambda: keeper.get("/".join(table.split("/")[:3]) + "/tables")))
            time.sleep(0.005)
    return times, waits


def print_odds(link, title, fighters):
    times, waits = odds(link, fighters)
    print(f"{title}: first {times[0]:.2f} s, then {median(times[1:]):.2f} s an option")
    print(f"  the loop answers meanwhile in {1000 * quantiles(waits, n=100)[-1]:.1f} ms at p99")


def first_odds_by_command(fighters):
    """Seconds until `slamcup odds` prints its first line."""
    with tempfile.TemporaryDirectory() as data:
        file = Path(data, "fight.toml")
        with file.open("w") as scenario:
            print("distance_yards = 15", file=scenario)
            for one in fighters:
                lines = (f"{key} = {value!r}" for key, value in (one | {"gun": ".45 Peacemaker"}).items())
                print("[[fighter]]", *lines, sep="\n", file=scenario)
        command, start = [sys.executable, "-m", "hub", "odds", file], time.perf_counter()
        with subprocess.Popen(
            command, env=os.environ | {"SLAMCUP_DATA": data}, stdout=subprocess.PIPE
        ) as run:
            assert run.stdout.readline().startswith(b"Left standing")
            run.terminate()
            return time.perf_counter() - start


def main():
    with launched(shutil.which(CHROMIUM)) as browser, visiting(browser) as visit:
        served, asked = zip(*(to_a_duel(visit) for _ in range(RUNS)), strict=True)
        print(f"command to its links: {median(served):.2f} s; to 'Hold A': {median(asked):.2f} s")
        with playing() as link:
            print(f"a sixth fighter's tap to their chances: {median(tap_to_chances(visit, link, 6)):.0f} ms")
            for crowd in (2, 6):
                print_odds(link, f"{crowd} fighters", [fighter(f"Fighter {n}") for n in range(crowd)])
    with playing() as link:  # Afresh, so that the first row waits for its process to start.
        print_odds(link, "six against six", SIX_A_SIDE)
    print(f"six against six, by `slamcup odds`: first {first_odds_by_command(SIX_A_SIDE):.2f} s")


if __name__ == "__main__":
    main()
