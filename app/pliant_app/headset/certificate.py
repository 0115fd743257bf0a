"""The TLS certificate of the headset's server.

It is signed by an authority whose key is discarded at once, so trusting that authority trusts nothing else.
"""

import ipaddress
import ssl
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from pliant_core.files import write_atomically
from pliant_core.workspace import ensure_directory

LIFETIME = timedelta(days=800)
"""Apple's systems refuse more than 825 days."""
RENEWAL_MARGIN = timedelta(days=7)
PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class ServerCertificate:
    context: ssl.SSLContext
    fingerprint: str
    """The SHA-256 that a browser shows for it."""
    authority_pem: bytes


def ensure_certificate(hosts: Sequence[str]) -> ServerCertificate:
    """Load the workspace's certificate, replacing it first if it is damaged, expires soon or lacks one of `hosts`."""
    directory = ensure_directory("keys")
    directory.chmod(0o700)
    path, addresses = directory / "headset.pem", {ipaddress.ip_address(host) for host in hosts}
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        leaf, _ = x509.load_pem_x509_certificates(path.read_bytes())
        names = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_current = leaf.not_valid_after_utc > datetime.now(UTC) + RENEWAL_MARGIN
        if is_current and addresses <= set(names.get_values_for_type(x509.IPAddress)):
            return _load_certificate(path)
    with write_atomically(path, replace=True) as temporary:
        temporary.touch(0o600)
        temporary.write_bytes(_create_chain([x509.IPAddress(address) for address in addresses]))
    return _load_certificate(path)


def _load_certificate(path: Path) -> ServerCertificate:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path)
    # A client that reads in a second thread can deadlock when a ticket arrives during its first request.
    context.num_tickets = 0
    leaf, authority = x509.load_pem_x509_certificates(path.read_bytes())
    fingerprint = leaf.fingerprint(hashes.SHA256()).hex(":").upper()
    return ServerCertificate(context, fingerprint, authority.public_bytes(PEM))


def _create_chain(names: list[x509.IPAddress]) -> bytes:
    """Return the server's key, its certificate and the authority's, in PEM."""
    authority_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    start = datetime.now(UTC) - timedelta(days=1)  # A headset's clock may be behind.
    issuer = _make_name(f"Pliant authority {x509.random_serial_number() % 10**6:06}")

    def sign_certificate(
        subject: x509.Name, subject_key: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType
    ) -> bytes:
        public_key, serial_number = subject_key.public_key(), x509.random_serial_number()
        builder = x509.CertificateBuilder(issuer, subject, public_key, serial_number, start, start + LIFETIME)
        for extension in (
            *extensions,
            x509.SubjectKeyIdentifier.from_public_key(public_key),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
        ):
            builder = builder.add_extension(
                extension, isinstance(extension, x509.BasicConstraints | x509.KeyUsage)
            )
        return builder.sign(authority_key, hashes.SHA256()).public_bytes(PEM)

    signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)  # type: ignore[call-arg]
    return (
        key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + sign_certificate(
            _make_name("Pliant headset server"),
            key,
            x509.SubjectAlternativeName(names),
            x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        )
        + sign_certificate(issuer, authority_key, x509.BasicConstraints(True, 0), signs_certificates)
    )


def _make_name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])
