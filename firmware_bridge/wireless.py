"""The port that a hub's wireless cups call."""

import contextlib
import select
import socket
import threading

from firmware_bridge.errors import BridgeError
from firmware_bridge.pico import READ_S, WRITE_S, PicoCup, challenge_and_talk
from firmware_bridge.timing import LinkTiming

MOST_CALLERS = 128
MOST_FROM_ONE_ADDRESS = 16  # So that one stranger cannot take every place.


class _SocketChannel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(WRITE_S)

    def read(self) -> bytes:
        if not _readable(self._connection):
            return b""
        if data := self._connection.recv(4096):
            return data
        raise ConnectionResetError

    def write(self, data: bytes) -> None:
        self._connection.sendall(data)


def _readable(source: socket.socket) -> bool:
    return bool(select.select([source], [], [], READ_S)[0])


class WirelessListener:
    """Hands each caller to the cup whose key it holds. A caller with no such key disturbs nothing."""

    def __init__(self, host: str, port: int, timing: LinkTiming) -> None:
        try:
            self._server = socket.create_server((host, port))
        except OSError as fault:
            raise BridgeError(
                f"Cannot listen for wireless cups on {host}, port {port} ({fault.strerror}). Stop the other "
                "hub or recorder on this machine, or change `listen` or `port` in the cup's settings."
            ) from fault
        self._server.setblocking(False)
        self._port = port
        self._timing = timing
        self._cups: dict[str, PicoCup] = {}
        self._callers: dict[threading.Thread, str] = {}
        self._closing = False
        self._acceptor = threading.Thread(target=self._keep_accepting, name="wireless cups", daemon=True)
        self._acceptor.start()

    def expect(self, cup: PicoCup) -> None:
        if cup.id in self._cups and not self._cups[cup.id].closed:
            raise BridgeError(f"Two seats name the wireless cup {cup.id}. Give each cup an id of its own.")
        cup.missing(
            f"Cup {cup.id} has not called port {self._port} yet. Switch it on, "
            "and check that it was flashed with this network and this hub's address."
        )
        self._cups[cup.id] = cup

    def close(self) -> None:
        self._closing = True
        self._acceptor.join()
        self._server.close()
        for caller in self._callers:
            caller.join()

    def _keep_accepting(self) -> None:
        while not self._closing:
            with contextlib.suppress(OSError):  # A caller can hang up before it is accepted.
                if _readable(self._server):
                    connection, (address, _) = self._server.accept()
                    self._admit(connection, address)

    def _admit(self, connection: socket.socket, address: str) -> None:
        self._callers = {caller: origin for caller, origin in self._callers.items() if caller.is_alive()}
        origins = list(self._callers.values())
        if len(origins) >= MOST_CALLERS or origins.count(address) >= MOST_FROM_ONE_ADDRESS:
            connection.close()
            return
        caller = threading.Thread(target=self._serve, args=(connection,), name="wireless cup", daemon=True)
        self._callers[caller] = address
        caller.start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):
            challenge_and_talk(
                _SocketChannel(connection), self._cups, lambda: not self._closing, self._timing
            )
