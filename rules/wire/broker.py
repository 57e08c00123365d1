"""Where a broker is, how to log in there, and how to know that it is the right one."""

import ssl
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from rules.errors import RulesError
from rules.validation import Strict
from rules.wire import pinning

PORTS = {"mqtt": 1883, "mqtts": 8883}


class BrokerError(RulesError):
    """The broker cannot be reached, or will not let us in."""


class LoginRefusedError(BrokerError):
    """The broker has turned down the username or the password."""


class WrongBrokerError(BrokerError):
    """Whoever answers does not hold the key that the login pins, and has not been sent the login."""


class Broker(Strict):
    """The `[broker]` of the settings, or what a pairing stands for."""

    url: str = "mqtt://127.0.0.1:1883"
    username: str | None = None
    password: str | None = Field(None, repr=False)
    ca_file: Path | None = None  # For mqtts, where the system does not know the broker's authority.

    @field_validator("url")
    @classmethod
    def _is_mqtt(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in PORTS or not parts.hostname or parts.port == 0:
            raise ValueError("write the broker's address as mqtt://HOST:PORT or mqtts://HOST:PORT")
        if parts.username:
            raise ValueError("give the login as username and password, not in the address")
        return url

    @property
    def pin(self) -> str | None:
        """The fingerprint of a table's own broker, which the passwords that it hands out carry."""
        return pinning.split_password(self.password)[0]

    @property
    def encrypted(self) -> bool:
        return self.pin is not None or urlsplit(self.url).scheme == "mqtts"

    @property
    def address(self) -> tuple[str, int]:
        """A pinned login that names a table's plain port goes to its TLS port."""
        parts = urlsplit(self.url)
        port = parts.port or PORTS[parts.scheme]
        return parts.hostname or "", pinning.tls_port(
            port
        ) if self.encrypted and parts.scheme == "mqtt" else port

    def tls_context(self) -> ssl.SSLContext | None:
        if self.pin is not None:
            return pinning.any_certificate()
        return _trusting(self.ca_file) if self.encrypted else None

    def check_pin(self, link: ssl.SSLSocket) -> None:
        certificate = pinning.certificate_of(link)
        if certificate is None or pinning.fingerprint(certificate) != self.pin:
            raise WrongBrokerError(
                f"The broker at {self.url} is not the one that made this login. "
                "Check the address and the password."
            )


@cache
def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    """Cached, since loading the system's authorities takes 30 ms and each table has a connection."""
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as fault:
        raise BrokerError(f"Cannot use {ca_file} as ca_file: {fault}.") from None
