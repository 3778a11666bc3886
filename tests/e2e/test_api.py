import socket

import httpx

from console.devtools import rig
from core.photos import encode_jpeg, read_photo


def while_fresh(api, path):
    """On a busy machine a verdict can expire before the next, and its pictures with it."""
    return rig.wait_for(lambda: (answer := api.get(path)).status_code != 503 and answer)


def test_a_launcher_follows_the_way_through_the_api(console, camera, clips, boat):
    api = httpx.Client(base_url=console.url, trust_env=False, timeout=60)
    assert console.wait_for("safe")["clear_to_launch"] is True
    camera.frames = clips["boat"]
    state = console.wait_for("unsafe")
    assert not state["clear_to_launch"]
    assert state["frame_age_s"] <= 1
    assert state["obstacle_pixels"] > 100
    for name in ("camera.jpg", "overlay.jpg", "segmented.png"):
        answer = while_fresh(api, f"/api/{name}")
        assert read_photo(answer.content).shape == (540, 960, 3)
        assert answer.headers["cache-control"] == "no-store"
    rig.wait_for(lambda: 'safelaunch_verdict{verdict="unsafe"} 1.0' in api.get("/metrics").text)

    photo = encode_jpeg(boat)
    assert api.post("/api/check", content=photo).json()["verdict"] == "unsafe"
    assert api.post("/api/check?window=thesis", files={"file": photo}).json()["verdict"] == "safe"
    with socket.create_connection(("127.0.0.1", console.port)) as slow:
        slow.sendall(b"POST /api/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n1")
        assert api.post("/api/check", content=photo, timeout=50).json()["verdict"] == "unsafe"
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
