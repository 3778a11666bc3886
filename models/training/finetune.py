"""Teach a model a site without making it forget the rest of the sea.

Users do not have the data it first learned from. So part of each batch is pictures that we can
make anywhere (the simulator's, and the site's own in other weather), where the old model teaches.
"""

import copy
from collections.abc import Sequence
from functools import lru_cache

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.classes import Array, Rgb
from data.augment import crops, optics, water
from data.augment.pasting import paste_object
from data.sets.batches import Source, augmented_crop, draw_sample, stacked
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER, Sample
from models.networks.lookout import Lookout
from models.training.first_look import lookout_optimizer
from models.training.loop import Plan, Progress, best_device, fit
from models.training.loss import window_loss

SITE_CROPS = 10
STILL_CROPS = 3  # A site photographed in a breeze would teach that whatever is smooth is sky.
SIMULATED_CROPS = 4
OTHER_WEATHER_SHARE = 0.15
CACHED_PHOTOS = 160
PACE = 0.3
ERROR_WEIGHT = 4.0
MEMORY_WEIGHT = 0.2
BACKSLIDING_WEIGHT = 0.25


def _site_crop(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    if rng.random() < OTHER_WEATHER_SHARE:
        return augmented_crop(rgb, target, rng)
    rgb, target = crops.random_crop(rgb, target, rng, on_water=0.4)
    if rng.random() < 0.7:
        rgb = optics.jitter_colour(rgb, rng)
    for _ in range(rng.choice([1, 3, 4])):
        paste_object(rgb, target, rng, cutouts=())
    return optics.degrade(rgb, rng), target


def finetune(network: Lookout, site: Sequence[Source], simulated: Source, plan: Plan) -> Progress:
    device = best_device()
    # In evaluation mode, so that one site's light does not overwrite the normalisation.
    network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    teacher = copy.deepcopy(network).requires_grad_(False)
    network.encoder[0].requires_grad_(False)  # The slowest layers to train, and the most general.
    read = lru_cache(CACHED_PHOTOS)(Sample.read)

    def loss_of_batch(rng: Generator) -> Tensor:
        def photo(sources: Sequence[Source]) -> tuple[Rgb, Array]:
            return read(draw_sample(sources, rng))

        batch = stacked(
            [_site_crop(*photo(site), rng) for _ in range(SITE_CROPS)]
            + [
                water.still_grey_day(*photo([simulated] if n % 2 else site), rng)
                for n in range(STILL_CROPS)
            ]
            + [augmented_crop(*photo([simulated]), rng) for _ in range(SIMULATED_CROPS)]
        )
        rgb, targets, weights = (torch.from_numpy(part).to(device) for part in batch)
        logits, remembered = network.from_pixels(rgb), teacher.from_pixels(rgb)
        return (
            window_loss(logits, targets, weights, error_weight=ERROR_WEIGHT)
            + MEMORY_WEIGHT * _forgetting((logits - remembered)[SITE_CROPS:])
            + BACKSLIDING_WEIGHT * _backsliding(_odds(logits) - _odds(remembered), targets, weights)
        )

    return fit(network, lookout_optimizer(network, pace=PACE), loss_of_batch, plan)


def _odds(logits: Tensor) -> Tensor:
    obstacle, water, sky, unknown = logits.unbind(dim=1)
    return torch.maximum(obstacle, unknown) - torch.maximum(water, sky)


def _forgetting(change: Tensor) -> Tensor:
    """In logits, not chances: how near a wavelet came to holding a launch must be kept too."""
    return functional.smooth_l1_loss(change, change.mean(dim=1, keepdim=True).expand_as(change))


def _backsliding(rise: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """How far the odds of an obstacle have risen on open water, or fallen on small objects."""
    targets, weights = targets[:, 2::4, 2::4], weights[:, 2::4, 2::4]
    is_other = (targets != IS_WATER) & (targets != IS_SKY)
    is_open = 1 - functional.max_pool2d(is_other.float(), 5, 1, 2)
    is_small = (targets == IS_OBSTACLE) & (weights > 2)
    holding = (rise.relu() * is_open).sum() / (is_open.sum() + 1)
    missing = ((-rise).relu() * is_small).sum() / (is_small.sum() + 20)
    return holding + missing / 2
