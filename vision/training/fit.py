"""The training loop. Workers render new scenes all the while that the networks learn."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training import augment
from vision.training.augment import Tensors
from vision.training.losses import faces_loss, finder_loss
from vision.training.nets import build
from vision.training.optimiser import Optimiser
from vision.training.samples import Batch, render_batch

_PEAK_RATE = 2e-3
_WARM_UP_STEPS = 150
_VIEWS_PER_CROP = 6
"""Rendering pauses when it is this far ahead, which leaves a small machine's cores to the learning."""


class _Pool:
    """The newest samples, kept on the device."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.added = 0
        self._capacity = capacity
        self._filled = torch.zeros((), device=device)
        self._columns: Tensors = {}

    def add(self, batch: Batch) -> None:
        device, count = self._filled.device, len(batch["picture"])
        rows = torch.arange(self.added, self.added + count, device=device) % self._capacity
        for name, values in batch.items():
            new = torch.from_numpy(values).to(device)
            if name not in self._columns:
                self._columns[name] = new.new_empty(self._capacity, *new.shape[1:])
            self._columns[name][rows] = new
        self.added += count
        self._filled.fill_(min(self.added, self._capacity))

    def draw(self, count: int) -> Tensors:
        rows = (torch.rand(count, device=self._filled.device) * (self._filled - 0.5)).long()
        return {name: column[rows] for name, column in self._columns.items()}


class _Supply:
    """Keeps the workers rendering and the pools filled."""

    def __init__(self, executor: Executor, orders: int, seed: int, device: torch.device) -> None:
        large = device.type == "cuda"
        memory = torch.cuda.get_device_properties(device).total_memory if large else 3e9
        self.frames, self.crops = (
            _Pool(int(memory * 0.2 / 74e3), device),
            _Pool(int(memory * 0.45 / 33e3), device),
        )
        self._executor, self._seed, self._ordered = executor, seed, 0
        self._pending = {self._order() for _ in range(orders)}

    def _order(self) -> Future[tuple[Batch, Batch]]:
        self._ordered += 1
        return self._executor.submit(render_batch, (self._seed, self._ordered))

    def collect(self, timeout: float | None = 0) -> None:
        done, self._pending = wait(self._pending, timeout, FIRST_COMPLETED)
        for order in done:
            self._pending.add(self._order())
            frames, crops = order.result()
            self.frames.add(frames)
            self.crops.add(crops)


def _recorded(step: Callable[[], Tensors]) -> Callable[[], Tensors]:
    """The step as one CUDA graph. These networks are so small that launching their kernels costs most."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        figures = step()

    def replay() -> Tensors:
        graph.replay()
        return figures

    return replay


def load(folder: Path) -> tuple[nn.ModuleDict, float]:
    """The networks in a run's checkpoint and the minutes that they have trained, or new ones."""
    nets, path = build(), folder / "checkpoint.pt"
    if not path.exists():
        return nets, 0
    saved = torch.load(path, map_location="cpu")
    nets.load_state_dict(saved["weights"])
    return nets, saved["minutes"]


def _save(nets: nn.ModuleDict, minutes: float, folder: Path) -> None:
    weights = {name: value.half() if value.ndim > 1 else value for name, value in nets.state_dict().items()}
    torch.save({"weights": weights, "minutes": minutes}, folder / "checkpoint.part")
    (folder / "checkpoint.part").replace(folder / "checkpoint.pt")


def fit(folder: Path, minutes: float, executor: Executor, orders: int) -> nn.ModuleDict:
    """Trains until the checkpoint in `folder` has had `minutes` in all."""
    nets, spent = load(folder)
    if spent >= minutes:
        return nets
    on_gpu = torch.cuda.is_available()
    device, size = torch.device("cuda" if on_gpu else "cpu"), 768 if on_gpu else 96
    torch.backends.cudnn.benchmark = True
    supply = _Supply(executor, orders, round(spent * 1000), device)
    nets.to(device, memory_format=torch.channels_last).train()
    optimiser = Optimiser(nets, device)

    def learn() -> Tensors:
        frames, crops = augment.frames(supply.frames.draw(size // 6)), augment.crops(supply.crops.draw(size))
        nets.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=on_gpu, cache_enabled=False):
            losses, shares = faces_loss(nets["quick"], nets["careful"], crops)
            losses |= finder_loss(nets["finder"], frames)
        total: Tensor = torch.stack(list(losses.values())).sum()
        total.backward()
        optimiser.step()
        return {name: value.detach() for name, value in (losses | shares).items()}

    while supply.crops.added < 4 * size:
        supply.collect(timeout=None)
    step = _recorded(learn) if on_gpu else learn
    began, before, steps, recent = time.monotonic(), spent, 0, []
    reported = spent
    while spent < minutes:
        steps += 1
        optimiser.rate.fill_(
            _PEAK_RATE * min(steps / _WARM_UP_STEPS, 1) * min(1.5 * (1 - spent / minutes), 1)
        )
        figures = step()
        recent.append(torch.stack(list(figures.values())))
        if supply.crops.added * _VIEWS_PER_CROP < (steps + 100) * size:
            supply.collect()
        spent = before + (time.monotonic() - began) / 60
        if spent >= min(reported + 0.5, minutes):
            means = zip(figures, torch.stack(recent).mean(0).tolist(), strict=True)
            progress = f"{spent:.1f} min, {supply.crops.added:,} crops, {steps * size:,} views"
            print(progress, *(f"{name} {mean:.3f}" for name, mean in means), sep=", ", flush=True)
            _save(nets, spent, folder)
            reported, recent = spent, []
    return nets
