"""Codes, logins and keys from the command line. A running table learns of them through the journal."""

import time
from collections.abc import Sequence
from contextlib import ExitStack

from hub.errors import HubError
from hub.seat.pairing.file import OWN_FILE, Pairing
from hub.settings import load
from hub.tools.stored import open_store
from rules.access import logins, pairing
from rules.access.certificate import CERTIFICATES, TableCertificate
from rules.access.sessions import EVERY_ROLE, renew_key
from rules.access.venue import BROKER_LOCK, BROKER_TURN, VENUES, Venue
from rules.store.database import Transaction
from rules.store.store import Store
from rules.web.addresses import KEEPER_ADDRESSES, SiteAddresses, link_host
from rules.wire.pinning import pinned_password
from rules.wire.rights import Role
from rules.wire.topics import is_slug

NEW_CERTIFICATE = """\
- Stop the table and run `slamcup logins --new-certificate`. Until then, whoever has the copy can pose as the
  table to hubs and browsers.
"""
AFTER_A_LEAK = """\
If a backup or the data folder has leaked, there is more to do:
{}- Delete each webhook where it was made, such as in Discord, and give the table a new one.
- Change any password or key in its .toml files: the Wi-Fi's, an outside broker's, a wireless cup's."""


def _name(typed: str) -> str:
    if not is_slug(name := typed.strip().lower()):
        raise HubError(f"{typed[:40]!r} will not do as a name. Use up to 32 letters, digits, - and _.")
    return name


async def print_code(table: str | None) -> None:
    with open_store() as store:
        table = None if table is None else _name(table)
        code = await pairing.issue(store, table)
        hosted = (await Venue.load(store)).tables
    print(f"slamcup pair {code}\nRun that on one hub, within {pairing.LIFE_MINUTES} minutes.")
    if table and table not in hosted:
        print(f"The table {table} is not hosted here: check its name, unless another machine has it.")


async def add(name: str, role: Role, tables: Sequence[str]) -> None:
    with open_store() as store:
        login, password = await logins.add(store, _name(name), role, tuple(map(_name, tables)))
        port = (await Venue.load(store)).port
        if role == "referee":
            password = pinned_password((await TableCertificate.load(store)).fingerprint, password)
    print(f"SLAMCUP_BROKER_USERNAME={login.username}\nSLAMCUP_BROKER_PASSWORD={password}")
    print(
        f"# For this machine's broker{f', on port {port}' if port else ''}. The password is not shown again."
    )


async def revoke(name: str) -> None:
    with open_store() as store:
        print(f"Revoked {(await logins.revoke(store, name.strip().lower())).username}.")


async def print_logins() -> None:
    with open_store() as store:
        everyone = await logins.all_logins(store)
    if not everyone:
        print("There are no logins. `slamcup code` pairs a hub.")
    width = max((len(login.username) for login in everyone), default=0)
    for login in everyone:
        made = time.strftime("%Y-%m-%d %H:%M", time.localtime(login.made))
        print(f"{login.username:{width}}  {login.role:7}  {made}  {', '.join(login.tables) or 'every table'}")


async def renew(*, key: bool, certificate: bool) -> None:
    with open_store() as store:
        if certificate:
            await _renew_certificate(store)
        if key:
            link = await _keeper_link_start(store)
            fresh = await store.transact(lambda transaction: renew_key(transaction, EVERY_ROLE))
            print(f"Keeper: {link}{fresh.secret}")
            print("Every earlier link, session, token and pairing code has ended.")
            print(AFTER_A_LEAK.format("" if certificate else NEW_CERTIFICATE))


async def _keeper_link_start(store: Store) -> str:
    if known := await KEEPER_ADDRESSES.all(store):
        table = max(known, key=lambda table: (known[table].running, known[table].since))
        return f"{known[table].url}/t/{table}/key/"
    settings = load()
    pages = settings.board.shared()
    addresses = SiteAddresses(pages, link_host(pages), pages.port, None)
    return f"{pages.public_url or addresses.plain}/t/{(settings.tables or [settings.table])[0]}/key/"


async def _renew_certificate(store: Store) -> None:
    """Hubs and referees would go on trusting the old one, so their logins go with it."""

    def renewing(transaction: Transaction) -> list[str]:
        CERTIFICATES.within(transaction).clear()
        venues, stored = VENUES.within(transaction), logins.LOGINS.within(transaction)
        for name, venue in venues.all().items():
            venues[name] = venue.model_copy(update={"key": Venue().key})
        return [stored.pop(name).username for name, login in stored.all().items() if login.role != "reader"]

    async with store.locks.turn(BROKER_TURN):
        with ExitStack() as stack:
            if not store.locks.take(BROKER_LOCK, stack):
                raise HubError("Stop `slamcup table` first, since its broker uses the certificate.")
            revoked = await store.transact(renewing)
            if own := Pairing.load(file := store.folder / OWN_FILE):
                own.model_copy(update={"password": logins.fresh_password()}).save(file)
    print("The table has a new certificate, so a browser will warn once more.")
    if revoked:
        print(f"Pair these hubs again, or make these referees' logins again: {', '.join(revoked)}.")
