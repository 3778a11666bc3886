"""How the first look is trained, from ImageNet weights or from an earlier model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import safetensors.torch
import torch
from numpy.random import Generator
from torch import Tensor

from core.files.atomic import write_atomically
from data.augment.props import Props
from data.sets.batches import Source, draw_batch
from models.networks.lookout import Lookout
from models.training.loop import Plan, Progress, best_device, blend, fit, weights_bytes
from models.training.loss import window_loss

BATCH = 16
ENCODER_RATE = 5e-4
DECODER_RATE = 2e-3
MIDWAY = 0.6  # Of the budget.
SETTLING_BATCHES = 150
SETTLING_SEED = 9


def train_lookout(
    network: Lookout,
    sources: Sequence[Source],
    props: Props,
    plan: Plan,
    *,
    pace: float,
) -> Progress:
    """Ends on the mean of the last weights and those from midway, which errs less than either."""
    midway = plan.checkpoint.with_name("midway.safetensors")
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]

    def loss_of_batch(rng: Generator) -> Tensor:
        batch = draw_batch(sources, rng, size=BATCH, props=props)
        rgb, targets, weights = (torch.from_numpy(part).to(device) for part in batch)
        return window_loss(network.from_pixels(rgb), targets, weights)

    def report(progress: Progress) -> None:
        if progress.share_of(plan.budget) >= MIDWAY and not midway.exists():
            write_atomically(midway, weights_bytes(network.state_dict()))
        plan.report(progress)

    optimizer = lookout_optimizer(network, pace=pace)
    progress = fit(network, optimizer, loss_of_batch, replace(plan, report=report))
    network.load_state_dict(blend(safetensors.torch.load_file(midway), network.state_dict(), 0.5))
    return progress


def settle_normalisation(
    network: Lookout, sources: Sequence[Source], props: Props, *, steps: int
) -> None:
    """Training leaves the statistics of its last few batches, and those fit no mean of weights."""
    rngs = (np.random.default_rng([SETTLING_SEED, n]) for n in range(min(steps, SETTLING_BATCHES)))
    batches = (draw_batch(sources, rng, size=BATCH, props=props)[0] for rng in rngs)
    pixels = (network.normalised(torch.from_numpy(rgb)) for rgb in batches)
    torch.optim.swa_utils.update_bn(pixels, network, best_device())


def lookout_optimizer(network: Lookout, *, pace: float) -> torch.optim.Optimizer:
    rest = [p for name, p in network.named_parameters() if not name.startswith("encoder")]
    groups = [
        {"params": list(network.encoder.parameters()), "lr": ENCODER_RATE * pace},
        {"params": rest, "lr": DECODER_RATE * pace},
    ]
    return torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
