"""How our network is trained, from ImageNet weights or from an earlier model."""

from collections.abc import Sequence

import torch
from numpy.random import Generator
from torch import Tensor

from core.classes import Array
from data.batches import Source, draw_batch
from models.loss import window_loss
from models.network import Lookout
from models.training import Plan, Progress, best_device, fit

BATCH = 16
ENCODER_RATE = 5e-4
DECODER_RATE = 2e-3


def train_lookout(
    network: Lookout,
    sources: Sequence[Source],
    cutouts: Sequence[Array],
    plan: Plan,
    *,
    pace: float,
) -> Progress:
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]

    def loss_of_batch(rng: Generator) -> Tensor:
        batch = draw_batch(sources, rng, size=BATCH, cutouts=cutouts)
        rgb, targets, weights = (torch.from_numpy(part).to(device) for part in batch)
        return window_loss(network.from_pixels(rgb), targets, weights)

    return fit(network, lookout_optimizer(network, pace=pace), loss_of_batch, plan)


def lookout_optimizer(network: Lookout, *, pace: float) -> torch.optim.Optimizer:
    rest = [p for name, p in network.named_parameters() if not name.startswith("encoder")]
    groups = [
        {"params": list(network.encoder.parameters()), "lr": ENCODER_RATE * pace},
        {"params": rest, "lr": DECODER_RATE * pace},
    ]
    return torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
