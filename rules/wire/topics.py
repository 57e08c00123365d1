"""Where each message goes. A hub writes only below its own name, so a broker can hold it to that."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import StringConstraints

ROOT = "slamcup/v1"

# Tables, hubs and seats are named in topics, where / + # and $ would change the meaning.
SLUG = r"[a-z0-9][a-z0-9_-]{0,31}"
_SLUG = re.compile(SLUG)
Slug = Annotated[str, StringConstraints(pattern=f"^{SLUG}$")]
SeatId = Annotated[str, StringConstraints(pattern=f"^{SLUG}/{SLUG}$")]  # Its hub's name, then its own.


def is_slug(name: str) -> bool:
    return _SLUG.fullmatch(name) is not None


@dataclass(frozen=True)
class Topics:
    table: str

    def _under(self, path: str) -> str:
        return f"{ROOT}/{self.table}/{path}"

    def from_hub(self, hub: str, channel: str) -> str:
        return self._under(f"hub/{hub}/{channel}")

    def to_hub(self, hub: str, channel: str) -> str:
        return self._under(f"to/{hub}/{channel}")

    def public(self, channel: str) -> str:
        return self._under(channel)
