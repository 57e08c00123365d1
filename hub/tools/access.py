"""Codes and logins from the command line. A running table learns of them through the journal."""

import time
from collections.abc import Sequence

from hub.errors import HubError
from hub.tools.stored import open_store
from rules.access import logins, pairing
from rules.access.certificate import TableCertificate
from rules.access.venue import Venue
from rules.wire.pinning import pinned_password
from rules.wire.rights import Role
from rules.wire.topics import is_slug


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
