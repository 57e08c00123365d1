"""Runs Slamcup's commands."""

import io
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

import psutil

from hub.cli.app import main
from support.waiting import wait_until

SLAMCUP = (sys.executable, "-m", "hub")


def run(*args):
    return subprocess.run(
        [*SLAMCUP, *map(str, args)], capture_output=True, text=True, timeout=100, check=False
    )


def run_here(*args):
    """As `run`, but in this process, which saves a second or two."""
    words = ["slamcup", *map(str, args)]
    out, err = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGINT, signal.SIGTERM)}
    try:
        with patch.object(sys, "argv", words), redirect_stdout(out), redirect_stderr(err):
            main()
    except SystemExit as stop:
        return subprocess.CompletedProcess(
            words, stop.code, *(it.buffer.getvalue().decode() for it in (out, err))
        )
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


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


def assert_stops_cleanly(process, stop):
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    _, complaints = process.communicate(timeout=20)
    assert (process.returncode, complaints) == (0, ""), (process.returncode, complaints)
    wait_until(lambda: all(map(has_ended, children)))  # Python's resource tracker goes last.


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
