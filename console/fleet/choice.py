"""A broker as someone types it into the form."""

from dataclasses import replace

from core.errors import InputError
from core.site.settings import Mqtt

MAX_CERTIFICATE_BYTES = 300_000


def with_kept_secrets(typed: Mqtt, saved: Mqtt | None) -> Mqtt:
    """The form never shows the password or the CA, so leaving them out keeps the saved ones.

    A password is not handed to another broker, nor sent in the clear when it was not before.
    """
    if saved is None or typed.host != saved.host:
        return typed
    is_same_link = (typed.port_in_use, typed.tls) == (saved.port_in_use, saved.tls)
    if typed.password is None and typed.username == saved.username and is_same_link:
        typed = replace(typed, password=saved.password)
    if typed.tls and typed.ca_certificate is None:
        typed = replace(typed, ca_file=saved.ca_file, ca_certificate=saved.ca_certificate)
    return typed


def certificate_text(content: bytes) -> str:
    if len(content) > MAX_CERTIFICATE_BYTES or b"-----BEGIN CERTIFICATE-----" not in content:
        raise InputError("That file is not a CA's certificate in PEM form.")
    return content.decode("ascii", "ignore")  # Only comments round the certificates are not ASCII.
