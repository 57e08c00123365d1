"""How a table knows a visitor's phone again. A ticket grants nothing but its own place."""

import hashlib
import secrets

from starlette.requests import HTTPConnection
from starlette.responses import Response

from rules.access.keys import set_secret

COOKIE = "visitor"


def held_by(connection: HTTPConnection) -> str | None:
    """A digest, so that the journal holds nothing to sit down with."""
    secret = connection.cookies.get(COOKIE)
    return hashlib.sha256(secret.encode()).hexdigest()[:32] if secret else None


def issue(response: Response) -> None:
    set_secret(response, COOKIE, secrets.token_urlsafe(18))
