"""The published networks, written from their descriptions, and the recipe they were trained by."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from core.classes import Array, Rgb
from core.photos import resize
from data.sets.batches import Source, draw_sample
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER
from models.networks.layers import conv_block
from models.networks.lookout import Network
from models.training.loop import Plan, Progress, best_device, fast_arithmetic, fit

BATCH = 8
RATE = 1e-4
# Networks trained by MSE give values from 0 to 1. This brings them to the scale of log odds.
ONE_HOT_GAIN = 8.0
WIDTHS = {3: (3, 32, 64, 96, 64, 32, 4), 4: (3, 32, 48, 64, 128, 64, 48, 32, 4)}


class Published(Network):
    fixed_side_px: int = 256

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        one_hot = torch.stack([targets == bit for bit in (IS_OBSTACLE, IS_WATER, IS_SKY, 0)], dim=1)
        errors = (logits / ONE_HOT_GAIN - one_hot.float()) ** 2
        return (errors * one_hot.any(dim=1, keepdim=True)).mean()


class Autoencoder(Published):
    input_zero, input_scale = 0, 1.0

    def __init__(self, depth: int, kernel: int) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for index, widths in enumerate(itertools.pairwise(WIDTHS[depth])):
            step = (
                nn.MaxPool2d(2) if index < depth else nn.Upsample(scale_factor=2, mode="bilinear")
            )
            convolution = nn.Conv2d(*widths, kernel, padding=kernel // 2)
            self.layers.extend([step, convolution, nn.ReLU()])
        # An output that starts below zero everywhere gets no gradient through the last ReLU.
        assert convolution.bias is not None
        nn.init.constant_(convolution.bias, 0.3)
        nn.init.normal_(convolution.weight, std=1e-3)

    def forward(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self.layers(pixels) * ONE_HOT_GAIN
        return logits


def _double(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(conv_block(inputs, outputs, kernel), conv_block(outputs, outputs, kernel))


class UNet(Published):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            _double(*w, 3) for w in itertools.pairwise((3, 64, 128, 256, 512))
        )
        self.grow = nn.ModuleList(nn.ConvTranspose2d(2 * w, w, 2, 2) for w in (256, 128, 64))
        self.up = nn.ModuleList(_double(2 * w, w, 3) for w in (256, 128, 64))
        self.head = nn.Conv2d(64, 4, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.down:
            skips.append(block(functional.max_pool2d(skips[-1], 2) if skips else pixels))
        top = skips.pop()
        for grow, block in zip(self.grow, self.up, strict=True):
            top = block(torch.cat([grow(top), skips.pop()], dim=1))
        logits: Tensor = self.head(top) * ONE_HOT_GAIN
        return logits


class SegNet(Published):
    """Two classes. Unsafe is given as obstacle, and safe as water."""

    fixed_side_px = 240

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(_double(*w, 5) for w in itertools.pairwise((3, 32, 32, 64, 128)))
        self.up = nn.ModuleList(_double(*w, 5) for w in ((128, 64), (128, 32), (64, 32)))
        self.head = nn.Sequential(conv_block(64, 32, 5), nn.Conv2d(32, 2, 5, padding=2))

    def forward(self, pixels: Tensor) -> Tensor:
        skips = [pixels]
        for block in self.down:
            skips.append(functional.max_pool2d(block(skips[-1]), 2))
        top = functional.interpolate(skips.pop(), scale_factor=2.0)
        for block in self.up:
            top = functional.interpolate(torch.cat([block(top), skips.pop()], 1), scale_factor=2.0)
        logits = self.head(top)
        return torch.cat([logits, logits.flip(1) - 4], dim=1)

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        is_safe = (targets == IS_WATER) | (targets == IS_SKY)
        surprise = functional.cross_entropy(logits[:, :2], is_safe.long(), reduction="none")
        return (surprise * (is_safe | (targets == IS_OBSTACLE))).mean()


PUBLISHED: dict[str, Callable[[], Published]] = {
    **{
        f"thesis-{letter}": partial(Autoencoder, *shape)
        for letter, shape in zip("abcdef", itertools.product((3, 4), (3, 5, 7)), strict=True)
    },
    "unet": UNet,
    "segnet": SegNet,
}


def _augmented(rgb: Rgb, target: Array, side_px: int, rng: Generator) -> tuple[Rgb, Array]:
    """The thesis's augmentation."""
    size = (side_px, side_px)
    hsv = cv2.cvtColor(resize(rgb, size), cv2.COLOR_RGB2HSV) + rng.integers(
        (-10, -50, -60), (11, 51, 61)
    )
    hsv[..., 0] %= 180
    rgb = cv2.cvtColor(hsv.clip(0, 255).astype(np.uint8), cv2.COLOR_HSV2RGB)
    rgb = (rgb + rng.normal(0, rng.uniform(0, 6), rgb.shape)).clip(0, 255).astype(np.uint8)
    target = cv2.resize(target, size, interpolation=cv2.INTER_NEAREST_EXACT)
    turn = cv2.getRotationMatrix2D((side_px / 2, side_px / 2), rng.uniform(-10, 10), 1)
    side = rng.choice((-1, 1))
    return (
        cv2.warpAffine(rgb, turn, size, borderMode=cv2.BORDER_REFLECT)[:, ::side],
        cv2.warpAffine(target, turn, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)[
            :, ::side
        ],
    )


def published_batch(sources: Sequence[Source], side_px: int, rng: Generator) -> tuple[Array, Array]:
    crops = [_augmented(*draw_sample(sources, rng).read(), side_px, rng) for _ in range(BATCH)]
    return np.stack([rgb for rgb, _ in crops]), np.stack([target for _, target in crops])


def train_published(
    network: Published,
    sources: Sequence[Source],
    plan: Plan,
) -> Progress:
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]

    def loss_of_batch(rng: Generator) -> Tensor:
        batch = published_batch(sources, network.fixed_side_px, rng)
        rgb, targets = (torch.from_numpy(part).to(device) for part in batch)
        with fast_arithmetic():
            logits = network.from_pixels(rgb)
        return network.loss(logits.float(), targets)

    optimizer = torch.optim.Adam(network.parameters(), RATE)
    return fit(network, optimizer, loss_of_batch, plan, decay=False)
