"""A running command goes on whatever becomes of its output."""

import signal
import sys

import pytest

from support.programs import running
from support.waiting import wait_until

CHATTY = """
import asyncio, logging, pathlib, sys
from rich.console import Console
from hub.lifetime import run_until_stopped

async def chat():
    sys.stdin.readline()
    for number in range(300):
        print(number, "x" * 1000, flush=True)
        logging.warning("x" * 1000)
    Console().print("The end")
    pathlib.Path(sys.argv[1]).touch()

run_until_stopped(chat())
"""


@pytest.mark.parametrize("reader", ["paused", "gone", "slow"])
def test_printing_and_logging_never_wait_and_never_fail(tmp_path, reader):
    done = tmp_path / "done"
    with running(CHATTY, done, program=(sys.executable, "-c")) as process:
        if reader == "gone":
            process.stdout.close()
            process.stderr.close()
        print(file=process.stdin, flush=True)
        wait_until(done.exists)
        if reader == "paused":
            process.send_signal(signal.SIGTERM)
        elif reader == "slow":
            lines = process.communicate(timeout=20)[0].splitlines()
            assert [line.split()[0] for line in lines] == [*map(str, range(300)), "The"]
        assert process.wait(20) == 0
