"""Mirror what stands on the water into it. Real reflections are rare in the training photos."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.noise import log_uniform, smooth_noise
from data.sets.targets import IS_OBSTACLE, IS_WATER


def add_reflections(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Only water changes, and it stays water."""
    height, width = target.shape
    x, y = np.meshgrid(np.arange(width, dtype="f"), np.arange(height, dtype="f"))
    is_water = target == IS_WATER
    waterline = np.maximum.accumulate(np.where(is_water, -height, y), axis=0)
    ripple_px = log_uniform(rng, 1.5, 6)
    cells_wh = (int(width / ripple_px / rng.uniform(4, 12)) + 2, int(height / ripple_px) + 2)
    depth = (y - waterline).clip(0, 200)
    sway = log_uniform(rng, 0.7, 3) * (1 + depth / rng.uniform(15, 60))
    from_x = x + smooth_noise(rng, target.shape, cells_wh) * sway * 0.6
    from_y = waterline - (y - waterline) / rng.uniform(0.9, 1.4)
    from_y += smooth_noise(rng, target.shape, cells_wh) * sway
    # Nothing thin: a network that learns to doubt upright lines on water loses the foot of a pole.
    solid = cv2.morphologyEx((target == IS_OBSTACLE).astype("f"), cv2.MORPH_OPEN, np.ones((1, 9)))
    share: Array = cv2.blur(cv2.remap(solid, from_x, from_y, cv2.INTER_LINEAR), (3, 3)) * is_water
    share *= rng.uniform(0.4, 0.9)
    mirrored = cv2.blur(cv2.remap(rgb, from_x, from_y, cv2.INTER_LINEAR), (1, 3))
    dimmed = cv2.convertScaleAbs(mirrored, alpha=rng.uniform(0.45, 0.9))
    return np.asarray(cv2.blendLinear(dimmed, rgb, share, 1 - share))
