"""Spots in training photos, and close-ups of them as other cameras might show them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from core.photos import resize
from core.vision.candidates import close_up
from data.augment import optics, water
from data.augment.noise import log_uniform
from data.augment.pasting import paste_object
from data.augment.props import Props
from data.sets.targets import IS_WATER


@dataclass(frozen=True)
class Spot:
    photo: Path
    centre_xy: tuple[float, float]
    side_px: float  # Of its close-up, in the photo's own pixels.
    is_thing: bool | None  # None: no label says.
    is_on_water: bool = False  # Things may be pasted here.


def plain_close_up(rgb: Rgb, spot: Spot, *, to_px: int) -> Rgb:
    return close_up(rgb, spot.centre_xy, spot.side_px, to_px=to_px)


def varied_close_up(rgb: Rgb, spot: Spot, rng: Generator, *, to_px: int) -> Rgb:
    """Nearer or farther, off centre, and in other light."""
    side_px = spot.side_px * log_uniform(rng, 0.7, 2.2 if spot.is_thing else 1.6)
    x, y = spot.centre_xy + rng.normal(0, 0.04, 2) * spot.side_px
    picture = close_up(rgb, (x, y), side_px, to_px=to_px)
    return optics.jitter_colour(picture, rng) if rng.random() < 0.7 else picture


def with_thing(picture: Rgb, rng: Generator, props: Props) -> Rgb | None:
    """A close-up of water with something pasted in its middle. None if that would not show."""
    side_px, picture = len(picture), picture.copy()
    x, y = side_px * rng.normal(0.5, 0.035, 2)
    is_pasted = paste_object(
        picture,
        np.full(picture.shape[:2], IS_WATER, np.uint8),
        rng,
        cutouts=props.cutouts,
        size_px=side_px * log_uniform(rng, 0.075, 0.4),
        centre_xy=(x, y),
    )
    return picture if is_pasted else None


def with_foam(picture: Rgb, rng: Generator, props: Props) -> Rgb:
    all_water = np.full(picture.shape[:2], IS_WATER, np.uint8)
    return water.add_foam(picture, all_water, rng, props, is_centred=True)


def with_sparks(picture: Rgb, rng: Generator) -> Rgb:
    """Sun glitter, with one spark in the middle. The others are what tells it from a white buoy."""
    side_px, fine = len(picture), 3  # Drawn larger, so that a spark can be part of a pixel.
    sparks = np.zeros((fine * side_px,) * 2, np.uint8)
    largest = side_px * fine * log_uniform(rng, 0.04, 0.12)
    places = rng.uniform(0, len(sparks), (int(log_uniform(rng, 3, 40)), 2))
    places[0] = len(sparks) * rng.normal(0.5, 0.03, 2)
    for number, place in enumerate(places):
        size = largest * (rng.uniform(0.7, 1) if number == 0 else log_uniform(rng, 0.3, 1))
        brightness = 255 if number == 0 else int(rng.uniform(90, 255))
        # Sparks lie in short rows, along the face of a wave.
        for along in rng.normal(0, size, rng.choice([1, 1, 2, 4])):
            axes = (size * rng.uniform(0.7, 1.3), size * rng.uniform(0.5, 1.1))
            centre = (place[0] + along * 0.7, place[1] + along * rng.normal(0, 0.1))
            cv2.ellipse(sparks, (centre, axes, rng.normal(0, 25)), (brightness,), cv2.FILLED)
    cover: Array = resize(sparks, (side_px, side_px)).astype(np.float32) / 255
    cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.4, 1))
    white = np.full_like(picture, rng.uniform(225, 255))
    return np.asarray(cv2.blendLinear(white, picture, cover, 1 - cover))


def with_faint_speck(picture: Rgb, rng: Generator) -> Rgb:
    """A wavelet or an encoder's blot, in the middle: too small and too faint to be anything."""
    side_px = len(picture)
    speck = np.zeros((side_px, side_px), np.float32)
    axes = side_px * log_uniform(rng, 0.03, 0.1), side_px * rng.uniform(0.015, 0.04)
    cv2.ellipse(speck, (tuple(side_px * rng.normal(0.5, 0.03, 2)), axes, 0), (1,), cv2.FILLED)
    change = cv2.GaussianBlur(speck, (0, 0), 0.8) * rng.uniform(5, 20) * rng.choice((-1, -1, 1))
    return np.asarray((picture + change[..., None]).clip(0, 255).astype(np.uint8))


def through_a_camera(picture: Rgb, rng: Generator) -> Rgb:
    """A close-up has 80 pixels to a side from a 1080p camera, and 20 from the poorest."""
    side_px = len(picture)
    sensor_px = round(log_uniform(rng, 22, 64) if rng.random() < 0.45 else rng.uniform(64, 98))
    recorded = optics.degrade(resize(picture, (min(side_px, sensor_px),) * 2), rng)
    return cv2.resize(recorded, (side_px, side_px))
