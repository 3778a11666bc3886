import numpy as np
import pytest
import torch

from core import LaunchChecker
from core.photos import resize
from core.site.home import SHIPPED_MODEL
from data.sets.corpus import source_of
from models.export import model_folder as export
from models.export.balancing import balanced
from models.networks.published import published_batch
from models.registry import ARCHITECTURES, OURS
from models.training.candidates import build
from models.training.loop import Budget, Plan, fit

pytestmark = pytest.mark.slow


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
