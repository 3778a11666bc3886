"""Seeded batches of augmented crops, drawn from weighted sets of samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment import crops, optics, water
from data.augment.ground import add_foreshore, add_near_hull
from data.augment.pasting import paste_line, paste_object, paste_pole
from data.augment.props import NO_PROPS, Props
from data.augment.reflections import add_reflections
from data.augment.veils import add_veil
from data.sets.targets import IS_SKY, Sample, pixel_weights

GLITTER_SHARE = 0.25
WAKE_SHARE = 0.3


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
    props: Props = NO_PROPS,
    focus: tuple[float, float] | None = None,
    frame_px: int | None = None,
) -> tuple[Rgb, Array]:
    is_free = not focus and not frame_px  # Otherwise the photo was chosen for what it shows.
    if is_free and rng.random() < 0.15:
        rgb, target = crops.remove_shore(rgb, target, rng)
    elif is_free and rng.random() < 0.15:
        rgb = add_reflections(rgb, target, rng)  # Of things that the crop may leave out.
    rgb, target = crops.random_crop(rgb, target, rng, focus=focus, frame_px=frame_px)
    if (target == IS_SKY).mean() > 0.25 and rng.random() < 0.07:
        # A camera may hang upside down, and then its sky must not pass for water.
        return optics.jitter_colour(rgb[::-1].copy(), rng), target[::-1].copy()
    if is_free:
        rgb = _another_sea(rgb, target, rng)
    if props.foam and rng.random() < 0.2:
        rgb = water.add_foam(rgb, target, rng, props)
    rgb = optics.jitter_colour(rgb, rng)
    if is_free and rng.random() < GLITTER_SHARE:
        rgb = water.add_glitter(rgb, target, rng)
    _paste_things(rgb, target, rng, props)
    if rng.random() < 0.08:
        rgb = add_reflections(rgb, target, rng)
    if rng.random() < 0.03:
        rgb, target = add_veil(rgb, target, rng)
    return optics.degrade(rgb, rng), target


def _another_sea(rgb: Rgb, target: Array, rng: Generator) -> Rgb:
    if rng.random() < 0.15:
        rgb = water.calm_water(rgb, target, rng)
    if rng.random() < 0.4:
        rgb = water.add_wavelets(rgb, target, rng)
    if rng.random() < WAKE_SHARE:
        rgb = water.add_wakes(rgb, target, rng)
    return rgb


def _paste_things(rgb: Rgb, target: Array, rng: Generator, props: Props) -> None:
    if rng.random() < 0.07:
        add_foreshore(rgb, target, rng, props)
    if rng.random() < 0.07:
        add_near_hull(rgb, target, rng, props)
    for _ in range(rng.choice([0, 2, 5], p=[0.3, 0.35, 0.35])):
        paste_object(rgb, target, rng, cutouts=props.cutouts)
    if rng.random() < 0.05:
        paste_line(rgb, target, rng)
    if rng.random() < 0.1:
        paste_pole(rgb, target, rng)


def draw_batch(
    sources: Sequence[Source], rng: Generator, *, size: int, props: Props = NO_PROPS
) -> tuple[Array, Array, Array]:
    """Each decoded photo gives two crops."""
    examples = []
    for _ in range(size // 2):
        sample = draw_sample(sources, rng)
        rgb, target = sample.read()
        examples += [
            augmented_crop(
                rgb, target, rng, props=props, focus=sample.focus, frame_px=sample.frame_px
            )
            for _ in range(2)
        ]
    return stacked(examples)


def stacked(examples: Sequence[tuple[Rgb, Array]]) -> tuple[Array, Array, Array]:
    """Pictures, targets and pixel weights."""
    return (
        np.stack([rgb for rgb, _ in examples]),
        np.stack([target for _, target in examples]),
        np.stack([pixel_weights(target) for _, target in examples]),
    )
