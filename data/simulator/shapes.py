"""What floats in the harbour, as coloured outlines in metres: x along the hull, y above water."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array

Colour = tuple[float, float, float]
Part = tuple[Array, Colour]

WHITE: Colour = (238, 238, 232)
DARK: Colour = (32, 38, 48)
HULLS: list[Colour] = [WHITE, WHITE, WHITE, (24, 44, 88), (140, 32, 30), (28, 70, 56), DARK]
BRIGHTS: list[Colour] = [(226, 58, 36), (244, 190, 30), (246, 120, 24), (30, 150, 80), WHITE, DARK]
SKIN: Colour = (205, 150, 120)


@dataclass(frozen=True, eq=False)
class Shape:
    kind: str
    parts: list[Part]

    @cached_property
    def extent_m(self) -> tuple[float, float, float]:
        """Left, right and top."""
        points = np.vstack([outline for outline, _ in self.parts])
        return float(points[:, 0].min()), float(points[:, 0].max()), float(points[:, 1].max())


def box(left: float, bottom: float, right: float, top: float) -> Array:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def _oval(x: float, y: float, radius_x: float, radius_y: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    return np.stack([x + radius_x * np.cos(angles), (y + radius_y * np.sin(angles)).clip(0)], 1)


def _pick(rng: Generator, colours: Sequence[Colour]) -> Colour:
    return colours[int(rng.integers(len(colours)))]


def _shade(colour: Colour, factor: float) -> Colour:
    return (colour[0] * factor, colour[1] * factor, colour[2] * factor)


def _hull(rng: Generator, half: float, deck: float) -> list[Part]:
    colour = _pick(rng, HULLS)
    size = np.array([half, deck])
    side = [(-0.94, 0), (0.78, 0), (0.92, 0.55), (1, 1.2), (0.3, 1.03), (-1, 0.95)]
    bilge = [(-0.94, 0), (0.78, 0), (0.89, 0.42), (-0.965, 0.4)]
    boot = [(-0.94, 0), (0.78, 0), (0.82, 0.16), (-0.95, 0.16)]
    stripe = [(-0.98, 0.72), (0.95, 0.88), (0.965, 0.98), (-0.99, 0.81)]
    return [
        (size * side, colour),
        (size * bilge, _shade(colour, 0.8)),
        (size * boot, DARK),
        (size * stripe, (30, 60, 120) if colour == WHITE else WHITE),
    ]


def _cabin(left: float, right: float, deck: float, tall: float) -> list[Part]:
    walls = [(left, deck), (right + tall * 0.7, deck), (right, deck + tall), (left, deck + tall)]
    edges = np.linspace(left + 0.15, right, 4)
    windows = [box(x, deck + tall * 0.45, x + (right - left) / 4, deck + tall * 0.8) for x in edges]
    return [(np.array(walls), _shade(WHITE, 0.93)), *((window, DARK) for window in windows[:3])]


def sailboat(rng: Generator) -> Shape:
    half = rng.uniform(2.8, 5)
    deck, top, mast = half * 0.2, half * rng.uniform(2.1, 2.6), half * 0.12
    parts = [*_cabin(-half * 0.4, half * 0.25, deck * 0.9, deck * 0.6), *_hull(rng, half, deck)]
    boom = deck * 2.1
    if rng.random() < 0.7:
        cloth = _pick(rng, [WHITE, WHITE, (228, 216, 190), (150, 62, 44)])
        main = [(mast, boom), (mast, top * 0.97), (-half * 0.42, top * 0.58), (-half * 0.8, boom)]
        fold = [(mast, boom), (mast, top * 0.97), (-half * 0.16, boom)]
        jib = [(half * 0.97, deck * 1.4), (mast + 0.1, top * 0.86), (mast + 0.35, deck * 1.8)]
        parts += [(np.array(main), cloth), (np.array(fold), _shade(cloth, 0.9))]
        parts.append((np.array(jib), _shade(cloth, 0.84)))
    metal = _pick(rng, [(70, 72, 78), (120, 96, 66), (105, 108, 114)])
    thick = rng.uniform(0.05, 0.1)
    parts.append((box(mast - thick, deck, mast + thick, top), metal))
    parts.append((box(-half * 0.82, boom - 0.14, mast, boom), metal))
    return Shape("sailboat", parts)


def motorboat(rng: Generator) -> Shape:
    half = rng.uniform(2.2, 4.5)
    deck = half * rng.uniform(0.2, 0.28)
    cabin = _cabin(-half * rng.uniform(0.1, 0.5), half * 0.3, deck * 0.9, rng.uniform(0.7, 1.5))
    engine = (box(-half * 1.08, 0, -half * 0.94, deck * 1.3), DARK)
    return Shape("motorboat", [*cabin, engine, *_hull(rng, half, deck)])


def kayak(rng: Generator) -> Shape:
    half = rng.uniform(1.8, 2.6)
    hull = [(-half, 0.3), (-half * 0.8, 0), (half * 0.8, 0), (half, 0.32), (0, 0.3)]
    paddle = [(-0.6, 0.1), (-0.5, 0.08), (0.9, 1.2), (0.8, 1.25)]
    return Shape(
        "kayak",
        [
            (_oval(0, 0.52, 0.22, 0.36), _pick(rng, BRIGHTS)),
            (_oval(0.03, 0.98, 0.12, 0.13), SKIN),
            (np.array(hull), _pick(rng, BRIGHTS)),
            (np.array(paddle), DARK),
        ],
    )


def buoy(rng: Generator) -> Shape:
    colour, radius = _pick(rng, [*BRIGHTS, WHITE]), rng.uniform(0.35, 0.6)
    parts = [
        (_oval(0, radius * 0.6, radius, radius), _shade(colour, 0.72)),
        (_oval(-radius * 0.1, radius * 0.8, radius * 0.85, radius * 0.78), colour),
    ]
    if rng.random() < 0.5:
        top = radius * rng.uniform(3, 5)
        tower = [(-radius * 0.6, radius), (radius * 0.6, radius), (0.08, top), (-0.08, top)]
        parts += [(np.array(tower), colour), (_oval(0, top, 0.16, 0.16), DARK)]
    return Shape("buoy", parts)


def swimmer(rng: Generator) -> Shape:
    return Shape(
        "swimmer",
        [
            (_oval(-0.1, 0, 0.45, 0.12), _pick(rng, [SKIN, DARK])),
            (_oval(0.15, 0.14, 0.13, 0.15), _shade(SKIN, 0.8)),
            (_oval(0.14, 0.23, 0.13, 0.1), _pick(rng, BRIGHTS)),
        ],
    )


def pole(rng: Generator, *, width_m: float = 0) -> Shape:
    half = (width_m or rng.uniform(0.1, 0.3)) / 2
    colour = _pick(rng, [DARK, (90, 70, 50), (150, 40, 34)])
    return Shape("pole", [(box(-half, 0, half, rng.uniform(2, 6)), colour)])


def skerry(rng: Generator) -> Shape:
    half = rng.uniform(5, 18)
    tall, tone = half * rng.uniform(0.12, 0.22), rng.uniform(0.8, 1.15)

    def mound(centre: float, radius: float, height: float) -> Array:
        x = np.linspace(-1, 1, 21)
        lumps = 1 + np.convolve(rng.normal(0, 0.2, 23), np.ones(3) / 3, "valid")
        return np.stack([centre + x * radius, (1 - x**2) ** 0.8 * lumps * height], 1)

    parts: list[Part] = [(mound(0, half, tall), _shade((138, 126, 116), tone))]
    for height in np.linspace(0.9, 0.25, 9):
        radius = half * rng.uniform(0.15, 0.45)
        centre = rng.uniform(-1, 1) * (half - radius) * (1.1 - height)
        rock = _shade(_pick(rng, [(138, 126, 116)] * 3 + [(92, 104, 70)]), rng.uniform(0.65, 1.2))
        parts.append((mound(centre, radius, tall * height), _shade(rock, tone)))
    parts.append((mound(0, half, tall * 0.13), (48, 46, 42)))
    return Shape("skerry", parts)


MAKERS: dict[str, Callable[[Generator], Shape]] = {
    maker.__name__: maker for maker in (sailboat, motorboat, kayak, buoy, swimmer, pole, skerry)
}


def paint(shape: Shape, matrix: Array, size_wh: tuple[int, int]) -> Array:
    """The shape as RGBA, through a 2x3 matrix from metres to pixels, with true edge coverage."""
    oversample = 3 if size_wh[0] * size_wh[1] < 20_000 else 2 if max(size_wh) < 500 else 1
    layer = np.zeros((size_wh[1] * oversample, size_wh[0] * oversample, 4), np.uint8)
    for outline, colour in shape.parts:
        points = (outline @ matrix[:, :2].T + matrix[:, 2]) * oversample - 0.5
        cv2.fillPoly(layer, [(points * 16).round().astype(np.int32)], (*colour, 255), shift=4)
    return cv2.resize(layer, size_wh, interpolation=cv2.INTER_AREA)


def random_sprite(rng: Generator) -> Array:
    kinds = ["sailboat", "motorboat", "kayak", "buoy", "swimmer", "pole"]
    shape = MAKERS[rng.choice(kinds, p=[0.1, 0.15, 0.15, 0.4, 0.1, 0.1])](rng)
    left, right, top = shape.extent_m
    scale = 48 / np.sqrt((right - left) * top)
    size_wh = (int((right - left) * scale) + 1, int(top * scale) + 1)
    layer = paint(shape, np.array([[scale, 0, -left * scale], [0, -scale, top * scale]]), size_wh)
    return cv2.cvtColor(layer, cv2.COLOR_mRGBA2RGBA)
