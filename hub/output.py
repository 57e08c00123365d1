"""Writing to a terminal: no escape codes, and no waiting for one that is paused or closed."""

import io
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO

MAX_WAITING_WRITES = 50_000  # Past this, output is dropped until the reader catches up.
LAST_WORDS_S = 1.0


def printable(words: str) -> str:
    """Keeps a fighter's name from being an escape code in a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in words)


class _Backlog(io.RawIOBase):
    """Takes every write at once, and leaves the waiting to a thread."""

    def __init__(self, sink: IO[bytes]) -> None:
        self._sink = sink
        self.name = getattr(sink, "name", "output")
        self.waiting: queue.Queue[bytes | None] = queue.Queue(MAX_WAITING_WRITES)
        self.thread = threading.Thread(target=self._drain, name="output", daemon=True)
        self.thread.start()

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._sink.isatty()

    def fileno(self) -> int:
        return self._sink.fileno()

    def write(self, data: Any) -> int:
        self.put(bytes(data))
        return len(data)

    def put(self, data: bytes | None) -> None:
        with suppress(queue.Full):
            self.waiting.put_nowait(data)

    def _drain(self) -> None:
        while (data := self.waiting.get()) is not None:
            with suppress(OSError, ValueError):  # Nobody is reading any more.
                while data:
                    data = data[self._sink.write(data) or 0 :]
            self.waiting.task_done()


def _behind_backlog(stream: TextIO) -> tuple[TextIO, _Backlog]:
    with suppress(OSError):
        stream.flush()
    # A thread that is stuck holding a buffer's lock would abort Python's exit, so it writes below the buffer.
    backlog = _Backlog(getattr(stream.buffer, "raw", stream.buffer))
    return io.TextIOWrapper(backlog, stream.encoding, stream.errors, line_buffering=True), backlog


@contextmanager
def never_waiting() -> Iterator[Callable[[], bool]]:
    """Within it, nothing printed or logged can block or fail. Yields a test of whether any is unwritten."""
    real = sys.stdout, sys.stderr
    (sys.stdout, out), (sys.stderr, errors) = map(_behind_backlog, real)
    try:
        yield lambda: bool(out.waiting.unfinished_tasks or errors.waiting.unfinished_tasks)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        sys.stdout, sys.stderr = real
        give_up = time.monotonic() + LAST_WORDS_S
        for backlog in (out, errors):
            backlog.put(None)
            backlog.thread.join(max(0.0, give_up - time.monotonic()))
