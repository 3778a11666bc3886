"""Spoil whole frames by known amounts, and say which parts could then hide a boat.

Between an amount that is harmless and one that hides a boat lies a band where either answer is
right.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from core.reasons import Reason
from core.vision.clarity import FAULTS
from data.augment.noise import log_uniform, smooth_noise
from data.augment.optics import through_jpeg

CLEAR, EITHER = FAULTS.index(None), 255
# The share of a thing's contrast that comes through fog.
HIDING_FOG, HARMLESS_FOG = 0.12, 0.35
# A blur's standard deviation, as a share of the frame's width.
HIDING_BLUR, HARMLESS_BLUR = 0.0038, 0.0013
# A smudge on glassy water changes nothing that could be seen. In grey levels.
LEAST_CHANGE = 0.3

Spoilt = tuple[Rgb, Array]  # The frame, and each pixel's index in `FAULTS`, or `EITHER`.


def _all(rgb: Rgb, index: int) -> Array:
    return np.full(rgb.shape[:2], index, np.uint8)


def _blurred(picture: Array, share: float) -> Array:
    height, width = picture.shape[:2]
    step = max(1, int(share * width / 2))  # A wide blur is made on a smaller copy, for speed.
    small = cv2.resize(picture, (width // step, height // step), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), share * width / step), (width, height))


def _mixed(cover: Rgb, rgb: Rgb, share: Array) -> Rgb:
    share = share.astype(np.float32)
    return np.asarray(cv2.blendLinear(cover, rgb, share, 1 - share))


def harmless(rgb: Rgb, rng: Generator) -> Spoilt:
    if rng.random() < 0.25:
        rgb = _blurred(rgb, rng.uniform(0.0004, HARMLESS_BLUR))
    if rng.random() < 0.2:
        rgb = _flattened(rgb, rng)
    has_contrast_to_spare = np.ptp(np.percentile(rgb[::8, ::8, 1], (2, 98))) > 100
    if has_contrast_to_spare and rng.random() < 0.5:
        left = rng.uniform(HARMLESS_FOG, 0.9)
        rgb = cv2.convertScaleAbs(rgb, alpha=left, beta=(1 - left) * rng.uniform(90, 210))
    return rgb, _all(rgb, CLEAR)


def _flattened(rgb: Rgb, rng: Generator) -> Rgb:
    """A camera's noise filter and encoder wipe out the faintest ripples, and keep all else."""
    smooth = _blurred(rgb, 0.004)
    ripples = cv2.blur(cv2.absdiff(rgb, smooth)[..., 1].astype(np.float32), (9, 9))
    faintest = log_uniform(rng, 0.3, 0.9)
    return _mixed(smooth, rgb, np.interp(ripples, (faintest, 2 * faintest), (0.9, 0)))


def fog(rgb: Rgb, rng: Generator) -> Spoilt:
    """Even, or a bank that thins out towards the camera."""
    rows = np.linspace(0, 1, len(rgb))[:, None]
    thickest = log_uniform(rng, 0.01, HIDING_FOG)
    nearest = thickest if rng.random() < 0.45 else rng.uniform(0.3, 0.9)
    edge = rng.uniform(0.4, 0.95)
    by_row = np.interp(rows, (edge, edge + rng.uniform(0.15, 0.6)), (thickest, nearest))
    left = np.broadcast_to(by_row, rgb.shape[:2])
    colour = rng.uniform(90, 225) * rng.normal(1, 0.015, 3)
    glow = 1 + (0.5 - rows[..., None]) * rng.uniform(-0.05, 0.2)
    cover = np.broadcast_to((colour * glow).clip(0, 255).astype(np.uint8), rgb.shape).copy()
    labels = _all(rgb, EITHER)
    labels[left <= HIDING_FOG] = FAULTS.index(Reason.FOG)
    labels[left >= 0.5] = CLEAR
    return _mixed(cover, rgb, 1 - left), labels


def defocus(rgb: Rgb, rng: Generator) -> Spoilt:
    rgb = _blurred(rgb, log_uniform(rng, HIDING_BLUR, 0.02))
    if rng.random() < 0.4:
        rgb = cv2.convertScaleAbs(rgb, alpha=rng.uniform(0.6, 0.9), beta=rng.uniform(15, 50))
    return rgb, _all(rgb, FAULTS.index(Reason.MISTED))


def smudge(rgb: Rgb, rng: Generator) -> Spoilt:
    """One patch of grease or salt, or a flare. It must be found on faint ripples too."""
    rgb, _ = harmless(rgb, rng)
    height, width = rgb.shape[:2]
    shape = np.zeros((height, width), np.uint8)
    centre = rng.uniform((0, 0.3), (1, 1)) * (width, height)
    size = np.array([log_uniform(rng, 0.06, 0.7) * width, log_uniform(rng, 0.08, 0.5) * height])
    turned = (tuple(centre), tuple(size), rng.normal(0, 10))
    if rng.random() < 0.7:
        cv2.ellipse(shape, turned, (255,), cv2.FILLED)
    else:
        cv2.fillPoly(shape, [cv2.boxPoints(turned).astype(np.int32)], (255,))
    whiteness = rng.choice([0, rng.uniform(0, 0.3), rng.uniform(0.8, 1)], p=[0.6, 0.3, 0.1])
    smeared = _blurred(rgb, log_uniform(rng, 0.005, 0.03))
    cover = cv2.convertScaleAbs(smeared, alpha=1 - whiteness, beta=255 * whiteness)
    return _veiled(rgb, cover, _blurred(shape, log_uniform(rng, 0.003, 0.025)) / np.float32(255))


