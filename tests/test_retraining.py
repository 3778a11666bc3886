import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from console.devtools import rig
from console.job import Job
from core import InputError, LaunchChecker, Reason, Window
from core.live.engine import Engine
from core.photos import encode_jpeg, resize
from core.site.home import SHIPPED_MODEL, Home
from core.vision.runtime import read_record
from data.formats.cases import Case
from data.sets.corpus import source_of
from data.sets.splits import HELD_OUT, TRAINING, Member, assign_sides
from data.simulator.dataset import random_view, write_frames
from models.evaluation.gate import Gate, compare
from models.evaluation.scoring import Outcome, Scores
from models.evaluation.threshold import sweep_outcomes
from models.export import model_folder as export
from models.export.balancing import balanced
from models.networks.published import published_batch
from models.registry import ARCHITECTURES, OURS, Registry
from models.training.candidates import build
from models.training.loop import Budget, Plan, fit


@pytest.fixture(scope="module")
def views():
    return [random_view(seed) for seed in range(14)]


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


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    return write_frames(tmp_path_factory.mktemp("frames"), count=8)


@pytest.fixture(scope="module")
def variant(tmp_path_factory, views):
    """Makes a model folder from the shipped weights, with obstacles made less likely."""

    def make(bias):
        network, folder = build(OURS, SHIPPED_MODEL), tmp_path_factory.mktemp("model")
        network.head.bias.data[0] -= bias
        export.export(
            network, folder, [view.rgb[128:384, 320:640] for view in views], architecture=OURS
        )
        return folder

    return make


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_network_trains_exports_and_runs(architecture, frames, tmp_path, sea):
    torch.manual_seed(0)
    network = build(architecture, SHIPPED_MODEL)
    side_px = network.fixed_side_px or 256
    rgb, targets = published_batch([source_of("a", frames, 1)], side_px, np.random.default_rng(0))
    if architecture != OURS:
        small = (
            torch.tensor(rgb[:2, ::5, ::5][:, :48, :48]),
            torch.tensor(targets[:2, ::5, ::5][:, :48, :48]),
        )
        losses = fit(
            network,
            torch.optim.Adam(network.parameters(), 2e-5),
            lambda rng: network.loss(network.from_pixels(small[0]), small[1]),
            Plan(Budget(12), 0, tmp_path / "checkpoint"),
        ).losses
        assert losses[-1] < losses[0]
    export.export(network, tmp_path, list(rgb[:2]), architecture=architecture)
    assert LaunchChecker(tmp_path).check(sea).mask.shape == sea.shape[:2]


def test_the_published_networks_have_their_published_sizes():
    sizes = {
        name: sum(p.numel() for p in build(name).parameters())
        for name in ("thesis-f", "unet", "segnet")
    }
    assert sizes == {
        "thesis-f": 1_265_796,
        "unet": pytest.approx(7.7e6, rel=0.01),
        "segnet": pytest.approx(1.37e6, rel=0.04),
    }


def test_the_shipped_weights_are_those_of_the_shipped_onnx(views):
    network, exported = build(OURS, SHIPPED_MODEL), (SHIPPED_MODEL / "model.onnx").read_bytes()
    assert (
        export.agreement(network, exported, [resize(view.rgb, (512, 288)) for view in views]) > 0.99
    )


def test_balancing_changes_no_answer(views):
    network = build(OURS, SHIPPED_MODEL).eval()
    rgb = np.stack([resize(view.rgb, (320, 192)) for view in views[:4]])
    even = balanced(network, list(rgb))
    assert not torch.equal(even.laterals[1][0].weight, network.laterals[1][0].weight)
    answers = (each.from_pixels(torch.tensor(rgb)) for each in (network, even))
    assert torch.allclose(*answers, atol=0.01)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("models.training.loop.CHECKPOINT_EVERY_S", 0)

    def run(name, stop_at=None):
        torch.manual_seed(0)
        network = torch.nn.Linear(3, 1)

        def report(progress):
            if progress.step == stop_at:
                raise KeyboardInterrupt

        def loss(rng):
            return network(torch.tensor(rng.random(3), dtype=torch.float32)).square().sum()

        optimizer = torch.optim.AdamW(network.parameters(), 0.1)
        fit(network, optimizer, loss, Plan(Budget(8), 1, tmp_path / name, report))
        return network.weight

    with pytest.raises(KeyboardInterrupt):
        run("cut", stop_at=3)
    assert torch.equal(run("cut"), run("whole"))


members = st.builds(
    Member,
    signature=st.integers(0, 12).map(lambda level: bytes([level * 20] * 12)),
    taken=st.none() | st.integers(0, 30).map(lambda n: n * 40.0),
)


@given(st.lists(members, min_size=1, max_size=25), st.lists(members, max_size=10))
def test_twins_never_straddle_the_split_and_photos_keep_their_side(first, later):
    sides = assign_sides(first)
    for one, side in zip(first, sides, strict=True):
        for other, other_side in zip(first, sides, strict=True):
            is_burst = None not in (one.taken, other.taken) and abs(one.taken - other.taken) < 60
            if is_burst or one.signature == other.signature:
                assert side == other_side
    assert set(sides) <= {TRAINING, HELD_OUT}
    grown = assign_sides([*(replace(m, side=s) for m, s in zip(first, sides, strict=True)), *later])
    assert grown[: len(first)] == sides


def outcome(blocked, pixels):
    return Outcome(
        Case(SHIPPED_MODEL, Window(0, 0, 1, 1), blocked),
        [Reason.OBSTACLE] if pixels else [],
        pixels,
    )


def test_catching_one_more_does_not_pay_for_a_new_miss():
    old, new = (
        Scores([outcome(True, 9), outcome(True, 0)]),
        Scores([outcome(True, 0), outcome(True, 9)]),
    )
    assert "misses 1" in compare(old, new, "photos")[0]
    assert compare(old, old, "photos") == []
    assert (
        "holds 1" in compare(Scores([outcome(False, 0)]), Scores([outcome(False, 9)]), "photos")[0]
    )


def test_the_suggested_threshold_calms_specks_with_a_margin_to_the_smallest_object():
    specks = [outcome(False, 4), outcome(False, 15)]
    assert sweep_outcomes([outcome(True, 500)] * 10 + specks).suggested == 20
    assert sweep_outcomes([outcome(True, 500)] * 10 + [outcome(True, 18), *specks]).suggested == 5
    assert sweep_outcomes([outcome(True, 500), *specks]).suggested == 0


def test_the_gate_refuses_a_blind_model_without_any_site_label(checker, variant, frames, tmp_path):
    gate = Gate(checker, frames, [], tmp_path)
    assert gate.rule_on(checker).refusals == []
    assert "misses" in gate.rule_on(LaunchChecker(variant(12))).refusals[0]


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


def test_a_refused_or_damaged_model_is_not_put_to_use(home, variant):
    registry = Registry(home)
    version = registry.add(variant(0.2), gate={"refusals": ["It misses a boat."]})
    with pytest.raises(InputError, match="misses a boat"):
        registry.use(version.name)
    (version.folder / "model.onnx").write_text(json.dumps("nonsense"))
    with pytest.raises(InputError, match="damaged"):
        registry.use(version.name, force=True)
    assert registry.in_use() == "shipped"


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
