"""Other light, and what lenses, sensors and encoders do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Rgb
from data.augment.noise import log_uniform


def jitter_colour(rgb: Rgb, rng: Generator, *, may_add_haze: bool = True) -> Rgb:
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    hue_shift = rng.integers(180) if rng.random() < 0.05 else rng.integers(-12, 13)
    hsv[..., 0] = (hsv[..., 0].astype(int) + hue_shift) % 180
    saturation = rng.uniform(0, 0.4) if rng.random() < 0.3 else rng.uniform(0.5, 1.5)
    hsv[..., 1] = (hsv[..., 1] * saturation).clip(0, 255)
    levels = np.linspace(0, 1, 256)[:, None] ** log_uniform(rng, 0.7, 1.45)
    levels = levels * log_uniform(rng, 0.6, 1.25) * rng.normal(1, 0.035, 3)
    if may_add_haze and rng.random() < 0.4:
        haze = rng.uniform(0.15, 0.65)
        levels = levels * (1 - haze) + haze * rng.uniform(0.35, 0.8)
    table = (levels * 255).clip(0, 255).astype(np.uint8)[None]
    return cv2.LUT(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), table)


def degrade(rgb: Rgb, rng: Generator) -> Rgb:
    """Blur or sharpening, noise, and JPEG."""
    optics = rng.random()
    if optics < 0.15:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.4, 1.1))
    elif optics < 0.5:
        amount = rng.uniform(0.3, 2.0)
        rgb = cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (0, 0), 1.2), -amount, 0)
    if rng.random() < 0.35:
        noise = rng.standard_normal((*rgb.shape[:2], 1), np.float32) * log_uniform(rng, 0.7, 5)
        rgb = (rgb + noise).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        rgb = through_jpeg(rgb, quality=int(rng.integers(45, 96)))
    return rgb


def through_jpeg(rgb: Rgb, *, quality: int) -> Rgb:
    _, coded = cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
