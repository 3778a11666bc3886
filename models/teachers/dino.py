"""The teacher of the second look: frozen DINOv2 features, and a small head that we train."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.classes import Array, Rgb
from models.networks.layers import imagenet_input
from models.training.loop import best_device, fast_arithmetic

DINO = "facebook/dinov2-small"
BLOCKS = 9  # Of twelve. The last three know more about what a thing is than whether there is one.
SIDE_PX = 98
PATCHES_A_SIDE = 7
FOLDS = 4
HEAD_STEPS = 1200
HEAD_BATCH = 256
SUMMARY_SIZE = 96


class Features:
    def __init__(self) -> None:
        from transformers import AutoModel

        self._model = AutoModel.from_pretrained(DINO).to(best_device()).eval()
        del self._model.encoder.layer[BLOCKS:]

    @torch.no_grad()
    def __call__(self, close_ups: Sequence[Rgb]) -> Array:
        """For each: the whole picture's token, the middle nine patches' mean, the middle one."""
        pixels = imagenet_input(torch.tensor(np.stack(close_ups), device=best_device()))
        with fast_arithmetic():
            tokens = self._model(pixel_values=pixels).last_hidden_state.float()
        patches = tokens[:, 1:].unflatten(1, (PATCHES_A_SIDE, PATCHES_A_SIDE))
        parts = (tokens[:, 0], patches[:, 2:5, 2:5].mean(dim=(1, 2)), patches[:, 3, 3])
        return np.asarray(torch.cat(parts, dim=1).half().cpu().numpy())


def _standardised(features: Array) -> Tensor:
    values = torch.from_numpy(features).float()
    return (values - values.mean(dim=0)) / values.std(dim=0)


def teacher_odds(features: Array, labels: Array, photo_numbers: Array) -> Array:
    """Log odds of a thing in each close-up. `labels` are 1, 0, or NaN where unknown.

    Each answer comes from a head that saw nothing of that photo, so it can correct a wrong label.
    """
    inputs, truths = _standardised(features), torch.from_numpy(labels).float()
    folds = torch.from_numpy(photo_numbers % FOLDS)
    odds = torch.zeros(len(labels))
    for fold in range(FOLDS):
        is_known = (folds != fold) & ~truths.isnan()
        head = _trained_head(inputs[is_known], truths[is_known])
        with torch.no_grad():
            odds[folds == fold] = head(inputs[folds == fold])[:, 0]
    return np.asarray(odds.numpy())


def _trained_head(inputs: Tensor, truths: Tensor) -> nn.Module:
    layers = [nn.Dropout(0.2), nn.Linear(inputs.shape[1], 192), nn.GELU(), nn.Linear(192, 1)]
    head = nn.Sequential(*layers)
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, total_steps=HEAD_STEPS)
    for _ in range(HEAD_STEPS):
        picks = torch.randint(len(inputs), (HEAD_BATCH,))
        loss = functional.binary_cross_entropy_with_logits(head(inputs[picks])[:, 0], truths[picks])
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
    return head.eval()


def summaries(features: Array) -> Array:
    """The features' main components: what a student can learn beyond a yes or a no."""
    inputs = _standardised(features)
    _, _, directions = torch.pca_lowrank(inputs[::4], q=SUMMARY_SIZE)
    components = inputs @ directions
    components /= components.std(dim=0).sqrt()  # Or the first few would be all that counts.
    return np.asarray((components / components.std()).half().numpy())
