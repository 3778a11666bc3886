"""Made-up things on real ground: what the thing finder learns from."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from core.photos import resize
from data.augment.noise import log_uniform, smooth_noise
from data.augment.optics import through_jpeg

CROP_PX = 64
UNSURE = -1.0  # In a target, beside 0 for ground and 1 for a thing.
# Distances in CIELAB from the ground's own colour.
PLAIN_GROUND = 13  # Up to this, it is the ground's own pattern.
REAL_THING = 22  # From this, it is a path, a roof or a tree that the scene really holds.
FAINTEST_PASTE = 8  # A fainter paste would teach the network to flag every tuft.


def littered_crop(ground: Rgb, materials: Sequence[Rgb], rng: Generator) -> tuple[Rgb, Array]:
    """A crop of a field, and its target. `materials` are photos of anything that is no field."""
    crop = _crop(ground, rng, zoom=log_uniform(rng, 0.6, 1.6))
    lab = cv2.GaussianBlur(_lab(crop), (0, 0), 1)
    unusual = _distance(lab, np.median(lab[::4, ::4], axis=(0, 1)))
    target = np.select([unusual > REAL_THING, unusual > PLAIN_GROUND], [1, UNSURE], 0).astype("f")
    picture = _in_other_weather(crop, rng)
    for _ in range(rng.choice(4, p=(0.25, 0.35, 0.25, 0.15))):
        _paste(picture, target, materials, rng)
    return _through_a_camera(picture, rng), target


def _lab(rgb: Array) -> Array:
    return cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def _distance(lab: Array, other: Array) -> Array:
    """Lightness counts for less, since it is what varies most over a field."""
    return np.asarray(np.sqrt((lab - other) ** 2 @ np.array([0.5, 1, 1], np.float32)))


def _crop(rgb: Rgb, rng: Generator, *, zoom: float) -> Rgb:
    side = min(round(CROP_PX / zoom), *rgb.shape[:2])
    top, left = (rng.integers(size - side + 1) for size in rgb.shape[:2])
    crop = resize(rgb[top : top + side, left : left + side], (CROP_PX, CROP_PX))
    return np.ascontiguousarray(np.rot90(crop, int(rng.integers(4))))


def _in_other_weather(crop: Rgb, rng: Generator) -> Array:
    """Scenes from high up are hazy. From a drone, grass is richer in colour and has a grain."""
    mean = crop.mean(axis=(0, 1))
    richer = mean.mean() + (mean - mean.mean()) * log_uniform(rng, 0.8, 3.5)
    colour = richer.clip(5, 255) * log_uniform(rng, 0.4, 1.3)
    pattern = (crop - mean) * rng.uniform(0.6, 1.1)
    grains = int(CROP_PX / log_uniform(rng, 1, 3))
    grain = smooth_noise(rng, crop.shape, (grains, grains)) * log_uniform(rng, 0.01, 0.11)
    sunlight = smooth_noise(rng, crop.shape, (3, 3)) * log_uniform(rng, 0.01, 0.15)
    lit = (colour + pattern) * (1 + grain + sunlight)[..., None]
    return np.asarray(lit.clip(0, 255), np.float32)


def _paste(picture: Array, target: Array, materials: Sequence[Rgb], rng: Generator) -> None:
    is_path = rng.random() < 0.2
    parts = [_strip(rng)] if is_path else _ovals(rng)
    colourfulness = 0.08 if is_path else log_uniform(rng, 0.04, 0.7)
    pasted = picture.copy()
    for part in parts:  # Each has its own colour, as hair, shirt and trousers do.
        if rng.random() < 0.35:
            material = materials[int(rng.integers(len(materials)))]
            surface = _crop(material, rng, zoom=log_uniform(rng, 0.7, 4)) * rng.uniform(0.5, 1.2)
        else:
            surface = _paint(rng, colourfulness=colourfulness)
        pasted += (surface.clip(0, 255) - pasted) * part[..., None]
    cover = np.max(parts, axis=0)
    solid = cover > 0.5
    if solid.sum() < 6:
        return
    if _distance(_lab(pasted[solid][None]), _lab(picture[solid][None])).mean() < FAINTEST_PASTE:
        return
    picture[:] = pasted
    # The middle of something wide looks like any plain ground, so only its rim must be found.
    middle = cv2.erode(solid.astype(np.uint8), np.ones((9, 9), np.uint8)) > 0
    target[(cover > 0) & (target == 0)] = UNSURE
    target[solid] = 1
    target[middle] = UNSURE


def _paint(rng: Generator, *, colourfulness: float) -> Array:
    colour = log_uniform(rng, 15, 255) if rng.random() < 0.5 else rng.uniform(40, 230)
    tinted = colour * (1 + rng.normal(0, colourfulness, 3))
    folds = smooth_noise(rng, (CROP_PX, CROP_PX), (20, 20)) * log_uniform(rng, 0.01, 0.4)
    return np.asarray(tinted * (1 + folds[..., None]))


def _ovals(rng: Generator) -> list[Array]:
    """A few in a huddle or a row, from the size of a head to that of a van."""
    size = log_uniform(rng, 1.2, 5) if rng.random() < 0.8 else rng.uniform(5, 18)
    centre, step = rng.uniform(0, CROP_PX, 2), rng.normal(0, size * 0.8, 2)
    covers = []
    for number in range(rng.integers(1, 4)):
        axes = (2 * size * rng.uniform((0.8, 0.35), (1.3, 1))).tolist()
        oval = ((centre + number * step).tolist(), axes, rng.uniform(0, 180))
        cover = np.zeros((CROP_PX, CROP_PX), np.uint8)
        cv2.ellipse(cover, oval, (255,), cv2.FILLED)
        covers.append(cover.astype(np.float32) / 255)
    return covers


def _strip(rng: Generator) -> Array:
    """A path, or one side of a road."""
    rows, columns = np.mgrid[:CROP_PX, :CROP_PX] - rng.uniform(0, CROP_PX, (2, 1, 1))
    angle, half_width = rng.uniform(0, np.pi), log_uniform(rng, 1.2, 30)
    across = rows * np.cos(angle) + columns * np.sin(angle)
    across += smooth_noise(rng, across.shape, (6, 6)) * log_uniform(rng, 0.05, 1)
    return np.asarray((half_width - np.abs(across) + 0.5).clip(0, 1), np.float32)


def _through_a_camera(picture: Array, rng: Generator) -> Rgb:
    """Ground and pastes get the same blur and JPEG, so a paste's crisp edge gives nothing away."""
    soft = cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.3, 1)).astype(np.uint8)
    if rng.random() < 0.7:
        return soft
    return through_jpeg(soft, quality=int(rng.integers(80, 98)))
