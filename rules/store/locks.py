"""Locks among the processes that share a store. Each ends with its process."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rules.store.errors import DiskError, StoreError

PATIENCE_S = 30


class Locks:
    """Named locks in `locks/` beside the file. A table takes its own name; other names start with `_`."""

    def __init__(self, file: Path) -> None:
        self.folder = file.with_name("locks")
        self._prefix = file.stem

    def take(self, name: str, stack: ExitStack, wait_s: float = 0) -> bool:
        """Holds it until the stack closes. Returns False if another holds it."""
        lock = FileLock(self.folder / f"{self._prefix}.{name}.lock", thread_local=False)
        try:
            stack.enter_context(lock.acquire(wait_s, poll_interval=0.01))
        except Timeout:
            return False
        except OSError as fault:
            problem = f"Cannot write in {self.folder.parent}: {fault.strerror}"
            raise DiskError(f"{problem}. Check the folder and its disk.") from None
        return True

    @asynccontextmanager
    async def turn(self, name: str) -> AsyncIterator[None]:
        """Waits for a lock that others hold only briefly."""
        with ExitStack() as stack:
            deadline = time.monotonic() + PATIENCE_S
            while not self.take(name, stack):
                if time.monotonic() > deadline:
                    raise StoreError("Another Slamcup on this machine is stuck. Stop it, and try again.")
                await asyncio.sleep(0.01)
            yield
