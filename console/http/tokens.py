"""The operator's token, which opens everything, and the launcher's, which only asks."""

import hmac
import ipaddress
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from core.files.atomic import write_atomically
from core.site.home import Home

MIN_TOKEN_LENGTH = 16


@dataclass(frozen=True)
class Tokens:
    operator: str = field(repr=False)
    launcher: str = field(repr=False)

    def is_operators(self, offered: str | None) -> bool:
        return _is_same(offered, self.operator)

    def is_launchers(self, offered: str | None) -> bool:
        return _is_same(offered, self.launcher)


def _is_same(offered: str | None, token: str) -> bool:
    return hmac.compare_digest((offered or "").encode(), token.encode())


def launcher_may_ask(path: str) -> bool:
    return path in ("/api/verdict", "/api/launches") or path.startswith("/api/launches/")


def is_loopback(host: str) -> bool:
    return host == "localhost" or (is_address(host) and ipaddress.ip_address(host).is_loopback)


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def tokens_for(host: str, home: Home) -> Tokens | None:
    """None on loopback, unless the environment gives one of them."""
    operator = os.environ.get("SAFELAUNCH_TOKEN")
    launcher = os.environ.get("SAFELAUNCH_LAUNCHER_TOKEN")
    if is_loopback(host) and not (operator or launcher):
        return None
    tokens = Tokens(operator or _kept(home.token), launcher or _kept(home.launcher_token))
    if min(len(tokens.operator), len(tokens.launcher)) < MIN_TOKEN_LENGTH:
        raise InputError(f"a token needs at least {MIN_TOKEN_LENGTH} characters")
    if tokens.operator == tokens.launcher:
        raise InputError("the launcher's token must differ from the operator's")
    return tokens


def _kept(path: Path) -> str:
    """It is made once."""
    if not path.exists():
        write_atomically(path, secrets.token_urlsafe(24).encode(), private=True)
    return path.read_text("utf-8-sig").strip()
