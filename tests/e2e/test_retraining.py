import numpy as np

from console.devtools import rig
from console.job import Job
from core import LaunchChecker
from core.live.engine import Engine
from core.photos import encode_jpeg
from core.site.home import SHIPPED_MODEL, Home
from core.vision.runtime import read_record
from models.registry import OURS, Registry


def approve(intake, views, paint=lambda mask: mask):
    for number, view in enumerate(views):
        jpeg = encode_jpeg(view.rgb)
        intake.add(
            jpeg,
            name=f"{number}.jpg",
            mask=paint(view.mask),
            approved=True,
            taken=1e9 + number * 3600,
        )


def test_too_few_labels_say_how_many_are_needed(cli, intake, views):
    approve(intake, views[:5])
    done = cli("retrain")
    assert done.returncode == 2
    assert "approve 7 more" in done.stderr


def test_labels_that_paint_obstacles_as_water_are_refused(cli, intake, views, home):
    approve(intake, views, lambda mask: np.where(mask == 0, np.uint8(1), mask))
    done = cli("retrain", "--steps", 2)
    assert (done.returncode, home.model_in_use()) == (1, SHIPPED_MODEL)
    assert "labels call water" in done.stdout


def test_a_job_is_killed_cancelled_and_finished(cli, intake, views, home, sea):
    approve(intake, views)
    job = Job(home)
    process = job.start(minutes=30)
    rig.wait_for(lambda: (status := job.status()) and status.losses, seconds=300)
    assert "already running" in cli("retrain").stderr
    process.kill()
    process.wait()
    assert job.status().state == "interrupted"
    assert LaunchChecker().check(sea).verdict == "safe"

    process = job.start(minutes=30)
    rig.wait_for(lambda: job.status().state == "running")
    job.cancel()
    assert (process.wait(), job.status().state) == (2, "cancelled")

    done = cli("retrain", "--steps", 10)
    newest = Registry(home).versions()[0]
    assert newest.record["training"]["steps"] == 10
    assert done.returncode == (1 if newest.refusals else 0)
    assert home.model_in_use() == (SHIPPED_MODEL if newest.refusals else newest.folder)


def test_a_bundle_travels_and_the_console_swaps_without_a_gap(
    cli, variant, home, tmp_path, camera, clips
):
    laptop = Registry(Home(tmp_path / "laptop"))
    version = laptop.add(variant(0.1))
    assert (
        cli("models", "export", "b.zip", "--version", version.name, "--home", "laptop").returncode
        == 0
    )
    camera.frames = clips["boat"]
    engine, seen = Engine(home, overrides={"source": camera.url}), set()
    engine.start()
    try:
        rig.wait_for(lambda: engine.read().verdict == "unsafe")
        engine.listeners.append(lambda: seen.add(engine.read().verdict))
        assert cli("models", "import", "b.zip").returncode == 0
        rig.wait_for(lambda: engine.read().model == version.name)
        Registry(home).use("shipped")
        rig.wait_for(lambda: engine.read().model != version.name)
    finally:
        engine.stop()
    assert seen == {"unsafe"}


def test_the_base_recipe_and_the_comparison_run(cli, shared, frames, tmp_path):
    done = cli("train", shared, "--out", "base", "--start", SHIPPED_MODEL, "--steps", 2)
    assert "validation miss" in done.stdout
    done = cli("average", shared, "base", SHIPPED_MODEL, "--out", "base")
    assert "validation miss" in done.stdout
    assert len(read_record(tmp_path / "base")["training"]["mean_of"]) == 2
    folder = frames[0].photo.parent
    done = cli(
        "compare",
        folder,
        folder,
        "--out",
        "c",
        "--minutes",
        0.05,
        "--architecture",
        "a",
        "--architecture",
        OURS,
    )
    assert [line.split()[1] for line in done.stdout.splitlines()[2:4]] == ["thesis-a", OURS]
    assert (tmp_path / "c/comparison.html").exists()
