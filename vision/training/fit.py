"""The training loop. A step depends on nothing but the seed and its number, so a run repeats and resumes."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training import augment, losses, weights
from vision.training.augment import Tensors
from vision.training.nets import build
from vision.training.optimiser import Optimiser
from vision.training.recipe import ELDERS, TrainingPlan
from vision.training.samples import Batch

_WARM_UP_STEPS, _REPORT_STEPS, _SETTLING_BATCHES = 50, 100, 4
_METHODS: dict[str, tuple[Callable[[Tensors], Tensors], Callable[..., tuple[Tensors, Tensors]]]] = {
    "frames": (augment.frames, losses.finder_loss),
    "crops": (augment.crops, losses.faces_loss),
    "windows": (augment.frames, losses.table_finder_loss),
    "tops": (augment.tops, losses.top_loss),
}


def _draw(plan: TrainingPlan, bank: Batch, count: int, device: torch.device) -> Tensors:
    rows = torch.randint(len(bank["picture"]), (count,)).numpy()
    stored = {name: torch.from_numpy(column[rows]).to(device) for name, column in bank.items()}
    return _METHODS[plan.samples][0](stored)


def _started(name: str, start: Path, batch: Tensors, frozen: int) -> nn.Module:
    net, own = build(name), start / f"{name}.onnx"
    weights.load(net, own if own.exists() else start / f"{ELDERS.get(name, name)}.onnx")
    net.to(batch["picture"].device, memory_format=torch.channels_last)
    weights.settle_norms(net, *losses.inputs(name, batch))
    first_layers = next(net.train().children())
    first_layers[:frozen].eval().requires_grad_(False)
    return net


def fit(plan: TrainingPlan, bank: Batch, start: Path, checkpoint: Path, seed: int) -> nn.ModuleDict:
    """Trains the plan's models from those in `start`, or goes on from the checkpoint if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(seed)
    batch = _draw(plan, bank, _SETTLING_BATCHES * plan.batch, device)
    nets = nn.ModuleDict({name: _started(name, start, batch, plan.frozen) for name in plan.models})
    optimiser, done, recent = Optimiser(nets), 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        nets.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    for step in range(done + 1, plan.steps + 1):
        torch.manual_seed(seed * 10**9 + step)
        parts, shares = _METHODS[plan.samples][1](*nets.values(), _draw(plan, bank, plan.batch, device))
        total: Tensor = torch.stack(list(parts.values())).sum()
        nets.zero_grad()
        total.backward()
        optimiser.step(plan.rate * min(step / _WARM_UP_STEPS, 1, 1.4 * (1 - (step - 1) / plan.steps)))
        recent.append(torch.stack([*parts.values(), *shares.values()]).detach())
        if step % _REPORT_STEPS == 0 or step == plan.steps:
            means = zip(parts | shares, torch.stack(recent).mean(0).tolist(), strict=True)
            print(
                f"step {step} of {plan.steps}",
                *(f"{name} {mean:.3f}" for name, mean in means),
                sep=", ",
                flush=True,
            )
            state = {"weights": nets.state_dict(), "optimiser": optimiser.state_dict(), "steps": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            recent = []
    return nets
