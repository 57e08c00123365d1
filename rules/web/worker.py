"""Processes for heavy work. In a thread it would hold the interpreter's lock, and so hold up a duel."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Self, TypeVar

from rules.errors import RulesError

Result = TypeVar("Result")


class Worker:
    """Its processes start when first needed, give way to the table, and end with it at once.

    Unless the work is `urgent`, as when players are waiting on it, they give way to every other program too.
    """

    def __init__(self, processes: int = 1, urgent: bool = False) -> None:
        self._niceness = 1 if urgent else 5  # Any nicer, and one busy program would starve it.
        self._processes = processes
        self._pool: ProcessPoolExecutor | None = None
        self._their_end, self._our_end = multiprocessing.Pipe(duplex=False)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._our_end.close()
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown)
        self._their_end.close()

    async def run(self, work: Callable[[], Result]) -> Result:
        """`work` and its result must pickle."""
        # A fork would copy this process's threads' locks, perhaps while they are held.
        spawning = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(
            self._processes, spawning, _settle_in, (self._their_end, self._niceness)
        )
        try:
            with _holding_back_ctrl_c():
                done = asyncio.wrap_future(self._pool.submit(work))
            done.add_done_callback(asyncio.Future.exception)  # If nobody waits any more, nobody need hear.
            # Shielded, since a pool that breaks while it holds cancelled work prints a traceback.
            return await asyncio.shield(done)
        except BrokenProcessPool:
            self._pool = None
            raise RulesError("The process that does the work has stopped. Ask again.") from None


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """A process inherits this. Otherwise Ctrl-C would print a traceback while it is still starting."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in(parent: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: Connection) -> None:
    """Nothing is ever sent, so the wait ends when the parent closes the pipe or dies."""
    wait([parent])
    os._exit(0)
