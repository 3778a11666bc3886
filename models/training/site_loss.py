"""The loss for retraining: correct what a person vouched for, and change nothing else."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from core.vision.second_look import EAGER, SURE
from data.sets.site import SITE_CROPS
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER
from models.training.loss import chance_of_right

# Log odds of an obstacle.
CLEAR_ODDS = EAGER - 0.5  # What is vouched for as clear is taught to stay under this.
FOUND_ODDS = 2.0  # A small thing that is vouched for is taught to reach this.
SUSPECTED_ODDS = -1.5
PEAK_MARGIN = 0.25
WORST_PATCHES = 6
# The weights of the parts of the loss.
HOLDING_WEIGHT = 2.5
CLASS_WEIGHT, ERROR_WEIGHT = 40.0, 4.0
SKY_WEIGHT = 3.0
ALARM_WEIGHT = 2.0
MEMORY_WEIGHT, SKY_MEMORY_WEIGHT = 0.3, 0.03
SITE_MEMORY_SHARE = 0.1


def site_loss(
    logits: Tensor, remembered: Tensor, targets: Tensor, weights: Tensor, is_vouched: Tensor
) -> Tensor:
    """`remembered` are the old model's logits. The rest is as `SiteBatches.draw` gives it."""
    in_cells = (label[:, 2::4, 2::4] for label in (targets, weights, is_vouched))
    lesson = _Lesson(logits, remembered, *in_cells)
    return lesson.loss() + _wrong_classes(logits, targets, is_vouched)


@dataclass(frozen=True)
class _Lesson:
    """One batch, with a value for each cell."""

    logits: Tensor
    remembered: Tensor
    targets: Tensor
    weights: Tensor
    is_vouched: Tensor

    def loss(self) -> Tensor:
        corrections = HOLDING_WEIGHT * self._needless_holds()
        sight = self._lost_things() + self._fading()
        return corrections + sight + ALARM_WEIGHT * self._new_alarms() + self._forgetting()

    @cached_property
    def _odds(self) -> Tensor:
        return _odds_of(self.logits)

    @cached_property
    def _old_odds(self) -> Tensor:
        return _odds_of(self.remembered)

    @cached_property
    def _is_site(self) -> Tensor:
        crop_numbers = torch.arange(len(self.logits), device=self.logits.device)
        return crop_numbers[:, None, None] < SITE_CROPS

    @cached_property
    def _is_open(self) -> Tensor:
        """The site's water and sky, away from any obstacle."""
        is_clear = (self.targets == IS_WATER) | (self.targets == IS_SKY)
        return is_clear & ~_near(self.targets == IS_OBSTACLE, 2) & self._is_site

    def _needless_holds(self) -> Tensor:
        too_high = (self._odds - CLEAR_ODDS).relu() * (self._is_open & self.is_vouched)
        worst = _worst_patches(too_high[:SITE_CROPS])
        return functional.smooth_l1_loss(worst, torch.zeros_like(worst))

    def _lost_things(self) -> Tensor:
        """How far small things have fallen: as a whole, and at their peaks, which decide."""
        old = self._old_odds
        is_small = (self.targets == IS_OBSTACLE) & (self.weights > 2)
        wanted = torch.where(self.is_vouched, old.clamp(min=FOUND_ODDS), old).clamp(max=SURE + 1)
        is_peak = is_small & (old > EAGER) & (old >= _highest_near(old, 1))
        peaks = is_peak * torch.where(old < SURE, 1.0, 0.3)
        fall = wanted - self._odds
        at_peaks = _mean((fall + PEAK_MARGIN).relu(), peaks, least=3)
        return _mean(fall.relu(), is_small, least=20) + at_peaks

    def _fading(self) -> Tensor:
        """The worst falls of all else that the old model suspected, and nobody has ruled on."""
        is_kept = (self.targets == IS_OBSTACLE) | ~self._is_site
        is_kept &= (self._old_odds > SUSPECTED_ODDS) & ~_near(self.is_vouched, 4)
        return _worst_patches((self._old_odds.clamp(max=SURE) - self._odds).relu() * is_kept).mean()

    def _new_alarms(self) -> Tensor:
        """The worst rises on water and sky, wherever they are."""
        is_clear = (self.targets == IS_WATER) | (self.targets == IS_SKY)
        is_clear &= ~_near(self.targets == IS_OBSTACLE, 2)
        rise = self._odds - self._old_odds.clamp(min=CLEAR_ODDS)
        return _worst_patches(rise.relu() * is_clear).mean()

    def _forgetting(self) -> Tensor:
        """In logits, not chances: how near a wavelet came to holding a launch must be kept too."""
        old = self._old_odds
        now, then = _margins(self.logits), _margins(self.remembered)
        obstacle, hidden, skyness = functional.smooth_l1_loss(now, then, reduction="none")
        drift = MEMORY_WEIGHT * (obstacle + hidden) + SKY_MEMORY_WEIGHT * skyness
        is_close_call = (old > CLEAR_ODDS) & (old < SURE) & ~self._is_site
        close_calls = _mean((self._odds - old).abs(), is_close_call, least=20)
        elsewhere: Tensor = drift[SITE_CROPS:].mean() + 0.3 * close_calls
        # On the site, water that looks like what was corrected is free to follow it.
        is_free = self.is_vouched | _near(self._is_open & (old > CLEAR_ODDS), 2)
        on_site: Tensor = drift * ~is_free * torch.where(self._is_open, 1.0, 5.0)
        return elsewhere + SITE_MEMORY_SHARE * on_site[:SITE_CROPS].mean()


def _wrong_classes(logits: Tensor, targets: Tensor, is_vouched: Tensor) -> Tensor:
    """Interpolating logits teaches the network where, within one of its cells, an edge lies."""
    targets, is_vouched = targets[:, ::2, ::2], is_vouched[:, ::2, ::2]
    logits = functional.interpolate(logits.contiguous(), size=targets.shape[1:], mode="bilinear")
    right = chance_of_right(logits[:SITE_CROPS].softmax(dim=1), targets[:SITE_CROPS])
    # The share of wrong pixels counts too, since a slip in a label has little pull on that.
    errors = (-(right + 1e-6).log() + ERROR_WEIGHT * (1 - right)) * is_vouched[:SITE_CROPS]
    # Whole labels show where edges lie. A quick check's box does not, so it counts for little.
    errors = errors * is_vouched[:SITE_CROPS].float().mean(dim=(1, 2), keepdim=True)
    # Other waters have true labels as well. There, only sky is told from water.
    skyness, elsewhere = _margins(logits[SITE_CROPS:])[2], targets[SITE_CROPS:]
    confusion = functional.softplus(-skyness) * (elsewhere == IS_SKY)
    confusion += functional.softplus(skyness) * (elsewhere == IS_WATER)
    return CLASS_WEIGHT * errors.mean() + SKY_WEIGHT * confusion.mean()


def _margins(logits: Tensor) -> Tensor:
    """The log odds of an obstacle, of a hidden view, and of sky against water."""
    obstacle, water, sky, unknown = logits.unbind(dim=1)
    clear = torch.maximum(water, sky)
    return torch.stack([obstacle - clear, unknown - clear, sky - water])


def _odds_of(logits: Tensor) -> Tensor:
    return _margins(logits)[:2].amax(dim=0)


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
