"""The certificate of the camera's page. A browser gives its camera only to a page on https."""

import ssl
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from firmware.pipeline.worker import SPAWN
from firmware.private_files import write_private

FILE_NAME = "certificate.pem"
NAME = "kings-corner.local"
LASTS = timedelta(days=800)  # Apple allows 825. One that has run out gets the same warning as any


def kept_certificate(data_dir: Path) -> Path:
    """A file with it and its key. It is made only once, since a phone warns again of each new one."""
    path = data_dir / FILE_NAME
    with suppress(OSError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return path
    with ProcessPoolExecutor(1, SPAWN) as apart:  # or its library would stay in memory
        try:
            write_private(path, apart.submit(_self_signed).result())
        except BrokenExecutor as error:
            raise OSError(None, "its making was stopped") from error
    return path


def _self_signed() -> bytes:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, NAME)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + LASTS)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(NAME)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate.public_bytes(Encoding.PEM)
