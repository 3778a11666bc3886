"""The console on a tenth of one core, with a 1080p camera: is it still safe, and of any use?"""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from prometheus_client.parser import text_string_to_metric_families

from console.devtools.benchmark import Bench, Rows
from console.devtools.benchmark.load import (
    BOAT_FROM_S,
    FILM_S,
    SEA,
    cpu_s,
    family_of,
    sea_film,
    survey_film,
)
from console.devtools.rig import Console, MjpegCamera
from console.devtools.rtsp_camera import FPS, RtspCamera, write_film
from core.camera.video import read_video
from core.classes import Rgb
from core.photos import encode_jpeg
from core.site.home import Home

SHARE, PERIOD_S = 0.1, 0.05
CLEARING_S = 7  # The boat is remembered for 3 s, and then comes the clear spell.
LAPS = 3
LOW_FPS = 5
ASK_EVERY_S = 0.25


@dataclass(frozen=True)
class Answer:
    position_s: float  # How far into the film the camera was when the answer came.
    took_s: float
    is_safe: bool


@contextmanager
def _throttled(console: Console) -> Iterator[None]:
    """All its processes share one core, and are stopped for nine tenths of the time."""
    done, core = threading.Event(), psutil.Process().cpu_affinity()[-1:]

    def throttle() -> None:
        started_s, used_before_s = time.monotonic(), cpu_s(console)
        due_s, family = started_s, []
        for turn in itertools.count():
            with suppress(psutil.NoSuchProcess):  # A reader is replaced when it reconnects.
                if turn % 20 == 0:
                    family = family_of(console)
                    for thread in (thread for process in family for thread in process.threads()):
                        psutil.Process(thread.id).cpu_affinity(core)
                for process in family:
                    process.suspend()
                due_s += PERIOD_S
                time.sleep(max(0, due_s - time.monotonic()))
                # Stopping takes a moment, so each turn runs over. Some turns are left out for that.
                used_s = cpu_s(console) - used_before_s
                if used_s > SHARE * (due_s - started_s) and not done.is_set():
                    continue
                for process in family:
                    process.resume()
                if done.wait(SHARE * PERIOD_S):
                    return

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _ask(console: Console, camera: RtspCamera | MjpegCamera) -> Answer:
    time.sleep(ASK_EVERY_S)
    asked_s = time.perf_counter()
    is_safe = console.verdict()["verdict"] == "safe"
    return Answer(camera.position_s, time.perf_counter() - asked_s, is_safe)


def _frames_checked(console: Console) -> int:
    metrics = text_string_to_metric_families(console.fetch("/metrics").decode())
    return int(next(each for each in metrics if each.name == "safelaunch_frames").samples[0].value)


def measure(bench: Bench) -> Rows:
    film = sea_film(bench)

    def fewer_frames() -> Iterator[Rgb]:
        return (rgb for _, rgb in itertools.islice(read_video(film), 0, None, FPS // LOW_FPS))

    slower_film = write_film(bench.folder / "slower.mp4", fewer_frames(), fps=LOW_FPS)
    jpegs = [encode_jpeg(rgb) for rgb in fewer_frames()]
    cameras: dict[str, Callable[[], RtspCamera | MjpegCamera]] = {
        f"H.264 at {FPS} fps": lambda: RtspCamera(film),
        f"H.264 at {LOW_FPS} fps": lambda: RtspCamera(slower_film),
        f"MJPEG at {LOW_FPS} fps": lambda: MjpegCamera(jpegs, fps=LOW_FPS),
    }
    for name, start in cameras.items():
        with closing(start()) as camera:
            for what, figure in _watched(camera, film, Home(bench.folder / name)):
                yield f"{name}: {what}", figure


def _watched(camera: RtspCamera | MjpegCamera, film: Path, home: Home) -> Rows:
    survey_film(home, film, camera.url, SEA)
    with closing(Console(home.root)) as console:
        console.wait_for("safe")
        frames, used_s, started_s = _frames_checked(console), cpu_s(console), time.monotonic()
        answers = []
        with _throttled(console):
            while (took_s := time.monotonic() - started_s) < LAPS * FILM_S:
                answers.append(_ask(console, camera))
        yield "share of a core used", f"{(cpu_s(console) - used_s) / took_s:.1%}"
        yield "frames checked a second", f"{(_frames_checked(console) - frames) / took_s:.1f}"
    clear = [answer.is_safe for answer in answers if CLEARING_S <= answer.position_s < BOAT_FROM_S]
    latest_s = max((answer.position_s for answer in answers if answer.is_safe), default=0)
    waits_ms = np.percentile([answer.took_s * 1000 for answer in answers], (50, 99))
    yield "safe, of the time that the way is clear", f"{np.mean(clear):.0%}"
    yield "the last safe after a boat appears", f"{max(0, latest_s - BOAT_FROM_S):.2f} s"
    yield "GET /api/verdict", "median {:.0f} ms, 99th percentile {:.0f} ms".format(*waits_ms)
