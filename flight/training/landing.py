"""Train the landing LeNet."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.classes import Rgb
from core.photos import fit_within, read_photo, resize
from data.augment.noise import log_uniform
from flight.landing import INPUT_PX, LONGEST_PX, TILE_PX
from flight.scenes import LandingScene
from flight.training.common import Run, on_device
from flight.training.networks import lenet

BATCH = 64
LANDING_SHARE = 0.45
MIXING = 0.2
SHRINK = 4  # Scenes are kept at a quarter of their size. A tile ends up smaller still.


def _tile(rgb: Rgb, rng: Generator) -> Rgb:
    side = min(round(TILE_PX / SHRINK * log_uniform(rng, 0.65, 1.35)), *rgb.shape[:2])
    top, left = (rng.integers(size - side + 1) for size in rgb.shape[:2])
    tile = resize(rgb[top : top + side, left : left + side], (INPUT_PX, INPUT_PX))
    turned = cv2.transpose(tile) if rng.random() < 0.5 else tile
    flip = int(rng.integers(-1, 3))  # OpenCV's three ways, or 2 for none.
    return cv2.flip(turned, flip) if flip < 2 else turned


def _in_other_light(tile: Rgb, rng: Generator) -> Rgb:
    saturation = rng.uniform(0.7, 1.6)
    mixing = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.uniform(0.8, 1.25)
    return cv2.transform(tile, np.column_stack([mixing, rng.normal(0, 3, 3)]))


def _has_added_thing(tile: Rgb, rng: Generator) -> bool:
    """Paints an oval in place, unless its colour would not stand out."""
    centre = rng.integers(3, INPUT_PX - 3, 2).tolist()
    axes = rng.integers(2, 9, 2).tolist()
    colour = rng.integers(0, 256, 3)
    if np.abs(colour - tile.mean(axis=(0, 1))).max() <= 70:
        return False
    cv2.ellipse(tile, centre, axes, rng.uniform(0, 180), 0, 360, colour.tolist(), cv2.FILLED)
    return True


def train_lenet(run: Run, scenes: Sequence[LandingScene]) -> None:
    used = [scene for scene in scenes if not scene.is_held_out]
    photos = [fit_within(read_photo(scene.path, side_px=LONGEST_PX), LONGEST_PX) for scene in used]
    photos = [fit_within(rgb, max(rgb.shape[:2]) // SHRINK) for rgb in photos]
    labels = np.array([scene.is_landing for scene in used], np.int64)
    # Woods and ponds are what gets taken for grass, so they are drawn more often than streets.
    chances = np.array([0.3 if scene.is_built_up else 1.0 for scene in used])
    class_shares = np.array([1 - LANDING_SHARE, LANDING_SHARE])
    chances *= (class_shares / np.bincount(labels, chances))[labels]

    def loss_of_batch(rng: Generator) -> Tensor:
        picks = rng.choice(len(used), BATCH, p=chances)
        tiles, wanted = np.stack([_tile(photos[pick], rng) for pick in picks]), labels[picks]
        # No scene shows a field with one thing on it, and that is no place to land either.
        for index in np.flatnonzero((wanted == 1) & (rng.random(BATCH) < 0.12)):
            if _has_added_thing(tiles[index], rng):
                wanted[index] = 0
        lit = np.stack([_in_other_light(tile, rng) for tile in tiles])
        # Blends of two tiles, with blended labels, keep it from learning 300 scenes by heart.
        share = rng.beta(MIXING, MIXING)
        mixed = (lit * share + lit[::-1] * (1 - share)).round().astype(np.uint8)
        chance = (wanted * share + wanted[::-1] * (1 - share)).astype(np.float32)
        return functional.cross_entropy(
            network(on_device(mixed)), on_device(np.column_stack([1 - chance, chance]))
        )

    torch.manual_seed(run.seed)
    network = lenet()
    run.train("landing", network, loss_of_batch, input_shape=(INPUT_PX, INPUT_PX, 3))
