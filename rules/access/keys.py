"""The Keeper's key. It is the secret in the Keeper's link, and it signs every other link."""

import hmac
import secrets

from pydantic import Field

from rules.store.documents import Collection
from rules.validation import Strict


def fresh_secret() -> str:
    return secrets.token_urlsafe(18)


class KeeperKey(Strict):
    """Made on the first run and kept in the journal, so that a link still works after a restart."""

    secret: str = Field(default_factory=fresh_secret, repr=False)
    exposed: bool = False  # It, or something that it let in, has crossed the network unencrypted.

    def sign(self, subject: str) -> str:
        return hmac.new(self.secret.encode(), subject.encode(), "sha256").hexdigest()[:24]


# `exposed` counts too, so that a restore cannot pass an overheard key off as a safe one.
KEEPER_KEYS = Collection(
    "keeper key", KeeperKey, "the Keeper's key", credential=lambda it: f"{it.secret} {it.exposed}"
)
KEY_NAME = "keeper"
