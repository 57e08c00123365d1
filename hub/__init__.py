"""Wires switches, cameras and the rules service together."""

import vision  # noqa: F401  It turns onnxruntime's telemetry off, before `doctor` or Piper can load that.
