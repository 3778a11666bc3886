"""A loss for launch windows: pixels matter, but one false blob or one lost buoy matters more."""

import torch
from torch import Tensor
from torch.nn import functional

from data.targets import IS_OBSTACLE, IS_WATER

WORST_BLOBS = 3
BLOB_WEIGHT = 0.05
FIND_WEIGHT = 0.05


def window_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """`targets` holds each pixel's set of right classes as bits, in channel order."""
    targets, weights = targets[:, ::2, ::2], weights[:, ::2, ::2]
    # Interpolating logits teaches the network where, within one of its cells, an edge lies.
    logits = functional.interpolate(logits.contiguous(), size=targets.shape[1:], mode="bilinear")
    chances = logits.softmax(dim=1)
    bits = 1 << torch.arange(logits.shape[1], device=logits.device, dtype=torch.uint8)
    allowed = (targets[:, None] & bits[:, None, None]) > 0
    surprise = -((chances * allowed).sum(dim=1) + 1e-6).log()

    not_water = (targets != IS_WATER).float()[:, None]
    near_something = functional.max_pool2d(functional.max_pool2d(not_water, 2), 5, 1, 2)
    on_open_water = functional.max_pool2d(surprise[:, None], 2) * (1 - near_something)
    blobs = functional.max_pool2d(on_open_water, 5).flatten(1).topk(WORST_BLOBS).values

    small = (targets == IS_OBSTACLE) & (weights > 2)
    to_find = (surprise * small).sum() / (small.sum() + 50)
    return (surprise * weights).mean() + BLOB_WEIGHT * blobs.mean() + FIND_WEIGHT * to_find
