"""Who may use the table's own broker. Any process may change the shelf: the broker's keeper watches it."""

import asyncio
import base64
import hashlib
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any, Self

from pydantic import Field

from rules.errors import RulesError
from rules.store.journal import Journal, JournalError
from rules.validation import Strict, validate
from rules.wire.rights import Role
from rules.wire.topics import Slug

SHELF = "logins"
FORMAT_VERSION = 1
MOST_LOGINS = 1000
PATIENCE_S = 30
HASH_ROUNDS = 101  # Few will do: every password is 144 random bits.


class VersionedRecord(Strict):
    version: int = FORMAT_VERSION

    @classmethod
    def read(cls, stored: Any, source: str) -> Self:
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise RulesError(f"{source} was written by a newer Slamcup. Upgrade to open it.")
        return validate(cls, stored, source)


class Login(VersionedRecord):
    name: Slug
    role: Role
    tables: tuple[Slug, ...]  # A hub has one. With none, it has them all.
    hashed: str = Field(pattern=r"^[\w$+/=]+$", repr=False)
    made: float  # Unix time.

    @property
    def username(self) -> str:
        return f"{self.tables[0]}/{self.name}" if self.role == "hub" else self.name


def fresh_password() -> str:
    return secrets.token_hex(18)


def hashed(password: str) -> str:
    """As Mosquitto's password file has it."""
    salt = secrets.token_bytes(12)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, HASH_ROUNDS)
    return f"$7${HASH_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def try_to_hold(stack: ExitStack, journal: Journal, lock: str) -> bool:
    """Takes a lock among all who share the journal, until the stack closes. No table's name starts with _."""
    try:
        stack.enter_context(journal.hold(f"_{lock}"))
    except JournalError:
        return False
    return True


@asynccontextmanager
async def one_at_a_time(journal: Journal) -> AsyncIterator[None]:
    """For reading logins or codes and then changing them."""
    with ExitStack() as stack:
        deadline = time.monotonic() + PATIENCE_S
        while not try_to_hold(stack, journal, SHELF):
            if time.monotonic() > deadline:
                raise RulesError("Another Slamcup is stuck changing the logins. Stop it, and try again.")
            await asyncio.sleep(0.01)
        yield


async def all_logins(journal: Journal) -> list[Login]:
    return [Login.read(stored, f"The login {name}") for name, stored in (await journal.all(SHELF)).items()]


async def add(journal: Journal, name: str, role: Role, tables: tuple[str, ...]) -> tuple[Login, str]:
    """Returns the login and its password, which is kept nowhere. Call it `one_at_a_time`."""
    password = fresh_password()
    fields = {"name": name, "role": role, "tables": tables, "hashed": hashed(password), "made": time.time()}
    login = validate(Login, fields, "The login")
    taken = await journal.all(SHELF)
    if login.username in taken:
        raise RulesError(
            f"{login.username} has a login already. Choose another name with --name, "
            f"or run `slamcup logins --revoke {login.username}` at the table."
            if role == "hub"
            else f"{name} has a login already. Choose another name, or revoke that one."
        )
    if len(taken) >= MOST_LOGINS:
        raise RulesError(f"There can be {MOST_LOGINS} logins. Revoke some first.")
    await journal.put(SHELF, login.username, login.model_dump())
    return login, password


async def revoke(journal: Journal, name: str) -> Login:
    """A hub's table can be left out of its name, if no other table has a hub so called."""
    logins = await all_logins(journal)
    found = [it for it in logins if it.username == name] or [it for it in logins if it.name == name]
    if not found:
        raise RulesError(f"There is no login called {name[:70]!r}. `slamcup logins` lists them.")
    if len(found) > 1:
        raise RulesError(f"Say which: {', '.join(login.username for login in found)}.")
    await journal.drop(SHELF, found[0].username)
    return found[0]
