"""Train the depth generators on the simulator's true depth."""

from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from core.photos import resize
from data.augment.optics import jitter_colour
from data.simulator.dataset import FIRST_TRAINING_SEED, random_view
from flight.depth import GENERATORS, SIDE_PX
from flight.recordings import record, square_depth
from flight.training.common import Run, on_device
from flight.training.networks import FastGenerator, Pixels, UNetGenerator, patch_critic

BATCH = 16
L1_WEIGHT = 100  # Against the adversarial term, as in Pix2Pix.
TOWER_VIEWS_A_HARBOUR = 3


def thesis_loss(guess: Tensor, truth: Tensor) -> Tensor:
    """MAE, SSIM and gradient difference, in equal parts."""
    mean = partial(functional.avg_pool2d, kernel_size=7, stride=2)
    mean_g, mean_t = mean(guess), mean(truth)
    spread = mean(guess**2) - mean_g**2 + mean(truth**2) - mean_t**2
    together = mean(guess * truth) - mean_g * mean_t
    ssim = (2 * mean_g * mean_t + 1e-4) * (2 * together + 9e-4)
    ssim = ssim / ((mean_g**2 + mean_t**2 + 1e-4) * (spread + 9e-4))
    error = guess - truth
    gradients = error.diff(dim=2).abs().mean() + error.diff(dim=3).abs().mean()
    return error.abs().mean() + (1 - ssim.mean()) / 2 + gradients


def pix2pix_loss(critic: nn.Module, rgb: Tensor, guess: Tensor, truth: Tensor) -> Tensor:
    """Both players' losses in one sum. Each player's gradient reaches only its own weights."""
    picture = Pixels()(rgb)

    def loss(depth: Tensor, *, is_real: bool, frozen: bool = False) -> Tensor:
        weights = {name: p.detach() if frozen else p for name, p in critic.named_parameters()}
        verdicts = torch.func.functional_call(critic, weights, torch.cat([picture, depth], dim=1))
        return functional.softplus(-verdicts if is_real else verdicts).mean()

    judging = (loss(truth, is_real=True) + loss(guess.detach(), is_real=False)) / 2
    fooling = loss(guess, is_real=True, frozen=True)
    return (guess - truth).abs().mean() + (fooling + judging) / L1_WEIGHT


def train_generators(run: Run, *, harbours: int, loss: str) -> None:
    flights = record(range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + harbours))
    towers = [
        random_view(FIRST_TRAINING_SEED + n, width_px=256)
        for n in range(harbours * TOWER_VIEWS_A_HARBOUR)
    ]
    from_towers = [resize(view.rgb, (SIDE_PX, SIDE_PX)) for view in towers]
    pictures = np.concatenate([flights.squares(np.arange(len(flights.frames))), from_towers])
    depths = np.concatenate([flights.depths, [square_depth(view) for view in towers]])

    def loss_of_batch(generator: nn.Module, critic: nn.Module, rng: Generator) -> Tensor:
        picks, side = rng.integers(len(pictures), size=BATCH), rng.choice((-1, 1))
        batch = np.stack(
            [jitter_colour(p, rng) if rng.random() < 0.3 else p for p in pictures[picks]]
        )
        rgb = on_device(batch[:, :, ::side])
        truth = on_device(depths[picks][:, None, :, ::side]).float()
        guess = generator(rgb)
        if loss == "thesis":
            return thesis_loss(guess, truth)
        return pix2pix_loss(critic, rgb, guess, truth)

    for name, make in zip(GENERATORS, (FastGenerator, UNetGenerator), strict=True):
        torch.manual_seed(run.seed)
        generator, critic = make(), patch_critic()
        step = partial(loss_of_batch, generator, critic)
        run.train(name, generator, step, input_shape=(SIDE_PX, SIDE_PX, 3), helper=critic)
