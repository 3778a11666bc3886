import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from console.http import guard
from console.http.tokens import Tokens, tokens_for
from core import InputError

TOKEN = "a-token-of-some-length"
TOKENS = Tokens(TOKEN, "the-launchers-own-token")


@pytest.fixture
def guarded():
    async def greet(socket):
        await socket.accept()
        await socket.send_text("hello")

    app = Starlette(
        routes=[Route("/", lambda _: PlainTextResponse("page")), WebSocketRoute("/ws", greet)]
    )
    return TestClient(guard.Guard(app, host="0.0.0.0", tokens=TOKENS, names=["testserver"]))


def test_off_loopback_everything_needs_the_token(guarded):
    assert guarded.get("/").status_code == 401
    assert guarded.get("/?token=wrong").status_code == 401
    with pytest.raises(WebSocketDisconnect), guarded.websocket_connect("/ws"):
        pass
    assert guarded.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).text == "page"
    answer = guarded.get(f"/?token={TOKEN}")
    assert (answer.text, answer.url.query) == ("page", b"")
    with guarded.websocket_connect("/ws") as socket:
        assert socket.receive_text() == "hello"
    with (
        pytest.raises(WebSocketDisconnect),
        guarded.websocket_connect("/ws", headers={"Origin": "null"}),
    ):
        pass


def test_a_token_is_made_once_and_only_off_loopback(home):
    assert tokens_for("127.0.0.1", home) is None
    assert tokens_for("0.0.0.0", home) == tokens_for("::", home) != None  # noqa: E711
    assert [path.stat().st_mode & 0o077 for path in (home.token, home.launcher_token)] == [0, 0]


def test_a_launchers_token_closes_loopback_too_and_must_be_its_own(home, monkeypatch):
    monkeypatch.setenv("SAFELAUNCH_LAUNCHER_TOKEN", TOKEN)
    assert tokens_for("127.0.0.1", home) == Tokens(home.token.read_text(), TOKEN)
    monkeypatch.setenv("SAFELAUNCH_TOKEN", TOKEN)
    with pytest.raises(InputError, match="must differ"):
        tokens_for("127.0.0.1", home)


def test_the_launchers_token_only_asks(guarded):
    guarded.headers["Authorization"] = f"Bearer {TOKENS.launcher}"
    for path in ("/api/verdict", "/api/launches", "/api/launches/1/video.mp4"):
        assert guarded.get(path).status_code == 404  # Let through, to an app that lacks them.
    for path in ("/", "/set-up", "/api/check", "/api/page/label", "/api/launchesx", "/metrics"):
        assert guarded.post(path).status_code == 403
    assert guarded.get(f"/?token={TOKENS.launcher}").status_code == 403
    assert not guarded.cookies
    with pytest.raises(WebSocketDisconnect), guarded.websocket_connect("/ws"):
        pass


def test_requests_past_the_rate_are_refused(guarded, monkeypatch):
    monkeypatch.setattr(guard, "BURST", 3)
    monkeypatch.setattr(guard, "now_s", lambda: 0.0)
    assert [guarded.get("/").status_code for _ in range(4)] == [401, 401, 401, 429]
