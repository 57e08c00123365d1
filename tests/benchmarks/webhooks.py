"""How long a call takes, from the first slam, with no webhook and with one that fails in each way.

    python tests/benchmarks/webhooks.py [DUELS]

Each webhook is told everything. The cases take turns, so that they share the machine's moods.
"""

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


class Case:
    """A table whose webhook fails in one way, until it is mended."""

    def __init__(self, name, stack):
        self.name, self.calls_ms, self.mended = name, [], threading.Event()
        self.venue = stack.enter_context(Venue(Path(stack.enter_context(TemporaryDirectory()))))
        self.receiver = stack.enter_context(Receiver(listening=name != "down"))
        self.receiver.answer = self._answer
        self.venue.call(self.venue.referee.listen, self._hear)
        if name != "none":
            self.venue.run(self.venue.site.webhooks.add(Webhook(url=self.receiver.url, tell="everything")))

    def _answer(self, _post):
        if self.name == "slow":
            self.mended.wait(5)
        return 503 if self.name == "refusing" and not self.mended.is_set() else None

    def _hear(self, news):
        if getattr(news, "kind", None) == "first":
            self.calls_ms.append(1000 * (time.perf_counter() - self._slammed))

    def duel(self):
        venue = self.venue
        first, second = venue.start(each={"dice": "rolled", "follow_ups": "rolled"})
        venue.until(lambda: venue.duel.phase == "facedown")
        time.sleep(0.1)  # The webhook is now busy with the facedown's announcements.
        self._slammed = time.perf_counter()
        venue.call(first.slam)
        venue.slam(second)
        for seat in (first, second):
            venue.lift(seat)
        venue.until(lambda: venue.duel.outcome)

    def results_delivered(self, duels):
        self.mended.set()
        if self.name == "down":
            self.receiver.listen()
        for courier in self.venue.site.webhooks.couriers.values():
            self.venue.run(courier.test())  # As a Keeper would, to end its pause.
        give_up = time.monotonic() + 45
        while (count := sum(it.body["final"] for it in self.receiver.posts)) < duels:
            if time.monotonic() > give_up:
                break
            time.sleep(0.1)
        return count


def main(duels):
    with ExitStack() as stack:
        cases = [Case(name, stack) for name in CASES]
        for _ in range(duels):
            for case in cases:
                case.duel()
        print("webhook    call p50 ms  p95 ms  results delivered")
        for case in cases:
            delivered = "" if case.name == "none" else f"{case.results_delivered(duels)} of {duels}"
            cuts = statistics.quantiles(case.calls_ms, n=20, method="inclusive")
            print(f"{case.name:<10} {cuts[9]:>11.1f} {cuts[18]:>7.1f}  {delivered}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
