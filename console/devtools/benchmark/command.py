"""Through the command line, each from a cold start."""

import contextlib
import statistics
import subprocess
import time

import psutil

from console.devtools.benchmark import Bench, Rows, inputs
from console.devtools.rig import SAFELAUNCH
from core.site.home import Home
from core.site.settings import Settings, SettingsStore
from labeling.store import LabelStore


def _run(*arguments: object, repeat: int = 1) -> str:
    times, peak = [], 0
    for _ in range(repeat):
        started, quiet = time.perf_counter(), subprocess.DEVNULL
        process = psutil.Popen([*SAFELAUNCH, *map(str, arguments)], stdout=quiet, stderr=quiet)
        while (status := process.poll()) is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        if status == 2:
            raise RuntimeError(f"safelaunch {arguments} failed")
        times.append(time.perf_counter() - started)
    return f"{statistics.median(times):.2f} s, {peak / 1e6:.0f} MB"


def measure(bench: Bench) -> Rows:
    home = Home(bench.folder / "home")
    at_home = ("--home", home.root)
    yield "--help", _run("--help", repeat=5)
    for name, size_wh in inputs.PHOTOS.items():
        photo = inputs.photo_folder(bench.folder / name, 1, size_wh) / "0.jpg"
        yield f"check, one photo, {name}", _run("check", photo, *at_home, repeat=5)
    yield "landing, 48 MP", _run("landing", photo, *at_home, repeat=3)
    SettingsStore(home).save(Settings(), revision="none")
    yield (
        "check, one photo, VGA, with a settings file",
        _run("check", bench.folder / "VGA", *at_home, repeat=5),
    )
    for count in (10, 100, 1000, 10_000)[: 4 if bench.large else 3]:
        folder = inputs.photo_folder(bench.folder / str(count), count)
        yield f"check, {count} VGA photos", _run("check", folder, *at_home)
    for count in (10, 100):
        own = Home(bench.folder / f"home-{count}")
        yield (
            f"label import, {count} VGA photos",
            _run("label", "import", bench.folder / str(count), "--home", own.root),
        )
        with LabelStore(own).database.open() as db:
            db.execute("UPDATE photos SET status = 'approved'")
        yield (
            f"label export, {count} photos",
            _run("label", "export", own.root / "out", "--home", own.root),
        )
    yield (
        "evaluate, 10 labelled photos",
        _run("evaluate", bench.folder / "home-10/out", "--worst", bench.folder / "w.jpg", *at_home),
    )
    launches = 200 if bench.large else 20
    yield f"rehearse, {launches} launches", _run("rehearse", "--launches", launches, *at_home)
    yield "doctor", _run("doctor", *at_home)
