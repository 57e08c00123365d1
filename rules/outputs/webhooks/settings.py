"""A webhook, as the settings file and the console give it."""

import hashlib
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from rules.games.kit import AnyCase
from rules.validation import Strict

MOST_WEBHOOKS = 10  # In the settings, and as many again from the console.

_DISCORD = re.compile(r"https://(\w+\.)?discord(app)?\.com/", re.IGNORECASE)

WebhookFormat = Annotated[Literal["discord", "json"], AnyCase]
WebhookTell = Annotated[Literal["results", "everything"], AnyCase]


class Webhook(Strict):
    """A `[[webhook]]` section. Whoever has its `url` can post there, so that is never shown or logged."""

    url: str = Field(title="Address", max_length=2000, repr=False)
    format: WebhookFormat = "json"
    tell: WebhookTell = "results"

    @model_validator(mode="before")
    @classmethod
    def _format_suits_the_address(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and keys.get("format") is None:
            return keys | {"format": "discord" if _DISCORD.match(str(keys.get("url")).strip()) else "json"}
        return keys

    @field_validator("url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        try:
            parts = urlsplit(url := url.strip())
            whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:  # Its message would quote the address.
            whole = False
        if not whole or not url.isprintable() or " " in url:
            raise ValueError("paste the whole address, which starts with https:// or http://")
        return url

    @property
    def id(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()[:16]
