"""The settings of the pages and the announcer."""

from ipaddress import ip_network
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, IPvAnyNetwork, SecretStr, field_validator, model_validator

from rules.access.origins import origin_of
from rules.announcer.settings import AnnouncerSettings
from rules.errors import RulesError
from rules.validation import Strict, validate
from rules.wire.addresses import EVERY_NETWORK, USUAL_PAGES_PORT


class WifiLogin(Strict):
    """The network that players' phones and wireless cups join."""

    name: str = Field(min_length=1, max_length=32)
    password: SecretStr = SecretStr("")


class WebSettings(AnnouncerSettings):
    """The `[board]` section of the settings file."""

    host: str = Field("127.0.0.1", description="The address to serve the pages on.")
    port: int = Field(USUAL_PAGES_PORT, ge=0, le=65535, description="Their port; 0 takes any that is free.")
    https_port: int | None = Field(None, ge=0, le=65535, description="Their port for HTTPS.")
    names: tuple[str, ...] = Field(
        (), description="Host names that reach this machine, besides its own. Links use the first."
    )
    public_url: str | None = Field(
        None, description="The address of a proxy or tunnel in front of the pages."
    )
    proxies: tuple[IPvAnyNetwork, ...] = Field(
        (ip_network("127.0.0.1"), ip_network("::1")), description="The addresses that the proxy calls from."
    )
    certificate: Path | None = Field(None, description="A certificate of your own, with its chain, in PEM.")
    certificate_key: Path | None = Field(None, description="Its key, unless that is in the same file.")
    wifi: WifiLogin | None = Field(None, description="The network for which the pages offer a QR code.")
    walk_up: bool = Field(False, description="Switch every table to walk-up duels on starting.")
    queue_places: int = Field(3, ge=1, le=40, description="Places that one address may hold in a queue.")

    @field_validator("names")
    @classmethod
    def _are_host_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if any("/" in name or name.count(":") == 1 for name in names):
            raise ValueError("give each host name alone, such as saloon.example")
        return names

    @field_validator("public_url")
    @classmethod
    def _is_a_whole_site(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            origin = origin_of(url)
        except RulesError:
            raise ValueError("give a whole address, such as https://saloon.example") from None
        if urlsplit(url.strip()).path.strip("/"):
            raise ValueError("it cannot have a path; give the table a host name of its own")
        return origin

    @model_validator(mode="after")
    def _a_key_has_its_certificate(self) -> Self:
        if self.certificate_key and not self.certificate:
            raise ValueError("give the `certificate` that goes with `certificate_key`")
        return self

    def at(self, public_url: str | None) -> Self:
        """With the address that the command line gives, if it gives one."""
        given = validate(WebSettings, {"public_url": public_url}, "On the command line").public_url
        return self.model_copy(update={"public_url": given or self.public_url})

    def shared(self) -> Self:
        """Open to phones and televisions on the network, unless the user has chosen a host."""
        return self if "host" in self.model_fields_set else self.model_copy(update={"host": EVERY_NETWORK})
