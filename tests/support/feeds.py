"""Reads a feed as a script would."""

import json
from contextlib import contextmanager


@contextmanager
def watching(device, path="feed", **query):
    """Gives each batch as it comes, until the server ends the feed."""
    url = device.base_url.join(path)
    responses = []

    def batches():
        resume = ""
        while True:
            request = device.build_request("GET", url, params=query | {"resume": resume})
            responses.append(device.send(request, stream=True))
            resume = None
            for line in filter(None, responses[-1].raise_for_status().iter_lines()):
                batch = json.loads(line.removeprefix("data: "))
                resume = batch[-1]["body"]["watcher"] if batch[-1]["channel"] == "resume" else None
                yield batch
            if not resume:
                return

    try:
        yield batches()
    finally:
        for response in responses:
            response.close()


def bodies(batches, channel):
    return (item["body"] for batch in batches for item in batch if item["channel"] == channel)


def latest(device, channel, path="feed"):
    with watching(device, path) as batches:
        return next(bodies(batches, channel))
