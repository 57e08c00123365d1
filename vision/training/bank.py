"""The samples that a run learns from: rendered once, from its seed, and kept in its folder."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from vision.render.glyphs import Font
from vision.training.samples import Batch, deck_samples
from vision.training.table_samples import table_samples

_MAKERS = {"deck": deck_samples, "table": table_samples}
_SCENES_A_FILE = 200


def _one_thread() -> None:
    cv2.setNumThreads(1)


def workers(count: int) -> ProcessPoolExecutor:
    # Each process has one core to itself, so a library's own threads would only get in the way.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _one_thread)


def _file(folder: Path, setting: str, seed: int, typefaces: Sequence[Font], first: int, scenes: int) -> Path:
    path = folder / f"{setting}-{seed}-{first}+{scenes}.npz"
    if not path.exists():
        rng = np.random.default_rng((seed, list(_MAKERS).index(setting), first))
        made = _MAKERS[setting](rng, typefaces, scenes)
        columns = {f"{kind}.{name}": column for kind, batch in made.items() for name, column in batch.items()}
        with path.with_suffix(".part").open("wb") as part:
            np.savez(part, allow_pickle=False, **columns)
        path.with_suffix(".part").replace(path)
    return path


def render_bank(
    folder: Path, setting: str, scenes: int, seed: int, typefaces: Sequence[Font], executor: Executor
) -> list[Future[Path]]:
    """Orders the files of that many scenes of a `deck` or a `table`. Those that exist are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    return [
        executor.submit(_file, folder, setting, seed, typefaces, first, min(_SCENES_A_FILE, scenes - first))
        for first in range(0, scenes, _SCENES_A_FILE)
    ]


def load_samples(path: Path, kind: str) -> Batch:
    """One file's samples of one kind, such as `tops`."""
    with np.load(path) as archive:
        return {name.partition(".")[2]: archive[name] for name in archive if name.startswith(f"{kind}.")}
