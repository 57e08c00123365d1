"""Waits for something that other threads, tasks or processes bring about."""

import asyncio
import time

PATIENCE_S = 30
GLANCE_S = 0.005


def wait_until(happened):
    give_up = time.monotonic() + PATIENCE_S
    while not (result := happened()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(GLANCE_S)
    return result


async def until(happened):
    async with asyncio.timeout(PATIENCE_S):
        while not happened():
            await asyncio.sleep(GLANCE_S)
