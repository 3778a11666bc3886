"""Why a broker cannot be used, in words that say what to mend."""

import socket
import ssl

from paho.mqtt.reasoncodes import ReasonCode

from core.site.settings import Mqtt

NO_RETAINED = (
    "The broker keeps no retained messages, so a site that is down is missing from the list."
)
NO_READING = "The broker lets this user read nothing. Allow it to read safelaunch/#."
WRONG_NAME_CODES = (62, 64)  # OpenSSL's, for a host name and for an IP address.


def of_failure(error: Exception, settings: Mqtt) -> str:
    """When no connection could be opened."""
    broker = f"{settings.host}, port {settings.port_in_use}"
    match error:
        case ssl.SSLCertVerificationError() if error.verify_code in WRONG_NAME_CODES:
            return f"The broker's certificate is for another name than {settings.host}."
        case ssl.SSLCertVerificationError():
            return (
                f"The broker's certificate is not trusted ({error.verify_message}). "
                "Give the certificate of its CA, and check this computer's date."
            )
        case ssl.SSLError() | ConnectionResetError() if settings.tls:
            return f"No TLS connection could be made with {broker}. Check that it uses TLS there."
        case socket.gaierror() | UnicodeError():
            return f"The broker's name, {settings.host}, is not found. Check it, and the network."
        case ConnectionRefusedError():
            return f"No broker is listening at {broker}. It is down, or the port is wrong."
    return f"The broker at {broker}, cannot be reached. Check the network."


def of_refusal(code: ReasonCode | None, settings: Mqtt) -> str:
    """When the broker did not welcome this console."""
    if code is None:
        hint = "is an MQTT 5 broker" if settings.tls else "takes MQTT 5 without TLS"
        return f"{settings.host} gave no answer. Check that port {settings.port_in_use} {hint}."
    if str(code) in ("Not authorized", "Bad user name or password"):
        return "The broker refused the user name or the password."
    return f"The broker refused the connection: {str(code).lower()}."


def of_denial(code: ReasonCode, topic: str) -> str:
    """When it did not take a message."""
    if str(code) == "Not authorized":
        return f"The broker does not let this user write to {topic}. Allow that in its ACL."
    return f"The broker refused a message on {topic}: {str(code).lower()}."


def too_large(topic: str) -> str:
    return f"The broker refuses a message on {topic} as too large. Raise its size limit."
