"""Muon for the hidden layers' weights, and AdamW for the rest.

PyTorch's own Muon takes no convolution kernels. The method is from Keller Jordan and others, 2024.
"""

from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM, _DECAY = 0.95, 0.05


def _orthogonal(matrix: Tensor) -> Tensor:
    """Brings every singular value near 1, by five Newton-Schulz steps."""
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimiser:
    """Steps every weight that is not frozen."""

    def __init__(self, nets: nn.Module) -> None:
        self._hidden: list[Tensor] = []
        others: list[Tensor] = []
        for weight in (weight for weight in nets.parameters() if weight.requires_grad):
            hidden = weight.ndim > 1 and weight.shape[1] >= 16 and len(weight) % 16 == 0
            (self._hidden if hidden else others).append(weight)
        self._momenta = [torch.zeros_like(weight) for weight in self._hidden]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01)

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": self._momenta, "adam": self._adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._momenta = state["momenta"]
        self._adam.load_state_dict(state["adam"])

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weight, momentum in zip(self._hidden, self._momenta, strict=True):
            ahead = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
            update = _orthogonal(ahead).view(weight.shape)
            weight.mul_(1 - _DECAY * rate).sub_(update, alpha=0.2 * max(ahead.shape) ** 0.5 * rate)
