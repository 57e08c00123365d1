"""The certificate with which the pages are served over HTTPS."""

import ssl
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.access.certificate import TableCertificate
from rules.errors import RulesError
from rules.store.store import Store
from rules.web.settings import WebSettings


async def https_context(settings: WebSettings, store: Store) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if settings.certificate:
        try:
            context.load_cert_chain(settings.certificate, settings.certificate_key, password="")
        except OSError as fault:
            reason = "they do not make a pair" if isinstance(fault, ssl.SSLError) else fault.strerror
            raise RulesError(
                f"Cannot use the certificate {settings.certificate} and its key: {reason}. "
                "Both must be in PEM, and the key must have no password."
            ) from None
        return context
    certificate = await TableCertificate.load(store)
    with TemporaryDirectory() as folder:  # The ssl module reads only files. This folder is private.
        file = Path(folder, "table.pem")
        file.write_text(certificate.pem, encoding="ascii")
        context.load_cert_chain(file)
    return context
