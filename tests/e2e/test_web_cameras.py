"""HTTP cameras and their habits, on loopback."""

import contextlib
import hashlib
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest

from core import InputError
from core.camera.streams import open_camera
from core.photos import encode_jpeg
from tests.videos import encode

PARTS = {
    "usual": b"--edge\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n",
    "no-type": b"--edge\r\n\r\n%b\r\n",
    "image-jpg": b"--edge\r\nContent-Type: image/jpg\r\n\r\n%b",
    "late-boundary": b"Content-Type: image/jpeg\r\n\r\n%b\r\n--edge\r\n",
}


def is_digest_right(header, path):
    def sha(*parts):
        return hashlib.sha256(":".join(parts).encode()).hexdigest()

    said = dict(re.findall(r'(\w+)="?([^",]*)', header))
    counts = said.get("nc", ""), said.get("cnonce", "")
    return said.get("response") == sha(
        sha("crew", "cam", "p@ss"), "n", *counts, "auth", sha("GET", path)
    )


@pytest.fixture(scope="module")
def host(sea, tmp_path_factory):
    jpeg = encode_jpeg(sea)
    flv = encode(tmp_path_factory.mktemp("flv") / "a.flv", [sea] * 9).read_bytes()
    bodies = {"snapshot": jpeg, "flv": flv, "hls": b"#EXTM3U\n", "page": b"<html>Log in</html>"}

    class Camera(BaseHTTPRequestHandler):
        def answer(self, status, **headers):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()

        def do_GET(self):
            name, login = self.path[1:], self.headers.get("Authorization", "")
            if name == "digest" and not is_digest_right(login, self.path):
                asked = 'Digest realm="cam", nonce="n", qop="auth", algorithm=SHA-256'
                return self.answer(401, WWW_Authenticate=asked)
            if name == "basic" and login != "Basic Y3JldzpwQHNz":
                return self.answer(401, WWW_Authenticate='Basic realm="cam"')
            if name == "nowhere":
                return self.answer(404)
            with contextlib.suppress(OSError):
                if name in bodies:
                    self.answer(200)
                    return self.wfile.write(bodies[name])
                self.answer(200, Content_Type="multipart/x-mixed-replace; boundary=edge")
                for _ in range(100):
                    self.wfile.write(PARTS.get(name, PARTS["usual"]) % jpeg)
                    time.sleep(0.03)
            return None

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("habit", [*PARTS, "snapshot", "digest", "basic", "flv"])
def test_each_habit_gives_frames(host, sea, habit):
    shots = list(islice(open_camera(f"http://crew:p@ss@{host}/{habit}"), 3))
    assert [shot.live for shot in shots] == [True] * 3
    if habit == "flv":
        assert shots[-1].picture().shape == sea.shape
    else:
        assert shots[-1].picture == encode_jpeg(sea)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://crew:hunter2@{}/digest", "name and password"),
        ("http://{}/basic", "name and password"),
        ("http://{}/nowhere", "no stream at that path"),
        ("http://{}/page", "not with video"),
        ("http://{}/hls", "too late to launch by"),
        ("https://{}/usual", "does not speak TLS"),
    ],
)
def test_each_failure_names_its_cause(host, address, cause):
    with pytest.raises(InputError, match=cause):
        next(open_camera(address.format(host)))
