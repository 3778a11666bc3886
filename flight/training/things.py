"""Train the thing finder, which keeps people, cars and paths out of the landing spots."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.photos import fit_within, read_photo
from flight.ground import CELL_PX, CLOSE_UP_PX, THING_FINDER
from flight.landing import LONGEST_PX
from flight.scenes import LandingScene
from flight.training.common import Run, on_device
from flight.training.littering import UNSURE, littered_crop
from flight.training.networks import thing_finder

BATCH = 32


def train_thing_finder(run: Run, scenes: Sequence[LandingScene]) -> None:
    photos = {
        scene: fit_within(read_photo(scene.path, side_px=LONGEST_PX // 2), LONGEST_PX // 2)
        for scene in scenes
        if not scene.is_held_out
    }
    fields = [rgb for scene, rgb in photos.items() if scene.is_landing]
    materials = [rgb for scene, rgb in photos.items() if not scene.is_landing]

    def loss_of_batch(rng: Generator) -> Tensor:
        picks = rng.integers(len(fields), size=BATCH)
        crops, targets = zip(
            *(littered_crop(fields[n], materials, rng) for n in picks), strict=True
        )
        return _loss(network(on_device(np.stack(crops))), on_device(np.stack(targets))[:, None])

    torch.manual_seed(run.seed)
    network = thing_finder()
    run.train(THING_FINDER, network, loss_of_batch, input_shape=(CLOSE_UP_PX, CLOSE_UP_PX, 3))


def _loss(odds: Tensor, targets: Tensor) -> Tensor:
    is_thing = functional.avg_pool2d((targets == 1).float(), CELL_PX) > 0.15
    is_touched = functional.max_pool2d(((targets == 1) | (targets == UNSURE)).float(), CELL_PX)
    is_ground = functional.max_pool2d(is_touched, 3, stride=1, padding=1) == 0
    # One cell is enough to rule a tile out. So a thing counts as found by the best cell near it,
    # and a crop is judged by its worst cells.
    best_near = functional.max_pool2d(odds, 3, stride=1, padding=1)
    missed = functional.softplus(-best_near) * is_thing
    flagged = functional.softplus(odds) * is_ground
    return _worst(missed, 3) + _worst(flagged, 6)


def _worst(losses: Tensor, count: int) -> Tensor:
    return losses.flatten(1).topk(count).values.mean()
