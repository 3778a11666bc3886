"""Train the second look to answer as its teacher does, and to find what is freshly pasted."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from core.classes import Array, Rgb
from core.vision.second_look import SIDE_PX
from data.augment import optics
from data.augment.props import Props
from data.sets import spots
from models.networks.second_look import SecondLook
from models.teachers.lessons import LESSON_PX, Lessons
from models.training.loop import Plan, Progress, best_device, fast_arithmetic, fit

TAUGHT = 42  # Close-ups in a batch that the teacher has seen.
FRESH = 22  # Close-ups of water with something new in them.
# What is put on the water first, whether or not a thing follows.
DECOYS = {"foam": 0.27, "sparks": 0.23, "speck": 0.15, "none": 0.35}
RATE = 1.5e-3
SUMMARY_WEIGHT = 0.6
PLAIN_CONTRAST = 18  # Grey levels.
UNLABELLED_THING = 2.0  # Where the teacher is this sure of a thing, the label has left one out.


def _targets(lessons: Lessons) -> Array:
    """The chance of a thing: half the label and half the teacher, or the teacher alone."""
    taught = 1 / (1 + np.exp(-lessons.odds))
    is_overruled = (lessons.labels == 0) & (lessons.odds > UNLABELLED_THING)
    is_unlabelled = np.isnan(lessons.labels) | is_overruled
    return np.asarray(np.where(is_unlabelled, taught, (taught + lessons.labels) / 2), np.float32)


def as_seen(picture: Rgb, rng: Generator) -> Rgb:
    """Shifted or shrunk to the network's size, and perhaps mirrored."""
    side = int(rng.integers(SIDE_PX, LESSON_PX + 1))
    top, left = rng.integers(LESSON_PX - side + 1, size=2)
    part = cv2.resize(picture[top : top + side, left : left + side], (SIDE_PX, SIDE_PX))
    return cv2.flip(part, 1) if rng.random() < 0.5 else part


def _fresh(water: Rgb, rng: Generator, props: Props) -> tuple[Rgb, float]:
    decoy = rng.choice(list(DECOYS), p=list(DECOYS.values()))
    if decoy == "foam" and props.foam:
        water = spots.with_foam(water, rng, props)
    elif decoy == "sparks":
        water = spots.with_sparks(water, rng)
    elif decoy == "speck":
        water = spots.with_faint_speck(water, rng)
    pasted = spots.with_thing(water, rng, props) if rng.random() < 0.6 else None
    # No teacher has seen this one, so it must be plain even after a poor camera.
    if pasted is not None and cv2.blur(cv2.absdiff(pasted, water), (5, 5)).max() >= PLAIN_CONTRAST:
        return spots.through_a_camera(pasted, rng), 1.0
    return spots.through_a_camera(water, rng), 0.0


def train_second_look(network: SecondLook, lessons: Lessons, props: Props, plan: Plan) -> Progress:
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    targets, on_water = _targets(lessons), np.flatnonzero(lessons.is_on_water)

    def loss_of_batch(rng: Generator) -> Tensor:
        picks = rng.integers(len(targets), size=TAUGHT)
        fresh = [_fresh(lessons.pictures[n], rng, props) for n in rng.choice(on_water, FRESH)]
        pictures = [*lessons.pictures[picks], *(picture for picture, _ in fresh)]
        relit = [optics.jitter_colour(p, rng, may_add_haze=False) for p in pictures[::3]]
        pictures[::3] = relit
        rgb = torch.tensor(np.stack([as_seen(each, rng) for each in pictures]), device=device)
        chances = torch.tensor([*targets[picks], *(label for _, label in fresh)], device=device)
        with fast_arithmetic():
            outputs = network.from_pixels(rgb).flatten(1).float()
        summaries = torch.tensor(lessons.summaries[picks], device=device).float()
        answering = functional.binary_cross_entropy_with_logits(outputs[:, 0], chances.float())
        return answering + SUMMARY_WEIGHT * functional.mse_loss(outputs[:TAUGHT, 1:], summaries)

    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05, fused=True)
    return fit(network, optimizer, loss_of_batch, plan)
