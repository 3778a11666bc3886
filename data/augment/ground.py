"""Large things that are not water, where water was: a beach, a lawn, or a hull close by."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.noise import log_uniform, smooth_noise
from data.augment.props import Props
from data.sets.targets import IS_OBSTACLE, IS_WATER


def add_foreshore(rgb: Rgb, target: Array, rng: Generator, props: Props) -> None:
    """Dry ground on one side of a winding line, in place."""
    height, width = target.shape
    rows, columns = np.mgrid[:height, :width].astype(np.float32)
    shoreline = rng.uniform(-0.2, 0.8) * height + (columns - width / 2) * rng.normal(0, 0.5)
    inland_px = rows - shoreline + smooth_noise(rng, target.shape, (4, 3)) * rng.uniform(1, 12)
    cover = (inland_px / rng.uniform(1, 8)).clip(0, 1) * (target == IS_WATER)
    if props.grounds and rng.random() < 0.45:
        ground = _seen_from_the_side(
            props.grounds[int(rng.integers(len(props.grounds)))], target, rng
        )
    else:
        ground = _sand(target, rng)
    cover = cover.astype(np.float32)
    rgb[:] = cv2.blendLinear(ground, rgb, cover, 1 - cover)
    target[cover > 0] |= IS_OBSTACLE
    target[cover == 1] = IS_OBSTACLE


def _seen_from_the_side(overhead: Rgb, target: Array, rng: Generator) -> Rgb:
    height, width = target.shape
    part_width = int(overhead.shape[1] * rng.uniform(0.15, 0.8))
    part_height = min(len(overhead), int(part_width * height / width * rng.uniform(1, 3)))
    top = rng.integers(len(overhead) - part_height + 1)
    left = rng.integers(overhead.shape[1] - part_width + 1)
    part = cv2.resize(overhead[top : top + part_height, left : left + part_width], (width, height))
    if rng.random() < 0.4:  # Mown grass is greener than fields are from the air.
        part = (part * rng.uniform((0.6, 0.95, 0.2), (0.95, 1.2, 0.6))).clip(0, 255)
    return part.astype(np.uint8)


def _sand(target: Array, rng: Generator) -> Rgb:
    height, width = target.shape
    warmth = rng.uniform(0.1, 0.42)
    colour = np.array([1, 1 - warmth * rng.uniform(0.3, 0.5), 1 - warmth]) * rng.uniform(140, 255)
    damp = smooth_noise(rng, target.shape, (5, 6)) * rng.uniform(0.005, 0.05)
    grain_px = log_uniform(rng, 1.5, 6)
    grains_wh = (int(width / grain_px / rng.uniform(1, 2)), int(height / grain_px))
    tracks = smooth_noise(rng, target.shape, grains_wh) * log_uniform(rng, 0.003, 0.05)
    return np.asarray(((1 + damp + tracks)[..., None] * colour).clip(0, 255).astype(np.uint8))


def add_near_hull(rgb: Rgb, target: Array, rng: Generator, props: Props) -> None:
    """A craft so near that it fills much of the crop, in place. It may be plain white."""
    height, width = target.shape
    water_rows = np.flatnonzero((target == IS_WATER).mean(axis=1) > 0.3)
    if not len(water_rows):
        return
    if props.cutouts and rng.random() < 0.6:
        hull = props.cutouts[int(rng.integers(len(props.cutouts)))]
    else:
        hull = _plain_hull(rng)
    scale = log_uniform(rng, 0.35, 2.5) * width / max(hull.shape[:2])
    waterline = rng.uniform(water_rows[0] + 8, water_rows[-1] + 0.3 * height)
    left = rng.uniform(0, width) - scale * hull.shape[1] / 2
    placing = np.array([[scale, 0, left], [0, scale, waterline - scale * len(hull)]])
    layer = cv2.warpAffine(hull, placing, (width, height))
    paint = cv2.convertScaleAbs(layer[..., :3], alpha=log_uniform(rng, 0.6, 1.8))
    cover = layer[..., 3].astype(np.float32) / 255
    rgb[:] = cv2.blendLinear(paint, rgb, cover, 1 - cover)
    target[cover > 0.05] |= IS_OBSTACLE
    target[cover > 0.8] = IS_OBSTACLE


def _plain_hull(rng: Generator) -> Array:
    """RGBA: one colour, with a raked bow and stern, and perhaps a stripe."""
    width, height = 240, int(rng.uniform(50, 150))
    colour = np.full(3, rng.uniform(200, 255)) if rng.random() < 0.7 else rng.uniform(10, 220, 3)
    shading = np.linspace(1, rng.uniform(0.8, 1), height)[:, None, None]
    hull = np.zeros((height, width, 4), np.uint8)
    hull[..., :3] = colour * shading
    if rng.random() < 0.5:
        stripe = int(rng.integers(height))
        hull[stripe : stripe + int(rng.integers(1, 6)), :, :3] = rng.uniform(0, 120, 3)
    bow, stern, sheer = rng.uniform(0, (50, 20, 15))
    corners = np.array([(0, 0), (width, sheer), (width - stern, height), (bow, height)], np.int32)
    hull[..., 3] = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners], (255,))
    return hull
