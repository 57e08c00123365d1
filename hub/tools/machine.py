"""What this computer says of itself."""

import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Machine:
    """A computer, known by the system's files under `root`."""

    root: Path = Path("/")

    def pi_model(self) -> str | None:
        with suppress(OSError):
            said = (self.root / "proc/device-tree/model").read_text(encoding="ascii", errors="ignore")
            return said.strip("\0\n") if said.startswith("Raspberry Pi") else None
        return None

    def wifi_interfaces(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob("sys/class/net/*/wireless"))

    def output_of(self, *command: str) -> str:
        """Nothing, if there is no such program or it fails."""
        for program in (command[0], str(self.root / "usr/sbin" / command[0])):
            with suppress(OSError, subprocess.SubprocessError):
                done = subprocess.run([program, *command[1:]], capture_output=True, timeout=3, check=True)
                return done.stdout.decode(errors="replace").strip()
        return ""
