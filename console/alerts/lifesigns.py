"""Signs of life for those who act when they stop: systemd, and a dead-man service."""

import logging
import os

from core.clock import now_s
from core.errors import InputError

PING_LIMIT_S = 10
RETRY_S = 60.0


class Watchdog:
    """Feeds systemd once for each turn of the checking loop that it sees.

    The loop also turns while it waits for a camera, so a restart follows only when it hangs.
    """

    def __init__(self) -> None:
        self._fed_for_s: float | None = None
        self._notifier = None
        if "NOTIFY_SOCKET" in os.environ:
            import sdnotify

            self._notifier = sdnotify.SystemdNotifier()

    def say(self, state: str) -> None:
        if self._notifier:
            self._notifier.notify(state)

    def feed(self, turned_s: float) -> None:
        if turned_s != self._fed_for_s:
            self._fed_for_s = turned_s
            self.say("WATCHDOG=1")


class Heartbeat:
    def __init__(self) -> None:
        self.problem: str | None = None
        self._address, self._tried_s = "", 0.0

    def beat(self, address: str, *, every_s: float) -> None:
        """Does nothing until the next beat is due. A new address is tried at once."""
        wait_s = min(every_s, RETRY_S) if self.problem else every_s
        if address == self._address and now_s() < self._tried_s + wait_s:
            return
        self._address, self._tried_s = address, now_s()
        try:
            if address:
                ping(address)
            self.problem = None
        except InputError as error:
            self.problem = f"The heartbeat fails: {error}."


def ping(address: str) -> None:
    """If that fails, the error says why, without any part of the address."""
    import httpx

    for name in ("httpx", "httpcore"):  # Below this level, they log each address.
        logging.getLogger(name).setLevel(logging.WARNING)
    try:
        # As a stream, so that a mobile plan does not pay for the answer's body.
        with httpx.stream("GET", address, timeout=PING_LIMIT_S, follow_redirects=True) as answer:
            status = answer.status_code
    except httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError:
        raise InputError("that is not a valid https:// or http:// address") from None
    except httpx.HTTPError, OSError:
        raise InputError("the service could not be reached") from None
    if not httpx.codes.is_success(status):
        raise InputError(f"the service refused it, with status {status}")
