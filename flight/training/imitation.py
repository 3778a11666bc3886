"""Train the three imitators on a scripted expert's demonstrations."""

from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from data.simulator.dataset import FIRST_TRAINING_SEED
from flight.pilots import IMITATORS, STACK
from flight.recordings import record
from flight.training.common import Run, on_device
from flight.training.networks import imitator

BATCH = 32


def train_imitators(run: Run, *, harbours: int) -> None:
    flights = record(range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + harbours))
    # Most of a flight is straight, and a missed turn costs more than a needless one.
    chances = np.where(flights.turns == 1, 1.0, 2.5)
    chances /= chances.sum()

    def loss_of_batch(network: nn.Module, rng: Generator) -> Tensor:
        picks = rng.choice(len(chances), BATCH, p=chances)
        stacks, turns = on_device(flights.stacks(picks)), on_device(flights.turns[picks])
        if rng.random() < 0.5:
            stacks, turns = stacks.flip(3), 2 - turns
        return functional.cross_entropy(network(stacks), turns)

    for name in IMITATORS:
        torch.manual_seed(run.seed)
        network, shape = imitator(name), (STACK, *flights.frames.shape[1:])
        run.train(f"pilot-{name}", network, partial(loss_of_batch, network), input_shape=shape)
