"""The samples that a step of training draws from. New ones come in, as they are rendered, and old ones go."""

import math
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

import torch

from vision.training.augment import Tensors
from vision.training.bank import load_samples

_FIRST_FILES = 15
_ALL_IN_BY = 0.9
"""The share of the run at which the last file comes in."""


class SamplePool:
    """Holds the newest `size` samples of one kind on the training device."""

    def __init__(self, files: Sequence[Future[Path]], kind: str, size: int, device: torch.device) -> None:
        self._files, self._kind, self._size, self._device = files, kind, size, device
        self._columns: Tensors = {}
        self._files_in = self._rows_in = 0

    def advance(self, progress: float) -> None:
        """Waits for the files that are due at that share of the run, so that speed changes nothing."""
        due = _FIRST_FILES + math.ceil((len(self._files) - _FIRST_FILES) * progress / _ALL_IN_BY)
        for file in self._files[self._files_in : max(due, _FIRST_FILES)]:
            for name, column in load_samples(file.result(), self._kind).items():
                new = torch.from_numpy(column[: self._size]).to(self._device)
                if name not in self._columns:
                    self._columns[name] = new.new_empty(self._size, *new.shape[1:])
                rows = (torch.arange(len(new), device=self._device) + self._rows_in) % self._size
                self._columns[name][rows] = new
            self._files_in, self._rows_in = self._files_in + 1, self._rows_in + len(new)

    def draw(self, count: int) -> Tensors:
        rows = torch.randint(min(self._rows_in, self._size), (count,), device=self._device)
        return {name: column[rows] for name, column in self._columns.items()}
