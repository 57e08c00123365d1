"""Slamcup's commands as processes of their own."""

import subprocess
import sys
from contextlib import contextmanager

import psutil

SLAMCUP = (sys.executable, "-m", "hub")


def run(*args):
    return subprocess.run(
        [*SLAMCUP, *map(str, args)], capture_output=True, text=True, timeout=100, check=False
    )


@contextmanager
def running(*args, program=SLAMCUP, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*program, *map(str, args)], text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, words):
    """The first line of its output that holds these words."""
    line = next((line for line in process.stdout if words in line), None)
    assert line, process.stderr.read()
    return line


def assert_stops_cleanly(process, signal):
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal)
    _, complaints = process.communicate(timeout=20)
    assert (process.returncode, complaints) == (0, ""), (process.returncode, complaints)
    assert not [child for child in children if child.is_running()]
