"""Who may talk to the console. It stands in front of pages, API and WebSocket alike."""

import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from console.http.tokens import Tokens, is_address, is_loopback, launcher_may_ask
from core.clock import now_s

REQUESTS_A_SECOND = 500  # From one address. A page that loads asks for about a hundred files.
BURST = 2000
COOKIE_LIFE_S = 400 * 86400  # The most that browsers allow.


class Guard:
    def __init__(
        self, app: ASGIApp, *, host: str, tokens: Tokens | None, names: Iterable[str] = ()
    ) -> None:
        self._app, self._tokens, self._is_local = app, tokens, is_loopback(host)
        computer = socket.gethostname()
        own = () if self._is_local else (host, computer, f"{computer}.local")
        self._names = {name.lower() for name in (*names, *own)}
        # For each address: the requests that it has left, and when that was.
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Frame-Options"] = "DENY"
                headers["Referrer-Policy"] = "same-origin"
                if scope["path"].startswith(("/api/", "/metrics")):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        answer = self._intercept(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        return await (answer or self._app)(scope, receive, send_unframed)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        if not self._within_rate(request.client.host if request.client else ""):
            return _refusal(429, f"more than {REQUESTS_A_SECOND} requests a second")
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_ours(host):
            return _refusal(403, "unknown Host; name it with --allow-host")
        # Another site may link to the console, but not fetch from it or embed it.
        is_foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_embedded = is_foreign and request.headers.get("sec-fetch-mode") != "navigate"
        if is_embedded or origin not in (None, f"http://{host}", f"https://{host}"):
            return _refusal(403, "requests from other sites are refused")
        return self._check_token(request, self._tokens) if self._tokens else None

    def _check_token(self, request: HTTPConnection, tokens: Tokens) -> Response | None:
        # Cookies ignore ports, and one computer may run a console for each of its cameras.
        cookie = f"safelaunch-{request.headers['host'].rpartition(':')[2]}"
        in_address = request.query_params.get("token")
        if tokens.is_operators(in_address) and request.scope["type"] == "http":
            clean = request.url.remove_query_params("token")
            answer = RedirectResponse(f"/{clean.path.lstrip('/')}?{clean.query}".rstrip("?"), 307)
            answer.set_cookie(cookie, tokens.operator, COOKIE_LIFE_S, httponly=True, samesite="lax")
            return answer
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if tokens.is_operators(bearer) or tokens.is_operators(request.cookies.get(cookie)):
            return None
        if tokens.is_launchers(bearer) or tokens.is_launchers(in_address):
            if launcher_may_ask(request.scope["path"]) and request.scope["type"] == "http":
                return None
            return _refusal(403, "the launcher's token can only ask for verdicts and launches")
        return _refusal(
            401, "needs the token: add ?token=... once, or send Authorization: Bearer ..."
        )

    def _is_ours(self, host: str) -> bool:
        """A bare address cannot be rebound to us by someone else's DNS. A name can."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or name in self._names or (not self._is_local and is_address(name))

    def _within_rate(self, client: str) -> bool:
        moment_s = now_s()
        left, then_s = self._allowances.pop(client, (BURST, moment_s))
        left = min(BURST, left + (moment_s - then_s) * REQUESTS_A_SECOND)
        if len(self._allowances) > 1000:
            self._allowances.clear()
        self._allowances[client] = (max(0, left - 1), moment_s)
        return left >= 1


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
