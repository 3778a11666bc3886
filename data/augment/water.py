"""Other states of the sea. Only water changes, and it stays water."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.crops import random_crop, remove_shore
from data.augment.noise import log_uniform, smooth_noise
from data.augment.optics import degrade
from data.augment.props import Props
from data.sets.targets import IS_WATER


def calm_water(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Water as smooth as sky, which only its place under the horizon tells apart."""
    water = cv2.erode((target == IS_WATER).astype(np.float32), np.ones((5, 5)))
    size = (int(rng.integers(15, 61)), int(rng.integers(5, 21)))
    weight = cv2.blur(water, size)
    smooth = cv2.blur(rgb * water[..., None], size) / (weight[..., None] + 1e-4)
    share = cv2.blur(water, (5, 5)) * water * rng.uniform(0.6, 1)
    return np.asarray(cv2.blendLinear(smooth.astype(np.uint8), rgb, share, 1 - share))


def still_grey_day(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """A crop in which water and sky look alike."""
    if rng.random() < 0.6:
        rgb, target = remove_shore(rgb, target, rng)
    rgb, target = random_crop(rgb, target, rng, close_share=0.25)
    rgb = calm_water(calm_water(rgb, target, rng), target, rng)
    grey = cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    contrast = rng.uniform(0.2, 0.6)
    rgb = cv2.addWeighted(rgb, contrast * rng.random(), grey, contrast * 0.7, rng.uniform(50, 110))
    return degrade(rgb, rng), target


def add_wavelets(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Ripples, wind streaks and wakes: texture that a soft training photo has lost."""
    height, width = target.shape
    tall = log_uniform(rng, 1.0, 3.5)
    cells_wh = (max(2, int(width / tall / rng.uniform(3, 9))), int(height / tall))
    waves = smooth_noise(rng, target.shape, cells_wh)
    patches = (smooth_noise(rng, target.shape, (3, 9)) * 0.4 + 0.7).clip(0.1)
    troughs = (waves - rng.uniform(1.2, 2.2)).clip(0) * rng.uniform(0, 3)
    gain = 1 - (waves + troughs) * patches * log_uniform(rng, 0.012, 0.085)
    if rng.random() < 0.3:
        streaks = smooth_noise(rng, target.shape, (3, height // 4))
        gain += (np.abs(streaks) - 1.2).clip(0) * np.sign(streaks) * rng.uniform(0.04, 0.2)
    gain[target != IS_WATER] = 1
    return np.asarray((rgb * gain[..., None]).clip(0, 255).astype(np.uint8))


def add_wakes(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Long, low lines: wakes, tide lines and slicks, which must not pass for a far shore."""
    height, width = target.shape
    x, y = np.arange(width, dtype="f"), np.arange(height, dtype="f")[:, None]
    shade = np.zeros(target.shape, np.float32)
    for _ in range(rng.integers(1, 4)):
        path = rng.uniform(0, height) + x * rng.normal(0, 0.03)
        path = path + smooth_noise(rng, (1, width), (9, 2)) * 0.6
        thickness = log_uniform(rng, 0.6, 5)
        across = (y - path) / thickness
        reach = np.exp(-(((x - rng.uniform(0, width)) / log_uniform(rng, 30, 500)) ** 2))
        broken = (smooth_noise(rng, target.shape, (width // 7, height // 2)) * 0.4 + 0.8).clip(0)
        profile = np.exp(-(across**2)) - rng.uniform(0, 0.7) * np.exp(-((across - 2) ** 2))
        sign, strength = rng.choice((-1, -1, 1)), rng.uniform(0.08, 0.35)  # Mostly darker.
        shade += profile * reach * broken * sign * strength / thickness**0.4
    gain = 1 + shade * (target == IS_WATER)
    return np.asarray((rgb * gain[..., None]).clip(0, 255).astype(np.uint8))


def add_foam(
    rgb: Rgb, target: Array, rng: Generator, props: Props, *, is_centred: bool = False
) -> Rgb:
    """Whitecaps and breakers, cut from real surf. `is_centred` puts the first in the middle."""
    height, width = target.shape
    cover = np.zeros(target.shape, np.float32)
    typical_share = log_uniform(rng, 0.25, 0.7) if is_centred else log_uniform(rng, 0.04, 0.7)
    for number in range(rng.integers(1, 5)):
        foam = props.foam[int(rng.integers(len(props.foam)))][:, :: rng.choice((-1, 1))]
        scale = typical_share * width * log_uniform(rng, 0.6, 1.4) / foam.shape[1]
        size_wh = (int(foam.shape[1] * scale) + 4, int(len(foam) * scale * rng.uniform(1, 1.8)) + 2)
        foam = cv2.resize(foam, size_wh, interpolation=cv2.INTER_AREA)
        middle = np.array([0.5, 0.5]) if is_centred and number == 0 else rng.uniform(0, 1, 2)
        placing: Array = cv2.getRotationMatrix2D(
            (size_wh[0] / 2, size_wh[1] / 2), rng.normal(0, 8), 1
        )
        placing[:, 2] += middle * (width, height) - np.divide(size_wh, 2)
        cover = np.maximum(cover, cv2.warpAffine(foam, placing, (width, height)) / np.float32(255))
    cover *= (target == IS_WATER) * np.float32(rng.uniform(0.5, 1))
    white = np.full_like(rgb, min(255, rgb.mean() + rng.uniform(60, 170)))
    return np.asarray(cv2.blendLinear(white, rgb, cover, 1 - cover))


def add_glitter(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Sun glitter: many sparks, which is what tells it from one white buoy."""
    height, width = target.shape
    grain = log_uniform(rng, 0.8, 3.0)
    cells_wh = (int(width / grain / rng.uniform(1, 2.5)), int(height / grain))
    density = smooth_noise(rng, target.shape, (3, 4)) * 0.35 + rng.uniform(-2.7, -1.2)
    # Sparks gather on the faces of waves.
    density += smooth_noise(rng, target.shape, (width // 20, height // 5)) * rng.uniform(0, 0.55)
    sparks = (smooth_noise(rng, target.shape, cells_wh) + density) * rng.uniform(0.4, 1.6)
    alpha = (sparks.clip(0, 1) * (target == IS_WATER))[..., None]
    return np.asarray((rgb * (1 - alpha) + alpha * rng.uniform(215, 255)).astype(np.uint8))
