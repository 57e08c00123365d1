"""The training loop. A step depends on nothing but the seed and its number, so a run repeats and resumes."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training import augment, losses, weights
from vision.training.augment import Tensors
from vision.training.nets import build
from vision.training.optimiser import Optimiser
from vision.training.pool import SamplePool
from vision.training.recipe import TrainingPlan

_WARM_UP_STEPS, _REPORT_STEPS, _SETTLING_VIEWS, _POOLED_BATCHES = 100, 250, 256, 400
_METHODS: dict[str, tuple[Callable[[Tensors], Tensors], Callable[..., tuple[Tensors, Tensors]]]] = {
    "frames": (augment.frames, losses.finder_loss),
    "crops": (augment.crops, losses.faces_loss),
    "rims": (augment.rims, losses.viewpoint_loss),
    "windows": (augment.windows, losses.table_finder_loss),
    "tops": (augment.tops, losses.top_loss),
}


def _started(name: str, start: Path, batch: Tensors, frozen: int) -> nn.Module:
    net = build(name)
    weights.load(net, start / f"{name}.onnx")
    net.to(batch["picture"].device, memory_format=torch.channels_last)
    weights.settle_norms(net, *losses.inputs(name, batch))
    first_layers = next(net.train().children())
    first_layers[:frozen].eval().requires_grad_(False)
    return net


def fit(
    plan: TrainingPlan, files: Sequence[Future[Path]], start: Path, checkpoint: Path, seed: int
) -> nn.ModuleDict:
    """Trains the plan's models from those in `start`, or goes on from the checkpoint if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.deterministic = torch.backends.cuda.matmul.allow_tf32 = True
    # A processor with no 16-bit arithmetic of its own is faster in 32 bits.
    halved = device.type == "cuda" or any(
        "bf16" in name and has for name, has in torch.cpu.get_capabilities().items()
    )
    pool = SamplePool(files, plan.samples, _POOLED_BATCHES * plan.batch, device)
    view, loss = _METHODS[plan.samples]
    pool.advance(0)
    torch.manual_seed(seed)
    batch = view(pool.draw(_SETTLING_VIEWS))
    nets = nn.ModuleDict({name: _started(name, start, batch, plan.frozen) for name in plan.models})
    optimiser, done, recent = Optimiser(nets), 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        nets.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    for step in range(done + 1, plan.steps + 1):
        pool.advance(step / plan.steps)
        torch.manual_seed(seed * 10**9 + step)
        batch = view(pool.draw(plan.batch))
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            parts, shares = loss(*nets.values(), batch)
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
