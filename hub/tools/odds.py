"""Works out a showdown's odds on every core, since a crowded one has dozens of slow rows."""

import multiprocessing
import os
import signal
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from rich.console import Console
from rich.progress import track

from rules.games.draw.odds import Course, weigh


def weigh_all(courses: Sequence[Course], seed: int) -> list[dict[str, Any]]:
    """Each row starts from the seed, as on the console, so the number of cores changes nothing."""
    workers = min(len(courses), os.cpu_count() or 1)
    leave_ctrl_c_to_us = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("spawn").Pool(workers, leave_ctrl_c_to_us) as pool:
        rows = pool.imap(partial(weigh, randomness=Random(seed)), courses)  # Each task gets a copy of it.
        aside = Console(stderr=True)
        unseen = not aside.is_terminal
        return list(
            track(rows, "Playing it out", len(courses), console=aside, transient=True, disable=unseen)
        )
