"""Carries word of a change to listeners, in this process and in others."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rules.store.errors import DiskError

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver


class Changes:
    """A writer touches one file, and the operating system wakes each process that watches it.

    The file only says to look. What has changed is found in the database, by `look`.
    """

    def __init__(self, signal: Path, look: Callable[[], object]) -> None:
        self._signal, self._look = signal, look
        self._listeners: list[tuple[str, asyncio.AbstractEventLoop, Callable[[], object]]] = []
        self._observer: BaseObserver | None = None

    @contextmanager
    def listen(self, topic: str, listener: Callable[[], object]) -> Iterator[None]:
        def call() -> None:
            if listening in self._listeners:
                listener()

        self._observer = self._observer or self._watch()
        self._listeners.append(listening := (topic, asyncio.get_running_loop(), call))
        try:
            yield
        finally:
            self._listeners.remove(listening)

    def tell_listeners(self, topic: str) -> None:
        """From any thread."""
        for wanted, loop, call in list(self._listeners):
            if wanted == topic:
                with suppress(RuntimeError):  # Its loop has closed.
                    loop.call_soon_threadsafe(call)

    def tell_other_processes(self) -> None:
        with suppress(OSError):  # With no file, nobody has ever listened.
            os.utime(self._signal)

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()

    def _watch(self) -> "BaseObserver":
        # Imported here, since most commands never listen.
        from watchdog.events import FileModifiedEvent, FileSystemEvent, FileSystemEventHandler
        from watchdog.observers import Observer
        from watchdog.observers.polling import PollingObserver

        look = self._look

        class Handler(FileSystemEventHandler):
            def on_modified(self, event: FileSystemEvent) -> None:
                look()

        problem = None
        for observer in (Observer(), PollingObserver(timeout=1)):  # Linux allows a user only so many watches.
            try:
                self._signal.parent.mkdir(parents=True, exist_ok=True)
                self._signal.touch()
                observer.schedule(Handler(), str(self._signal.parent), event_filter=[FileModifiedEvent])
                observer.start()
            except OSError as fault:
                problem = fault.strerror
                continue
            return observer
        raise DiskError(f"Cannot write in {self._signal.parent}: {problem}. Check the folder and its disk.")
