"""Train the clarity network on frames that were spoilt by known amounts."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.classes import Array, Rgb
from core.photos import resize
from core.vision.clarity import PATCH_PX, detail_maps
from core.vision.evidence import REFERENCE_PX
from data.augment import optics, water
from data.augment.spoiling import CLEAR, EITHER, spoil
from data.sets.batches import Source, draw_sample
from data.sets.targets import IS_SKY, IS_WATER
from models.networks.clarity import Clarity
from models.training.loop import Plan, Progress, best_device, fit

FRAME_HW = (544, REFERENCE_PX)
# Smaller photos are too soft to count as clear, and no one has said how thick the fog set's fog is.
SMALLEST_PHOTO_PX = 500
LEFT_OUT = "fog_"
SPOILT_A_PHOTO = 3
BATCH = 24
WORST_PATCHES = 6
WORST_WEIGHT = 0.3


def spoilt_frames(
    sources: Sequence[Source], count: int, seed: int, report: Callable[[float], None]
) -> tuple[Array, Array]:
    """Their detail maps, and a label for each of the network's outputs."""
    rng = np.random.default_rng(seed)
    maps: list[Array] = []
    labels: list[Array] = []
    while len(maps) < count:
        sample = draw_sample(sources, rng)
        photo, target = sample.read()
        if photo.shape[1] < SMALLEST_PHOTO_PX or sample.photo.name.startswith(LEFT_OUT):
            continue
        for _ in range(SPOILT_A_PHOTO):
            rgb, is_sky = _frame_of(photo, target, rng)
            rgb, faults = spoil(rgb, rng)
            # Bare sky looks the same behind fog, a smudge or a clean lens.
            faults[is_sky] = EITHER
            maps.append(detail_maps(rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)))
            labels.append(faults[PATCH_PX :: 2 * PATCH_PX, PATCH_PX :: 2 * PATCH_PX].copy())
        report(min(1, len(maps) / count))
    return np.stack(maps), np.stack(labels)


def _frame_of(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """A wide part of a photo at reference size, in other light, and where its sky is."""
    height = min(len(rgb), round(rgb.shape[1] * rng.uniform(0.52, 0.65)))
    top = int(rng.integers(len(rgb) - height + 1))
    part = np.s_[top : top + height, :: rng.choice((-1, 1))]
    rgb = resize(np.ascontiguousarray(rgb[part]), FRAME_HW[::-1])
    target = np.asarray(
        cv2.resize(target[part], FRAME_HW[::-1], interpolation=cv2.INTER_NEAREST), np.uint8
    )
    if rng.random() < 0.3:
        rgb = _on_a_grey_day(rgb, target, rng)
    if rng.random() < 0.1:
        rgb = water.add_wakes(rgb, target, rng)
    if rng.random() < 0.6:
        rgb = optics.jitter_colour(rgb, rng, may_add_haze=False)
    return rgb, (target & IS_SKY > 0) & (target & IS_WATER == 0)


def _on_a_grey_day(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Small, faint ripples, and all else as crisp as it was. Few training photos are like that."""
    rippled = water.add_wavelets(rgb, target, rng) if rng.random() < 0.5 else rgb
    smooth = cv2.blur(rippled, (41, 21))
    is_water = (target == IS_WATER).astype(np.float32)
    is_open_water = cv2.erode(is_water, np.ones((21, 41), np.uint8))
    share = cv2.blur(is_open_water, (41, 21)) * np.float32(rng.uniform(0.4, 0.85))
    return np.asarray(cv2.blendLinear(smooth, rippled, share, 1 - share))


def train_clarity(network: Clarity, maps: Array, labels: Array, plan: Plan) -> Progress:
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]

    def loss_of_batch(rng: Generator) -> Tensor:
        picks, step = rng.integers(len(maps), size=BATCH), rng.choice((-1, 1))
        inputs = torch.tensor(maps[picks][:, :, ::step].copy(), device=device)
        truths = torch.tensor(labels[picks][:, :, ::step].copy(), device=device).long()
        logits = network.from_pixels(inputs)
        surprise = functional.cross_entropy(logits, truths, ignore_index=EITHER, reduction="none")
        # One wrong patch holds a launch, so the worst ones of each frame count extra.
        worst = (surprise * (truths == CLEAR)).flatten(1).topk(WORST_PATCHES).values.mean()
        # A drop matters as much as a fog bank, so each frame's faults weigh the same in all.
        is_fault = (truths != CLEAR) & (truths != EITHER)
        faults = ((surprise * is_fault).sum(dim=(1, 2)) / (is_fault.sum(dim=(1, 2)) + 10)).mean()
        return surprise.mean() + WORST_WEIGHT * worst + faults

    optimizer = torch.optim.AdamW(network.parameters(), 5e-3, weight_decay=0.03, fused=True)
    return fit(network, optimizer, loss_of_batch, plan)
