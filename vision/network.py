"""Runs one of the shipped ONNX models."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from vision.errors import VisionError
from vision.views import Floats

MODELS = Path(__file__).with_name("models")


@lru_cache(maxsize=8)
def _session(model: bytes) -> Any:
    """It keeps nothing between calls, so all the readers of a process share it."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Network:
    """Uses only the calling thread, and may be called from several at once."""

    def __init__(self, path: Path) -> None:
        try:
            model = path.read_bytes()
        except OSError as fault:
            raise VisionError(
                f"Cannot open the model {path}: {fault.strerror}. Install Slamcup again."
            ) from None
        self._session = _session(model)

    def __call__(self, **inputs: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, inputs))
