"""Things and other waters, made from a site's own photos and the simulator.

A user has no public photos to remind a model of the rest of the sea. The site's boats and land
give these pictures the real textures that the simulator lacks.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from core.photos import fit_within, resize
from core.vision.evidence import REFERENCE_PX
from data.augment import crops, optics, water
from data.augment.noise import smooth_noise
from data.augment.pasting import paste_object
from data.sets.targets import IS_OBSTACLE, IS_WATER
from data.simulator.shapes import random_sprite

TEXTURED_SHARE = 0.6
FADED_SHARE = 0.5
LONGEST_CUTOUT_PX = 100
Picture = tuple[Rgb, Array]  # With its target.


def textured_cutout(photo: Picture, rng: Generator) -> Array:
    """One of the simulator's shapes, covered with a patch of the photo's obstacles."""
    rgb, target = photo
    sprite: Array = fit_within(random_sprite(rng), LONGEST_CUTOUT_PX).copy()
    rows, columns = np.nonzero(target[::4, ::4] == IS_OBSTACLE)
    if len(rows):
        pick = rng.integers(len(rows))
        patch_wh = np.multiply(sprite.shape[1::-1], rng.uniform(0.2, 1.6)).astype(int) + 2
        patch = cv2.getRectSubPix(rgb, patch_wh.tolist(), (4.0 * columns[pick], 4.0 * rows[pick]))
        share = rng.uniform(0.5, 1)
        texture = cv2.resize(patch, sprite.shape[1::-1])
        sprite[..., :3] = share * texture + (1 - share) * sprite[..., :3]
    return sprite


def with_things(
    rgb: Rgb, target: Array, rng: Generator, cutouts: Sequence[Array], *, count: int
) -> Rgb:
    """The target changes in place. Some come out faint: those are the first to be forgotten."""
    pasted = rgb.copy()
    for _ in range(count):
        paste_object(pasted, target, rng, cutouts=cutouts if rng.random() < TEXTURED_SHARE else ())
    strength = rng.uniform(0.3, 1) if rng.random() < FADED_SHARE else 1
    return cv2.addWeighted(pasted, strength, rgb, 1 - strength, 0)


def other_water(simulated: Picture, rng: Generator, cutouts: Sequence[Array]) -> Picture:
    rgb, target = crops.random_crop(*simulated, rng)
    if rng.random() < 0.5:
        rgb = water.add_wavelets(rgb, target, rng)
    if rng.random() < 0.5:
        rgb = _with_bands(rgb, target, rng)
    if rng.random() < 0.4:
        rgb = water.add_wakes(rgb, target, rng)
    rgb = optics.jitter_colour(rgb, rng)
    if rng.random() < 0.4:
        rgb = water.add_glitter(rgb, target, rng)
    rgb = with_things(rgb, target, rng, cutouts, count=4)
    return optics.degrade(rgb, rng), target


def _with_bands(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    """Long, ragged bands on the water: white like surf, or dark like swell."""
    bands = smooth_noise(rng, target.shape, (int(rng.integers(2, 6)), int(rng.integers(5, 24))))
    bands += rng.uniform(0.1, 0.5) * smooth_noise(rng, target.shape, (40, 60))
    cover = ((bands - rng.uniform(0.3, 1.3)) * rng.uniform(1, 4)).clip(0, 1) * (target == IS_WATER)
    cover = (cover * rng.uniform(0.3, 0.9)).astype(np.float32)
    colour = np.full_like(rgb, 240) if rng.random() < 0.5 else rgb // 3
    return cv2.blendLinear(colour, rgb, cover, 1 - cover)


def far_shore(
    simulated: Picture, site: Picture, rng: Generator, cutouts: Sequence[Array]
) -> Picture:
    """The site's land and boats, shrunk and laid twice over simulated water."""
    rgb, target = crops.random_crop(*simulated, rng)
    scale = rng.uniform(0.15, 0.7) * REFERENCE_PX / max(site[1].shape)
    height, width = (max(1, round(side * scale)) for side in site[1].shape)
    shore = resize(site[0], (width, height))
    is_solid = cv2.resize(site[1], (width, height), interpolation=cv2.INTER_NEAREST) == IS_OBSTACLE
    for _ in range(2):
        left = rng.uniform(min(0, crops.CROP_WH[0] - width) - 60, 60)
        top = rng.uniform(-0.3 * height, 0.8 * crops.CROP_WH[1])
        shift = np.array([[1, 0, left], [0, 1, top]])
        cover = cv2.warpAffine(is_solid.astype(np.float32), shift, crops.CROP_WH)
        rgb = cv2.blendLinear(cv2.warpAffine(shore, shift, crops.CROP_WH), rgb, cover, 1 - cover)
        target[cover > 0.5] = IS_OBSTACLE
    rgb = with_things(optics.jitter_colour(rgb, rng), target, rng, cutouts, count=3)
    return optics.degrade(rgb, rng), target
