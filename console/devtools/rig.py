"""A console, a camera, a broker and a browser, all on loopback, for benchmarks and tests."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from core.classes import Rgb
from core.errors import InputError
from core.photos import encode_jpeg
from data.simulator.render import Renderer
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import MAKERS

if TYPE_CHECKING:
    from playwright.sync_api import Browser

SAFELAUNCH = (sys.executable, "-P", "-m", "console")
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_for[T](look: Callable[[], T], *, seconds: float = 60) -> T:
    """The first answer that is true. A server that is not there yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if answer := look():
                return answer
        time.sleep(0.01)
    raise TimeoutError(f"not within {seconds:g} s")


def find_program(*names: str) -> str:
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    raise InputError(f"needs {names[0]} on PATH")


class Server:
    """A program that listens on a port."""

    def __init__(self, command: Sequence[object], port: int, log: Path) -> None:
        self.command, self.port, self.log = [str(part) for part in command], port, log
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, cwd=self.log.parent
            )

        def is_listening() -> bool:
            if self.process.poll() is not None:
                raise RuntimeError(self.log.read_text("utf-8"))
            with socket.create_connection(("127.0.0.1", self.port)):
                return True

        wait_for(is_listening)

    def signal(self, number: int) -> None:
        self.process.send_signal(number)
        if number == signal.SIGKILL:
            self.process.wait()

    def close(self) -> None:
        self.signal(signal.SIGKILL)


class Console(Server):
    def __init__(self, home: Path, *arguments: object) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        home.mkdir(parents=True, exist_ok=True)
        command = [
            *SAFELAUNCH,
            "console",
            "--no-browser",
            "--home",
            home,
            "--port",
            port,
            *arguments,
        ]
        super().__init__(command, port, home / "console.log")

    def fetch(self, path: str, body: bytes | None = None) -> bytes:
        with _DIRECT.open(self.url + path, body, timeout=60) as answer:
            return bytes(answer.read())

    def verdict(self) -> dict[str, Any]:
        return dict(json.loads(self.fetch("/api/verdict")))

    def wait_for(self, word: str) -> dict[str, Any]:
        """Until that is the verdict, or one of the reasons."""
        seen: dict[str, Any] = {}

        def is_there() -> bool:
            seen.update(self.verdict())
            return word in (seen["verdict"], *seen["reasons"])

        try:
            wait_for(is_there)
        except TimeoutError:
            raise TimeoutError(f"waited for {word}, and last saw {seen}") from None
        return seen


def start_broker(folder: Path, *settings: str) -> Server:
    port, config = free_port(), folder / "mosquitto.conf"
    # As root, it would change to a user who cannot read the folder.
    lines = [f"listener {port} 127.0.0.1", "user root", *(settings or ["allow_anonymous true"])]
    config.write_text("\n".join(lines), "utf-8")
    return Server([find_program("mosquitto"), "-c", config], port, folder / "mosquitto.log")


class Frames(Sequence[bytes]):
    """JPEGs of a scene that moves, each drawn when it is first wanted. A short loop is `frozen`."""

    def __init__(self, draw: Callable[[float], Rgb], *, count: int = 450) -> None:
        self._draw, self._count, self._drawing = draw, count, threading.Lock()
        self._drawn: dict[int, bytes] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: Any) -> Any:
        if isinstance(number, slice):
            return [self[each] for each in range(self._count)[number]]
        number = range(self._count)[number]
        with self._drawing:
            if number not in self._drawn:
                self._drawn[number] = encode_jpeg(self._draw(number / 15))
        return self._drawn[number]


def sea_frames(width_px: int, *, boat: bool) -> Frames:
    vessels = [Vessel(MAKERS["motorboat"](np.random.default_rng(0)), 0, 40)] if boat else []
    renderer = Renderer(Scene(0, vessels=vessels, far_land=False), width_px=width_px)
    return Frames(lambda time_s: renderer.render(time_s).rgb)


class MjpegCamera:
    """Plays `frames` in a loop. Set `mode` to "freeze", "hang" or "drop" to make it fail."""

    def __init__(self, frames: Sequence[bytes], *, fps: float = 15) -> None:
        self.frames, self.mode = frames, "play"
        self.position_s = 0.0  # How far into the frames it has sent.
        camera, started_s = self, time.monotonic()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(503 if camera.mode == "drop" else 200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                due_s = time.monotonic()
                with contextlib.suppress(OSError):
                    while camera.mode != "drop":
                        # By the clock, so that a new connection does not start the scene anew.
                        frames, tick = camera.frames, int((due_s - started_s) * fps)
                        jpeg = frames[0 if camera.mode == "freeze" else tick % len(frames)]
                        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
                        if camera.mode != "hang":
                            self.wfile.write(head % len(jpeg) + jpeg + b"\r\n")
                        camera.position_s = tick % len(frames) / fps
                        due_s = max(due_s + 1 / fps, time.monotonic())
                        time.sleep(max(0, due_s - time.monotonic()))

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self.mode = "drop"
        self._server.shutdown()
        self._server.server_close()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise InputError('needs the "dev" extra, for Playwright') from None
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        with playwright.chromium.launch(executable_path=program, args=flags) as browser:
            yield browser
