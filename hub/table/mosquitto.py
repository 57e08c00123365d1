"""Runs Mosquitto as a child process, on a configuration of our making."""

import asyncio
import shutil
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from hub.errors import HubError
from rules.wire.client import Broker


@asynccontextmanager
async def mosquitto(folder: Path, port: int = 1883) -> AsyncIterator[Broker]:
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
    if program is None:
        raise HubError("Mosquitto is not installed. Run `sudo apt-get install mosquitto`, or give --broker.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise HubError(f"Port {port} is in use. Join the broker there with --broker, or stop it.") from None
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "mosquitto.conf"
    config.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")
    process = await asyncio.create_subprocess_exec(program, "-c", config, stderr=asyncio.subprocess.PIPE)
    try:
        assert process.stderr is not None
        async for line in process.stderr:
            if line.rstrip().endswith(b"running"):
                break
        yield Broker(url=f"mqtt://127.0.0.1:{port}")
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
