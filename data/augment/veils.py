"""Things between the sensor and the sea that could hide a boat, labelled as hidden."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.noise import log_uniform
from data.sets.targets import IS_HIDDEN, IS_OBSTACLE, IS_SKY


def add_veil(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """Drops, a smudge or a flare. Only the parts that visibly change must be called hidden."""
    height, width = target.shape
    kind = rng.choice(["drops", "smudge", "flare"], p=[0.5, 0.3, 0.2])
    alpha: Array = np.zeros((height, width), np.float32)
    cover = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(4, 12)).astype(np.float32)
    for _ in range(rng.integers(1, 9) if kind == "drops" else 1):
        radius = log_uniform(rng, 10, 45) if kind == "drops" else rng.uniform(30, 140)
        centre = (int(rng.integers(width)), int(rng.integers(height)))
        axes = (int(radius), int(radius * rng.uniform(0.7, 1.3)))
        cv2.ellipse(alpha, centre, axes, 0, 0, 360, (1,), -1)
    alpha = cv2.GaussianBlur(alpha, (0, 0), rng.uniform(1, 4 if kind == "drops" else 12))
    if kind == "drops":
        cover = cover[:: rng.choice((-1, 1))] * rng.uniform(0.85, 1.25) + rng.uniform(0, 15)
    else:
        whiteness = rng.uniform(0.85, 1) if kind == "flare" else rng.uniform(0, 0.5)
        cover += (255 - cover) * whiteness
    veiled = (rgb + (cover - rgb) * alpha[..., None]).clip(0, 255).astype(np.uint8)
    change = cv2.blur(cv2.absdiff(veiled, rgb).max(axis=2), (15, 15))
    target = target.copy()
    is_plain = (alpha > 0.85) & (change > 9) & (target & IS_SKY == 0)
    target[alpha > 0.1] |= IS_HIDDEN
    target[is_plain] = IS_HIDDEN | (target[is_plain] & IS_OBSTACLE)
    return veiled, target
