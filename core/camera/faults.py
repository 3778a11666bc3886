"""Why a network camera cannot be read, in words that hold no part of its address."""

import errno
import socket
import ssl
from collections.abc import Iterator

from core.errors import InputError

NO_ROUTE = "cannot be reached: there is no route to it. Check its address and its cable"
UNKNOWN_NAME = "has a name that is unknown on this network. Check the spelling, or use its number"
REFUSED = "refused the connection. Check the port, and that its stream is turned on"
NO_ANSWER = "does not answer. Check its address, its power and its cable"
HUNG_UP = "closed the connection"
WRONG_PASSWORD = "did not accept the name and password"
WRONG_PATH = "has no stream at that path. Its manual gives the right one"
NOT_VIDEO = "answers, but not with video. Check the path: this may be its settings page"
TOO_LATE = "sends HLS, which is seconds late and so too late to launch by. Use its RTSP address"
CERTIFICATE = "has a certificate that is not trusted. Accept it once, under Test in Set up"

_BY_NUMBER = {
    errno.ECONNREFUSED: REFUSED,
    errno.EHOSTUNREACH: NO_ROUTE,
    errno.ENETUNREACH: NO_ROUTE,
    errno.ETIMEDOUT: NO_ANSWER,
    errno.ECONNRESET: HUNG_UP,
    errno.EPIPE: HUNG_UP,
}
_BY_KIND = {
    ssl.SSLCertVerificationError: CERTIFICATE,
    ssl.SSLError: "does not speak TLS on that port. Try the address without the s",
    socket.gaierror: UNKNOWN_NAME,
    TimeoutError: NO_ANSWER,
}


def of_status(status: int) -> InputError:
    known = {401: WRONG_PASSWORD, 403: WRONG_PASSWORD, 404: WRONG_PATH}
    return InputError(known.get(status, f"answers with error {status}"))


def of_error(error: BaseException, *, otherwise: str = HUNG_UP) -> InputError:
    """From the system's own error, wherever a library has wrapped it."""
    for cause in _causes(error):
        for kind, words in _BY_KIND.items():
            if isinstance(cause, kind):
                return InputError(words)
        if isinstance(cause, OSError) and cause.errno in _BY_NUMBER:
            return InputError(_BY_NUMBER[cause.errno])
    return InputError(otherwise)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
