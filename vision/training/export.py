"""Writes the networks as ONNX files that take 8-bit pictures and give probabilities."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vision.views import CANVAS


class _Shipped(nn.Module):
    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, pictures: Tensor, bearings: Tensor | None = None) -> tuple[Tensor, ...]:
        planes = pictures.permute(0, 3, 1, 2).float() * (1 / 255)
        if bearings is None:
            votes, covers, cup = self.net(planes)
            return votes, covers.softmax(1), cup
        faces, poses, embedding, _ = self.net(planes, bearings)
        return faces.softmax(1), poses.softmax(1), nn.functional.normalize(embedding)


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


def export(nets: nn.ModuleDict, folder: Path) -> None:
    for name, net in nets.to("cpu", memory_format=torch.contiguous_format).items():
        if name == "finder":
            inputs = {"pictures": torch.zeros(1, CANVAS[1], CANVAS[0], 3, dtype=torch.uint8)}
            outputs, batched = ["votes", "covers", "cup"], []
        else:
            inputs = {
                "pictures": torch.zeros(2, net.side, net.side, 3, dtype=torch.uint8),
                "bearings": torch.zeros(2, 5),
            }
            outputs = ["faces", "poses", "embedding"]
            batched = [*inputs, *outputs]
        written = io.BytesIO()
        torch.onnx.export(
            _Shipped(net).eval(),
            tuple(inputs.values()),
            written,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={each: {0: "crops"} for each in batched},
            opset_version=17,
            dynamo=False,
        )
        model = onnx.load_from_string(written.getvalue())
        _halve(model)
        onnx.save(model, folder / f"{name}.onnx")
