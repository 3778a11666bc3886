"""A camera's own certificate, which a person accepts once."""

import hashlib
import socket
import ssl
from urllib.parse import urlsplit

from core.camera import faults

PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
TIMEOUT_S = 8.0


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(address)
    return parts.hostname or "", parts.port or PORTS[parts.scheme]


def trusting(certificate: str | None) -> ssl.SSLContext:
    """With a certificate, that one alone, whatever name is on it. Otherwise the system's."""
    context = ssl.create_default_context(cadata=certificate)
    if certificate:
        context.check_hostname = False
        context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN | _NO_CHECK_TIME
    return context


_NO_CHECK_TIME = 0x200000  # OpenSSL's flag. A camera's own certificate has often run out.


def require_reachable(address: str, certificate: str | None) -> None:
    """FFmpeg gives one error for an unknown name and for a bad certificate. This tells which."""
    host, port = host_and_port(address)
    try:
        with socket.create_connection((host, port), TIMEOUT_S) as connection:
            if address.startswith("rtsps"):
                trusting(certificate).wrap_socket(connection, server_hostname=host).close()
    except OSError as error:
        raise faults.of_error(error) from error


def certificate_of(address: str) -> str:
    try:
        return ssl.get_server_certificate(host_and_port(address), timeout=TIMEOUT_S)
    except OSError as error:
        raise faults.of_error(error) from error


def fingerprint(certificate: str) -> str:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).digest().hex(":").upper()
