"""One broker for a data folder. Whichever of its processes holds the lock keeps it alive and up to date."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress

from hub.errors import HubError
from hub.network_settings import NetworkSettings
from hub.seat.pairing.file import OWN_FILE, Pairing
from hub.server.mosquitto import OFF_THE_PATH, Account, Mosquitto, from_here, usable_port
from rules.access.certificate import TableCertificate
from rules.access.logins import LOGINS, all_logins, fresh_password, hashed
from rules.access.pairing import cancel_codes
from rules.access.venue import BROKER_LOCK, BROKER_TURN, Venue
from rules.background import unwatched, wait_at_most
from rules.errors import RulesError
from rules.outputs import home_assistant
from rules.store.store import Store
from rules.wire.pinning import tls_port
from rules.wire.rights import rights
from rules.wire.topics import ROOT

LOOK_EVERY_S = 0.1  # For a broker, or the holder of its lock, that has died.
OWN_USERNAME = "_table"  # No login's name can start so.

log = logging.getLogger(__name__)


@asynccontextmanager
async def own_broker(
    store: Store,
    host: str,
    network: NetworkSettings,
    tables: Sequence[str],
    off_the_path: Sequence[str] = OFF_THE_PATH,
) -> AsyncIterator[Pairing]:
    """Yields this machine's own way in."""
    file = store.folder / OWN_FILE
    with ExitStack() as lock, ExitStack() as child:  # The child dies before the lock is free.
        async with store.locks.turn(BROKER_TURN):
            venue = await Venue.load(store)
            certificate = await TableCertificate.load(store)
            own, port = Pairing.load(file), venue.port
            held = store.locks.take(BROKER_LOCK, lock)
            if held or own is None:
                port = usable_port(host, network.broker_port)
                # The password stays, so that a hub on this machine rides out our restart.
                password = own.password if own else fresh_password()
                own = Pairing(
                    host=from_here(host),
                    port=tls_port(port),
                    username=OWN_USERNAME,
                    password=password,
                    table=tables[0],
                    fingerprint=certificate.fingerprint,
                )
            mosquitto = Mosquitto(file.parent, host, port, certificate.pem, off_the_path)
            supervisor = _Supervisor(store, mosquitto, own, network.home_assistant)
            child.callback(supervisor.mosquitto.close)
            child.enter_context(store.listen(LOGINS, supervisor.logins_changed))
            if held:
                await cancel_codes(store)
                await supervisor.tend()
                own.save(file)
            others = () if held else venue.tables
            ours = [table for table in tables if table not in others]
            await venue.model_copy(update={"port": port, "tables": (*others, *ours)}).save(store)
        try:
            async with unwatched(supervisor.watch(lock, held)):
                yield own
        finally:
            await _withdraw(store, ours)


async def _withdraw(store: Store, tables: Sequence[str]) -> None:
    with suppress(RulesError):  # The list only saves typing --table, so a full disk need not spoil our exit.
        async with store.locks.turn(BROKER_TURN):
            venue = await Venue.load(store)
            left = tuple(table for table in venue.tables if table not in tables)
            await venue.model_copy(update={"tables": left}).save(store)


class _Supervisor:
    """Keeps Mosquitto running, with the logins as they now are."""

    def __init__(self, store: Store, mosquitto: Mosquitto, own: Pairing, prefix: str) -> None:
        self.mosquitto = mosquitto
        self._store, self._prefix = store, prefix
        discovery = home_assistant.rights(prefix, "referee", ())
        self._own = Account(own.username, hashed(own.password), (("readwrite", f"{ROOT}/#"), *discovery))
        self._accounts: list[Account] = []
        self._changes, self._applied = 1, 0
        self._news = asyncio.Event()

    def logins_changed(self) -> None:
        self._changes += 1
        self._news.set()

    async def tend(self) -> None:
        if (changes := self._changes) != self._applied:
            self._accounts = [self._own] + [
                Account(
                    login.username,
                    login.hashed,
                    (
                        *rights(login.role, login.tables, login.name),
                        *home_assistant.rights(self._prefix, login.role, login.tables),
                    ),
                    plain=login.role == "reader",
                )
                for login in await all_logins(self._store)
            ]
            self._applied = changes
        if self.mosquitto.died:
            log.warning("The broker stopped. Starting it again.")
        await self.mosquitto.serve(self._accounts)

    async def watch(self, lock: ExitStack, held: bool) -> None:
        """A process without the lock stands by, to take over when its holder goes."""
        complaint = None
        while True:
            await wait_at_most(LOOK_EVERY_S, self._news)
            self._news.clear()
            try:
                if held := held or self._store.locks.take(BROKER_LOCK, lock):
                    await self.tend()
                complaint = None
            except (HubError, RulesError, OSError) as fault:
                if str(fault) != complaint:
                    log.error(complaint := str(fault))
                await asyncio.sleep(1)
