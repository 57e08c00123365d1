import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import time
from functools import partial

import pytest

from rules.errors import RulesError
from rules.web.worker import Worker


def test_a_worker_outlives_a_crash_and_stops_quietly_in_the_middle_of_its_work(caplog):
    async def run():
        async with Worker() as worker:
            with pytest.raises(RulesError, match="Ask again"):
                await worker.run(partial(os._exit, 1))
            process = await worker.run(os.getpid)
            if sys.platform != "win32":
                assert signal.SIGINT in await worker.run(
                    partial(signal.pthread_sigmask, signal.SIG_BLOCK, [])
                )
            endless = [asyncio.create_task(worker.run(partial(time.sleep, 1000))) for _ in range(5)]
            await asyncio.sleep(0)
            for task in endless:
                task.cancel()
        return process

    assert asyncio.run(run()) not in [it.pid for it in multiprocessing.active_children()]
    gc.collect()
    assert caplog.text == ""
