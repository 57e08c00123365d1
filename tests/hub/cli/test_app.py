import os
import subprocess
from pathlib import Path

from support.programs import SLAMCUP

EXAMPLE = Path(__file__).parents[2] / "rules/files/samples/example.toml"


def test_output_to_a_pipe_is_utf_8_even_under_a_windows_code_page():
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*SLAMCUP, "resolve", EXAMPLE, "--why"], capture_output=True, env=windows, check=True
    )
    assert "−" in done.stdout.decode("utf-8")
