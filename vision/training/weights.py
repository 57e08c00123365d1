"""Takes a network's weights from a shipped ONNX file, so that training can go on from it."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)


def _constants(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    """Every stored array by each name that it goes by, widened from 8 or 16 bits."""
    known = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type in ("Cast", "Identity", "DequantizeLinear") and node.input[0] in known:
            values = known[node.input[0]].astype(np.float32)
            if node.op_type == "DequantizeLinear":  # Weights are symmetric, with a scale for each output.
                values = (values.T * known[node.input[1]]).T
            known[node.output[0]] = values
    return known


def _path(node_name: str) -> str:
    """The exporter calls `trunk.3.branch.1` "/net/trunk/trunk.3/branch/branch.1/Conv"."""
    scopes = node_name.split("/")[2:-1]
    outer = (
        scope
        for scope, inner in zip(scopes, [*scopes[1:], ""], strict=False)
        if not inner.startswith(f"{scope}.")
    )
    return ".".join(outer)


def _set_norm(norm: nn.Module, gain: Tensor, offset: Tensor, mean: Tensor, variance: Tensor) -> None:
    """Makes it compute `gain * x + offset` for inputs of that mean and variance."""
    norm.weight.copy_(gain * (variance + norm.eps).sqrt())
    norm.bias.copy_(offset + gain * mean)
    norm.running_mean.copy_(mean)
    norm.running_var.copy_(variance)


def _unfold(convolution: nn.Module, norm: nn.Module, weight: Tensor, bias: Tensor) -> None:
    """The exporter folded each norm into the convolution before it."""
    lengths = weight.flatten(1).norm(dim=1).clamp(min=1e-8)
    convolution.weight.copy_(weight / lengths.view(-1, 1, 1, 1))
    _set_norm(norm, lengths, bias, torch.zeros_like(bias), torch.ones_like(bias))


@torch.no_grad()
def load(net: nn.Module, path: Path) -> None:
    """Fills each layer that the file has in the same place and shape. Any other stays as it is."""
    model, layers = onnx.load(path), dict(net.named_modules())
    known, following = _constants(model), dict(zip(layers, list(layers.values())[1:], strict=False))
    for node in model.graph.node:
        name = _path(node.name)
        if node.op_type not in ("Conv", "MatMul", "Gemm", "BatchNormalization") or name not in layers:
            continue
        layer, values = layers[name], [torch.tensor(known[each]) for each in node.input[1:]]
        if node.op_type == "MatMul":
            values = [values[0].T]
        if node.op_type == "Conv" and layer.bias is None:
            _unfold(layer, following[name], *values)
        elif values[0].shape == layer.weight.shape:
            for slot, value in zip(layer.state_dict().values(), values, strict=False):
                slot.copy_(value)


@torch.no_grad()
def settle_norms(net: nn.Module, *inputs: Tensor) -> None:
    """Gives each norm the statistics of these inputs, and leaves the network's answers as they were.

    Without it the first step of training, which uses a batch's own statistics, would undo what was loaded.
    """

    def measure(norm: nn.Module, arguments: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(arguments[0].transpose(0, 1).flatten(1), dim=1)
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        _set_norm(norm, gain, norm.bias - gain * norm.running_mean, mean, variance)

    hooks = [each.register_forward_pre_hook(measure) for each in net.modules() if isinstance(each, _NORMS)]
    net.eval()(*inputs)
    for hook in hooks:
        hook.remove()
