"""Sends one message through apprise, in a process of its own.

Apprise takes 35 MB, can hang, and may quote an address in its log. From another process, none of
that reaches the console. The address goes by a pipe, since anyone can read a command line.
"""

import io
import json
import logging
import re
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, urlencode, urlsplit

from core.errors import InputError

LONGEST_S = 90
UNKNOWN_ADDRESS = "apprise knows no service by such an address, or a part of it is missing"


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    kind: Literal["failure", "success", "info"]  # Services colour a message by it.


def send(address: str, message: Message) -> None:
    """If that fails, the error says why, without any part of the address."""
    _ask({"address": address, "message": asdict(message)})


def service_of(address: str) -> str:
    """Such as Slack. Nothing is sent."""
    return _ask({"address": address, "message": None})


def _ask(order: dict[str, Any]) -> str:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps(order).encode(),
            capture_output=True,
            timeout=LONGEST_S,
            check=True,
        )
        answer = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        raise InputError(f"the service did not answer within {LONGEST_S} s") from None
    except subprocess.CalledProcessError, OSError, ValueError:
        raise InputError("apprise failed on this address") from None
    if "error" in answer:
        raise InputError(answer["error"])
    return str(answer["service"])


def _carry_out(address: str, message: dict[str, str] | None) -> dict[str, str]:
    import apprise

    log = io.StringIO()
    logging.basicConfig(stream=log, level=logging.WARNING)
    service = apprise.Apprise.instantiate(address)
    if service is None and address.lower().startswith(("http://", "https://")):
        service = apprise.Apprise.instantiate(_as_json_hook(address))
    if service is None:
        return {"error": UNKNOWN_ADDRESS}
    if message and not apprise.Apprise(service).notify(
        title=message["title"],
        body=message["body"],
        notify_type=apprise.NotifyType(message["kind"]),
        body_format="text",
    ):
        return {"error": _cause_in(log.getvalue())}
    name = str(service.service_name)
    return {"service": "Webhook" if name == "JSON" else name}


def _as_json_hook(address: str) -> str:
    """Apprise takes a query as its own options, unless each key starts with a minus."""
    parts = urlsplit(address)
    query = [(f"-{key}", value) for key, value in parse_qsl(parts.query, keep_blank_values=True)]
    scheme = "jsons" if parts.scheme == "https" else "json"
    return parts._replace(scheme=scheme, query=urlencode(query)).geturl()


def _cause_in(log: str) -> str:
    """In words of our own, since the log's may quote the address."""
    if status := re.search(r"error=(\d{3})\b", log):
        return f"the service refused it, with status {status[1]}"
    if "connection error" in log.lower():
        return "the service could not be reached"
    return "the service did not take it"


if __name__ == "__main__":
    print(json.dumps(_carry_out(**json.load(sys.stdin))))
