"""The flight networks. Each takes RGB bytes, channels last."""

import itertools
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.files.atomic import write_atomically
from flight.pilots import STACK
from models.export.onnx_graph import to_onnx
from models.networks.layers import conv_block


class Pixels(nn.Module):
    """Bytes to floats around zero, with channels second."""

    def forward(self, rgb: Tensor) -> Tensor:
        order = (0, rgb.dim() - 1, *range(1, rgb.dim() - 1))
        return rgb.permute(order).float() / 64 - 2


class _Newest(nn.Module):
    def forward(self, frames: Tensor) -> Tensor:
        return frames[:, -1]


def _down(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, 2, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def _at_each_stage(stages: nn.ModuleList, picture: Tensor) -> list[Tensor]:
    features = [picture]
    for stage in stages:
        features.append(stage(features[-1]))
    return features


class UNetGenerator(nn.Module):
    """Pix2Pix's: 4 x 4 convolutions down, transposed ones up, and skips by concatenation."""

    def __init__(self) -> None:
        super().__init__()
        widths = (3, 16, 32, 64, 64, 64)
        self.pixels = Pixels()
        self.down = nn.ModuleList(_down(*pair, 4) for pair in itertools.pairwise(widths))
        self.up = nn.ModuleList(
            nn.Sequential(
                nn.ConvTranspose2d(inputs, outputs, 4, 2, 1), nn.BatchNorm2d(outputs), nn.ReLU()
            )
            for inputs, outputs in ((64, 64), (128, 64), (128, 32), (64, 16))
        )
        self.head = nn.ConvTranspose2d(32, 1, 4, 2, 1)

    def forward(self, rgb: Tensor) -> Tensor:
        features = _at_each_stage(self.down, self.pixels(rgb))
        top = features.pop()
        for block in self.up:
            top = torch.cat([block(top), features.pop()], dim=1)
        depth: Tensor = self.head(top) * 0.25 + 0.5
        return depth


class _Residual(nn.Module):
    def __init__(self, width: int, *, kernel: int = 3) -> None:
        super().__init__()
        self.block = conv_block(width, width, kernel)

    def forward(self, features: Tensor) -> Tensor:
        added: Tensor = features + self.block(features)
        return added


class FastGenerator(nn.Module):
    """After Fast REF-Net: a light decoder, residual blocks, nearest upsampling."""

    def __init__(self) -> None:
        super().__init__()
        widths = (3, 8, 16, 32, 48, 48)
        self.pixels = Pixels()
        self.down = nn.ModuleList(
            nn.Sequential(_down(inputs, outputs), *[_Residual(outputs)] * (outputs > 16))
            for inputs, outputs in itertools.pairwise(widths)
        )
        self.narrow = nn.ModuleList(
            nn.Conv2d(*pair, 1) for pair in itertools.pairwise(widths[:0:-1])
        )
        self.up = nn.ModuleList(
            _Residual(width, kernel=3 if width > 8 else 1) for width in widths[-2:0:-1]
        )
        self.head = nn.Sequential(nn.Conv2d(8, 4, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, rgb: Tensor) -> Tensor:
        features = _at_each_stage(self.down, self.pixels(rgb))
        top = features.pop()
        for narrow, block in zip(self.narrow, self.up, strict=True):
            top = block(functional.interpolate(narrow(top), scale_factor=2.0) + features.pop())
        depth: Tensor = self.head(top) * 0.25 + 0.5
        return depth


def patch_critic() -> nn.Module:
    """Says of each patch of a picture with its depth whether the depth is real."""
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise((4, 8, 16, 32)):
        layers += [nn.Conv2d(inputs, outputs, 4, 2, 1), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers, nn.Conv2d(32, 1, 3))


def _decision(inputs: int) -> list[nn.Module]:
    return [nn.Flatten(), nn.Dropout(0.2), nn.Linear(inputs, 100), nn.ReLU(), nn.Linear(100, 3)]


def imitator(name: str) -> nn.Module:
    """A stack of 120 x 160 frames in; left, straight and right out."""
    later = [_down(*pair) for pair in itertools.pairwise((12, 24, 32, 48, 48))]
    if name == "cnn":
        return nn.Sequential(_Newest(), Pixels(), _down(3, 12), *later, *_decision(48 * 4 * 5))
    if name == "cnn3d":
        in_time = nn.Conv3d(3, 12, (STACK, 3, 3), (1, 2, 2), (0, 1, 1))
        first = [in_time, nn.Flatten(1, 2), nn.BatchNorm2d(12), nn.ReLU()]
        return nn.Sequential(Pixels(), *first, *later, *_decision(48 * 4 * 5))
    hidden = [layer for inputs in (3600, 100, 100) for layer in (nn.Linear(inputs, 100), nn.ReLU())]
    return nn.Sequential(
        _Newest(), Pixels(), nn.AvgPool2d(4), nn.Flatten(), *hidden, nn.Linear(100, 3)
    )


def lenet() -> nn.Module:
    def stage(inputs: int, outputs: int) -> list[nn.Module]:
        return [nn.Conv2d(inputs, outputs, 5), nn.BatchNorm2d(outputs), nn.ReLU(), nn.MaxPool2d(2)]

    dense = [nn.Flatten(), nn.Linear(800, 500), nn.ReLU(), nn.Dropout(0.5), nn.Linear(500, 2)]
    return nn.Sequential(Pixels(), *stage(3, 20), *stage(20, 50), *dense)


def thing_finder() -> nn.Module:
    """For each 4 x 4 pixels of ground, the log odds that something lies or stands there."""
    stages = [_down(3, 16), conv_block(16, 16), _down(16, 32), _Residual(32), _Residual(32)]
    return nn.Sequential(Pixels(), *stages, nn.Conv2d(32, 1, 1))


def save_onnx(network: nn.Module, shape: tuple[int, ...], path: Path) -> None:
    example, free_axes = torch.zeros(1, *shape, dtype=torch.uint8), {"rgb": {0: "batch"}}
    write_atomically(path, to_onnx(network, example, input_name="rgb", free_axes=free_axes))
