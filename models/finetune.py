"""Teach a model a site without making it forget the rest of the sea.

Users do not have the data it first learned from. So part of each batch is pictures that we can
make anywhere (the simulator's, and the site's own in other weather), where the old model teaches.
"""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.classes import Array, Rgb
from data import augment
from data.batches import Source, draw_batch, draw_sample
from data.pasting import paste_object
from models.loss import window_loss
from models.network import Lookout
from models.recipe import lookout_optimizer
from models.training import Plan, Progress, best_device, fit

SITE_CROPS = 10
REHEARSED_CROPS = 6
PACE = 0.3
MEMORY_WEIGHT = 0.02


def _site_crop(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    rgb, target = augment.random_crop(rgb, target, rng, on_water=0.4)
    if rng.random() < 0.7:
        rgb = augment.jitter_colour(rgb, rng)
    for _ in range(rng.choice([1, 3, 4])):
        paste_object(rgb, target, rng, cutouts=())
    return augment.degrade(rgb, rng), target


def finetune(
    network: Lookout,
    site: Sequence[Source],
    simulated: Source,
    plan: Plan,
) -> Progress:
    device = best_device()
    # In evaluation mode, so that one site's light does not overwrite the normalisation.
    network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    teacher = copy.deepcopy(network).requires_grad_(False)

    def loss_of_batch(rng: Generator) -> Tensor:
        photos = [draw_sample(site, rng).read() for _ in range(SITE_CROPS // 2)]
        crops = [_site_crop(*photo, rng) for photo in photos * 2]
        rgb, targets, _ = draw_batch([simulated], rng, size=REHEARSED_CROPS)
        crops += zip(rgb, targets, strict=True)
        parts = zip(
            *((rgb, target, augment.pixel_weights(target)) for rgb, target in crops), strict=True
        )
        pixels, wanted, weights = (torch.from_numpy(np.stack(part)).to(device) for part in parts)
        logits = network.from_pixels(pixels)
        memory = _forgetting(logits[SITE_CROPS:], teacher.from_pixels(pixels[SITE_CROPS:]))
        return window_loss(logits, wanted, weights) + MEMORY_WEIGHT * memory

    optimizer = lookout_optimizer(network, pace=PACE)
    return fit(network, optimizer, loss_of_batch, plan)


def _forgetting(logits: Tensor, remembered: Tensor) -> Tensor:
    """In logits, not chances: how near a wavelet came to holding a launch must be kept too."""
    change = logits - remembered
    return (
        functional.smooth_l1_loss(change, change.mean(dim=1, keepdim=True).expand_as(change)) * 10
    )


def blend(old: dict[str, Tensor], new: dict[str, Tensor], share: float) -> dict[str, Tensor]:
    """Weights part of the way from the old model to the new keep most of what both know."""
    return {
        name: torch.lerp(old[name], value.cpu(), share) if value.is_floating_point() else value
        for name, value in new.items()
    }
