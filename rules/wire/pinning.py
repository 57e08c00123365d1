"""Knows a table's own broker by its key, so that neither the date nor the address matters.

The cryptography package is large and slow to load, and most processes never need it. So here, and in
`rules.access`, it is imported where it is used.
"""

import hashlib
import ssl
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.types import CertificatePublicKeyTypes
    from cryptography.x509 import Certificate

PREFIX = "tls."


def tls_port(broker_port: int) -> int:
    """Hubs and referees use the port above the readers' plain one."""
    return broker_port + 1


def fingerprint(certificate: "Certificate") -> str:
    """Of its public key, which outlasts a renewal of the certificate."""
    return key_fingerprint(certificate.public_key())


def key_fingerprint(key: "CertificatePublicKeyTypes") -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    return hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).hexdigest()


def pinned_password(fingerprint: str, password: str) -> str:
    """A password that says which broker it is for. It is sent to no other, and never in the clear."""
    return f"{PREFIX}{fingerprint}.{password}"


def split_password(password: str | None) -> tuple[str | None, str | None]:
    """The fingerprint, if it has one, and the part that is sent."""
    if password is None or not password.startswith(PREFIX):
        return None, password
    pin, _, secret = password.removeprefix(PREFIX).partition(".")
    return pin, secret


def certificate_of(link: ssl.SSLSocket | ssl.SSLObject) -> "Certificate | None":
    """The handshake has shown that the other end holds this certificate's private key."""
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm

    try:
        certificate = x509.load_der_x509_certificate(link.getpeercert(binary_form=True) or b"")
        certificate.public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return None
    return certificate


@cache
def any_certificate() -> ssl.SSLContext:
    """For a caller that checks the certificate itself, before it sends anything."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
