"""The running console on a 1080p, 15 fps MJPEG camera: how soon it stops saying safe."""

import json
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPException

from console.devtools.benchmark import Bench, Rows
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames, wait_for


def _reaction(console: Console, camera: MjpegCamera, **change: object) -> str:
    before, times = {name: getattr(camera, name) for name in change}, []
    for _ in range(3):
        console.wait_for("safe")
        vars(camera).update(change)
        started = time.perf_counter()
        wait_for(lambda: console.verdict()["verdict"] != "safe")
        times.append(time.perf_counter() - started)
        vars(camera).update(before)
    return f"{max(times):.2f} s, the worst of 3"


def _view(console: Console) -> None:
    """Takes every picture, as the page does. A real viewer draws them on its own processor."""
    stamp = -1
    with suppress(OSError, HTTPException):
        while True:
            answer = console.fetch(f"/api/page/live?after={stamp}")
            stamp = json.loads(answer.partition(b"\n")[0])["stamp"]


def measure(bench: Bench) -> Rows:
    # Drawn beforehand, so that drawing takes no time from the console.
    sea, boat = sea_frames(1920, boat=False)[:], sea_frames(1920, boat=True)[:30]
    with (
        chromium() as browser,
        closing(MjpegCamera(sea)) as camera,
        closing(Console(bench.folder, "--source", camera.url)) as console,
    ):
        page = browser.new_page()
        page.goto(console.url)
        page.wait_for_selector(".live[data-look=safe]")
        yield "a boat leaves safe in", _reaction(console, camera, frames=boat)
        for mode in ("drop", "hang", "freeze"):
            yield f"a stream's {mode} leaves safe in", _reaction(console, camera, mode=mode)

        for _ in range(4):
            threading.Thread(target=_view, args=(console,), daemon=True).start()
        yield "with five viewers, a boat leaves safe in", _reaction(console, camera, frames=boat)
