"""Simulated frames as a labelled folder."""

from pathlib import Path

import numpy as np

from core.corridor.pinhole import Pinhole
from core.files.atomic import write_atomically
from core.photos import encode_jpeg, encode_png
from data.formats.pairs import Pair
from data.simulator.render import Renderer, View
from data.simulator.scene import random_scene

# Seeds from here up are for training, so that every smaller one is an unseen harbour.
FIRST_TRAINING_SEED = 1_000_000


def random_view(seed: int, *, width_px: int = 960) -> View:
    rng = np.random.default_rng([seed, 4])
    camera = Pinhole(
        height_m=rng.uniform(2, 8),
        fov_deg=rng.uniform(50, 75),
        horizon=rng.uniform(0.25, 0.55),
        aspect=9 / 16,
    )
    return Renderer(random_scene(seed), camera, width_px=width_px).render()


def write_frames(folder: Path, *, count: int, first_seed: int = FIRST_TRAINING_SEED) -> list[Pair]:
    """Frames that are already there are kept."""
    pairs = []
    for seed in range(first_seed, first_seed + count):
        pair = Pair(folder / f"{seed}.jpg", folder / f"{seed}m.png")
        if not pair.mask.exists():
            view = random_view(seed)
            write_atomically(pair.photo, encode_jpeg(view.rgb, quality=93))
            write_atomically(pair.mask, encode_png(view.mask))
        pairs.append(pair)
    return pairs
