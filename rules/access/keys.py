"""Who the Keeper is: whoever has opened the link that holds the secret."""

import hashlib
import secrets
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from rules.store.documents import Collection
from rules.store.store import Store

YEAR_S = 365 * 24 * 3600


def set_secret(response: Response, cookie: str, secret: str) -> None:
    # A strict cookie would be withheld on the redirect from a link that a QR scanner or a chat opened.
    response.set_cookie(cookie, secret, max_age=YEAR_S, httponly=True, samesite="lax")


def let_in(page: str, cookie: str, secret: str) -> Response:
    """Swaps a link's secret for a cookie, and so takes it out of the address bar."""
    response = RedirectResponse(page, headers={"cache-control": "no-store"})
    set_secret(response, cookie, secret)
    return response


@dataclass(frozen=True)
class KeeperKey:
    secret: str = field(repr=False)

    @classmethod
    async def load(cls, store: Store) -> "KeeperKey":
        """Made on the first run, so that the Keeper's phone goes on working after a restart."""
        return await KEEPER_KEYS.update(store, "keeper", lambda key: key or cls(secrets.token_urlsafe(18)))

    @property
    def _cookie(self) -> str:
        # Cookies ignore ports, so two servers on one machine need different names.
        return "keeper-" + hashlib.sha256(self.secret.encode()).hexdigest()[:8]

    def _matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.secret.encode())

    def held_by(self, connection: HTTPConnection) -> bool:
        return self._matches(connection.cookies.get(self._cookie, ""))

    def admit(self, offered: str, page: str) -> Response:
        if not self._matches(offered):
            raise HTTPException(403, "That is not this table's link. Use the one that Slamcup printed.")
        return let_in(page, self._cookie, self.secret)


KEEPER_KEYS = Collection("keeper key", KeeperKey, "the Keeper's key")
