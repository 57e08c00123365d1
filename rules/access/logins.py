"""Who may use the table's own broker. Any process may change the logins: the one that runs it listens."""

import base64
import hashlib
import secrets
import time

from pydantic import Field

from rules.errors import RulesError
from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.store.store import Store
from rules.validation import Strict, validate
from rules.wire.rights import Role
from rules.wire.topics import Slug

MOST_LOGINS = 1000
HASH_ROUNDS = 101  # Few will do: every password is 144 random bits.


class Login(Strict):
    """One account on the broker."""

    name: Slug
    role: Role
    tables: tuple[Slug, ...]  # A hub has one. With none, it has them all.
    hashed: str = Field(pattern=r"^[\w$+/=]+$", repr=False)
    made: float  # Unix time.

    @property
    def username(self) -> str:
        return f"{self.tables[0]}/{self.name}" if self.role == "hub" else self.name


LOGINS = Collection("logins", Login, "the login {name}", credential=lambda it: it.hashed)


def fresh_password() -> str:
    return secrets.token_hex(18)


def hashed(password: str) -> str:
    """As Mosquitto's password file has it."""
    salt = secrets.token_bytes(12)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, HASH_ROUNDS)
    return f"$7${HASH_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


async def all_logins(store: Store) -> list[Login]:
    return list((await LOGINS.all(store)).values())


async def add(store: Store, name: str, role: Role, tables: tuple[str, ...]) -> tuple[Login, str]:
    """Returns the login and its password, which is kept nowhere."""
    return await store.transact(lambda transaction: add_within(transaction, name, role, tables))


def add_within(transaction: Transaction, name: str, role: Role, tables: tuple[str, ...]) -> tuple[Login, str]:
    password = fresh_password()
    fields = {"name": name, "role": role, "tables": tables, "hashed": hashed(password), "made": time.time()}
    login = validate(Login, fields, "The login")
    taken = LOGINS.within(transaction)
    if login.username in taken:
        raise RulesError(
            f"{login.username} has a login already. Choose another name with --name, "
            f"or run `slamcup logins --revoke {login.username}` at the table."
            if role == "hub"
            else f"{name} has a login already. Choose another name, or revoke that one."
        )
    if len(taken) >= MOST_LOGINS:
        raise RulesError(f"There can be {MOST_LOGINS} logins. Revoke some first.")
    taken[login.username] = login
    return login, password


async def revoke(store: Store, name: str) -> Login:
    """A hub's table can be left out of its name, if no other table has a hub so called."""
    logins = await all_logins(store)
    found = [it for it in logins if it.username == name] or [it for it in logins if it.name == name]
    if not found:
        raise RulesError(f"There is no login called {name[:70]!r}. `slamcup logins` lists them.")
    if len(found) > 1:
        raise RulesError(f"Say which: {', '.join(login.username for login in found)}.")
    await LOGINS.drop(store, found[0].username)
    return found[0]
