"""A loss for launch windows: pixels matter, but one false blob or one lost buoy matters more."""

import torch
from torch import Tensor
from torch.nn import functional

from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER

WORST_BLOBS = 3
BLOB_WEIGHT = 0.08
FIND_WEIGHT = 0.07


def chance_of_right(chances: Tensor, targets: Tensor) -> Tensor:
    """`targets` holds each pixel's set of right classes as bits, in channel order."""
    bits = 1 << torch.arange(chances.shape[1], device=chances.device, dtype=torch.uint8)
    return (chances * ((targets[:, None] & bits[:, None, None]) > 0)).sum(dim=1)


def window_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    targets, weights = targets[:, ::2, ::2], weights[:, ::2, ::2]
    # Interpolating logits teaches the network where, within one of its cells, an edge lies.
    logits = functional.interpolate(logits.contiguous(), size=targets.shape[1:], mode="bilinear")
    chances = logits.softmax(dim=1)
    surprise = -(chance_of_right(chances, targets) + 1e-6).log()

    is_open = (targets == IS_WATER) | (targets == IS_SKY)
    not_clear = -(chances[:, 1] + chances[:, 2] + 1e-6).log()
    # Sky for water is a false blob too, but not along the horizon, where they meet.
    blobs = _worst_blobs(surprise, targets == IS_WATER) + _worst_blobs(not_clear, is_open)

    small = (targets == IS_OBSTACLE) & (weights > 2)
    to_find = (surprise * small).sum() / (small.sum() + 50)
    pixels = (surprise * weights).mean()
    return pixels + BLOB_WEIGHT * blobs / 2 + FIND_WEIGHT * to_find


def _worst_blobs(surprise: Tensor, area: Tensor) -> Tensor:
    """The mean of each crop's worst spots, well inside `area`."""
    near_edge = functional.max_pool2d(functional.max_pool2d((~area).float()[:, None], 2), 5, 1, 2)
    inside = functional.max_pool2d(surprise[:, None], 2) * (1 - near_edge)
    return functional.max_pool2d(inside, 5).flatten(1).topk(WORST_BLOBS).values.mean()
