"""Paste boats, buoys, swimmers and masts on open water, where they are plainly visible."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.noise import log_uniform
from data.sets.targets import IS_OBSTACLE, IS_SKY, IS_WATER
from data.simulator.shapes import random_sprite

MIN_CONTRAST = 15  # Grey levels. Fainter pastes teach a network to hold on every wavelet.


def paste_object(
    rgb: Rgb,
    target: Array,
    rng: Generator,
    *,
    cutouts: Sequence[Array],
    size_px: float = 0,
    centre_xy: tuple[float, float] | None = None,
) -> bool:
    """Paste in place, unless it would not show. `size_px` is the square root of the object's box.

    Size and place are random unless they are given.
    """
    is_photo = bool(cutouts) and rng.random() < 0.8
    sprite = cutouts[int(rng.integers(len(cutouts)))] if is_photo else random_sprite(rng)
    size_px = size_px or (log_uniform(rng, 4, 16) if rng.random() < 0.7 else rng.uniform(16, 50))
    if size_px < 16 and rng.random() < 0.25:
        sprite = _from_afar(sprite, rng)
    elif rng.random() < 0.15:
        sprite = _against_the_light(sprite, rng)
    layer = scaled_layer(sprite[:, :: rng.choice((-1, 1))], size_px)
    box = _place_for(layer, target, rng, centre_xy)
    if box is None:
        return False
    clarity = rng.uniform(0.45, 1)  # Haze between the camera and the object.
    layer[..., :3] *= log_uniform(rng, 0.6, 1.3)
    pasted = laid_over(rgb[box], layer * clarity)
    solid = layer[..., 3] > 0.35 * 255
    if solid.sum() < 6 or not stands_out(rgb, box, pasted, solid):
        return False
    rgb[box] = pasted
    if size_px < 30 and rng.random() < 0.25:
        _add_wake(rgb, target, (box[0].stop - 1, box[1].start, box[1].stop), rng)
    region = target[box]
    region[layer[..., 3] > 0.05 * 255] |= IS_OBSTACLE
    region[solid] = IS_OBSTACLE
    return True


def scaled_layer(sprite: Array, size_px: float) -> Array:
    """An RGBA sprite with its colours multiplied by its alpha, so that scaling leaves no fringe."""
    scale = size_px / np.sqrt(sprite.shape[0] * sprite.shape[1])
    width, height = (max(2, round(side * scale)) for side in sprite.shape[1::-1])
    layer: Array = sprite.astype(np.float32)
    layer[..., :3] *= layer[..., 3:] / 255
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(layer, (width, height), interpolation=method)


def laid_over(behind: Rgb, layer: Array) -> Array:
    return np.asarray((behind * (1 - layer[..., 3:] / 255) + layer[..., :3]).clip(0, 255))


def stands_out(rgb: Rgb, box: tuple[slice, slice], pasted: Array, solid: Array) -> bool:
    """Whether a person could tell the pasted thing from the waves round it."""
    rows, columns = box
    around = rgb[
        max(0, rows.start - 8) : rows.stop + 8, max(0, columns.start - 12) : columns.stop + 12
    ]
    clutter = float(np.abs(np.diff(around[..., 1].astype(np.int16), axis=0)).mean())
    change = (pasted - rgb[box])[solid]
    # Glitter is bright, so something dark stands out in it.
    clutter *= 2 if change.mean() < -MIN_CONTRAST else 4
    return bool(np.abs(change).max(axis=1).mean() >= max(MIN_CONTRAST, clutter))


def _place_for(
    layer: Array, target: Array, rng: Generator, centre_xy: tuple[float, float] | None
) -> tuple[slice, slice] | None:
    height, width = layer.shape[:2]
    if centre_xy:
        left, bottom = round(centre_xy[0] - width / 2), round(centre_xy[1] + height / 2)
    else:
        rows, columns = np.nonzero(target[::4, ::4] == IS_WATER)
        if not len(rows):
            return None
        pick = rng.integers(len(rows))
        left, bottom = int(columns[pick]) * 4 - width // 2, int(rows[pick]) * 4 + 1
    fits = height <= bottom <= target.shape[0] and 0 <= left <= target.shape[1] - width
    return (slice(bottom - height, bottom), slice(left, left + width)) if fits else None


def _against_the_light(sprite: Array, rng: Generator) -> Array:
    """Nearly black, as a swimmer in a wetsuit is too."""
    dark = sprite.copy()
    dark[..., :3] = sprite[..., :3] * rng.uniform(0.05, 0.35)
    return dark


def _from_afar(sprite: Array, rng: Generator) -> Array:
    """Far out, a boat is low and has no colour. Against the light it has no detail either."""
    grey = cv2.cvtColor(sprite, cv2.COLOR_RGBA2GRAY)
    if rng.random() < 0.45:
        grey = cv2.convertScaleAbs(grey, alpha=rng.uniform(0.1, 0.5))
    size_wh = (sprite.shape[1], max(2, round(sprite.shape[1] / rng.uniform(1.8, 4))))
    return cv2.resize(cv2.merge([grey, grey, grey, sprite[..., 3]]), size_wh)


def _add_wake(rgb: Rgb, target: Array, waterline: tuple[int, int, int], rng: Generator) -> None:
    row, left, right = waterline
    side = rng.choice((-1, 1))
    behind = np.arange(round((right - left) * rng.uniform(1, 5)))
    columns = (right if side > 0 else left - 1) + side * behind
    foam = rng.uniform(0.15, 0.5) * rng.uniform(0.5, 1, len(behind)) * (1 - behind / len(behind))
    for line in range(max(0, row - int(rng.integers(2))), row + 1):
        on_water = target[line].take(columns, mode="clip") == IS_WATER
        on_water &= (columns >= 0) & (columns < target.shape[1])
        at = line, columns[on_water]
        rgb[at] = rgb[at] + (255 - rgb[at]) * foam[on_water, None]
        target[at] |= IS_OBSTACLE


def paste_line(rgb: Rgb, target: Array, rng: Generator) -> None:
    """A wire across the sky, or a mast that leans into it, in place."""
    height, width = target.shape
    ends = rng.uniform(0, 1, 2)
    is_wire = rng.random() < 0.5
    points = np.column_stack([(0, 1), ends] if is_wire else [ends, (rng.uniform(0, 0.5), 1)])
    alpha = _line(points * (width, height), int(rng.integers(2, 8)), target) * (target == IS_SKY)
    rgb[:] = rgb * (1 - alpha[..., None] * rng.uniform(0.4, 0.85))
    target[cv2.dilate(alpha, np.ones((2, 2))) > 0.4] = IS_OBSTACLE


def paste_pole(rgb: Rgb, target: Array, rng: Generator) -> None:
    """A thin pole that stands in the water, in place. Its foot is what gives its range."""
    rows, columns = np.nonzero(target[::4, ::4] == IS_WATER)
    if not len(rows):
        return
    pick = int(len(rows) * rng.random() ** 2)
    foot = np.array([columns[pick], rows[pick]]) * 4.0
    top = foot - np.array([rng.normal(0, 0.04), 1]) * log_uniform(rng, 18, 110)
    alpha = _line(np.array([foot, top]), int(log_uniform(rng, 1, 7)), target)[..., None]
    colour = rng.uniform(20, 150) * rng.uniform(0.4, 1, 3)
    change = (colour - rgb) * alpha * rng.uniform(0.5, 1)
    on_water = (alpha[..., 0] > 0.4) & (target == IS_WATER)
    if on_water.any() and np.abs(change[on_water]).max(axis=1).mean() > MIN_CONTRAST:
        rgb[:] = rgb + change
        target[cv2.dilate(alpha, np.ones((2, 3))) > 0.4] = IS_OBSTACLE


def _line(ends_px: Array, half_pixels: int, target: Array) -> Array:
    """How much of each pixel a line that many half pixels wide covers."""
    height, width = target.shape
    line = np.zeros((2 * height, 2 * width), np.uint8)
    cv2.polylines(line, [(ends_px * 2).astype(np.int32)], False, (255,), half_pixels)
    return np.asarray(cv2.resize(line, (width, height)) / 255)
