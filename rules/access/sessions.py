"""Everyone who is let in has a session: a secret of that device's own, with a role and an end."""

import hashlib
from collections.abc import Container
from contextlib import suppress
from typing import Literal, get_args

from rules.access.keys import KEEPER_KEYS, KEY_NAME, KeeperKey
from rules.access.pairing import CODES
from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.store.errors import DamageError
from rules.store.revoked import mark_of
from rules.validation import Strict

SessionRole = Literal["keeper", "kiosk", "token", "player", "guest", "visitor"]
EVERY_ROLE: frozenset[SessionRole] = frozenset(get_args(SessionRole))
# While walk-up is on, the secrets of these must never cross the network unencrypted.
TRUSTED_ROLES: frozenset[SessionRole] = frozenset({"keeper", "kiosk", "token"})

DAY_S = 24 * 3600
LIFE_DAYS: dict[SessionRole, int] = dict.fromkeys(EVERY_ROLE, 30) | {"keeper": 90, "token": 365}


def session_id(secret: str) -> str:
    """A digest, so that the journal holds no session's secret."""
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


class Link(Strict):
    """What a link lets a device be."""

    role: SessionRole
    table: str | None = None  # With none, it holds at every table.
    seat: str | None = None  # For a player. With none, each phone becomes a cup of its own.

    @property
    def subject(self) -> str:
        """Its name among the links of its table."""
        return (self.seat or "join") if self.role == "player" else self.role


class Session(Strict):
    """It is stored under its id, and never changes. Times are Unix times."""

    id: str
    link: Link  # The one that the device opened.
    seat: str | None = None
    name: str  # The kind of device or, for a token, what the Keeper called it.
    address: str
    began: float

    @property
    def role(self) -> SessionRole:
        return self.link.role

    @property
    def ends(self) -> float:
        return self.began + LIFE_DAYS[self.role] * DAY_S


SESSIONS = Collection(
    "sessions", Session, "a device's or a program's session", credential=lambda it: str(it.began)
)


def renew_key(transaction: Transaction, ending: Container[SessionRole]) -> KeeperKey:
    """Every link and pairing code ends, and so do the sessions of these roles."""
    # A backup may hold sessions under this key that the journal no longer has.
    transaction.revoked += (mark for role, mark in _role_marks(transaction).items() if role in ending)
    _end_roles(transaction, ending)
    CODES.within(transaction).clear()
    KEEPER_KEYS.within(transaction)[KEY_NAME] = key = KeeperKey()
    return key


def end_revoked_roles(transaction: Transaction, revoked: Container[str]) -> None:
    """For a restored journal, whose key may have been renewed since."""
    _end_roles(transaction, {role for role, mark in _role_marks(transaction).items() if mark in revoked})


def _role_marks(transaction: Transaction) -> dict[SessionRole, str]:
    """Each stands for all the sessions of one role under the present key."""
    with suppress(KeyError, DamageError):  # A key that is damaged can still be replaced.
        secret = KEEPER_KEYS.within(transaction)[KEY_NAME].secret
        return {role: mark_of(secret, role) for role in EVERY_ROLE}
    return {}


def _end_roles(transaction: Transaction, ending: Container[SessionRole]) -> None:
    sessions = SESSIONS.within(transaction)
    for session in sessions.all().values():
        if session.role in ending:
            del sessions[session.id]
