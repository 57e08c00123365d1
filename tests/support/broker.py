"""A real Mosquitto on loopback, open to anyone."""

import shutil
import socket
import subprocess
import time

import pytest

from rules.wire.connection import Broker


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mosquitto:
    def __init__(self, program, folder):
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.broker = Broker(url=self.url)
        config = folder / "mosquitto.conf"
        config.write_text(f"listener {self.port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")
        self._command = [program, "-c", str(config)]

    def start(self):
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            except OSError:
                time.sleep(0.01)
        raise RuntimeError("Mosquitto did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


def installed_mosquitto(folder):
    """For benchmarks, which have no fixtures."""
    return Mosquitto(shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin"), folder)


@pytest.fixture
def mosquitto(program, tmp_path):
    with Mosquitto(program("mosquitto"), tmp_path) as running:
        yield running
