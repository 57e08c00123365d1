"""How soon a slam or a lift is on the stage while many people watch.

    python tests/benchmarks/spectators.py [--spectators 50] [--duels 20] [--fighters 2]

One spectator is the real stage in Chromium. The rest are streams in another process, since their drawing
would be done by their own phones. The clock runs from the hub's message to the frame that shows it.
"""

import argparse
import asyncio
import json
import multiprocessing
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.browser import CHROMIUM, TELEVISION, launched, visiting
from support.served import Venue
from support.table import fighter, showdown

# A task that is queued from an animation frame runs once that frame has been painted.
FRAMES = """
window.frames_ = [];
const all = (selector) => document.querySelectorAll(selector);
new MutationObserver(() => requestAnimationFrame(() => {
  const seen = [all("#banner h2")[0]?.textContent, all(".tray .roll").length];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => frames_.push([Date.now() / 1000, ...seen]);
  port2.postMessage(null);
})).observe(document, { subtree: true, childList: true, characterData: true });
"""


def crowd(url, many, pipe):
    """Sends back when the last of them heard each announcement."""
    last_heard = {}

    async def watch():
        """On a bare socket, since an HTTP client would add its own time for each of the crowd."""
        feed, resume = urlsplit(url), ""
        while True:
            reader, writer = await asyncio.open_connection(feed.hostname, feed.port, limit=2**24)
            writer.write(f"GET {feed.path}?resume={resume} HTTP/1.0\r\nHost: {feed.netloc}\r\n\r\n".encode())
            assert b" 200 " in await reader.readline()
            async for line in reader:
                heard = time.time()
                news = b'"announce"' in line or b'"resume"' in line
                for item in json.loads(line.removeprefix(b"data: ")) if news else ():
                    if item["channel"] == "announce":
                        last_heard[item["body"]["id"]] = heard
                    elif item["channel"] == "resume":
                        resume = item["body"]["watcher"]
            writer.close()

    async def run():
        watching = [asyncio.create_task(watch()) for _ in range(many)]
        pipe.send("seated")
        await asyncio.to_thread(pipe.recv)
        assert not any(task.done() for task in watching)
        pipe.send(last_heard)

    asyncio.run(run())


def on_screen(page, act, test):
    page.evaluate("frames_.length = 0")
    began = time.time()
    act()
    painted = page.evaluate(
        f"""async () => {{
          const shown = () => frames_.find(([, banner, rolls]) => {test});
          while (!shown()) await new Promise((go) => setTimeout(go, 100));
          return shown()[0];
        }}"""
    )
    time.sleep(0.3)
    return (painted - began) * 1000


def duel(venue, page, names, delays):
    seats = venue.start(showdown(*map(fighter, names)), window_s=30)
    venue.slam()
    time.sleep(0.5)
    call = on_screen(page, lambda: venue.call(seats[0].slam), "/draws first/.test(banner)")
    delays["slam to the call on screen"].append(call)
    venue.slam(*seats[1:], gap=0.01)
    time.sleep(0.5)
    for lifted, seat in enumerate(seats, 1):
        lift = on_screen(page, lambda seat=seat: venue.lift(seat, 90, 1), f"rolls == {lifted}")
        delays["lift to the dice on screen"].append(lift)


def browser_cpu_s(page):
    """Of all Chromium's processes. Unlike the delays, it hardly depends on what else the machine is doing."""
    processes = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


def main():
    options = argparse.ArgumentParser(description=__doc__)
    for name, default in (("spectators", 50), ("duels", 20), ("fighters", 2)):
        options.add_argument(f"--{name}", type=int, default=default)
    asked = options.parse_args()
    delays, announced = defaultdict(list), {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Venue(Path(folder), seats=asked.fighters) as venue,
        launched(shutil.which(CHROMIUM)) as browser,
        visiting(browser) as visit,
    ):
        venue.referee.listen(
            lambda told: told.channel == "announce" and announced.update({told.id: time.time()})
        )
        ours, theirs = multiprocessing.Pipe()
        feed = f"{venue.stage_url}feed"
        spawn = multiprocessing.get_context("spawn")
        spawn.Process(target=crowd, args=(feed, asked.spectators - 1, theirs), daemon=True).start()
        ours.recv()
        page = visit(venue.stage_url, TELEVISION, script=FRAMES)
        cpu_s = -browser_cpu_s(page)
        for number in range(asked.duels):
            duel(venue, page, [f"Stranger {number}.{n}" for n in range(asked.fighters)], delays)
        cpu_s += browser_cpu_s(page)
        ours.send("done")
        for told, heard in ours.recv().items():
            delays["announcement to the last stream"].append((heard - announced[told]) * 1000)
    print(f"{asked.spectators} spectators, {asked.fighters} fighters, {asked.duels} duels")
    print(f"Chromium's CPU for each duel: {cpu_s / asked.duels:.2f} s")
    for what, times in delays.items():
        cuts = statistics.quantiles(times, n=20, method="inclusive")
        print(f"{what:32} p50 {cuts[9]:5.1f} ms   p95 {cuts[18]:5.1f} ms   of {len(times)}")


if __name__ == "__main__":
    main()
