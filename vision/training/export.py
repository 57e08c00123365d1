"""Writes the networks as small ONNX files that take 8-bit pictures and give probabilities."""

import io
import logging
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from vision.training.samples import Batch
from vision.views import CANVAS

_HIDDEN_LAYER = re.compile(
    r"/net/(trunk|fine|middle|coarse|from_|dice/dice\.0|Resize|Add$|Add_1$)(?!/(trunk|fine)\.0/)"
)
"""8-bit kernels are slow on the first layer's three channels, and too coarse for a finder's last layer."""


class _Shipped(nn.Module):
    def __init__(self, name: str, net: nn.Module) -> None:
        super().__init__()
        self.name, self.net = name, net

    def forward(self, pictures: Tensor, *bearings: Tensor) -> tuple[Tensor, ...]:
        outputs = self.net(pictures.permute(0, 3, 1, 2).float() * (1 / 255), *bearings)
        if self.name in ("table-finder", "viewpoint"):
            return (outputs,)
        if self.name == "finder":
            return outputs[0], outputs[1].softmax(1), outputs[2]
        if self.name == "top":
            return *(each.softmax(1) for each in outputs[:3]), outputs.mirrored, outputs.fit
        faces, poses, embedding, _ = outputs
        return faces.softmax(1), poses.softmax(1), nn.functional.normalize(embedding)


def _signature(name: str, net: nn.Module) -> tuple[dict[str, Tensor], list[str], dict[str, dict[int, str]]]:
    """Example inputs, the names of the outputs, and the axes whose lengths may vary."""
    if name.endswith("finder"):
        inputs = {"pictures": torch.zeros(1, CANVAS[1], CANVAS[0], 3, dtype=torch.uint8)}
        if name == "finder":
            return inputs, ["votes", "covers", "cup"], {}
        return inputs, ["votes"], {"pictures": {1: "height", 2: "width"}, "votes": {2: "cells"}}
    inputs = {"pictures": torch.zeros(2, net.side, net.side, 3, dtype=torch.uint8)}
    outputs = ["below"] if name == "viewpoint" else ["square", "steep", "aspects", "mirrored", "fit"]
    if name in ("quick", "careful"):
        inputs, outputs = inputs | {"bearings": torch.zeros(2, 5)}, ["faces", "poses", "embedding"]
    return inputs, outputs, {each: {0: "crops"} for each in (*inputs, *outputs)}


def _halve(model: onnx.ModelProto) -> None:
    """Stores the large weights in 16 bits. onnxruntime widens them again as it loads."""
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size > 1000:
            name = weight.name
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            )


def _widen(model: onnx.ModelProto) -> None:
    """Undoes `_halve`."""
    stored = {weight.name: weight for weight in model.graph.initializer}
    for node in [node for node in model.graph.node if node.op_type == "Cast" and node.input[0] in stored]:
        values = onnx.numpy_helper.to_array(stored[node.input[0]]).astype(np.float32)
        stored[node.input[0]].CopyFrom(onnx.numpy_helper.from_array(values, node.output[0]))
        model.graph.node.remove(node)


def export(name: str, net: nn.Module, path: Path) -> None:
    (inputs, outputs, axes), written = _signature(name, net), io.BytesIO()
    torch.onnx.export(
        _Shipped(name, net.to("cpu", memory_format=torch.contiguous_format)).eval(),
        tuple(inputs.values()),
        written,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    _halve(model)
    onnx.save(model, path)


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, examples: Iterable[Batch]) -> None:
        self._examples = iter(examples)

    def get_next(self) -> Batch | None:
        return next(self._examples, None)


def quantise(path: Path, examples: Iterable[Batch]) -> None:
    """Makes a model's convolutions work in 8 bits, nearly twice as fast, unless they already do."""
    model = onnx.load(path)
    if any(node.op_type == "QuantizeLinear" for node in model.graph.node):
        return
    _widen(model)
    layers = [node.name for node in model.graph.node if node.op_type in ("Conv", "Add", "Relu", "Resize")]
    logging.disable(logging.WARNING)  # It advises a preparation that these graphs do not need.
    quantization.quantize_static(
        model,
        path,
        _Examples(examples),
        nodes_to_quantize=list(filter(_HIDDEN_LAYER.match, layers)),
        per_channel=True,
        reduce_range=True,  # Full 8-bit weights overflow on x86 processors without VNNI.
        activation_type=quantization.QuantType.QUInt8,
    )
    model = onnx.load(path)
    _halve(model)
    onnx.save(model, path)
