import json

import numpy as np
import pytest

from console.devtools import rig
from console.job import Job
from core import LaunchChecker
from core.live.engine import Engine
from core.photos import encode_jpeg
from core.reasons import Reason
from core.site.home import SHIPPED_MODEL, Home
from core.vision.runtime import read_record
from models.registry import OURS, Registry
from tests.e2e.browsing import expect, press

POOR_SKY = 4
ON_A_BUSY_MACHINE = {Reason.STALE, Reason.LAGGING, Reason.TOO_SLOW}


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


def test_a_job_is_killed_and_cancelled(cli, intake, views, home, sea):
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


def test_a_retrain_mends_a_poor_model_and_is_promoted(cli, intake, views, home, variant):
    registry = Registry(home)
    poor = registry.add(variant(sky=POOR_SKY))
    registry.use(poor.name)
    approve(intake, views)
    done = cli("retrain", "--steps", 30)
    promoted = registry.version(registry.in_use())
    assert (done.returncode, promoted.record["parent"]) == (0, poor.name), done.stdout
    assert promoted.record["training"]["steps"] == 30
    before, after = (promoted.record["gate"][when]["water_error"] for when in ("before", "after"))
    assert after < before / 2
    assert "Water marked wrongly on your test pictures" in done.stdout


def test_a_promotion_from_the_page_reaches_the_live_console(
    intake, views, home, variant, console, new_page
):
    registry = Registry(home)
    poor = registry.add(variant(sky=POOR_SKY))
    registry.use(poor.name)
    page = new_page()
    page.goto(f"{console.url}/retrain")
    expect(page.get_by_text("not enough new material")).to_be_visible()
    expect(page.get_by_role("button", name="Start")).to_be_disabled()

    approve(intake, views)
    page.reload()
    expect(page.get_by_text("There is enough new material")).to_be_visible()
    page.get_by_label("Minutes", exact=True).fill("1")
    page.keyboard.press("Enter")
    press(page, "Start")
    expect(page.get_by_text("The last retraining", exact=True)).to_be_visible(timeout=900_000)
    assert Job(home).status().state == "promoted", registry.versions()[0].refusals
    rig.wait_for(lambda: console.verdict()["model"] == registry.in_use() != poor.name)
    expect(page.get_by_role("row", name="Water marked wrongly")).to_contain_text("better")
    expect(page.get_by_text("What to do next")).to_be_visible()
    expect(page.get_by_text("New since the last retraining")).to_be_visible()
    expect(page.locator("[data-testid=stImage] img").first).to_be_visible()

    page.goto(f"{console.url}/models")
    press(page, "Roll back")
    rig.wait_for(lambda: console.verdict()["model"] == poor.name)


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

    def note_verdict():
        reading = engine.read()
        if not ON_A_BUSY_MACHINE & set(reading.reasons):
            seen.add(reading.verdict)

    engine.start()
    try:
        rig.wait_for(lambda: engine.read().verdict == "unsafe")
        engine.listeners.append(note_verdict)
        assert cli("models", "import", "b.zip").returncode == 0
        rig.wait_for(lambda: engine.read().model == version.name)
        Registry(home).use("shipped")
        rig.wait_for(lambda: engine.read().model != version.name)
    finally:
        engine.stop()
    assert seen == {"unsafe"}


@pytest.fixture
def little_data(shared, tmp_path):
    """A few photos of each set, for training and for validation."""
    wanted = {
        "train/mastr/*": ["000*", "0120*"],
        "train/coast/*": ["sailboat_00[0-3]*", "webcam_dlwkigk3_13[89]*"],
        "train/water-only/*": ["tampere_dock_image_0[01]?.*"],
        "train/objects": ["swimmers_00*", "webcam_f1q161no_00[01].*"],
        "train/cutouts": ["ship_00*"],
        "footage/ocean": ["1709059790.*"],
        "aerial/scenes": ["grass_000.*"],
    }
    root = tmp_path / "data"
    for folder, names in wanted.items():
        for path in (path for name in names for path in shared.glob(f"{folder}/{name}")):
            link = root / path.relative_to(shared)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    boxes = json.loads((shared / "train/objects/boxes.json").read_text())
    kept = {path.name: boxes[path.name] for path in (root / "train/objects").iterdir()}
    (root / "train/objects/boxes.json").write_text(json.dumps(kept))
    return root


def test_one_command_makes_all_three_networks(cli, little_data, tmp_path):
    done = cli("train", little_data, "--out", "base", "--start", SHIPPED_MODEL, "--steps", 80)
    assert "validation miss" in done.stdout, done.stderr
    checker = LaunchChecker(tmp_path / "base")
    for network in (checker.first_look, checker.second_look, checker.clarity):
        assert network.folder.is_relative_to(tmp_path)
    done = cli("average", little_data, "base", SHIPPED_MODEL, "--out", "base")
    assert "validation miss" in done.stdout, done.stderr
    assert len(read_record(tmp_path / "base")["training"]["mean_of"]) == 2


def test_the_comparison_runs(cli, frames, tmp_path):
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
