"""How long a call takes, from the first slam, with no webhook and with one that fails in each way.

    python tests/benchmarks/webhooks.py [DUELS]

Each case has a table in a process of its own, whose webhook is told everything. The cases take turns in a
shuffled order, so that the machine's drift falls on all alike. Slams come soon enough after the arming to
meet the webhook at its work.
"""

import multiprocessing
import random
import statistics
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from rules.outputs.webhooks.settings import Webhook
from support.served import Venue
from support.webhooks import Receiver

CASES = ("none", "working", "down", "slow", "refusing")
STARE_S = (0.05, 0.3)


def host_table(url, orders):
    """Plays a duel for each stare that it is sent. At None it tests its webhook, as a Keeper would."""
    with TemporaryDirectory() as folder, Venue(Path(folder)) as venue:
        called = []

        def hear(news):
            if getattr(news, "kind", None) == "first":
                called.append(time.perf_counter())

        venue.call(venue.referee.listen, hear)
        if url:
            venue.run(venue.site.webhooks.add(Webhook(url=url, tell="everything")))
        while stare_s := orders.recv():
            first, second = venue.start(each={"dice": "rolled", "follow_ups": "rolled"})
            venue.until(lambda: venue.duel.phase == "facedown")
            time.sleep(stare_s)
            slammed = time.perf_counter()
            venue.call(first.slam)
            time.sleep(0.03)  # Polling from this thread would slow the call.
            venue.slam(second, gap=0)
            for seat in (first, second):
                venue.lift(seat)
            venue.until(lambda: venue.duel.outcome)
            orders.send(1000 * (called[-1] - slammed))
        for courier in venue.site.webhooks.couriers.values():
            venue.run(courier.test())
        orders.recv()


class Case:
    """A table, and the server of its webhook, which fails in one way until it is mended."""

    def __init__(self, name, stack):
        self.name, self.calls_ms, self._mended = name, [], threading.Event()
        self._receiver = stack.enter_context(Receiver(listening=name != "down"))
        self._receiver.answer = self._answer
        self._orders, theirs = multiprocessing.Pipe()
        url = None if name == "none" else self._receiver.url
        table = multiprocessing.get_context("spawn").Process(target=host_table, args=(url, theirs))
        table.start()
        stack.callback(table.join)
        stack.callback(self._orders.send, None)

    def _answer(self, _post):
        if self.name == "slow":
            self._mended.wait(5)
        return 503 if self.name == "refusing" and not self._mended.is_set() else None

    def duel(self, stare_s):
        self._orders.send(stare_s)
        return self._orders.recv()

    def mend(self):
        self._mended.set()
        if self.name == "down":
            self._receiver.listen()
        self._orders.send(None)

    def results_delivered(self, wanted, give_up):
        while (count := sum(it.body["final"] for it in self._receiver.posts)) < wanted:
            if time.monotonic() > give_up:
                break
            time.sleep(0.1)
        return count


def main(duels):
    rng = random.Random(0)
    with ExitStack() as stack:
        cases = [Case(name, stack) for name in CASES]
        for case in cases:
            case.duel(STARE_S[0])  # A table's first duel is slower, with a webhook or without.
        for _ in range(duels):
            stare_s = rng.uniform(*STARE_S)
            for case in rng.sample(cases, len(cases)):
                case.calls_ms.append(case.duel(stare_s))
        for case in cases:
            case.mend()
        give_up, played = time.monotonic() + 45, duels + 1
        print("webhook    call p50 ms  p95 ms  results delivered")
        for case in cases:
            arrived = "" if case.name == "none" else f"{case.results_delivered(played, give_up)} of {played}"
            cuts = statistics.quantiles(case.calls_ms, n=20, method="inclusive")
            print(f"{case.name:<10} {cuts[9]:>11.1f} {cuts[18]:>7.1f}  {arrived}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
