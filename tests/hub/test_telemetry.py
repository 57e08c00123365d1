"""onnxruntime reads its switch as it is imported, so each way to it is tried in a fresh process."""

import os
import subprocess
import sys

import pytest

# It leaves before the library loads, so not even a failing test can report anything.
WATCH = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name in ("onnxruntime", "piper"):
            print(name, os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
"""
WAYS = {
    "doctor": "from hub.tools.doctor.system import libraries; libraries()",
    "a voice": "import hub.cli.app; from rules.announcer.speaker import _piper; _piper(None)",
    "the reader as a library": "from vision.reader import Reader; Reader()",
}


@pytest.mark.parametrize("way", WAYS)
def test_telemetry_is_off_before_onnxruntime_loads(way):
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    said = subprocess.check_output([sys.executable, "-c", WATCH + WAYS[way]], env=environment, text=True)
    assert said.split()[1] == "1"
