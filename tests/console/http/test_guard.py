import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from console.http import guard

TOKEN = "a-token-of-some-length"


@pytest.fixture
def guarded():
    async def greet(socket):
        await socket.accept()
        await socket.send_text("hello")

    app = Starlette(
        routes=[Route("/", lambda _: PlainTextResponse("page")), WebSocketRoute("/ws", greet)]
    )
    return TestClient(guard.Guard(app, host="0.0.0.0", token=TOKEN, names=["testserver"]))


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
    assert guard.token_for("127.0.0.1", home) is None
    assert guard.token_for("0.0.0.0", home) == guard.token_for("::", home) != None  # noqa: E711
    assert (home.root / "token").stat().st_mode & 0o077 == 0


def test_requests_past_the_rate_are_refused(guarded, monkeypatch):
    monkeypatch.setattr(guard, "BURST", 3)
    monkeypatch.setattr(guard, "now_s", lambda: 0.0)
    assert [guarded.get("/").status_code for _ in range(4)] == [401, 401, 401, 429]
