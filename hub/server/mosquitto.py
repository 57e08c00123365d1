"""Runs Mosquitto as a child process, on a configuration of our making."""

import asyncio
import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from hub.errors import HubError
from hub.private import write_private
from rules.wire.addresses import EVERY_NETWORK
from rules.wire.pinning import tls_port
from rules.wire.rights import Right

MAX_PACKET_BYTES = 2_000_000  # Well above a hub's limit, since a referee's state can be larger.
START_TIMEOUT_S = 10
END_WITH_PARENT = Path(__file__).with_name("end_with_parent.py")
# Where Debian, Homebrew, MacPorts and the Windows installer put it.
OFF_THE_PATH = (
    "/usr/sbin",
    "/usr/local/sbin",
    "/opt/homebrew/sbin",
    "/opt/local/sbin",
    *(
        str(Path(os.environ[it], "mosquitto"))
        for it in ("PROGRAMFILES", "PROGRAMFILES(X86)")
        if it in os.environ
    ),
)
INSTALL = {
    "darwin": "Run `brew install mosquitto`",
    "win32": "Run `winget install EclipseFoundation.Mosquitto`",
}
CONFIGURATION = """\
# Written afresh by `slamcup table`.
per_listener_settings true
set_tcp_nodelay true
max_packet_size {packet}
max_queued_bytes {queued}
persistent_client_expiration 1d
sys_interval 0
connection_messages false
log_type error
log_type warning
# This counts only under root, where a change of user would put these private files out of its reach.
user root

listener {port} {host}
allow_anonymous false
password_file readers
acl_file rights

listener {tls_port} {host}
certfile table.pem
keyfile table.pem
allow_anonymous false
password_file passwords
acl_file rights
"""


@dataclass(frozen=True)
class Account:
    """A login as Mosquitto is told of it."""

    username: str
    hashed: str
    rights: tuple[Right, ...]
    plain: bool = False  # Whether it works on the port with no TLS too.


def find_program(off_the_path: Sequence[str] = OFF_THE_PATH) -> str:
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path=os.pathsep.join(off_the_path))
    if program is None:
        install = INSTALL.get(sys.platform, "Run `sudo apt-get install mosquitto`")
        raise HubError(f"Mosquitto is not installed. {install}, or join another broker with --broker.")
    return str(Path(program).absolute())


def usable_port(host: str, port: int) -> int:
    """That port, or for 0 one that is free. The TLS port that goes with it is free too."""
    for _ in range(0 if port else 20):
        with suppress(HubError, OverflowError):
            return usable_port(host, _free(host, 0))
    port = _free(host, port)
    _free(host, tls_port(port))
    return port


def _free(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as listener:
            return int(listener.getsockname()[1])
    except OSError as fault:
        if fault.errno == errno.EADDRINUSE:
            raise HubError(
                f"Port {port} is in use. Stop what uses it, or give the broker another with --broker-port."
            ) from None
        reason = str(fault.strerror).partition(" (while")[0]
        problem = f"Cannot start the broker on {host}, port {port}: {reason}"
        raise HubError(f"{problem}. Choose another --host or --broker-port.") from None


def from_here(host: str) -> str:
    return "127.0.0.1" if host == EVERY_NETWORK else host


class Mosquitto:
    """The child process and its files."""

    def __init__(
        self, folder: Path, host: str, port: int, certificate: str, off_the_path: Sequence[str] = OFF_THE_PATH
    ) -> None:
        """`port` is the plain one, and `certificate` holds its key too."""
        self._certificate = certificate
        self._program = find_program(off_the_path)
        self._folder, self._host, self._port = folder, host, port
        self._process: subprocess.Popen[bytes] | None = None
        self._minder: subprocess.Popen[bytes] | None = None  # Ends it if this process is killed.
        self._accounts: Sequence[Account] | None = None

    @property
    def died(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    async def serve(self, accounts: Sequence[Account]) -> None:
        """Sees that it runs, for these accounts alone. It hangs up on whoever has lost theirs."""
        if accounts != self._accounts:
            await asyncio.to_thread(self._configure, accounts)
            self._accounts = accounts
            if sys.platform == "win32":  # It has no signal to reload there.
                self.close()
            elif self._process:
                self._process.send_signal(signal.SIGHUP)
                await self._answers()
        if self._process is None or self.died:
            await self._start()

    def close(self) -> None:
        for process in filter(None, (self._minder, self._process)):
            with process:
                process.kill()  # Mosquitto stores nothing.
        self._process = self._minder = None

    async def _start(self) -> None:
        self.close()
        usable_port(self._host, self._port)
        # In a group of its own it misses Ctrl-C, and lives to pass on the referees' goodbyes.
        group = None if sys.platform == "win32" else 0
        log = self._folder / "mosquitto.log"
        with log.open("wb") as output:
            command = [self._program, "-c", "mosquitto.conf"]
            self._process = subprocess.Popen(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=group,
            )
            command = [sys.executable, "-I", "-S", str(END_WITH_PARENT), str(self._process.pid)]
            self._minder = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=output, process_group=group
            )
        if not await self._answers():
            self.close()
            said = " ".join(log.read_text(errors="replace").split()[-40:])
            raise HubError(f"{self._program} did not start; Slamcup needs version 2 or later. {said}".strip())

    async def _answers(self) -> bool:
        """Waits for its loop to hang up on us. It can miss a signal while it starts or reloads."""
        with suppress(TimeoutError):
            async with asyncio.timeout(START_TIMEOUT_S):
                while not self.died:
                    with suppress(OSError):
                        reader, writer = await asyncio.open_connection(from_here(self._host), self._port)
                        with closing(writer):
                            writer.write_eof()
                            await reader.read()
                        return True
                    await asyncio.sleep(0.01)
        return False

    def _configure(self, accounts: Sequence[Account]) -> None:
        limits = {"packet": MAX_PACKET_BYTES, "queued": 10 * MAX_PACKET_BYTES}
        files = {
            "mosquitto.conf": [
                CONFIGURATION.format(
                    host=self._host, port=self._port, tls_port=tls_port(self._port), **limits
                )
            ],
            "table.pem": [self._certificate],
            "readers": [f"{account.username}:{account.hashed}" for account in accounts if account.plain],
            "passwords": [f"{account.username}:{account.hashed}" for account in accounts],
            "rights": [line for account in accounts for line in _access_list(account)],
        }
        for name, lines in files.items():
            write_private(self._folder / name, "\n".join(lines) + "\n")


def _access_list(account: Account) -> list[str]:
    return [f"user {account.username}", *(f"topic {access} {topic}" for access, topic in account.rights)]
