import json
import socket
from pathlib import Path

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from console import guard
from console.devtools import rig
from console.http.api import create_api
from console.site import Site
from core.photos import encode_jpeg, read_photo

TOKEN = "a-token-of-some-length"


def test_a_launcher_follows_the_way_through_the_api(console, camera, clips, boat):
    api = httpx.Client(base_url=console.url, trust_env=False, timeout=60)
    assert console.wait_for("safe")["clear_to_launch"] is True
    camera.frames = clips["boat"]
    state = console.wait_for("unsafe")
    assert not state["clear_to_launch"]
    assert state["frame_age_s"] <= 1
    assert state["obstacle_pixels"] > 100
    for name in ("camera.jpg", "overlay.jpg", "segmented.png"):
        answer = api.get(f"/api/{name}")
        assert read_photo(answer.content).shape == (540, 960, 3)
        assert answer.headers["cache-control"] == "no-store"
    assert 'safelaunch_verdict{verdict="unsafe"} 1.0' in api.get("/metrics").text

    photo = encode_jpeg(boat)
    assert api.post("/api/check", content=photo).json()["verdict"] == "unsafe"
    assert api.post("/api/check?window=thesis", files={"file": photo}).json()["verdict"] == "safe"
    assert "cut off" in api.post("/api/check", content=photo[:5000]).json()["detail"]
    assert api.post("/api/check", content=(b"0" * 10**6 for _ in range(101))).status_code == 413

    assert api.get("/", headers={"Host": "other.example"}).status_code == 403
    assert api.get("/api/verdict", headers={"Origin": "http://other.example"}).status_code == 403
    camera.mode = "drop"
    console.wait_for("camera_lost")
    assert [api.get(f"/api/{name}").status_code for name in ("camera.jpg", "health")] == [503, 503]


def test_the_simulator_is_the_default_and_never_clears_a_launch(keep, home):
    state = keep(rig.Console(home.root)).wait_for("safe")
    assert (state["live"], state["clear_to_launch"]) == (False, False)


def test_a_dead_camera_stays_dead_and_keeps_its_password(keep, home):
    console = keep(
        rig.Console(home.root, "--source", f"rtsp://a:hunter2@127.0.0.1:{rig.free_port()}/")
    )
    assert console.wait_for("camera_lost")["frame_age_s"] is None
    rig.wait_for(home.journal.exists)
    said = [console.fetch(path) for path in ("/api/verdict", "/api/page/live", "/metrics")]
    console.close()  # While it runs, SQLite's side files come and go.
    stored = [path.read_bytes() for path in home.root.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in text for text in (*said, *stored))


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("console", "--no-browser", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "--port" in done.stderr


def test_the_openapi_file_is_current(home):
    kept = json.loads((Path(__file__).parents[1] / "docs/openapi.json").read_text())
    served = create_api(Site(home)).openapi()
    assert kept["paths"].keys() == served["paths"].keys()
    for name in ("LiveVerdict", "PhotoVerdict", "Obstacle", "Reason"):
        assert kept["components"]["schemas"][name] == served["components"]["schemas"][name]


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