def drops(rgb: Rgb, rng: Generator) -> Spoilt:
    height, width = rgb.shape[:2]
    shape = np.zeros((height, width), np.uint8)
    largest = rng.uniform(0.025, 0.06) * width
    for x, y in rng.random((int(log_uniform(rng, 2, 90)), 2)) * (width, height):
        axes = largest * rng.uniform(0.35, 1) * np.array([1, rng.uniform(0.8, 1.3)])
        cv2.ellipse(shape, ((x, y), tuple(2 * axes), 0), (255,), cv2.FILLED)
    seen_through = np.roll(_blurred(rgb, log_uniform(rng, 0.006, 0.02)), rng.integers(-9, 10), 0)
    cover = cv2.convertScaleAbs(seen_through, alpha=rng.uniform(0.9, 1.2), beta=rng.uniform(0, 12))
    return _veiled(rgb, cover, _blurred(shape, rng.uniform(0.001, 0.005)) / np.float32(255))


def _veiled(rgb: Rgb, cover: Rgb, share: Array) -> Spoilt:
    veiled = _mixed(cover, rgb, share)
    change = cv2.blur(cv2.absdiff(veiled, rgb)[..., 1].astype(np.float32), (41, 41))
    labels = _all(rgb, CLEAR)
    labels[cv2.dilate(share, np.ones((17, 17), np.uint8)) > 0.1] = EITHER
    labels[(share > 0.85) & (change > LEAST_CHANGE)] = FAULTS.index(Reason.VIEW_HIDDEN)
    return veiled, labels


def broken_decode(rgb: Rgb, rng: Generator) -> Spoilt:
    """A decoder that has lost data repeats its last row downwards, or fills with one colour."""
    height, width = rgb.shape[:2]
    top = int(rng.uniform(0.2, 0.92) * height)
    bottom = height if rng.random() < 0.7 else top + int(rng.integers(32, 160))
    left, right = 0, width
    if rng.random() < 0.25:
        left = int(rng.uniform(0, 0.8) * width)
        right = left + int(rng.integers(96, width))
    area = np.s_[top:bottom, left:right]
    broken, labels = rgb.copy(), _all(rgb, CLEAR)
    fills = [(128, 128, 128), (0, 135, 0), rng.integers(0, 256, 3)]
    broken[area] = rgb[top, left:right] if rng.random() < 0.55 else fills[rng.integers(3)]
    labels[max(0, top - 8) : bottom + 8, max(0, left - 8) : right + 8] = EITHER
    labels[top + 4 : bottom - 4, left + 4 : right - 4] = FAULTS.index(Reason.SMEARED)
    return broken, labels


def static(rgb: Rgb, rng: Generator) -> Spoilt:
    height, width = rgb.shape[:2]
    grain_px = log_uniform(rng, 0.9, 3)
    grains_wh = (int(width / grain_px), int(height / grain_px))
    layers = [smooth_noise(rng, rgb.shape, grains_wh) for _ in range(rng.choice([1, 3]))]
    noise = np.dstack(layers) * rng.uniform(25, 80) + rng.uniform(60, 170)
    snow = (noise + (rgb - 128.0) * rng.uniform(0, 0.1)).clip(0, 255).astype(np.uint8)
    return snow, _all(rgb, FAULTS.index(Reason.STATIC))


SHARES: dict[Callable[[Rgb, Generator], Spoilt], float] = {
    harmless: 0.37,
    fog: 0.11,
    defocus: 0.1,
    smudge: 0.27,
    drops: 0.07,
    broken_decode: 0.065,
    static: 0.015,
}


def spoil(rgb: Rgb, rng: Generator) -> Spoilt:
    """One of the above, as a camera would send it."""
    spoiler = list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))]
    if spoiler is broken_decode:
        rgb, labels = spoiler(_recorded(rgb, rng), rng)
    else:
        rgb, labels = spoiler(rgb, rng)
        rgb = _recorded(rgb, rng)
    _add_captions(rgb, labels, rng)
    return rgb, labels


def _recorded(rgb: Rgb, rng: Generator) -> Rgb:
    if rng.random() < 0.5:
        noise = rng.standard_normal(rgb.shape[:2], np.float32) * log_uniform(rng, 0.3, 3)
        rgb = cv2.add(rgb, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.6:
        return through_jpeg(rgb, quality=int(rng.integers(40, 97)))
    return rgb.copy()


def _add_captions(rgb: Rgb, labels: Array, rng: Generator) -> None:
    """In place. What the camera draws itself is sharp whatever happens to the lens."""
    height, width = labels.shape
    if rng.random() < 0.3:
        bar_px = int(rng.integers(14, 70))
        top, bottom = np.s_[:bar_px], np.s_[-bar_px:]
        layouts: list[list[Any]] = [
            [top],
            [bottom],
            [top, bottom],
            [np.s_[:, : 2 * bar_px], np.s_[:, -2 * bar_px :]],
        ]
        for bar in layouts[int(rng.integers(len(layouts)))]:
            rgb[bar], labels[bar] = rng.integers(0, 20), EITHER
    for _ in range(rng.choice([0, 1, 2])):
        text = "".join(rng.choice(list("0123456789 :-CAMTOWER"), rng.integers(5, 26)))
        corner = (int(rng.uniform(0, 0.7) * width), int(rng.choice([0.05, 0.08, 0.96]) * height))
        ink = (int(rng.choice([255, 255, 0])),) * 3
        cv2.putText(rgb, text, corner, 0, rng.uniform(0.4, 1), ink, int(rng.integers(1, 3)))
