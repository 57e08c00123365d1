"""A hub's way in to a table, as its data folder keeps it."""

import json
from pathlib import Path

from pydantic import Field

from hub.errors import HubError
from hub.private import write_private
from rules.access.exchange import Fingerprint
from rules.store.formats import Format
from rules.validation import Strict
from rules.wire.connection import Broker
from rules.wire.pinning import pinned_password, tls_port
from rules.wire.topics import Slug

PAIRED_FILE = Path("pairing.json")  # Written by `slamcup pair`.
OWN_FILE = Path("broker", "own.json")  # Written by `slamcup table`, for hubs on its own machine.


class Pairing(Strict):
    """Where a table's broker is, and a login to it."""

    host: str = Field(pattern=r"^[\w.:-]+$")
    port: int = Field(ge=1, le=65535)  # For TLS.
    username: str
    password: str = Field(repr=False)
    table: Slug
    # On the table's own machine a hub may take any name and any table, and there is nothing to search for.
    hub: Slug | None = None
    venue: str | None = None
    fingerprint: Fingerprint | None = None
    # A pairing of version 1 has the venue's key, until it learns the fingerprint.
    key: str = Field("", repr=False)

    @classmethod
    def load(cls, path: Path) -> "Pairing | None":
        try:
            return FORMAT.parse_with_version(json.loads(path.read_text(encoding="utf-8-sig")), str(path))
        except FileNotFoundError:
            return None
        except OSError as fault:
            raise HubError(f"Cannot read {path}: {fault.strerror}. Run this as its owner.") from None
        except ValueError:
            raise HubError(f"{path} is damaged. Delete it, and pair or start the table again.") from None

    def save(self, path: Path) -> None:
        write_private(path, json.dumps(FORMAT.dump_with_version(self), indent=2))

    @property
    def broker(self) -> Broker:
        host = f"[{self.host}]" if ":" in self.host else self.host
        password = pinned_password(self.fingerprint or "", self.password)  # With none, it matches no broker.
        return Broker(url=f"mqtts://{host}:{self.port}", username=self.username, password=password)


FORMAT = Format(Pairing, [lambda old: old | {"port": tls_port(old["port"])}])
