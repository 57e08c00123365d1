"""The certificate that a table makes for itself. It is kept in the journal, so a backup holds it."""

import hmac
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from typing import TYPE_CHECKING

from pydantic import Field

from rules.access.venue import Venue
from rules.store.documents import Collection
from rules.store.store import Store
from rules.validation import Strict
from rules.wire import pinning

if TYPE_CHECKING:
    from cryptography.x509 import Certificate

# Apple's systems want a short life, alternative names and the server's key usage, even to click through.
LIFE = timedelta(days=397)
RENEW_WITHIN = timedelta(days=30)
BACKDATED = timedelta(days=2)


class TableCertificate(Strict):
    """Self-signed, in PEM. Hubs pin the key, so it never changes. The certificate is renewed for browsers."""

    key: str = Field(repr=False)
    certificate: str

    @classmethod
    async def load(cls, store: Store, today: datetime | None = None) -> "TableCertificate":
        """Makes or renews it, if need be."""
        today = today or datetime.now(UTC)
        stored = await CERTIFICATES.get(store, "table")
        if stored and stored._good_on(today):
            return stored
        venue = await Venue.load(store)
        return await CERTIFICATES.update(
            store, "table", lambda it: _issue(it.key if it else _fresh_key(), venue, today)
        )

    @property
    def parsed(self) -> "Certificate":
        from cryptography import x509

        return x509.load_pem_x509_certificate(self.certificate.encode())

    @property
    def fingerprint(self) -> str:
        return pinning.fingerprint(self.parsed)

    @property
    def pem(self) -> str:
        """Both in one text, as Mosquitto and `ssl.SSLContext.load_cert_chain` read them from a file."""
        return self.key + self.certificate

    def _good_on(self, day: datetime) -> bool:
        return self.parsed.not_valid_before_utc <= day < self.parsed.not_valid_after_utc - RENEW_WITHIN


CERTIFICATES = Collection(
    "certificate", TableCertificate, "the table's certificate", credential=lambda it: it.key
)


def is_sealed_with(certificate: "Certificate", venue_key: str) -> bool:
    """Whether someone who holds the venue's key has vouched for this certificate's public key."""
    from cryptography.x509.oid import NameOID

    wanted = _seal(venue_key, pinning.fingerprint(certificate)).encode()
    seals = certificate.subject.get_attributes_for_oid(NameOID.ORGANIZATIONAL_UNIT_NAME)
    return bool(venue_key) and any(hmac.compare_digest(str(it.value).encode(), wanted) for it in seals)


def _seal(venue_key: str, fingerprint: str) -> str:
    return hmac.new(venue_key.encode(), f"certificate {fingerprint}".encode(), "sha256").hexdigest()


def _fresh_key() -> str:
    """On P-256, which every browser takes."""
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(*form).decode()


def _issue(key_pem: str, venue: Venue, today: datetime) -> TableCertificate:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    key = serialization.load_pem_private_key(key_pem.encode(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    seal = _seal(venue.key, pinning.key_fingerprint(key.public_key()))
    name = x509.Name(
        [
            x509.NameAttribute(NameOID.ORGANIZATIONAL_UNIT_NAME, seal),
            x509.NameAttribute(NameOID.COMMON_NAME, f"Slamcup {venue.id}"),
        ]
    )
    # With no network address in it, a browser's exception outlasts a change of address.
    hosts = [x509.DNSName(f"slamcup-{venue.id}.local"), x509.DNSName("localhost")]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())  # Firefox bars a second certificate with the same one.
        .not_valid_before(today - BACKDATED)
        .not_valid_after(today - BACKDATED + LIFE)
        .add_extension(x509.SubjectAlternativeName([*hosts, x509.IPAddress(IPv4Address("127.0.0.1"))]), False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    return TableCertificate(
        key=key_pem, certificate=certificate.public_bytes(serialization.Encoding.PEM).decode()
    )
