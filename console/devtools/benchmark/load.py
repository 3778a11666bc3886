"""The console on 1080p H.264, with a surveyed corridor and Live open: frames, load, memory."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from console.devtools.benchmark import Bench, Rows
from console.devtools.rig import Console, chromium
from console.devtools.rtsp_camera import FPS, RtspCamera, write_film
from console.setup.surveys import frames_in, surveyed
from core.camera.video import read_video
from core.checker import LaunchChecker
from core.classes import Rgb
from core.site.home import SHIPPED_MODEL, Home
from core.site.settings import NO_FILE, Settings, SettingsStore
from data.simulator.render import DEFAULT_CAMERA, Renderer
from data.simulator.scene import Scene, Vessel
from data.simulator.shapes import MAKERS

BEACH = {"camera_height_m": 5.0, "fov_deg": 62.0}  # Assumed. Surfers are in this corridor.
SEA = {"camera_height_m": DEFAULT_CAMERA.height_m, "fov_deg": DEFAULT_CAMERA.fov_deg}
BOAT_FROM_S, FILM_S = 19, 22  # A boat is suddenly there, and gone when the film starts anew.


def survey_film(home: Home, film: Path, source: str, corridor: dict[str, float]) -> None:
    checker = LaunchChecker(SHIPPED_MODEL)
    settings = surveyed(home, checker, Settings(source=source), frames_in([film]), corridor)
    SettingsStore(home).save(settings, revision=NO_FILE)


def family_of(console: Console) -> list[psutil.Process]:
    """The console and its camera's reader."""
    parent = psutil.Process(console.process.pid)
    return [parent, *parent.children()]


def cpu_s(console: Console) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in family_of(console))


def _megabytes(console: Console) -> float:
    """Pages that the processes share count once."""
    memories = [process.memory_full_info() for process in family_of(console)]
    return float(sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6)


def _sea_frames() -> Iterator[Rgb]:
    sea = Scene(0, vessels=[], far_land=False)
    boat = Vessel(MAKERS["motorboat"](np.random.default_rng(0)), 0, 40)
    renderer = Renderer(sea, width_px=1920)
    for number in range(FILM_S * FPS):
        renderer.scene = replace(sea, vessels=[boat] if number >= BOAT_FROM_S * FPS else [])
        yield renderer.render(number / FPS).rgb


def sea_film(bench: Bench) -> Path:
    return write_film(bench.folder / "sea.mp4", _sea_frames())


def _beach_film(bench: Bench) -> Path:
    """Slowed to 22 s, since a shorter loop is `frozen`."""
    clip = enumerate(read_video(bench.data / "clips/beach.mp4"))
    frames = (rgb for number, (_, rgb) in clip for _ in range(1 if number % 4 else 2))
    return write_film(bench.folder / "beach.mp4", frames)


def measure(bench: Bench) -> Rows:
    spells_s = [300] * 6 if bench.large else [20, 20]
    yield from _watched("a real beach", _beach_film(bench), BEACH, bench, spells_s)
    yield from _watched("the simulator", sea_film(bench), SEA, bench, [20, 20])


def _watched(
    name: str, film: Path, corridor: dict[str, float], bench: Bench, spells_s: list[int]
) -> Rows:
    home = Home(bench.folder / name)
    with chromium() as browser, closing(RtspCamera(film)) as camera:
        survey_film(home, film, camera.url, corridor)
        with closing(Console(home.root)) as console:
            page = browser.new_page()
            page.goto(console.url)
            picture = page.locator(".picture[data-frames]")

            def counters() -> tuple[float, int, float]:
                shown = int(picture.get_attribute("data-frames", timeout=90_000) or 0)
                return time.perf_counter(), shown, cpu_s(console)

            for spell, spell_s in enumerate(spells_s, 1):
                before = counters()
                page.wait_for_timeout(spell_s * 1000)
                took_s, shown, used_s = (b - a for a, b in zip(before, counters(), strict=True))
                rates = f"{shown / took_s:.1f} fps in the browser, {used_s / took_s:.0%} of a core"
                yield f"{name}, after {spell * spell_s} s", f"{rates}, {_megabytes(console):.0f} MB"
