"""Seeded batches of augmented crops, drawn from weighted sets of samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment import crops, optics, water
from data.augment.pasting import paste_line, paste_object, paste_pole
from data.augment.reflections import add_reflections
from data.augment.veils import add_veil
from data.sets.targets import IS_SKY, Sample, pixel_weights


@dataclass(frozen=True)
class Source:
    name: str
    samples: Sequence[Sample]
    share: float


def draw_sample(sources: Sequence[Source], rng: Generator) -> Sample:
    shares = np.array([source.share for source in sources])
    samples = sources[rng.choice(len(sources), p=shares / shares.sum())].samples
    return samples[int(rng.integers(len(samples)))]


def augmented_crop(
    rgb: Rgb,
    target: Array,
    rng: Generator,
    *,
    cutouts: Sequence[Array] = (),
    focus: tuple[float, float] | None = None,
) -> tuple[Rgb, Array]:
    if not focus and rng.random() < 0.15:
        rgb, target = crops.remove_shore(rgb, target, rng)
    elif not focus and rng.random() < 0.25:
        rgb = add_reflections(rgb, target, rng)  # Of things that the crop may leave out.
    rgb, target = crops.random_crop(rgb, target, rng, focus=focus)
    if (target == IS_SKY).mean() > 0.25 and rng.random() < 0.1:
        # A camera may hang upside down, and then its sky must not pass for water.
        return optics.jitter_colour(rgb[::-1].copy(), rng), target[::-1].copy()
    if not focus and rng.random() < 0.15:
        rgb = water.calm_water(rgb, target, rng)
    if rng.random() < 0.4:
        rgb = water.add_wavelets(rgb, target, rng)
    if rng.random() < 0.3:
        rgb = water.add_wakes(rgb, target, rng)
    rgb = optics.jitter_colour(rgb, rng)
    if rng.random() < 0.25:
        rgb = water.add_glitter(rgb, target, rng)
    for _ in range(rng.choice([0, 2, 4], p=[0.35, 0.35, 0.3])):
        paste_object(rgb, target, rng, cutouts=cutouts)
    if rng.random() < 0.1:
        rgb = add_reflections(rgb, target, rng)
    if rng.random() < 0.06:
        paste_line(rgb, target, rng)
    if rng.random() < 0.12:
        paste_pole(rgb, target, rng)
    if rng.random() < 0.07:
        rgb, target = add_veil(rgb, target, rng)
    return optics.degrade(rgb, rng), target


def draw_batch(
    sources: Sequence[Source], rng: Generator, *, size: int, cutouts: Sequence[Array] = ()
) -> tuple[Array, Array, Array]:
    """Each decoded photo gives two crops."""
    samples = [draw_sample(sources, rng) for _ in range(size // 2)]
    photos = [(sample.read(), sample.focus) for sample in samples]
    examples = [augmented_crop(*photo, rng, cutouts=cutouts, focus=at) for photo, at in photos * 2]
    return stacked(examples)


def stacked(examples: Sequence[tuple[Rgb, Array]]) -> tuple[Array, Array, Array]:
    """Pictures, targets and pixel weights."""
    return (
        np.stack([rgb for rgb, _ in examples]),
        np.stack([target for _, target in examples]),
        np.stack([pixel_weights(target) for _, target in examples]),
    )
