"""Parts of a labelled photo, at the scales that a check looks at."""

import cv2
import numpy as np
from numpy.random import Generator

from core.classes import Array, Rgb
from data.augment.noise import log_uniform
from data.sets.targets import IS_ANYTHING, IS_SKY, IS_WATER

CROP_WH = (256, 160)


def random_crop(
    rgb: Rgb,
    target: Array,
    rng: Generator,
    *,
    on_water: float = 0.7,
    close_share: float = 0.6,
    focus: tuple[float, float] | None = None,
    frame_px: int | None = None,
) -> tuple[Rgb, Array]:
    """A crop at the scale of any of the checker's looks.

    `frame_px` is the length of the camera's whole frame, where the photo is only a part of it.
    """
    height, width = target.shape
    is_close = focus or frame_px or rng.random() < close_share
    frame_px = frame_px or max(width, height)
    finest_px = max(1150, frame_px)
    look_px = log_uniform(rng, 720, finest_px) if is_close else log_uniform(rng, 280, 600)
    scale = look_px / frame_px
    if scale < 0.8:
        size_wh = (round(width * scale), round(height * scale))
        rgb = cv2.resize(rgb, size_wh, interpolation=cv2.INTER_AREA)
        target = cv2.resize(target, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
        (width, height), scale = size_wh, 1.0
    centre = rng.uniform((0, 0), (width, height))
    if focus:
        centre = np.multiply(focus, (width, height)) + rng.uniform(-0.4, 0.4, 2) * CROP_WH / scale
    elif rng.random() < on_water:  # Launch windows lie on water.
        rows, columns = np.nonzero(target[::8, ::8] & IS_ANYTHING == IS_WATER)
        if len(rows):
            pick = int(len(rows) * rng.random() ** 1.5)
            centre = np.array([columns[pick], rows[pick]]) * 8.0
    half = np.minimum(np.array(CROP_WH) / 2 / scale, (width / 2, height / 2))
    centre = np.clip(centre, half, (width, height) - half)
    matrix = cv2.getRotationMatrix2D(tuple(centre), rng.normal(0, 2.5), scale)
    matrix[:, 2] += np.array(CROP_WH) / 2 - centre
    if rng.random() < 0.5:
        matrix[0] = np.array([0, 0, CROP_WH[0] - 1]) - matrix[0]
    return (
        cv2.warpAffine(rgb, matrix, CROP_WH, borderMode=cv2.BORDER_REPLICATE),
        cv2.warpAffine(
            target, matrix, CROP_WH, flags=cv2.INTER_NEAREST, borderValue=(IS_ANYTHING,)
        ),
    )


def remove_shore(rgb: Rgb, target: Array, rng: Generator) -> tuple[Rgb, Array]:
    """Sky straight on water. Nearly every training photo has land there, and a network learns
    to see it whether it is there or not."""
    sky_rows = int(np.argmin((target[:, ::8] & IS_SKY > 0).mean(axis=1) > 0.97))
    water_rows = int(np.argmin((target[::-1, ::8] & IS_WATER > 0).mean(axis=1) > 0.9))
    if min(sky_rows, water_rows) < len(target) / 6:
        return rgb, target
    rgb, target = (
        np.vstack([part[: sky_rows - 3], part[3 - water_rows :]]) for part in (rgb, target)
    )
    seam = np.s_[sky_rows - 11 : sky_rows + 5]
    # Far water is often darker or paler than near water.
    below = np.exp(-np.arange(water_rows - 3) / log_uniform(rng, 2, 25))[:, None, None]
    rgb[sky_rows - 3 :] = (rgb[sky_rows - 3 :] * (1 + below * rng.uniform(-0.25, 0.2))).clip(0, 255)
    rgb[seam] = cv2.GaussianBlur(rgb[seam], (1, 0), 0, sigmaY=log_uniform(rng, 0.4, 2))
    return rgb, target
