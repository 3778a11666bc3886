"""Teach a model a site without making it forget the rest of the sea.

It is corrected only where a person has vouched for a pixel. Everywhere else the old model
teaches it, and above all it may not grow less sure of a thing that the old model saw.
"""

import copy
from dataclasses import dataclass
from functools import cached_property

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.vision.second_look import EAGER, SURE
from data.sets.site import SITE_CROPS, SiteBatches
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER
from models.networks.lookout import Lookout
from models.training.first_look import lookout_optimizer
from models.training.loop import Plan, Progress, best_device, fast_arithmetic, fit
from models.training.loss import chance_of_right

PACE = 0.3
# Log odds of an obstacle.
CLEAR_ODDS = EAGER - 0.5  # What is vouched for as clear is taught to stay under this.
FOUND_ODDS = 2.0  # A small thing that is vouched for is taught to reach this.
SUSPECTED_ODDS = -1.5
PEAK_MARGIN = 0.25
WORST_PATCHES = 6
# The weights of the parts of the loss.
HOLDING_WEIGHT = 2.5
ERROR_WEIGHT = 4.0
FINDING_WEIGHT = 1.0
FADING_WEIGHT = 1.0
SITE_MEMORY_WEIGHT = 0.1


def finetune(network: Lookout, batches: SiteBatches, plan: Plan) -> Progress:
    device = best_device()
    # In evaluation mode, so that one site's light does not overwrite the normalisation.
    network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    teacher = copy.deepcopy(network).requires_grad_(False)
    network.encoder[0].requires_grad_(False)  # The slowest layers to train, and the most general.

    def loss_of_batch(rng: Generator) -> Tensor:
        rgb, *labels = (torch.from_numpy(part).to(device) for part in batches.draw(rng))
        with fast_arithmetic():
            logits, remembered = network.from_pixels(rgb), teacher.from_pixels(rgb)
        in_cells = (label[:, 2::4, 2::4] for label in labels)
        return _Lesson(logits.float(), remembered.float(), *in_cells).loss()

    return fit(network, lookout_optimizer(network, pace=PACE), loss_of_batch, plan)


@dataclass(frozen=True)
class _Lesson:
    """One batch, with a value for each cell."""

    logits: Tensor
    remembered: Tensor  # The old model's logits.
    targets: Tensor
    weights: Tensor
    is_vouched: Tensor

    def loss(self) -> Tensor:
        corrections = HOLDING_WEIGHT * self._needless_holds() + self._wrong_classes()
        sight = FINDING_WEIGHT * self._lost_things() + FADING_WEIGHT * self._fading()
        return corrections + sight + self._forgetting()

    @cached_property
    def _odds(self) -> Tensor:
        return _odds_of(self.logits)

    @cached_property
    def _old_odds(self) -> Tensor:
        return _odds_of(self.remembered)

    @cached_property
    def _is_site(self) -> Tensor:
        return (torch.arange(len(self.logits), device=self.logits.device) < SITE_CROPS)[
            :, None, None
        ]

    @cached_property
    def _is_open(self) -> Tensor:
        """The site's water and sky, away from any obstacle."""
        is_clear = (self.targets == IS_WATER) | (self.targets == IS_SKY)
        return is_clear & ~_near(self.targets == IS_OBSTACLE, 2) & self._is_site

    def _needless_holds(self) -> Tensor:
        too_high = (self._odds - CLEAR_ODDS).relu() * (self._is_open & self.is_vouched)
        worst = _worst_patches(too_high[:SITE_CROPS])
        return functional.smooth_l1_loss(worst, torch.zeros_like(worst))

    def _wrong_classes(self) -> Tensor:
        """The share of wrong cells counts too, since a slip in a label has little pull on that."""
        right = chance_of_right(self.logits.softmax(dim=1), self.targets)
        errors = -(right + 1e-6).log() + ERROR_WEIGHT * (1 - right)
        return (errors * self.is_vouched)[:SITE_CROPS].mean()

    def _lost_things(self) -> Tensor:
        """How far small things have fallen: as a whole, and at their peaks, which decide."""
        old = self._old_odds
        is_small = (self.targets == IS_OBSTACLE) & (self.weights > 2)
        wanted = torch.where(self.is_vouched, old.clamp(min=FOUND_ODDS), old).clamp(max=SURE + 1)
        is_peak = is_small & (old > EAGER) & (old >= _highest_near(old, 1))
        peaks = is_peak * torch.where(old < SURE, 1.0, 0.3)
        fall = wanted - self._odds
        return _mean(fall.relu(), is_small, least=20) + _mean(
            (fall + PEAK_MARGIN).relu(), peaks, least=3
        )

    def _fading(self) -> Tensor:
        """The worst falls of all else that the old model suspected, and nobody has ruled on."""
        is_kept = (self.targets == IS_OBSTACLE) | ~self._is_site
        is_kept &= (self._old_odds > SUSPECTED_ODDS) & ~_near(self.is_vouched, 4)
        return _worst_patches((self._old_odds.clamp(max=SURE) - self._odds).relu() * is_kept).mean()

    def _forgetting(self) -> Tensor:
        """In logits, not chances: how near a wavelet came to holding a launch must be kept too."""
        old, change = self._old_odds, self.logits - self.remembered
        level = change.mean(dim=1, keepdim=True).expand_as(change)
        drift = functional.smooth_l1_loss(change, level, reduction="none").mean(dim=1)
        is_close_call = (old > CLEAR_ODDS) & (old < SURE) & ~self._is_site
        close_calls = _mean((self._odds - old).abs(), is_close_call, least=20)
        # On the site, water that looks like what was corrected is free to follow it.
        is_free = _near(self._is_open & (old > CLEAR_ODDS), 2)
        on_site = drift * ~is_free * torch.where(self._is_open, 1.0, 5.0)
        elsewhere = drift[SITE_CROPS:].mean() + 0.3 * close_calls
        return elsewhere + SITE_MEMORY_WEIGHT * on_site[:SITE_CROPS].mean()


def _odds_of(logits: Tensor) -> Tensor:
    obstacle, water, sky, unknown = logits.unbind(dim=1)
    return torch.maximum(obstacle, unknown) - torch.maximum(water, sky)


def _highest_near(values: Tensor, cells: int) -> Tensor:
    return functional.max_pool2d(values, 2 * cells + 1, 1, cells)


def _near(marked: Tensor, cells: int) -> Tensor:
    return _highest_near(marked.float(), cells) > 0


def _worst_patches(errors: Tensor) -> Tensor:
    """Of each crop. One patch is enough to hold a launch, or to lose a swimmer."""
    return functional.max_pool2d(errors, 4).flatten(1).topk(WORST_PATCHES).values


def _mean(values: Tensor, weights: Tensor, *, least: float) -> Tensor:
    """`least` is added to the count, so that a batch with few such cells weighs less."""
    return (values * weights).sum() / (weights.sum() + least)
