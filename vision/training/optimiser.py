"""Muon for the hidden layers' weights, and AdamW for the rest.

PyTorch's own Muon takes no convolution kernels. The method is from Keller Jordan and others, 2024.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn

_MOMENTUM, _DECAY = 0.95, 0.05


def _orthogonal(matrices: Tensor) -> Tensor:
    """Brings every singular value near 1, by five Newton-Schulz steps."""
    x = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.float()


class Optimiser:
    def __init__(self, nets: nn.Module, device: torch.device) -> None:
        self.rate = torch.zeros((), device=device)
        """The learning rate: a tensor, so that a recorded step sees it change."""
        self._alike: dict[tuple[int, ...], list[Tensor]] = defaultdict(list)
        others: list[Tensor] = []
        for weight in nets.parameters():
            hidden = weight.ndim > 1 and weight.shape[1] >= 16 and len(weight) % 16 == 0
            (self._alike[tuple(weight.shape)] if hidden else others).append(weight)
        self._momenta = {
            shape: torch.zeros(len(group), *shape, device=device) for shape, group in self._alike.items()
        }
        recorded = device.type == "cuda"
        self._adam = torch.optim.AdamW(
            others, self.rate, (0.9, 0.98), weight_decay=0.01, fused=recorded, capturable=recorded
        )

    @torch.no_grad()
    def step(self) -> None:
        self._adam.step()
        for shape, group in self._alike.items():
            gradients = torch.stack([weight.grad for weight in group])
            momentum = self._momenta[shape].lerp_(gradients, 1 - _MOMENTUM)
            ahead = gradients.lerp(momentum, _MOMENTUM).flatten(2)
            updates = _orthogonal(ahead) * (0.2 * max(ahead.shape[1:]) ** 0.5 * self.rate)
            kept = 1 - _DECAY * self.rate
            for weight, update in zip(group, updates, strict=True):
                weight.mul_(kept).sub_(update.view(shape))
