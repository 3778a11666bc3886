"""The running console on a 1080p, 15 fps MJPEG camera: reaction, load and memory."""

import json
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPException

import psutil

from console.devtools.benchmark import Bench, Rows
from console.devtools.rig import Console, MjpegCamera, chromium, sea_frames, wait_for


def _load(console: Console) -> tuple[float, float]:
    """CPU seconds and megabytes, with the camera's reader. Shared pages count once."""
    parent = psutil.Process(console.process.pid)
    family = [parent, *parent.children()]
    memories = [process.memory_full_info() for process in family]
    return (
        sum(sum(process.cpu_times()[:2]) for process in family),
        sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6,
    )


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

        def shown() -> int:
            return int(page.locator(".picture").get_attribute("data-frames") or 0)

        spell_s = 600 if bench.large else 10
        for spell in range(1, 4):
            frames, cpu_s, started = shown(), _load(console)[0], time.perf_counter()
            page.wait_for_timeout(spell_s * 1000)
            took_s, (now_cpu_s, megabytes) = time.perf_counter() - started, _load(console)
            fps, cores = (shown() - frames) / took_s, (now_cpu_s - cpu_s) / took_s
            rates = f"{fps:.1f} fps in the browser, {cores:.0%} of a core"
            yield f"after {spell * spell_s} s", f"{rates}, {megabytes:.0f} MB"
        for _ in range(4):
            threading.Thread(target=_view, args=(console,), daemon=True).start()
        yield "with five viewers, a boat leaves safe in", _reaction(console, camera, frames=boat)
