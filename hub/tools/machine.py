"""What this computer says of itself."""

import subprocess
from contextlib import suppress
from pathlib import Path

ROOT = Path("/")


def pi_model() -> str | None:
    with suppress(OSError):
        model = (ROOT / "proc/device-tree/model").read_text(encoding="ascii", errors="ignore").strip("\0\n")
        return model if model.startswith("Raspberry Pi") else None
    return None


def wifi_interfaces() -> list[str]:
    return sorted(path.parent.name for path in ROOT.glob("sys/class/net/*/wireless"))


def output_of(*command: str) -> str:
    """Nothing, if there is no such program or it fails."""
    for program in (command[0], str(ROOT / "usr/sbin" / command[0])):
        with suppress(OSError, subprocess.SubprocessError):
            done = subprocess.run([program, *command[1:]], capture_output=True, timeout=3, check=True)
            return done.stdout.decode(errors="replace").strip()
    return ""
